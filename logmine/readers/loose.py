"""Take values out of JSON in which any field may be missing or of any type."""

import json
import re
from contextlib import suppress
from functools import cache, lru_cache
from types import UnionType
from typing import Any, get_args, get_origin

import msgspec

# Unlike msgspec, it accepts lone surrogates and control characters, and can stop mid-line.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_INT32 = 2**31
_OUTLINE_TOKEN = re.compile(rb'"((?:[^"\\\n]++|\\.)*+)"?(\s*+:)?|\n\{|[][{}]')

_fields = cache(msgspec.structs.fields)


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in sequence(value) if isinstance(item, dict)]


def count(value: object) -> int:
    number = _whole_number(value)
    return number if number and 0 < number < _INT32 // 2 else 0


def exit_code(value: object) -> int | None:
    """An exit status. Windows reports a crash as an unsigned 32-bit number: it becomes signed."""
    number = _whole_number(value)
    if number is None or not -_INT32 <= number < 2 * _INT32:
        return None
    return number - 2 * _INT32 if number >= _INT32 else number


def _whole_number(value: object) -> int | None:
    """A log that went through another tool may have `2.0` or `"2"` for `2`."""
    if value is None or type(value) is int:
        return value
    try:
        return msgspec.convert(value, int, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        return None


def embedded(value: object) -> Any:
    """The value of a string that holds JSON, or None."""
    try:
        return LENIENT.decode(text(value))
    except (ValueError, RecursionError):
        return None


def as_json(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    except RecursionError:
        return ""


@lru_cache(maxsize=2)  # each reader asks in turn
def outlines(head: bytes) -> list[dict[bytes, bytes]]:
    """The top-level keys of each object in the start of a file, with their string values.

    An object may be cut off or damaged. What it nests or quotes, such as another agent's log,
    does not show.
    """
    found: list[dict[bytes, bytes]] = [{}]
    key, depth = b"", 0
    for token in _OUTLINE_TOKEN.finditer(head):
        if token[0] == b"\n{" or (token[0] == b"{" and depth <= 0):
            found.append({})
            depth = 1
        elif token[1] is None:
            depth += 1 if token[0] in b"[{" else -1
        elif depth == 1 and token[2]:
            key = token[1]
            found[-1][key] = b""
        elif depth == 1:
            found[-1][key] = token[1]
    return found


def conforming(value: object, hint: Any) -> Any:
    """The value as that type, without the parts that are of another. None if nothing fits."""
    with suppress(msgspec.ValidationError, UnicodeError):
        return msgspec.convert(value, hint)
    for member in get_args(hint) if isinstance(hint, UnionType) else (hint,):
        if isinstance(value, list) and get_origin(member) is list:
            items = (conforming(item, get_args(member)[0]) for item in value)
            return [item for item in items if item is not None]
        if isinstance(value, dict) and hasattr(member, "__struct_fields__"):
            fitted = {
                field.name: conforming(value[field.encode_name], field.type)
                for field in _fields(member)
                if field.encode_name in value
            }
            return member(**{name: item for name, item in fitted.items() if item is not None})
    return None
