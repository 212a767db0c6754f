"""A record's lists as polars frames. Their columns come from its type, so an empty one has them."""

from __future__ import annotations

from datetime import date, datetime
from functools import cache
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    import polars
    from msgspec.inspect import StructType, Type


def is_table(record: Struct, field: str) -> bool:
    is_list = isinstance(getattr(record, field), list | tuple)
    return is_list and _row_type(type(record), field) is not None


def to_frame(record: Struct, field: str) -> polars.DataFrame:
    import polars

    row_type = _row_type(type(record), field)
    assert row_type is not None
    rows = plain(getattr(record, field))
    schema = {column.name: _dtype(column.type) for column in row_type.fields}
    return polars.DataFrame(list(rows), schema=schema).select(_labels_first(schema))


def plain(value: object) -> Any:
    """With strings for enums and dictionaries for records."""
    return msgspec.to_builtins(value, builtin_types=(date, datetime))


def _labels_first(schema: dict[str, polars.DataType]) -> list[str]:
    """A record inherits its counts before it adds its labels, which belong in front."""
    import polars

    def is_label(name: str) -> bool:
        return schema[name] in (polars.String, polars.Date)

    labels = list(takewhile(is_label, dropwhile(lambda name: not is_label(name), schema)))
    return labels + [name for name in schema if name not in labels]


@cache
def _row_type(record: type[Struct], field: str) -> StructType | None:
    from msgspec import inspect

    hint = next(each.type for each in msgspec.structs.fields(record) if each.name == field)
    item = getattr(inspect.type_info(hint), "item_type", None)
    return item if isinstance(item, inspect.StructType) else None


def _dtype(kind: Type) -> polars.DataType:
    import polars
    from msgspec import inspect

    match kind:
        case inspect.UnionType():
            return _dtype(next(t for t in kind.types if not isinstance(t, inspect.NoneType)))
        case inspect.ListType() | inspect.VarTupleType():
            return polars.List(_dtype(kind.item_type))
        case inspect.TupleType():
            return polars.List(_dtype(kind.item_types[0]))
        case inspect.StructType():
            return polars.Struct({field.name: _dtype(field.type) for field in kind.fields})
        case inspect.DictType(key_type=inspect.EnumType(cls=keys)):
            return polars.Struct({key.value: _dtype(kind.value_type) for key in keys})
        case inspect.DateTimeType():
            return polars.Datetime(time_zone="UTC")
        case inspect.DateType():
            return polars.Date()
        case inspect.BoolType():
            return polars.Boolean()
        case inspect.IntType():
            return polars.Int64()
        case inspect.FloatType():
            return polars.Float64()
        case _:
            return polars.String()
