"""Show the first few rows of every list in a document, in place of each format's own number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from logmine.render.document import BarChart, Block, Document, Entries, Note, PageOnly, Table


def cut_document(document: Document, count: int) -> Document:
    """It comes after the view, so that every figure is still that of the whole result."""
    return replace(document, blocks=list(_cut(document.blocks, count)))


def _cut(blocks: Sequence[Block], count: int) -> Iterator[Block]:
    for block in blocks:
        total = 0
        match block:
            case PageOnly():
                yield PageOnly(list(_cut(block.blocks, count)))
            case Table():
                total = len(block.rows)
                yield _cut_table(block, count)
            case BarChart(table=Table() as table):
                total = len(table.rows)
                yield replace(block, groups=block.groups[:count], table=_cut_table(table, count))
            case Entries():
                total = len(block.items)
                items = [
                    replace(entry, evidence=list(_cut(entry.evidence, count)))
                    for entry in block.items[:count]
                ]
                yield replace(block, items=items, top=None)
            case _:
                yield block
        if total > count:
            yield Note(f"The first {count:,} of {total:,}. A higher --limit shows more.")


def _cut_table(table: Table, count: int) -> Table:
    return replace(table, rows=table.rows[:count], top=None)
