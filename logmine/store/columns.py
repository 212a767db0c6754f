"""The SQL columns of a record, so that its fields are listed once.

In a file of SQL, `FIELDS(records.call.Call)` stands for `"id" VARCHAR, "agent" VARCHAR, …`.
"""

import re
from functools import cache
from importlib import import_module
from types import UnionType
from typing import Any, get_args, get_origin

import msgspec

_FIELDS = re.compile(r"\bFIELDS\(([\w.]+)\.(\w+)\)")
_SCALARS = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


def with_fields(statement: str) -> str:
    return _FIELDS.sub(
        lambda it: _columns(getattr(import_module(f"logmine.{it[1]}"), it[2])), statement
    )


@cache
def column_types(record: type[msgspec.Struct]) -> dict[str, str]:
    return {field.name: _sql_type(field.type) for field in msgspec.structs.fields(record)}


def _columns(record: type[msgspec.Struct]) -> str:
    return ", ".join(f'"{name}" {type}' for name, type in column_types(record).items())


def _sql_type(hint: Any) -> str:
    """A field is a scalar, an enum, a record or a sequence of one type, and may be `| None`."""
    if isinstance(hint, UnionType):
        return _sql_type(get_args(hint)[0])
    if get_origin(hint):
        return f"{_sql_type(get_args(hint)[0])}[]"
    if issubclass(hint, msgspec.Struct):
        return f"STRUCT({_columns(hint)})"
    return _SCALARS.get(hint) or ("TINYINT" if issubclass(hint, int) else "VARCHAR")  # an enum
