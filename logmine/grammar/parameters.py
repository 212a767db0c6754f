"""Read the arguments of a built-in or MCP tool without knowing its schema."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import StrEnum
from typing import Any

from logmine.records.arguments import omitted

_LONGEST_SHOWN = 60


class ValueType(StrEnum):
    """As placeholders."""

    NUMBER = "<number>"
    BOOLEAN = "<boolean>"
    OBJECT = "<object>"
    LIST = "<list>"
    STRING = "<string>"


_TYPES: dict[type, ValueType] = {
    bool: ValueType.BOOLEAN, int: ValueType.NUMBER, float: ValueType.NUMBER, str: ValueType.STRING,
    list: ValueType.LIST, dict: ValueType.OBJECT,
}  # fmt: skip


def _walk(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every value in some JSON, with its path. A list's items have the path of the list."""
    yield path, value
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _walk(inner, (*path, name))
    elif isinstance(value, list):
        for item in value:
            yield from _walk(item, path)


def values_by_path(arguments: str | None) -> dict[tuple[str, ...], list[Any]]:
    """A path through a list has a value for each item."""
    values: dict[tuple[str, ...], list[Any]] = {}
    with suppress(RecursionError):
        for path, value in _walk(_parsed(arguments or "")):
            values.setdefault(path, []).append(value)
    return {path: found for path, found in values.items() if path}


def values_of(arguments: str | None) -> dict[str, Any]:
    """Each value by its path, such as `filter.state`. Of a list's objects, the first one counts."""
    return {".".join(path): found[0] for path, found in values_by_path(arguments).items()}


def path_named(token: str, paths: Collection[str]) -> str | None:
    """The path that a message means. Some give only its last name."""
    endings = [path for path in paths if path.endswith(f".{token}")]
    return token if token in paths else endings[0] if len(endings) == 1 else None


def conversion(old: object, new: object) -> ValueType | None:
    """The new type, if the two say the same in different types, as `"5"` and 5 do."""
    before, after = type_of(old), type_of(new)
    if before is after or after is None:
        return None
    if before is ValueType.STRING and omitted(old):  # too long to be kept, and to be a number
        return after if after in (ValueType.LIST, ValueType.OBJECT) else None
    readings: list[object] = [[old], str(old) if before is ValueType.NUMBER else None]
    if isinstance(old, str):
        items = [item.strip() for item in old.split(",")]
        readings += [_parsed(old), _parsed(old.lower()), items, list(map(_parsed, items))]
    return after if any(type_of(each) is after and each == new for each in readings) else None


def type_of(value: object) -> ValueType | None:
    if marker := omitted(value):
        return ValueType.LIST if marker.type == "array" else ValueType(f"<{marker.type}>")
    return _TYPES.get(type(value))


def says_the_same(old: object, new: object) -> bool:
    return (type_of(old) is type_of(new) and old == new) or conversion(old, new) is not None


def call_text(tool: str, names: Collection[str], arguments: str | None) -> str:
    """`get_ticket(id="5")`, or only the names where the values were not stored."""
    values = values_of(arguments)
    shown = (f"{name}={_shown(values[name])}" if name in values else name for name in names)
    return f"{tool}({', '.join(shown)})"


def _shown(value: object) -> str:
    text = str(value) if omitted(value) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
