"""A record's lists as polars frames. Their columns come from its type, so an empty one has them."""

from __future__ import annotations

from datetime import date, datetime
from functools import cache
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct, inspect

if TYPE_CHECKING:
    import polars


def to_frame(record: Struct, field: str) -> polars.DataFrame | None:
    """None unless the field is a list of records."""
    rows = getattr(record, field)
    if not (isinstance(rows, list | tuple) and (row_type := _row_type(type(record), field))):
        return None
    import polars

    schema = {column.name: _dtype(column.type) for column in row_type.fields}
    return polars.DataFrame(list(plain(rows)), schema=schema).select(_labels_first(schema))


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
def _row_type(record: type[Struct], field: str) -> inspect.StructType | None:
    hint = next(each.type for each in msgspec.structs.fields(record) if each.name == field)
    item = getattr(inspect.type_info(hint), "item_type", None)
    return item if isinstance(item, inspect.StructType) else None


def _dtype(kind: inspect.Type) -> polars.DataType:
    import polars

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
    scalars: dict[type, polars.DataType] = {
        inspect.DateTimeType: polars.Datetime(time_zone="UTC"),
        inspect.DateType: polars.Date(),
        inspect.BoolType: polars.Boolean(),
        inspect.IntType: polars.Int64(),
        inspect.FloatType: polars.Float64(),
    }
    return scalars.get(type(kind), polars.String())
