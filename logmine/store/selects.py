"""Run a user's query so that it can read the store, and touch nothing else."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from logmine.failure import ErrorKind, LogmineError
from logmine.store.engine import interruptibly
from logmine.store.snapshot import is_damage

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection
    from duckdb import DuckDBPyRelation as Relation

T = TypeVar("T")

_QUERIES = ("SELECT", "EXPLAIN", "MULTI")  # the last is how a PIVOT is parsed
_HINT = 'logmine sql "DESCRIBE calls"'


def select(connection: Connection, query: str, fetch: Callable[[Relation], T]) -> T:
    return interruptibly(connection, lambda: _select(connection, query, fetch))


def _select(connection: Connection, query: str, fetch: Callable[[Relation], T]) -> T:
    import duckdb

    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    try:
        _check_is_a_query(connection, query)
        return fetch(connection.sql(query))
    except duckdb.PermissionException as error:
        message = "A query can read the store only. To join other files, use logmine.connect()."
        raise LogmineError(ErrorKind.USAGE, "not_a_query", message, _HINT) from error
    except duckdb.Error as error:
        if is_damage(error):
            raise
        raise LogmineError(ErrorKind.USAGE, "bad_sql", str(error).strip(), _HINT) from error


def _check_is_a_query(connection: Connection, query: str) -> None:
    statements = connection.extract_statements(query)
    if len(statements) != 1 or statements[0].type.name not in _QUERIES:
        message = "logmine sql is read-only, and takes one query, such as a SELECT."
        raise LogmineError(ErrorKind.USAGE, "not_a_query", message, _HINT)


def share_views(connection: Connection) -> None:
    """A `cursor()` starts in the in-memory catalog, and would not find the store's views."""
    for view in ("calls", "invocations", "retries", "usage"):
        connection.execute(f"CREATE VIEW memory.{view} AS FROM store.{view}")
