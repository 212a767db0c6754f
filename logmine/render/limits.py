"""Show the first rows of each list in a document, and say how to get the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from logmine.render.document import (
    BarChart,
    Block,
    Document,
    Entries,
    Note,
    PageOnly,
    Table,
    Text,
    Top,
)

# For a list's length and its `Top`: how many to show, and the note that follows if there are more.
Cut = Callable[[int, Top | None], tuple[int, Text]]


def to_limit(count: int) -> Cut:
    """What the user asked for, in place of each list's own number."""
    return lambda total, _: (
        count,
        f"The first {count:,} of {total:,}. A higher --limit shows more.",
    )


def to_top(least: int = 0) -> Cut:
    def cut(total: int, top: Top | None) -> tuple[int, Text]:
        count = top.shown(total, least) if top else total
        return count, top.rest(total - count) if top else ""

    return cut


def cut_document(document: Document, cut: Cut) -> Document:
    """It comes after the view, so that every figure is still that of the whole result."""
    return replace(document, blocks=list(_cut(document.blocks, cut)))


def _cut(blocks: Sequence[Block], cut: Cut) -> Iterator[Block]:
    for block in blocks:
        match block:
            case PageOnly():
                yield PageOnly(list(_cut(block.blocks, cut)), list(_cut(block.instead, cut)))
            case Table():
                count, note = cut(len(block.rows), block.top)
                yield replace(block, rows=block.rows[:count], top=None)
                yield from [Note(note)] if block.rows[count:] else []
            case Entries():
                count, note = cut(len(block.items), block.top)
                items = [
                    replace(entry, evidence=list(_cut(entry.evidence, cut)))
                    for entry in block.items[:count]
                ]
                yield replace(block, items=items, top=None)
                yield from [Note(note)] if block.items[count:] else []
            case BarChart(table=Table() as table):
                count, note = cut(len(table.rows), table.top)
                shown = replace(table, rows=table.rows[:count], top=None)
                yield replace(block, groups=block.groups[:count], table=shown)
                yield from [Note(note)] if table.rows[count:] else []
            case _:
                yield block
