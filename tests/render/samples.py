"""Documents and results for the tests of every format."""

import io
from datetime import timedelta

from hypothesis import strategies as st

from logmine.render import document as d
from logmine.render.terminal import print_document
from tests.builder import START, use

HOSTILE = (
    "<script>alert(1)</script>", "</details>", "<img src=x onerror=y>", "<!--", "&lt;", '"', "'",
    "[link](http://example.com)", "![i](x)", "www.example.com", "@octocat", "#12", "$x$", ":smile:",
    "**", "_", "~~", "`", "```", "|", "\\", "\\|", "\n", "\n\n", "\r", "    ", " ", "# ", "- ",
    "1. ", "---", "===", "> ", "[bold red]", "[/]", "{{ 7 * 7 }}", "\x1b[31m", "\u202e", "界", "word",
)  # fmt: skip
hostile_text = st.lists(st.sampled_from(HOSTILE), max_size=8).map("".join)


def everywhere(text):
    """A document with the text in every place that takes one."""
    styled = (text, d.code(text), d.code(text), d.strong(text), d.muted(text))
    points = [d.RatePoint(text, n, 0.2, (0.1, 0.3), text) for n in (1, 3)]
    blocks = [
        d.Heading(text),
        d.Headline(d.strong(text), styled),
        d.Paragraph(styled),
        d.Note(text),
        d.Note(styled, warning=True),
        d.Verbatim(text),
        d.Facts([(text, styled)]),
        d.Table([d.Column(text), d.Column("n", numeric=True)], [[styled, "1"]]),
        d.Findings([d.Finding(text, styled, text, [d.Verbatim(text)])], unfolded=True),
        d.RateChart(text, points, d.Marker(text, 2)),
        d.BarChart(text, [d.BarGroup(styled, [d.Bar(1, text)])], [text]),
    ]
    return d.Document(blocks, text, text)


def printed(document):
    out = io.StringIO()
    print_document(document, out)
    return out.getvalue()


def prose(document):
    """The terminal's text without its line breaks and alignment."""
    return " ".join(printed(document).split())


def sessions(days, *, show_fails):
    """A session a day, each with three calls of which the first tries `tix show`."""
    uses = []
    for day in days:
        start = START + timedelta(days=day)

        def at(second, start=start, day=day):
            return {"session_id": f"s{day}", "started_at": start + timedelta(seconds=second)}

        if show_fails:
            refusal = {"kind": "unknown_subcommand", "token": "show", "evidence": "no verb 'show'"}
            uses.append(use(f"tix show T-{day}", "interface", **refusal, **at(0)))
        else:
            uses.append(use(f"tix show T-{day}", subcommand="show", **at(0)))
        uses.append(use(f"tix view T-{day}", subcommand="view", **at(5)))
        uses.append(use("tix list", subcommand="list", **at(9)))
    return uses
