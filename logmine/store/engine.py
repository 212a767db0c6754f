"""DuckDB, set up so that it stays offline, and the named SQL that runs on it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import msgspec

from logmine.store.columns import with_fields

if TYPE_CHECKING:
    import duckdb

    Connection: TypeAlias = duckdb.DuckDBPyConnection
else:
    Connection = Any  # so that naming the type does not import DuckDB

T = TypeVar("T")

SQL_FOLDER = Path(__file__).parent / "sql"
_BATCH = 2048  # rows, so that the texts of a large answer are never all in memory
_WAIT_SECONDS = 0.1  # on Windows, only a wait with a time limit lets Ctrl-C through
_ahead: list[tuple[Thread, list[Connection]]] = []


def connect_ahead() -> None:
    """DuckDB takes as long to start as logmine to be imported, and does it on another core."""
    import duckdb  # noqa: F401 - here, since an import holds the interpreter

    made: list[Connection] = []
    thread = Thread(target=lambda: made.append(_connect()), daemon=True)
    thread.start()
    _ahead.append((thread, made))


def new_connection() -> Connection:
    while _ahead:
        thread, made = _ahead.pop()
        thread.join()
        if made:
            return made[0]
    return _connect()


def _connect() -> Connection:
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
    statement = _statement(name)
    return interruptibly(connection, lambda: connection.execute(statement, parameters or None))


def interruptibly(connection: Connection, query: Callable[[], T]) -> T:
    """Run a query in a thread, since the thread that waits inside DuckDB may miss a Ctrl-C."""
    results: list[T] = []
    errors: list[BaseException] = []
    done = Event()

    def work() -> None:
        try:
            results.append(query())
        except BaseException as error:
            errors.append(error)
        done.set()

    thread = Thread(target=work)
    try:
        thread.start()
        while not done.wait(_WAIT_SECONDS):
            pass
    finally:
        while thread.ident and not done.is_set():  # an interrupt is lost before the query begins
            connection.interrupt()
            done.wait(_WAIT_SECONDS)
    if errors:
        raise errors[0]
    return results[0]


def fetch(connection: Connection, name: str, row: type[T], /, **parameters: object) -> list[T]:
    """Run a query whose one column is JSON: much faster than DuckDB's own conversion to Python."""
    decode = _decoder(row).decode  # type: ignore[arg-type]
    batches = iter(partial(run(connection, name, **parameters).fetchmany, _BATCH), [])
    return [decode(text) for batch in batches for (text,) in batch]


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
    return with_fields((SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8"))


@cache
def _decoder(row: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(row)
