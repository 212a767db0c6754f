"""Build the request half of a call, whichever agent logged it.

A tool's arguments are reduced to what shows the shape of the call, without bodies or prose.
"""

import ntpath
import posixpath
import re
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from logmine.readers.loose import as_json, count, text
from logmine.records.arguments import marker, omitted
from logmine.records.call import Call, is_mcp, stable_id
from logmine.redact.arguments import withheld_texts

_TARGET_KEYS = ("file_path", "filePath", "absolute_path", "path", "dir_path", "url")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.*)", re.MULTILINE)
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_LONG_WORD = re.compile(r"[A-Za-z0-9]{12,}")
_SHORTEST_ANTHROPIC_ID = 24
_ESCALATIONS = ("sandbox_permissions", "with_escalated_permissions", "dangerouslyDisableSandbox")
_SETTING = re.compile(r"(?!false|use_default)[a-z_]{1,40}")

MAX_CHARS = 2_000  # of the whole JSON text
_LONGEST_PHRASE = 120
_LONGEST_WORD = 256  # without a space, such as a path or an address
_LONGEST_KEY = 64
_MOST_ITEMS = 32
_DEEPEST = 4

# Names are matched in lower case, without their separators.
_BODY = re.compile(
    r"(?:old|new)(?:str|string|text|source|content|code|body|lines?)|file(?:text|contents?)"
    r"|contents?|body|patch(?:text)?|diff|replacement|codeedit|inserttext|\w*prompts?"
    r"|instructions?|plan|todos?|questions?|answers?|thoughts?"
)
# Prose in a built-in tool. An MCP tool may use these names for a plain value.
_PROSE = re.compile(
    r"text|messages?|comment|description|summary|explanation|reason|justification|\w*intent"
    r"|task|objective|goal|notes?|input"
)
_BUILT_IN_PROSE = re.compile(
    r"subject|title|activeform|args|script|findings|choices|options|annotations|items|tasklist"
)
# Under any other name, a built-in tool's text of several words is taken for prose.
_BUILT_IN_VALUE = re.compile(
    r"\w*(?:path|file|dir|directory|pattern|glob|query|name|command|cmd)s?"
)
_PLAIN_VALUE = re.compile(r"[!-~]{0,40}")
_QUOTED_KEY = re.compile(r"""["']([\w-]{1,40})["']\s*:""")

_encode = msgspec.json.Encoder(order="sorted").encode


def with_arguments(
    call: Call, arguments: dict[str, Any], targets: tuple[str, ...] = _TARGET_KEYS
) -> Call:
    """Fill in what was asked for: a shell's `command`, or any other tool's arguments."""
    if call.shell and (command := text(arguments.get("command"))):
        return replace(call, command=command, arguments=escalation(arguments))
    target = next(filter(None, map(text, map(arguments.get, targets))), None)
    target = target or patch_target(text(arguments.get("patchText")))
    kept = kept_arguments(arguments, is_mcp(call), call.tool or "")
    return replace(call, parameters=tuple(sorted(arguments)), arguments=kept, target=target)


def with_usage(call: Call, sent: object, cached: object, written: object) -> Call:
    """For a log that counts the cached tokens among those that were sent."""
    new = max(count(sent) - count(cached), 0)
    return replace(
        call, input_tokens=new, cached_tokens=count(cached), output_tokens=count(written)
    )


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


def kept_arguments(arguments: dict[str, Any], is_mcp: bool, tool: str = "") -> str | None:
    """The arguments as JSON text, or None if not even their names fit.

    A secret stays whatever its size: the redactor removes it, and needs it to find its echoes.
    """
    withheld = withheld_texts(arguments, tool) if is_mcp else set()
    kept = {name: _kept(name, value, is_mcp, withheld, 1) for name, value in arguments.items()}
    try:
        if len(text := _encode(kept).decode()) > MAX_CHARS:
            text = _without_largest(kept, arguments, len(text) - MAX_CHARS)
    except UnicodeEncodeError:  # a name holds half a character
        return None
    return text if len(text) <= MAX_CHARS else None


def _kept(name: str, value: Any, is_mcp: bool, withheld: set[object], depth: int) -> Any:
    if isinstance(value, str):
        return value if value in withheld or _is_kept_string(name, value, is_mcp) else marker(value)
    if not isinstance(value, list | dict):
        return value
    if depth >= _DEEPEST or len(value) > _MOST_ITEMS or (not is_mcp and _is_private(name, False)):
        return marker(value)
    if isinstance(value, list):
        return [_kept(name, item, is_mcp, withheld, depth + 1) for item in value]
    if not all(len(key) <= _LONGEST_KEY and key.isprintable() for key in value):
        return marker(value)
    return {key: _kept(key, item, is_mcp, withheld, depth + 1) for key, item in value.items()}


def _is_kept_string(name: str, value: str, is_mcp: bool) -> bool:
    if len(value) > _LONGEST_PHRASE and (len(value) > _LONGEST_WORD or " " in value):
        return False
    if _is_private(name, is_mcp) or not value.isprintable():
        return False
    if value.startswith(("[", "{", "<")):  # JSON sent as a string can hold a body too
        names = _QUOTED_KEY.findall(value)
        if omitted(value) or any(_is_private(inner, is_mcp) for inner in names):
            return False
    if is_mcp:
        return not _PROSE.fullmatch(_bare(name)) or bool(_PLAIN_VALUE.fullmatch(value))
    return " " not in value or bool(_BUILT_IN_VALUE.fullmatch(_bare(name)))


@lru_cache(maxsize=1024)
def _is_private(name: str, is_mcp: bool) -> bool:
    patterns = (_BODY,) if is_mcp else (_BODY, _PROSE, _BUILT_IN_PROSE)
    return any(pattern.fullmatch(_bare(name)) for pattern in patterns)


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    return name[:_LONGEST_KEY].lower().replace("_", "").replace("-", "")


def _without_largest(kept: dict[str, Any], arguments: dict[str, Any], excess: int) -> str:
    sizes = {name: len(_encode(value).decode()) for name, value in kept.items()}
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        if excess > 0 and isinstance(arguments[name], str | list | dict):
            kept[name] = marker(arguments[name])
            excess -= sizes[name] - len(kept[name]) - len('""')
    return _encode(kept).decode()
