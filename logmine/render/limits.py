"""Show the first items of each list, and say how many there are.

A view gets the whole record, since its figures count what is left out. So a record is cut only on
its way to JSON or a frame, and a document as it is fitted to its format.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from logmine.render.document import (
    BarChart,
    Block,
    Calls,
    Entries,
    Note,
    PageOnly,
    Table,
    Top,
    rebuilt,
)

Medium = Literal["text", "markdown", "html"]
_Item = TypeVar("_Item")

_LONGEST_TEXT = 500  # characters: one heredoc can be longer than all the rest of an answer
# A part of one of these would mislead, as would a part of an item of a list, such as a query's row.
_WHOLE = frozenset(("scope", "warnings", "confounders", "columns", "argv"))
# An issue holds 65,536 characters, so a list in Markdown that a command can continue stops here.
LONGEST_LIST = 10


def limited(record: _Item, count: int) -> tuple[_Item, dict[str, int]]:
    """The record, and the full length of each list or text that it cut, by its path in the JSON."""
    totals: dict[str, int] = {}

    def cut(part: Any, path: str) -> Any:
        if not isinstance(part, str | list | tuple) or _is_whole(part, path):
            return part
        most = _LONGEST_TEXT if isinstance(part, str) else count
        if len(part) <= most:
            return part
        totals[path.removeprefix(".")] = len(part)
        return part[:most] + "…" if isinstance(part, str) else part[:most]

    return rebuilt(record, cut), totals


def _is_whole(part: Sequence[object], path: str) -> bool:
    is_range = isinstance(part, tuple) and len(part) == 2 and isinstance(part[0], int | float)
    return is_range or path.endswith("]") or not _WHOLE.isdisjoint(path.split("."))


def fitted(blocks: Sequence[Block], to: Medium, limit: int | None) -> Iterator[Block]:
    """The blocks that the format shows, with each list cut to the limit or else to its top."""
    for block in blocks:
        rest: list[Note] = []
        match block:
            case PageOnly():
                yield from fitted(block.instead if to == "text" else block.blocks, to, limit)
            case BarChart() if to != "html":
                yield from fitted([block.table] if block.table else [], to, limit)
            case Calls() if to != "html":
                pass
            case BarChart(table=Table()):
                groups, rest = _first(block.groups, None, to, limit)
                yield replace(block, groups=groups)
            case Table():
                rows, rest = _first(block.rows, block.top, to, limit)
                yield replace(block, rows=rows, top=None if limit else block.top)
            case Entries():
                items, rest = _first(block.items, block.top, to, limit)
                items = [replace(e, evidence=[*fitted(e.evidence, to, limit)]) for e in items]
                yield replace(block, items=items, top=None if limit else block.top)
            case _:
                yield block
        yield from rest


def _first(
    items: Sequence[_Item], top: Top | None, to: Medium, limit: int | None
) -> tuple[Sequence[_Item], list[Note]]:
    """Those to show, and a note on the rest."""
    total = len(items)
    if limit and total > limit:
        note = f"The first {limit:,} of {total:,}. A higher --limit shows more."
        return items[:limit], [Note(note)]
    if limit or not top or to == "html":  # a page folds the rest
        return items, []
    count = top.shown(total, LONGEST_LIST if to == "markdown" else 0)
    return items[:count], [Note(top.rest(total - count))] * (count < total)
