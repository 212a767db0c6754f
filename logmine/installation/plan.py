"""Work out and make the edits that set logmine up, or that take exactly those back.

A receipt in Claude Code's folder says what was not there before, so that a removal can tell
logmine's folders, keys and skill from the user's own.
"""

import os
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
from logmine.records.call import version_numbers

_FOLDERS = ("skills/logmine", "skills", ".")  # the innermost first
_CONTENT = "content"  # of settings that were an empty file
_NO_SETTINGS = "{}\n"
_FIRST_WITH_ARGS = (2, 1, 139)  # an older Claude Code ignores the `args` of a hook


class Part(StrEnum):
    HOOK = "hook"
    SKILL = "skill"
    RECEIPT = "receipt"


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


_FILES = {
    Part.HOOK: "settings.json",
    Part.SKILL: "skills/logmine/SKILL.md",
    Part.RECEIPT: "logmine-setup.json",
}


class Plan(NamedTuple):
    # The new content of each file, or None to delete it. In this order, a run that was cut short
    # can be repeated or undone.
    edits: dict[Change, bytes | None]
    folders: list[Path]  # to remove afterwards, if they are empty
    warnings: list[str]

    @property
    def changes(self) -> list[Change]:
        return sorted(self.edits, key=lambda change: list(Part).index(change.part))


class _Receipt(Struct, frozen=True):
    added: list[str] = []  # files, folders and keys
    skills: list[str] = []  # the digests of the skills that logmine wrote


def hook_for(store: Path, rules: Path | None, client_version: str | None) -> settings.Hook:
    """It needs no PATH. It needs no shell either, unless the client is too old for that."""
    paths = [path.as_posix() for path in (store, rules) if path]
    python, *arguments = *_run_module(settings.HOOK_MODULE), *paths
    if () < version_numbers(client_version) < _FIRST_WITH_ARGS:
        return {"command": f"{shlex.join([python, *arguments])} >/dev/null 2>&1 || true"}
    return {"command": python, "args": arguments}


class Folder:
    """One of Claude Code's folders, as it is before any change."""

    def __init__(self, path: Path) -> None:
        self._path, self._files = path, {part: path / name for part, name in _FILES.items()}
        self._before = {part: _read(file) for part, file in self._files.items()}
        self._settings = _settings_in(self._files[Part.HOOK])
        self._receipt = _Receipt()  # without one, a removal leaves at most some empty containers
        with suppress(msgspec.DecodeError):
            self._receipt = msgspec.json.decode(self._before[Part.RECEIPT] or b"", type=_Receipt)

    def plan_setup(self, hook: settings.Hook) -> Plan:
        text, names = self._settings, (_FILES[Part.HOOK], *_FOLDERS)
        added = {name for name in names if not os.path.lexists(self._path / name)}
        added |= {*self._receipt.added, *settings.missing_keys(text)}
        added |= {_CONTENT} if _is_blank(self._before[Part.HOOK]) else set()
        receipt = _Receipt(sorted(added), sorted({*self._receipt.skills, _digest(_skill())}))
        after: dict[Part, bytes | None] = {
            Part.RECEIPT: msgspec.json.encode(receipt) + b"\n",
            Part.HOOK: self._encoded(settings.with_hook(text, hook)),
            Part.SKILL: _skill(),
        }
        warning = f"{self._files[Part.HOOK]} sets disableAllHooks, so the hook will not run."
        return self._plan(after, [], [warning] if settings.disables_hooks(text) else [])

    def plan_removal(self) -> Plan:
        added, content = self._receipt.added, self._before[Part.HOOK]
        if (rest := settings.without_hook(self._settings, added)) != self._settings:
            content = self._encoded(rest)
            if rest == _NO_SETTINGS and _CONTENT in added:
                is_ours = _FILES[Part.HOOK] in added and not self._files[Part.HOOK].is_symlink()
                content = None if is_ours else b""
        folders = [self._path / name for name in _FOLDERS if name in added]
        return self._plan({Part.HOOK: content, Part.SKILL: None, Part.RECEIPT: None}, folders, [])

    def _plan(
        self, after: dict[Part, bytes | None], folders: list[Path], warnings: list[str]
    ) -> Plan:
        skill = self._before[Part.SKILL]
        if skill is not None and _digest(skill) not in (*self._receipt.skills, _digest(_skill())):
            del after[Part.SKILL]
            warnings += [
                f"{self._files[Part.SKILL]} is not as logmine wrote it, and is left alone."
            ]
        is_there = {part: content is not None for part, content in self._before.items()}
        is_there[Part.HOOK] = bool(settings.own_hooks(self._settings))
        edits, is_removal = {}, after[Part.RECEIPT] is None
        for part, content in after.items():
            if content != self._before[part]:
                put = Action.UPDATE if is_there[part] else Action.ADD
                action = Action.REMOVE if is_removal else put
                edits[Change(action=action, part=part, file=str(self._files[part]))] = content
        return Plan(edits, folders, warnings)

    def _encoded(self, text: str) -> bytes:
        has_bom = (self._before[Part.HOOK] or b"").startswith(BOM_UTF8)
        return text.encode("utf-8-sig" if has_bom else "utf-8")


def carry_out(plans: list[Plan]) -> None:
    edits = [(Path(each.file), content) for plan in plans for each, content in plan.edits.items()]
    for file, _ in edits:
        check_writable(file)  # before any is changed
    for file, content in edits:
        if content is None:
            file.unlink(missing_ok=True)  # two folders may share it by a link
        else:
            make_private_folder(file.parent)
            write_whole(file, content)
    for folder in (folder for plan in plans for folder in plan.folders):
        with suppress(OSError):  # it holds something else by now
            folder.rmdir()


def installed_hooks(folder: Path) -> list[settings.Hook] | None:
    """logmine's, or None if the settings keep every hook from running."""
    with suppress(LogmineError, OSError):
        text = _settings_in(folder / _FILES[Part.HOOK])
        if not (hooks := [*settings.own_hooks(text).values()]) or not settings.disables_hooks(text):
            return hooks
    return None


def _run_module(name: str) -> list[str]:
    """-E and -P keep the modules of the project that the session is in from being imported."""
    return [Path(sys.executable).as_posix(), "-E", "-P", "-m", name]


def _skill() -> bytes:
    text = Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")
    return text.replace("{command}", shlex.join(_run_module("logmine"))).encode()


def _settings_in(file: Path) -> str:
    content = _read(file)
    try:
        text = _NO_SETTINGS if _is_blank(content) else (content or b"").decode("utf-8-sig")
        settings.check(text)
    except ValueError as error:
        message = f"Cannot use {file}: {error}. Nothing was changed. Mend it first."
        raise LogmineError(ErrorKind.INPUT, "bad_settings", message, "logmine setup") from error
    return text


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _is_blank(content: bytes | None) -> bool:
    return not (content or b"").removeprefix(BOM_UTF8).strip()


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
