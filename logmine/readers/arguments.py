"""Reduce a tool's arguments to what shows the shape of the call, without bodies or prose."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import msgspec

from logmine.records.arguments import marker, omitted
from logmine.redact.arguments import withheld_texts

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
