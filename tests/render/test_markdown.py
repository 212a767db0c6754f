import pytest
from hypothesis import example, given, settings
from markdown_it import MarkdownIt

from logmine.render import document as d
from logmine.render.limits import LONGEST_LIST
from logmine.render.markdown import to_markdown
from logmine.render.text import clean
from tests.render.samples import everywhere, hostile_text

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(*blocks):
    return to_markdown(d.Document(blocks))


def inline_tokens(text):
    return [child for token in PARSER.parse(text) for child in token.children or []]


def structure(text):
    return [(t.type, t.content if t.type == "html_block" else "") for t in PARSER.parse(text)]


@settings(max_examples=200)
@given(hostile_text.filter(lambda text: clean(text).strip()))
@example("1. x")
@example("---")
@example("```\n</details>")
def test_logged_text_never_changes_the_structure(text):
    page = to_markdown(everywhere(text))
    assert structure(page) == structure(to_markdown(everywhere("word")))
    tokens = inline_tokens(page)
    assert {token.type for token in tokens} <= {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    outside_code = "".join(token.content for token in tokens if token.type == "text")
    assert not any(live in outside_code for live in ("@", "://", "www.", "#12", "$", ":smile:"))


@given(hostile_text)
def test_a_cell_reads_as_it_was_logged(text):
    for cell in (text, d.code(text)):
        tokens = inline_tokens(markdown(d.Table([d.Column("")], [[cell]])))
        assert "".join(token.content for token in tokens).split() == clean(text).split()


@pytest.mark.parametrize("block", [d.Paragraph, d.Verbatim, lambda t: d.Paragraph(d.code(t))])
def test_home_folders_are_shortened(block):
    assert "~/app" in markdown(block("/Users/ann/app"))


def test_a_table_is_plain_to_read_as_source():
    table = d.Table([d.Column("name"), d.Column("n", numeric=True)], [[d.code("a|b"), "15.9%"]])
    assert markdown(table) == "| name | n |\n| --- | ---: |\n| `a\\|b` | 15.9% |\n"


def test_a_list_too_long_for_an_issue_says_how_to_see_the_rest():
    entries = d.Entries([d.Entry("1", "x")] * (LONGEST_LIST + 7), d.Top(3, "logmine x"))
    assert markdown(entries) == "- **1** x\n" * LONGEST_LIST + "\n… 7 more: `logmine x`\n"
