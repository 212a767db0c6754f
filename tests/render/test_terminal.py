import io

import pytest
from hypothesis import given
from rich.cells import cell_len

from logmine.render import document as d
from logmine.render.terminal import print_document
from tests.render.samples import everywhere, hostile_text, printed


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def _eighty_columns(home, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def on_screen(*blocks):
    terminal = Terminal()
    print_document(d.Document(blocks), terminal)
    return terminal.getvalue()


def test_a_table_aligns_numbers_and_wide_characters():
    table = d.Table(
        [d.Column("name"), d.Column("n", numeric=True)], [["界界界", "5"], ["a", "120"]]
    )
    assert printed(d.Document([table])) == "name      n\n界界界    5\na       120\n"


def test_a_wide_column_wraps_and_loses_no_word():
    words = [f"word{n}" for n in range(40)]
    text = printed(d.Document([d.Table([d.Column("a"), d.Column("b")], [["x", " ".join(words)]])]))
    assert text.split() == ["a", "b", "x", *words]
    assert max(map(len, text.splitlines())) <= 80


def test_too_many_columns_become_a_block_for_each_row():
    table = d.Table([d.Column(f"c{n}") for n in range(9)], [["v" * 20] * 9])
    assert printed(d.Document([table])).splitlines() == [f"c{n}  {'v' * 20}" for n in range(9)]


def test_a_long_value_stays_whole_in_a_pipe_and_folds_on_a_screen():
    facts = d.Facts([("id", "f" * 200)])
    assert "f" * 200 in printed(d.Document([facts]))
    assert [line.count("f") for line in on_screen(facts).splitlines()] == [76, 76, 48]


def test_a_command_is_not_broken_if_a_line_can_hold_it():
    paragraph = d.Paragraph(("word " * 14, d.code("logmine errors --tool tix")))
    assert printed(d.Document([paragraph])).splitlines()[1] == "logmine errors --tool tix"


def test_a_long_list_says_how_to_see_the_rest():
    table = d.Table([d.Column("n")], [[str(n)] for n in range(5)], d.Top(2, "logmine x"))
    assert printed(d.Document([table])) == "n\n0\n1\n… 3 more: logmine x\n"


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    paragraph = d.Paragraph(d.code("x"))
    assert printed(d.Document([paragraph])) == "x\n"
    assert on_screen(paragraph) == "\x1b[36mx\x1b[0m\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert on_screen(paragraph) == "x\n"


def test_logged_text_is_neither_markup_nor_an_escape():
    assert on_screen(d.Paragraph("[red]a[/] :smile: \x1b[2Jb")) == "[red]a[/] :smile: b\n"


def test_a_stream_that_is_not_utf8_gets_what_it_can_carry():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="latin-1", newline="\n", write_through=True)
    print_document(d.Document([d.Paragraph("é → 界")]), stream)
    assert stream.buffer.getvalue() == b"\xe9 -> \\u754c\n"


@given(hostile_text)
def test_any_text_is_printed_without_escapes(text):
    assert not {"\x1b", "\r", "\u202e"} & set(printed(everywhere(text)))


@given(hostile_text)
def test_prose_fits_the_screen(text):
    lines = on_screen(d.Paragraph(text * 9)).splitlines()
    assert all(cell_len(line) <= 80 for line in lines)


def test_a_row_stays_in_its_columns_after_a_word_that_overran():
    table = d.Table([d.Column("name"), d.Column("n", numeric=True)], [["x" * 90, "5"]])
    assert printed(d.Document([table])).splitlines()[1:] == ["x" * 90, "5".rjust(80)]


def test_periods_with_too_few_calls_do_not_shape_the_trend():
    vague = d.RatePoint("Jan", 0, 1.0, (0.0, 1.0), "")
    firm = [
        d.RatePoint("Feb", 1, 0.2, (0.1, 0.3), ""),
        d.RatePoint("May", 4, 0.0, (0.0, 0.1), "", gap=2),
    ]
    line = printed(d.Document([d.RateChart("Rate", [vague, *firm])]))
    assert line == "Rate  ·█··▁  20.0% (Feb) → 0.0% (May)  (· too few)\n"
    assert "too few calls" in printed(d.Document([d.RateChart("Rate", [vague, firm[0]])]))


def test_in_ascii_a_period_with_too_few_calls_does_not_look_like_a_bar():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii", newline="\n", write_through=True)
    points = [
        d.RatePoint("Jan", 1, 0.2, (0.1, 0.3), ""),
        d.RatePoint("Mar", 3, 0.0, (0.0, 0.1), "", gap=1),
    ]
    print_document(d.Document([d.RateChart("Rate", points)], subtitle="a · b"), stream)
    assert stream.buffer.getvalue().startswith(b"a | b\nRate  #?_ ")
