"""DuckDB, set up so that it stays offline, and the named SQL that runs on it."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

T = TypeVar("T")

SQL_FOLDER = Path(__file__).parent / "sql"


def new_connection() -> Connection:
    """In memory: `duckdb.connect(path)` would hand back the file as it was first opened."""
    import duckdb

    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "temp_directory": "",  # the default is the current folder, which is not private
        }
    )
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
    # In Jupyter without ipywidgets the bar is off, and DuckDB refuses even to turn it off again.
    if connection.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]:
        connection.execute("SET enable_progress_bar = false")
    return connection


def run(connection: Connection, name: str, /, **parameters: object) -> Connection:
    return connection.execute(_statement(name), parameters or None)


def fetch(connection: Connection, name: str, row: type[T], /, **parameters: object) -> list[T]:
    """Run a query whose one column is JSON: much faster than DuckDB's own conversion to Python."""
    decode = _decoder(row).decode  # type: ignore[arg-type]
    return [decode(text) for (text,) in run(connection, name, **parameters).fetchall()]


def value(connection: Connection, name: str, /, **parameters: object) -> Any:
    return run(connection, name, **parameters).fetchall()[0][0]


def literal(path: Path) -> str:
    """For ATTACH and COPY, which take no bound parameter."""
    return "'" + str(path).replace("'", "''") + "'"


def exact_glob(path: Path) -> str:
    """DuckDB reads a file name as a pattern."""
    return "".join(f"[{char}]" if char in "[*?" else char for char in str(path))


@cache
def _statement(name: str) -> str:
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8")


@cache
def _decoder(row: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(row)
