"""Fit styled text and tables into lines of a given width, dropping nothing."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rich.cells import cell_len, chop_cells

from logmine.render.document import Span, Style

Line = list[Span]

GAP = 2
_NARROWEST_WRAPPED_COLUMN = 24
_WORDS = re.compile(r"\n| +|[^ \n]+")


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def indented(lines: Sequence[Line], width: int, label: Line | None = None) -> list[Line]:
    """The lines moved right by `width`, with the label in the first one's margin."""
    first = padded(label or [], width)
    return [(first if n == 0 else [Span(" " * width)]) + line for n, line in enumerate(lines)]


def padded(line: Line, width: int, *, right: bool = False) -> Line:
    space = Span(" " * (width - width_of(line)))
    return [space, *line] if right else [*line, space]


def wrap(text: Line, width: int, *, fold: bool = False) -> list[Line]:
    """Break at spaces. A word that is too long stays whole, to be copied, unless `fold` is set."""
    text = [replace(e, text=f"`{e.text}`", is_quoted=False) if e.is_quoted else e for e in text]
    if width_of(text) <= width and not any("\n" in span.text for span in text):
        return [text]
    lines: list[Line] = [[]]
    used = 0
    for space, word in _words(text, width):
        size = width_of(word)
        if space.text == "\n" or (used and used + len(space.text) + size > width):
            lines.append([])
            used = 0
        elif word:
            lines[-1].append(space)
            used += len(space.text)
        if fold and size > width and not any(span.is_command for span in word):
            pieces = [Span(p, span.style) for span in word for p in chop_cells(span.text, width)]
            for piece in pieces:
                if used and used + cell_len(piece.text) > width:
                    lines.append([])
                    used = 0
                lines[-1].append(piece)
                used += cell_len(piece.text)
        else:
            lines[-1] += word
            used += size
    return lines


def _words(text: Line, width: int) -> Iterator[tuple[Span, Line]]:
    """Each word with the space or line break before it. Code that fits a line is one word."""
    space, word = Span(""), Line()
    for span in text:
        fits = span.style is Style.CODE and cell_len(span.text) < width and "\n" not in span.text
        if fits or span.is_command:  # a break in a command would be pasted too
            word.append(span)
            continue
        for piece in _WORDS.findall(span.text):
            if piece[0] in " \n":
                if word or space.text == "\n":
                    yield space, word
                space, word = Span(piece, span.style), []
            else:
                word.append(Span(piece, span.style))
    if word:
        yield space, word


def grid(
    header: Sequence[Line],
    rows: Sequence[Sequence[Line]],
    numeric: Sequence[bool],
    width: int,
    *,
    fold: bool,
) -> Iterator[Line]:
    """A table whose widest columns wrap or, where that is not enough, one block for each row."""
    natural = [max(map(_widest_line, column)) for column in zip(header, *rows, strict=True)]
    widths = _share(natural, width - GAP * (len(natural) - 1))
    if widths is None:
        for number, row in enumerate(rows):
            if number:
                yield []
            yield from labelled(list(zip(header, row, strict=True)), width, fold=fold)
        return
    for row in (header, *rows):
        cells = [wrap(cell, size, fold=fold) for cell, size in zip(row, widths, strict=True)]
        for depth in range(max(map(len, cells))):
            parts = [cell[depth] if depth < len(cell) else [] for cell in cells]
            yield from _aligned(parts, widths, numeric)


def _aligned(parts: Sequence[Line], widths: Sequence[int], right: Sequence[bool]) -> Iterator[Line]:
    """After a word that overran its column, the row goes on below, in its own columns."""
    line, edge = Line(), 0
    for part, size, is_right in zip(parts, widths, right, strict=True):
        if width_of(line) > edge and width_of(part):
            yield line
            line = [Span(" " * edge)]
        line += [*padded(part, size, right=is_right), Span(" " * GAP)]
        edge += size + GAP
    yield line


def labelled(items: Sequence[tuple[Line, Line]], width: int, *, fold: bool) -> Iterator[Line]:
    """Values in a column beside their labels."""
    margin = min(max((width_of(label) for label, _ in items), default=0), width // 2) + GAP
    for label, value in items:
        if width_of(label) + GAP > margin:
            yield from wrap(label, width, fold=fold)
            label = []
        yield from indented(wrap(value, max(width - margin, 2), fold=fold), margin, label)


def _widest_line(cell: Line) -> int:
    return max(map(cell_len, "".join(span.text for span in cell).split("\n")))


def _share(natural: Sequence[int], room: int) -> list[int] | None:
    """Narrow columns keep their width and the rest share what is left, if that is enough."""
    for done, size in enumerate(sorted(natural)):
        fair = room // (len(natural) - done)
        if size > fair:
            return [min(n, fair) for n in natural] if fair >= _NARROWEST_WRAPPED_COLUMN else None
        room -= size
    return list(natural)
