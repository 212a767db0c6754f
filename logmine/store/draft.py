"""Change a store without risk: lock it, change a copy, and rename the copy into place.

Whatever stops a writer, the old file is whole. Readers keep the version that they opened.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from logmine.failure import ErrorKind, LogmineError
from logmine.store import snapshot
from logmine.store.engine import literal, new_connection, run

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

# Older DuckDB clients can open this version, and small row groups keep an append small.
_FILE_OPTIONS = "STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE 8192"
_MEMORY_LIMIT = "500MB"


@contextmanager
def write_lock(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Become the only writer. Yields a private scratch folder on the store's own disk."""
    from filelock import FileLock, Timeout

    scratch = path.with_name(f"{path.name}.logmine-draft")
    lock = FileLock(path.with_name(f"{path.name}.lock"), mode=0o600)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            shutil.rmtree(scratch, ignore_errors=True)  # left by a writer that was killed
            scratch.mkdir(mode=0o700, exist_ok=True)
            yield Path(tempfile.mkdtemp(dir=scratch))  # its workers may still write to the old one
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()
    except OSError as error:
        raise _not_written(path, error) from error


@contextmanager
def draft(path: Path, scratch: Path, *, from_nothing: bool = False) -> Iterator[Connection]:
    """A copy of the store, or a new one, that replaces it if the block ends without an error."""
    import duckdb

    copy = scratch / "draft.duckdb"
    is_new = from_nothing or not snapshot.exists(path)
    if not is_new:
        snapshot.open_snapshot(path).close()
        shutil.copyfile(path, copy)
    try:
        with snapshot.reporting_damage(path), new_connection() as connection:
            connection.execute(
                f"SET temp_directory = {literal(scratch / 'spill')};"
                f"SET memory_limit = '{_MEMORY_LIMIT}';"
                "SET preserve_insertion_order = false; SET checkpoint_threshold = '1TB';"
                f"ATTACH {literal(copy)} AS store ({_FILE_OPTIONS}, RECOVERY_MODE no_wal_writes);"
                "USE store"
            )
            if is_new:
                connection.execute("SET max_vacuum_tasks = 0")  # it would only compress rows twice
                run(connection, "create_archive")
                run(connection, "create_verdicts")
            yield connection
            connection.execute("CHECKPOINT store; USE memory; DETACH store")
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise _not_written(path, error) from error
    _swap(copy, path)


def _swap(copy: Path, path: Path) -> None:
    copy.chmod(0o600)
    with copy.open("r+b") as file:
        os.fsync(file.fileno())
    # logmine writes no log here. Another client's would be replayed onto the wrong file.
    stray = path.with_name(f"{path.name}.wal")
    if stray.exists():
        stray.replace(path.with_name(f"{path.name}.wal.stray"))
    try:
        copy.replace(path)
    except PermissionError as error:
        raise LogmineError(
            ErrorKind.STORE,
            "store_in_use",
            f"Cannot replace {path}. On Windows, close every notebook and program that has it "
            "open. The store is unchanged.",
            snapshot.ingest_command(path),
        ) from error
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _not_written(path: Path, error: Exception) -> LogmineError:
    cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
    return LogmineError(
        ErrorKind.STORE,
        "store_not_written",
        f"Cannot write the store {path}: {cause}. It is unchanged. A write needs a writable "
        "folder with room for a second copy of the store.",
        snapshot.ingest_command(path),
    )
