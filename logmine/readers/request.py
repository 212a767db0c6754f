"""Build the request half of a call, whichever agent logged it."""

from __future__ import annotations

import ntpath
import posixpath
import re
from typing import Any

from msgspec.structs import replace

from logmine.readers.arguments import kept_arguments
from logmine.readers.loose import as_json, text
from logmine.records.call import Call, is_mcp, stable_id

_TARGET_KEYS = ("file_path", "filePath", "absolute_path", "path", "dir_path", "url")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.*)", re.MULTILINE)
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_LONG_WORD = re.compile(r"[A-Za-z0-9]{12,}")
_SHORTEST_ANTHROPIC_ID = 24
_ESCALATIONS = ("sandbox_permissions", "with_escalated_permissions", "dangerouslyDisableSandbox")
_SETTING = re.compile(r"(?!false|use_default)[a-z_]{1,40}")


def with_arguments(
    call: Call, arguments: dict[str, Any], targets: tuple[str, ...] = _TARGET_KEYS
) -> Call:
    """Fill in what was asked for: a shell's `command`, or any other tool's arguments."""
    if call.shell and (command := text(arguments.get("command"))):
        return replace(call, command=command, arguments=escalation(arguments))
    target = next(filter(None, (text(arguments.get(key)) for key in targets)), None)
    target = target or patch_target(text(arguments.get("patchText")))
    kept = kept_arguments(arguments, is_mcp(call), call.tool or "")
    return replace(call, parameters=tuple(sorted(arguments)), arguments=kept, target=target)


def nested_request(script: Call, position: int, tool: str, shell: str | None, sent: object) -> Call:
    """A call that a script made. Each starts a millisecond later, which keeps their order."""
    call = replace(
        script,
        id=stable_id(script.agent, script.id, str(position)),
        call_id=f"{script.call_id}/{position + 1}",
        tool=tool,
        shell=shell,
        parameters=(),
        arguments=None,
        target=None,
        started_at=script.started_at and script.started_at + position + 1,
        input_chars=len(as_json(sent)),
    )
    return with_arguments(call, sent) if isinstance(sent, dict) else call


def escalation(arguments: dict[str, Any]) -> str | None:
    """A command's request to leave the sandbox, as JSON. Its justification is prose."""
    for key in _ESCALATIONS:
        if (value := arguments.get(key)) in (True, "true"):
            return as_json({key: True})
        if value and _SETTING.fullmatch(text(value)):
            return as_json({key: value})
    return None


def folder(base: str | None, given: object) -> str | None:
    """Where a call ran: the folder that it asked for, which may be relative, or else `base`."""
    if not (given := text(given)):
        return base
    paths = ntpath if _WINDOWS_PATH.match(given) or _WINDOWS_PATH.match(base or "") else posixpath
    if given.startswith("~") or paths.isabs(given):
        return str(paths.normpath(given))
    return str(paths.normpath(paths.join(base, given))) if base else None


def patch_target(patch: str) -> str | None:
    """The first file that a patch changes."""
    header = _PATCHED_FILE.search(patch)
    return header[1].strip() if header else None


def default_shell(project: str | None) -> str:
    """The shell of an agent that uses PowerShell on Windows and does not log which it used."""
    return "powershell" if _WINDOWS_PATH.match(project or "") else "bash"


def is_unique(call_id: str) -> bool:
    """Whether an id is random enough to key a call alone, as `call_0` and `REDACTED` are not."""
    if call_id.startswith("toolu_") and len(call_id) >= _SHORTEST_ANTHROPIC_ID:
        return True
    return ":" not in call_id and any(  # `functions.Bash:1` is a tool's name and a counter
        len(set(word)) > 3 and (len(word) > 21 or not word.isalpha())
        for word in _LONG_WORD.findall(call_id)
    )
