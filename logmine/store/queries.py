"""Load what the analyses need from a snapshot."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from logmine.records.scope import Scope
from logmine.records.tally import Tally, Totals
from logmine.records.use import Use
from logmine.store.engine import fetch, run
from logmine.store.names import find_tool, resolve_filters

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_EVERYTHING = Scope()


def load_uses(
    connection: Connection,
    tool: str | None,
    scope: Scope = _EVERYTHING,
    *,
    with_output: bool = False,
) -> list[Use]:
    """One tool's uses in time order or, with no tool, every call as a whole."""
    choose_scope(connection, scope)
    choose_tool(connection, tool)
    return fetch(connection, "uses", Use, with_output=with_output)


def load_tallies(connection: Connection, scope: Scope) -> tuple[list[Tally], Totals]:
    choose_scope(connection, scope)
    return fetch(connection, "tallies", Tally), fetch(connection, "totals", Totals)[0]


def choose_tool(connection: Connection, tool: str | None) -> None:
    """Fill the temporary table `judged` with the tool's calls."""
    sort, name = ("tool", None) if tool is None else find_tool(connection, tool)
    run(connection, f"judge_{sort}", name=name)


def choose_scope(connection: Connection, scope: Scope) -> None:
    """Point the temporary view `scoped` at the calls that pass the filters."""
    run(
        connection,
        "choose_scope",
        since=milliseconds(scope.since),
        until=milliseconds(scope.until),
        **resolve_filters(connection, scope),
    )
    run(connection, "define_scoped")


def milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else round(moment.timestamp() * 1000)
