"""Carry a plan out, and say what it changes."""

from __future__ import annotations

from contextlib import suppress
from enum import StrEnum

from msgspec import Struct

from logmine.files import check_writable, make_private_folder, write_whole
from logmine.installation.plan import Part, Plan


class Action(StrEnum):
    ADD = "add"
    UPDATE = "update"
    REMOVE = "remove"


class Change(Struct, frozen=True, kw_only=True):
    action: Action
    part: Part
    file: str


class Setup(Struct, frozen=True, kw_only=True):
    remove: bool
    changed: bool  # false for a preview, and if there was nothing to do
    changes: list[Change]
    command: str | None  # that the hook runs; None for a removal
    store: str
    warnings: list[str]


def changes_of(plan: Plan, *, remove: bool) -> list[Change]:
    changes = []
    for edit in plan.edits:
        is_there = plan.had_hook if edit.part is Part.HOOK else edit.before is not None
        action = Action.REMOVE if remove else Action.UPDATE if is_there else Action.ADD
        changes.append(Change(action=action, part=edit.part, file=str(edit.file)))
    return sorted(changes, key=lambda change: list(Part).index(change.part))


def carry_out(plans: list[Plan]) -> None:
    edits = [edit for plan in plans for edit in plan.edits]
    for edit in edits:
        check_writable(edit.file)  # before any is changed
    for edit in edits:
        if edit.after is None:
            edit.file.unlink(missing_ok=True)  # two folders may share it by a link
        else:
            make_private_folder(edit.file.parent)
            write_whole(edit.file, edit.after)
    for folder in (folder for plan in plans for folder in plan.folders):
        with suppress(OSError):  # it holds something else by now
            folder.rmdir()
