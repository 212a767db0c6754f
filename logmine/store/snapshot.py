"""Open a store for reading. The connection sees it as it was then, and blocks nobody."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import DecodeError, Struct

from logmine.failure import ErrorKind, LogmineError
from logmine.store.engine import Connection, fetch, literal, new_connection

STORE_FORMAT = 3
_ELSEWHERE = "logmine ingest --db new-store.duckdb"


class Stamp(Struct, frozen=True, kw_only=True):
    """What made a store as it is. If any part differs from today's, the store is out of date."""

    format: int = STORE_FORMAT
    fingerprint: str  # of the code and rules that gave the verdicts; empty if there are none
    redactor: str = ""  # the fingerprint of the code that redacted the calls

    def has_archive_of(self, wanted: Stamp) -> bool:
        return (self.format, self.redactor) == (wanted.format, wanted.redactor)

    def serves(self, wanted: Stamp) -> bool:
        """Whoever wants no verdicts is content with any."""
        return self.has_archive_of(wanted) and wanted.fingerprint in ("", self.fingerprint)


def exists(path: Path) -> bool:
    """An empty file, as `mktemp` leaves one, is a store still to be made."""
    try:
        return not path.is_file() or path.stat().st_size > 0 if path.exists() else False
    except OSError as error:
        raise _unreadable(path, error) from error


def open_snapshot(path: Path) -> Connection:
    import duckdb

    if not exists(path):
        raise LogmineError(
            ErrorKind.NO_DATA,
            "no_store",
            f"There is no store at {path} yet. Fill it from your agents' logs first.",
            ingest_command(path),
        )
    _check_header(path)
    connection = new_connection()
    try:
        connection.execute(f"ATTACH {literal(path)} AS store (READ_ONLY); USE store")
        store_format = read_stamp(connection).format
    except (duckdb.CatalogException, duckdb.BinderException, DecodeError, IndexError) as error:
        connection.close()
        raise _not_a_store(path) from error
    except duckdb.Error as error:
        connection.close()
        raise _unusable(path, error) from error
    if store_format > STORE_FORMAT:
        connection.close()
        raise LogmineError(
            ErrorKind.STORE,
            "newer_store",
            f"{path} has format {store_format}, and this logmine reads up to {STORE_FORMAT}. "
            "It was left untouched. Upgrade logmine to open it.",
            "pipx upgrade agent-logmine",
        )
    return connection


def read_stamp(connection: Connection) -> Stamp:
    return fetch(connection, "read_stamp", Stamp)[0]


def stamp_of(path: Path) -> Stamp:
    with open_snapshot(path) as connection:
        return read_stamp(connection)


def ingest_command(path: Path) -> str:
    from logmine.store.locations import store_path

    return "logmine ingest" + ("" if path == store_path() else f" --db {shlex.quote(str(path))}")


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """DuckDB checks a block when it first reads it, so any query may be the one to find damage."""
    try:
        yield
    except Exception as error:
        if is_damage(error):
            raise _unusable(path, error) from error
        if str(error) == "Query interrupted":  # DuckDB's stand-in for a Ctrl-C
            raise KeyboardInterrupt from None
        raise


def is_damage(error: Exception) -> bool:
    is_duckdbs = "duckdb" in type(error).__module__
    return is_duckdbs and bool(re.search("Corrupt database|Serialization Error", str(error)))


def _unusable(path: Path, error: Exception) -> LogmineError:
    cause = str(error).partition("\n")[0]
    if "lock on file" in cause or "another process" in cause:
        message = f"Another program has {path} open for writing. Close it, then try again."
        return LogmineError(
            ErrorKind.STORE, "store_in_use", f"{message} ({cause})", "logmine report"
        )
    return LogmineError(
        ErrorKind.STORE,
        "damaged_store",
        f"{path} is damaged, or from a newer DuckDB, and was left untouched. ({cause})",
        _ELSEWHERE,
    )


def is_duckdb_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def _check_header(path: Path) -> None:
    """DuckDB would try to open SQLite, CSV and other files as databases too."""
    try:
        if not is_duckdb_file(path):
            raise _not_a_store(path)
    except OSError as error:
        raise _unreadable(path, error) from error


def _not_a_store(path: Path) -> LogmineError:
    what = "is a folder, and a store is a file" if path.is_dir() else "is not a logmine store"
    message = f"{path} {what}. It was left untouched."
    return LogmineError(ErrorKind.STORE, "not_a_store", message, _ELSEWHERE)


def _unreadable(path: Path, error: OSError) -> LogmineError:
    message = f"Cannot read the store {path}: {error.strerror}."
    return LogmineError(ErrorKind.STORE, "unreadable_store", message, _ELSEWHERE)
