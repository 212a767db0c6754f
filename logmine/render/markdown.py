"""A document as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from logmine.render.document import (
    Block,
    Column,
    Document,
    Entries,
    Entry,
    Facts,
    Heading,
    Headline,
    Note,
    Paragraph,
    RateChart,
    RatePoint,
    Span,
    Style,
    Table,
    Text,
    Verbatim,
    code,
    figures,
    spans,
    strong,
)
from logmine.render.limits import fitted
from logmine.render.text import percent, percent_range, shareable, told_interval

_MARKUP = re.compile(r"[\\`*_\[\]<>~&#]")
_BLOCK_START = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+=]))")
# GitHub turns these into mentions, links, emoji and formulas even after a backslash.
_LIVE = re.compile(r"[@$]|://|www\.|(?:#|gh-)\d|:[a-z_+-][\w+-]{0,40}:", re.IGNORECASE)
_BOLD = (Style.STRONG, Style.GOOD, Style.BAD, Style.WARNING)


def to_markdown(document: Document) -> str:
    """Text for a GitHub issue, in which nothing logged is markup, a link or a mention."""
    opening = []
    if document.title:
        opening.append(f"## {_inline(document.title)}")
    if document.subtitle:
        opening.append(_prose(document.subtitle))
    blocks = fitted(document.blocks, "markdown", document.limit)
    return "\n\n".join([*opening, *_blocks(blocks)]) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading():
                yield f"### {_inline(block.text)}"
            case Headline():
                yield _prose((strong(block.figure.text), block.joint, *spans(block.text)))
            case Note(warning=True):
                yield f"> **Warning:** {_inline(block.text)}"
            case Paragraph() | Note():
                yield _prose(block.text)
            case Facts():
                yield "\n".join(f"- **{_inline(k)}:** {_inline(v)}" for k, v in block.items)
            case Verbatim():
                text = shareable(block.text).rstrip()
                fence = _backticks(text, 3)
                yield f"{fence}text\n{text}\n{fence}"
            case Table():
                yield _table(block)
            case Entries():
                yield "\n".join(_entry(each, block.unfolded) for each in block.items)
            case RateChart():
                if points := [each for each in block.points if told_interval(each.interval)]:
                    yield _table(_rates(block, points))
            case _:
                raise AssertionError(f"{block} is not fitted")


def _table(table: Table) -> str:
    rows = [
        [_inline(column.name) for column in table.columns],
        ["---:" if column.numeric else "---" for column in table.columns],
        *([_inline(cell) for cell in row] for row in table.rows),
    ]
    return pipe_table(rows)


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
    return "\n".join(f"| {line} |" for line in lines)


def _rates(chart: RateChart, points: Sequence[RatePoint]) -> Table:
    rows: list[list[Text]] = [
        [p.label, p.basis, percent(p.rate), percent_range(p.interval)] for p in points
    ]
    if marker := chart.marker:
        earlier = sum(point.position < marker.position for point in points)
        rows.insert(earlier, [strong(marker.label), "", "", ""])
    return Table([Column(chart.title), *figures("errors", "rate", "95% interval")], rows)


def _entry(entry: Entry, unfolded: bool) -> str:
    label = strong("".join(span.text for span in spans(entry.label)))
    text = _prose((label, " ", *spans(entry.summary)))
    if entry.detail:
        text += f" · {_inline(entry.detail)}"
    evidence = list(_blocks(entry.evidence))
    if unfolded:
        text = "\n\n".join([text, *evidence])
    elif evidence:
        parts = ["<details><summary>Evidence</summary>", *evidence, "</details>"]
        text += "\n" + "\n\n".join(parts)
    return "- " + re.sub(r"\n(?=.)", "\n  ", text)


def _prose(text: Text) -> str:
    """Text that starts a line, where `1.` or `-` would start a list."""
    return _BLOCK_START.sub(r"\1\\", _inline(text))


def _inline(text: Text) -> str:
    # Neighbours of one style are joined first: two code spans that touch would undo each other.
    runs = groupby(_pieces(text), key=lambda span: span.style)
    return "".join(_styled("".join(s.text for s in run), style) for style, run in runs).strip()


def _pieces(text: Text) -> Iterator[Span]:
    for span in spans(text):
        line = re.sub(r"\s+", " ", shareable(span.text))
        if span.style is Style.CODE:
            yield from [code(line)] if line.strip() else []
            continue
        style = Style.STRONG if span.style in _BOLD else Style.PLAIN
        for word in re.findall(r" |[^ ]+", line):
            yield Span(word, Style.CODE if _LIVE.search(word) else style)


def _styled(text: str, style: Style) -> str:
    if style is Style.CODE:
        ticks = _backticks(text, 1)
        return f"{ticks} {text} {ticks}" if "`" in text else f"{ticks}{text}{ticks}"
    escaped = _MARKUP.sub(r"\\\g<0>", text)
    words = escaped.strip()
    return escaped.replace(words, f"**{words}**") if words and style is Style.STRONG else escaped


def _backticks(text: str, least: int) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
