"""The rows of a query in each format."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, Any, Unpack

from msgspec import Struct

from logmine.api.queries import distinct
from logmine.api.result import Result
from logmine.api.selection import Source, checking_arguments, opened
from logmine.phrasing import plural
from logmine.render.data import to_cell, to_csv
from logmine.render.document import Column, Document, Note, Table, Text, muted
from logmine.store.selects import select

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation as Relation


class QueryResult(Struct, frozen=True):
    columns: list[str]
    rows: list[dict[str, Any]]


class _Answer(Result):
    _record: QueryResult

    def to_csv(self) -> str:
        rows = self._record.rows[: self._limit]
        return to_csv(self._record.columns, (list(row.values()) for row in rows))


@checking_arguments
def answer(query: str, **source: Unpack[Source]) -> Result:
    """`logmine.sql` as plain values: importing polars takes longer than most queries."""
    with opened(source) as connection:
        return _Answer(select(connection, query, _fetch), _document)


def _fetch(relation: Relation) -> QueryResult:
    names = distinct(relation.columns)
    return QueryResult(names, [dict(zip(names, row, strict=True)) for row in relation.fetchall()])


def _document(result: QueryResult) -> Document:
    columns = [
        Column(name, numeric=any(_is_number(row[name]) for row in result.rows))
        for name in result.columns
    ]
    rows = [list(map(_cell, row.values())) for row in result.rows]
    return Document([Table(columns, rows), Note(plural(len(rows), "row"))])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: object) -> Text:
    return muted("NULL") if value is None else to_cell(value)
