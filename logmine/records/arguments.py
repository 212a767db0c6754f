"""The marker that stands in `Call.arguments` for a value that is not kept.

It is a JSON string that gives the value's type and size: `<string:123>` for 123 characters,
`<array:4>` for four items and `<object:2>` for two keys.
"""

import re
from typing import Any, NamedTuple

_MARKER = re.compile(r"<(string|array|object):([0-9]{1,12})>")


class Omitted(NamedTuple):
    type: str  # `string`, `array` or `object`
    size: int


def marker(value: str | list[Any] | dict[str, Any]) -> str:
    kind = "string" if isinstance(value, str) else "array" if isinstance(value, list) else "object"
    return f"<{kind}:{len(value)}>"


def omitted(value: object) -> Omitted | None:
    """What a marker stands for, or None for a value that was kept as the agent sent it."""
    match = _MARKER.fullmatch(value) if isinstance(value, str) else None
    return Omitted(match[1], int(match[2])) if match else None
