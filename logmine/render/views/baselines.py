"""Saved baselines."""

from datetime import datetime

from msgspec import Struct

from logmine.phrasing import command_for, plural
from logmine.render.document import (
    Block,
    Column,
    Document,
    Note,
    Paragraph,
    Table,
    Text,
    code,
    figures,
)
from logmine.render.text import percent, zoned_time
from logmine.render.views.phrases import next_step


class SavedBaseline(Struct, frozen=True, kw_only=True):
    """A row of the list. A file that cannot be read has only a name, a path and a problem."""

    name: str
    path: str
    tool: str | None = None
    saved_at: datetime | None = None
    until: datetime | None = None
    calls: int | None = None
    errors: int | None = None
    error_rate: float | None = None
    problem: str | None = None


class BaselineList(Struct, frozen=True):
    baselines: list[SavedBaseline]


def saved_document(saved: SavedBaseline, reference: str) -> Document:
    counts = f"{saved.errors:,} of {plural(saved.calls or 0, 'call')} of {saved.tool} failed"
    measured = f"{counts} ({percent(saved.error_rate or 0)}) up to {zoned_time(saved.until)}."
    return Document(
        [
            Paragraph(f"Saved the baseline {saved.name}: {measured}"),
            Note(("File: ", code(saved.path))),
            next_step("After your change", command_for("compare", None, "--baseline", reference)),
        ]
    )


def deleted_document(deleted: SavedBaseline) -> Document:
    return Document([Paragraph((f"Deleted the baseline {deleted.name}: ", code(deleted.path)))])


def baselines_document(found: BaselineList) -> Document:
    if not found.baselines:
        save = code("logmine baseline save NAME --tool TOOL")
        return Document([Paragraph(("There is no baseline yet. Save one with ", save))])
    names = map(Column, ("baseline", "tool", "measured up to"))
    table = Table(
        [*names, *figures("calls", "errors", "rate")],
        [_row(each) for each in found.baselines if not each.problem],
    )
    problems: list[Block] = [
        Note(each.problem, warning=True) for each in found.baselines if each.problem
    ]
    return Document([table, *problems] if table.rows else problems)


def _row(saved: SavedBaseline) -> list[Text]:
    counts = f"{saved.calls:,}", f"{saved.errors:,}", percent(saved.error_rate or 0)
    return [saved.name, saved.tool or "", zoned_time(saved.until), *counts]
