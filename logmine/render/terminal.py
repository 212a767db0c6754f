"""A document in a terminal, or as plain text in a pipe."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from math import ceil
from typing import TextIO

from msgspec import Struct
from msgspec.structs import replace

from logmine.render.document import (
    Block,
    Document,
    Entries,
    Facts,
    Heading,
    Headline,
    Note,
    Paragraph,
    RateChart,
    Span,
    Style,
    Table,
    Text,
    Verbatim,
    code,
    muted,
    spans,
    strong,
)
from logmine.render.limits import fitted
from logmine.render.lines import GAP, Line, grid, indented, labelled, padded, width_of, wrap
from logmine.render.text import clean, percent

_COLOURS = {
    Style.PLAIN: "",
    Style.STRONG: "bold",
    Style.MUTED: "dim",
    Style.CODE: "cyan",
    Style.GOOD: "bold green",
    Style.BAD: "bold red",
    Style.WARNING: "bold yellow",
}
_LEVELS = "▁▂▃▄▅▆▇█"
_TOO_FEW = "·"
_ASCII = str.maketrans(
    {"→": "->", "…": "...", _TOO_FEW: "?", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "x"}
    | dict(zip(_LEVELS, "_.:-=+*#", strict=True))
)
_NARROWEST = 30
_WIDEST_PROSE = 100


class _Screen(Struct, frozen=True):
    width: int
    encoding: str
    fold: bool  # in a pipe a long word stays whole, for grep and for agents


def print_document(document: Document, file: TextIO | None = None) -> None:
    """Write to `file` or stdout, with colours only if that is a terminal."""
    file = file or sys.stdout
    width = max(shutil.get_terminal_size().columns, _NARROWEST)
    screen = _Screen(width, getattr(file, "encoding", None) or "utf-8", fold=file.isatty())
    lines = _document(document, screen)
    if file.isatty():
        _print_in_colour(lines, file)
    else:
        file.writelines("".join(span.text for span in line).rstrip() + "\n" for line in lines)


def _print_in_colour(lines: Iterable[Line], file: TextIO) -> None:
    # Imported here because a pipe has no use for them, and they take longer than the layout.
    from rich.console import Console
    from rich.segment import Segment, Segments

    console = Console(file=file)
    styles = {name: console.get_style(colour) for name, colour in _COLOURS.items()}
    segments = []
    for line in lines:
        while line and not line[-1].text.strip():
            line = line[:-1]
        segments += [Segment(span.text, styles[span.style]) for span in line]
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)


def _document(document: Document, screen: _Screen) -> Iterator[Line]:
    if document.title:
        yield from _prose(strong(document.title), screen)
    if document.subtitle:
        yield from _prose(muted(document.subtitle), screen)
    previous: Block | None = None
    for block in fitted(document.blocks, "text", document.limit):
        if _is_apart(previous, block) if previous else document.title:
            yield []
        yield from _block(block, screen)
        previous = block


def _is_apart(previous: Block, block: Block) -> bool:
    """Whether an empty line comes between two blocks."""
    if isinstance(block, Heading):
        return True
    if isinstance(block, Note) and not block.warning:
        return False
    if isinstance(block, Facts) and isinstance(previous, Headline):
        return False
    return not isinstance(previous, Heading)


def _block(block: Block, screen: _Screen) -> Iterable[Line]:
    match block:
        case Heading():
            return _prose(strong(block.text), screen)
        case Headline():
            return _prose((block.figure, block.joint, *spans(block.text)), screen)
        case Paragraph():
            return _prose(block.text, screen)
        case Note(warning=True):
            return _prose((Span("Warning: ", Style.WARNING), *spans(block.text)), screen)
        case Note():
            return _prose(_quiet(block.text), screen)
        case Facts():
            items = [(_line(muted(k), screen), _line(v, screen)) for k, v in block.items]
            return labelled(items, screen.width, fold=screen.fold)
        case Verbatim():
            return [_line("  " + line, screen) for line in clean(block.text).splitlines()]
        case Table():
            return _table(block, screen)
        case Entries():
            return _entries(block, screen)
        case RateChart():
            return _prose(_sparkline(block), screen)
        case _:
            raise AssertionError(f"{block} is not fitted")


def _table(table: Table, screen: _Screen) -> Iterator[Line]:
    header = [_line(muted(column.name), screen) for column in table.columns]
    rows = [[_line(cell, screen) for cell in row] for row in table.rows]
    numeric = [column.numeric for column in table.columns]
    yield from grid(header, rows, numeric, screen.width, fold=screen.fold)


def _entries(entries: Entries, screen: _Screen) -> Iterator[Line]:
    labels = [_line(entry.label, screen) for entry in entries.items]
    label_width = max(map(width_of, labels), default=0)
    margin = label_width + GAP
    inner = _Screen(max(screen.width - margin, _NARROWEST // 2), screen.encoding, screen.fold)
    for number, (label, entry) in enumerate(zip(labels, entries.items, strict=True)):
        lines = _prose(entry.summary, inner)
        if entry.detail:
            detail = _prose(_quiet(entry.detail), inner)
            beside = [*lines[-1], Span(" " * GAP), *detail[0]]
            fits = len(detail) == 1 and width_of(beside) <= inner.width
            lines = [*lines[:-1], beside] if fits and not entries.unfolded else lines + detail
        if entries.unfolded:
            lines += [line for each in entry.evidence for line in _block(each, inner)]
            if number:
                yield []
        is_count = label[0].text[:1].isdigit()
        yield from indented(lines, margin, padded(label, label_width, right=is_count))


def _sparkline(chart: RateChart) -> Text:
    firm = [point for point in chart.points if not point.is_vague]
    if len(firm) < 2:
        return strong(chart.title), "  ", muted("too few calls to show a trend")
    scale = (len(_LEVELS) - 1) / (max(point.rate for point in firm) or 1)
    marks = "".join(
        _TOO_FEW * point.gap
        + (_TOO_FEW if point.is_vague else _LEVELS[ceil(point.rate * scale - 1e-9)])
        for point in chart.points
    )
    first, last = firm[0], firm[-1]
    return (
        strong(chart.title),
        "  ",
        code(marks),
        f"  {percent(first.rate)} ",
        muted(f"({first.label})"),
        f" → {percent(last.rate)} ",
        muted(f"({last.label}){f'  ({_TOO_FEW} too few)' if _TOO_FEW in marks else ''}"),
    )


def _quiet(text: Text) -> Text:
    return tuple(muted(span.text) if span.style is Style.PLAIN else span for span in spans(text))


def _prose(text: Text, screen: _Screen) -> list[Line]:
    return wrap(_line(text, screen), min(screen.width, _WIDEST_PROSE), fold=screen.fold)


def _line(text: Text, screen: _Screen) -> Line:
    return [replace(span, text=_printable(span.text, screen.encoding)) for span in spans(text)]


def _printable(text: str, encoding: str) -> str:
    text = clean(text).expandtabs(4)
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    plain = text.replace(" · ", " | ").translate(_ASCII)
    return plain.encode(encoding, "backslashreplace").decode(encoding)
