"""Work out and make the edits that set logmine up, or that take exactly those back.

A receipt in Claude Code's folder says what was not there before, so that a removal can tell
logmine's folders, keys and skill from the user's own.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
from codecs import BOM_UTF8
from contextlib import suppress
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from logmine.failure import ErrorKind, LogmineError
from logmine.files import check_writable, make_private_folder, write_whole
from logmine.installation import settings

_SETTINGS = "settings.json"
_SKILL = "skills/logmine/SKILL.md"
_RECEIPT = "logmine-setup.json"
_FOLDERS = ("skills/logmine", "skills", ".")  # the innermost first
_CONTENT = "content"  # of settings that were an empty file
_NO_SETTINGS = "{}\n"
_FIRST_WITH_ARGS = (2, 1, 139)  # an older Claude Code ignores the `args` of a hook


class Part(StrEnum):
    HOOK = "hook"
    SKILL = "skill"
    RECEIPT = "receipt"


class FileEdit(NamedTuple):
    part: Part
    file: Path
    before: bytes | None  # None where there is no such file
    after: bytes | None


class Plan(NamedTuple):
    edits: list[FileEdit]  # in an order in which a run that was cut short can be repeated or undone
    folders: list[Path]  # to remove afterwards, if they are empty
    had_hook: bool
    warnings: list[str]


class _Receipt(Struct, frozen=True):
    added: list[str] = []  # files, folders and keys
    skills: list[str] = []  # the digests of the skills that logmine wrote


def hook_for(store: Path, rules: Path | None, client_version: str | None) -> settings.Hook:
    """It needs no PATH. It needs no shell either, unless the client is too old for that."""
    paths = [path.as_posix() for path in (store, rules) if path]
    python, *arguments = *_run_module(settings.HOOK_MODULE), *paths
    version = tuple(map(int, re.findall(r"\d{1,9}", client_version or "")))
    if version and version < _FIRST_WITH_ARGS:
        return {"command": f"{shlex.join([python, *arguments])} >/dev/null 2>&1 || true"}
    return {"command": python, "args": arguments}


def plan_setup(folder: Path, hook: settings.Hook) -> Plan:
    receipt_file, receipt = _read_receipt(folder)
    settings_file, text = _read_settings(folder)
    skill_file, skill = _read(folder / _SKILL), _skill()
    warnings = []
    if settings.disables_hooks(text):
        warnings.append(f"{folder / _SETTINGS} sets disableAllHooks, so the hook will not run.")
    added = {name for name in (_SETTINGS, *_FOLDERS) if not os.path.lexists(folder / name)}
    added |= {*receipt.added, *settings.missing_keys(text)}
    added |= {_CONTENT} if _is_blank(settings_file) else set()
    receipt = _Receipt(sorted(added), sorted({*receipt.skills, _digest(skill)}))
    if _is_foreign(skill_file, receipt):
        warnings.append(_left_alone(folder))
    edits = [
        FileEdit(
            Part.RECEIPT, folder / _RECEIPT, receipt_file, msgspec.json.encode(receipt) + b"\n"
        ),
        _settings_edit(folder, settings_file, settings.with_hook(text, hook)),
        *([] if _is_foreign(skill_file, receipt) else [_skill_edit(folder, skill_file, skill)]),
    ]
    return Plan(_real(edits), [], bool(settings.own_hooks(text)), warnings)


def plan_removal(folder: Path) -> Plan:
    receipt_file, receipt = _read_receipt(folder)
    settings_file, text = _read_settings(folder)
    skill_file = _read(folder / _SKILL)
    edits = []
    if (rest := settings.without_hook(text, receipt.added)) != text:
        edits.append(_settings_edit(folder, settings_file, rest))
        if rest == _NO_SETTINGS and _CONTENT in receipt.added:
            is_ours = _SETTINGS in receipt.added and not (folder / _SETTINGS).is_symlink()
            edits[-1] = edits[-1]._replace(after=None if is_ours else b"")
    is_foreign = _is_foreign(skill_file, receipt)
    edits += [] if is_foreign else [_skill_edit(folder, skill_file, None)]
    edits.append(FileEdit(Part.RECEIPT, folder / _RECEIPT, receipt_file, None))
    folders = [folder / name for name in _FOLDERS if name in receipt.added]
    warnings = [_left_alone(folder)] if is_foreign else []
    return Plan(_real(edits), folders, bool(settings.own_hooks(text)), warnings)


def installed_hooks(folder: Path) -> list[settings.Hook] | None:
    """logmine's, or None if the settings keep every hook from running."""
    with suppress(LogmineError, OSError):
        text = _read_settings(folder)[1]
        if not (hooks := [*settings.own_hooks(text).values()]) or not settings.disables_hooks(text):
            return hooks
    return None


def _run_module(name: str) -> list[str]:
    """-E and -P keep the modules of the project that the session is in from being imported."""
    return [Path(sys.executable).as_posix(), "-E", "-P", "-m", name]


def _skill() -> bytes:
    text = Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")
    return text.replace("{command}", shlex.join(_run_module("logmine"))).encode()


def _skill_edit(folder: Path, before: bytes | None, after: bytes | None) -> FileEdit:
    return FileEdit(Part.SKILL, folder / _SKILL, before, after)


def _is_foreign(skill: bytes | None, receipt: _Receipt) -> bool:
    return skill is not None and _digest(skill) not in (*receipt.skills, _digest(_skill()))


def _left_alone(folder: Path) -> str:
    return f"{folder / _SKILL} is not as logmine wrote it, and is left alone."


def _read_settings(folder: Path) -> tuple[bytes | None, str]:
    content = _read(folder / _SETTINGS)
    try:
        text = _NO_SETTINGS if _is_blank(content) else (content or b"").decode("utf-8-sig")
        settings.check(text)
    except ValueError as error:
        message = f"Cannot use {folder / _SETTINGS}: {error}. Nothing was changed. Mend it first."
        raise LogmineError(ErrorKind.INPUT, "bad_settings", message, "logmine setup") from error
    return content, text


def _settings_edit(folder: Path, before: bytes | None, text: str) -> FileEdit:
    encoding = "utf-8-sig" if (before or b"").startswith(BOM_UTF8) else "utf-8"
    return FileEdit(Part.HOOK, folder / _SETTINGS, before, text.encode(encoding))


def _read_receipt(folder: Path) -> tuple[bytes | None, _Receipt]:
    content = _read(folder / _RECEIPT)
    try:
        return content, msgspec.json.decode(content or b"", type=_Receipt)
    except msgspec.DecodeError:
        return content, _Receipt()  # without it, a removal leaves at most some empty containers


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _is_blank(content: bytes | None) -> bool:
    return not (content or b"").removeprefix(BOM_UTF8).strip()


def _real(edits: list[FileEdit]) -> list[FileEdit]:
    return [edit for edit in edits if edit.before != edit.after]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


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
