"""The parameters that a call sent, by their paths, such as `filter.state`."""

from __future__ import annotations

import re
from contextlib import suppress

import msgspec
from msgspec import Struct

from logmine.grammar.parameters import walk
from logmine.records.arguments import omitted
from logmine.records.call import Call

Path = tuple[str, ...]  # without the positions in lists

_NAME = re.compile(r"(?<![\w$@-])[^\W\d][\w$@-]*+|[$@][\w-]++")
_UNKNOWN = object()  # a value that the store does not have
# How validators name a type, where they do not show the value.
_TYPES: dict[str, type | tuple[type, ...]] = {
    "string": str, "number": (int, float), "boolean": bool, "array": list, "sequence": list,
    "object": dict, "map": dict, "null": type(None), "None": type(None), "[": list, "{": dict,
}  # fmt: skip


class Sent(Struct, frozen=True):
    values: dict[Path, list[object]]  # a path through a list has one for each item
    is_known: bool  # False if the store does not even have the names

    def has_name(self, name: str) -> bool:
        return any(name in path for path in self.values)

    def lacks(self, path: Path) -> bool:
        """Whether the parameter is sure to be absent."""
        if not self.is_known or path in self.values:
            return False
        parents = self.values.get(path[:-1], [])
        return len(path) == 1 or any(isinstance(parent, dict) for parent in parents)

    def without_type_names(self, path: Path) -> Path:
        """A validator may go on past a plain value, to name the types that it tried."""
        for end in range(1, len(path)):
            values = self.values.get(path[:end])
            if values and not any(map(_may_hold_names, values)):
                return path[:end]
        return path

    def holding(self, shown: str) -> list[Path]:
        """The parameters whose value a message shows so."""
        paths = self.values.items()
        return [path for path, values in paths if any(_is_shown(each, shown) for each in values)]

    def may_hold(self, name: str, shown: str) -> bool:
        values = (each for path, found in self.values.items() if name in path for each in found)
        return any(each is _UNKNOWN or omitted(each) or _is_shown(each, shown) for each in values)


def read_sent(call: Call) -> Sent:
    values: dict[Path, list[object]] = {}
    with suppress(msgspec.DecodeError, RecursionError):
        for path, value in walk(msgspec.json.decode(call.arguments or "{}", type=dict)):
            values.setdefault(path, []).append(value)
    values.pop((), None)
    for name in call.parameters:
        values.setdefault((name,), [_UNKNOWN])
    return Sent(values, bool(values or call.arguments))


def path_in(text: str) -> Path:
    """The same for `links[0].url`, `links.0.url` and `"links", 0, "url"`."""
    return tuple(_NAME.findall(text))


def _may_hold_names(value: object) -> bool:
    note = omitted(value)
    return value is _UNKNOWN or isinstance(value, dict) or bool(note and note.type != "string")


def _is_shown(value: object, shown: str) -> bool:
    """`shown` is the value as Python, JSON or Rust prints it, or the name of its type."""
    note, bare = omitted(value), shown.strip("'\"`")
    if kind := _TYPES.get(shown) or _TYPES.get(shown[:1]):
        return _TYPES[note.type] is kind if note else isinstance(value, kind)
    if note:
        return note.type == "string" and note.size == len(bare)
    if isinstance(value, str):
        start, cut, end = bare.replace('\\"', '"').partition("...")
        return value == start if not cut else value.startswith(start) and value.endswith(end)
    return isinstance(value, int | float) and str(value).lower() == bare.lower()
