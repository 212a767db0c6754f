"""Documents and results for the tests of every format."""

import io

from hypothesis import strategies as st

from logmine.render import document as d
from logmine.render.terminal import print_document

HOSTILE = (
    "<script>alert(1)</script>", "</details>", "<img src=x onerror=y>", "<!--", "&lt;", '"', "'",
    "[link](http://example.com)", "![i](x)", "www.example.com", "@octocat", "#12", "$x$", ":smile:",
    "**", "_", "~~", "`", "```", "|", "\\", "\\|", "\n", "\n\n", "\r", "    ", " ", "# ", "- ",
    "1. ", "---", "===", "> ", "[bold red]", "[/]", "{{ 7 * 7 }}", "\x1b[31m", "\u202e", "界",
    "word",
)  # fmt: skip
hostile_text = st.lists(st.sampled_from(HOSTILE), max_size=8).map("".join)


def everywhere(text):
    """A document with the text in every place that takes one."""
    calls = d.Calls(text, 2, lambda: iter([d.ShownCall(text, text, text, text)]), text, text, text)
    styled = (text, d.code(text), d.code(text), d.strong(text), d.Span(text, d.Style.MUTED, calls))
    points = [d.RatePoint(text, n, 0.2, (0.1, 0.3), text, calls=calls) for n in (1, 3)]
    blocks = [
        d.Heading(text),
        d.Headline(d.strong(text), styled),
        d.Paragraph(styled),
        d.Note(text),
        d.Note(styled, warning=True),
        d.Verbatim(text),
        d.Facts([(text, styled)]),
        d.Table([d.Column(text), d.Column("n", numeric=True)], [[styled, "1"]]),
        d.Entries([d.Entry(text, styled, text, [d.Verbatim(text), calls])], unfolded=True),
        d.RateChart(text, points, d.Marker(text, 2)),
        d.BarChart(text, [d.BarGroup(styled, [d.Bar(1, text, calls)])], [text]),
    ]
    return d.Document(blocks, text, text)


def printed(document):
    out = io.StringIO()
    print_document(document, out)
    return out.getvalue()


def prose(document):
    """The terminal's text without its line breaks and alignment."""
    return " ".join(printed(document).split())
