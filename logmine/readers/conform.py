"""Fit JSON to a record's type. Formats change, and one odd field must not cost the record."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

import msgspec

_fields = cache(msgspec.structs.fields)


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
