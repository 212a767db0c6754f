"""Cut every list of a record to its first few items, and say what was cut."""

from __future__ import annotations

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

Record = TypeVar("Record", bound=Struct)

LONGEST_TEXT = 500  # characters: one heredoc can be longer than all the rest of an answer
# A part of one of these would mislead.
_WHOLE = frozenset(("scope", "warnings", "confounders", "columns", "argv"))


def cut_record(record: Record, count: int) -> tuple[Record, dict[str, int]]:
    """The record, and the full length of each list or text that it cut, by its path in the JSON."""
    totals: dict[str, int] = {}

    def cut_fields(whole: Any, prefix: str) -> Any:
        fields = {
            name: cut(value, prefix + name)
            for name, value in asdict(whole).items()
            if name not in _WHOLE
        }
        return replace(whole, **fields)

    def cut(value: Any, path: str) -> Any:
        if isinstance(value, Struct):
            return cut_fields(value, f"{path}.")
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            totals[path] = len(value)
            return value[:LONGEST_TEXT] + "…"
        if isinstance(value, list | tuple) and not _is_range(value):
            if len(value) > count:
                totals[path] = len(value)
            return type(value)(
                cut_fields(item, f"{path}[{n}].") if isinstance(item, Struct) else item
                for n, item in enumerate(value[:count])
            )
        return value

    return cut_fields(record, ""), totals


def _is_range(value: list[Any] | tuple[Any, ...]) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], int | float)
