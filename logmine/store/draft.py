"""Change a store without risk: lock it, change a copy, and rename the copy into place.

Whatever stops a writer, the old file is whole. Readers keep the version that they opened.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from logmine.failure import ErrorKind, LogmineError
from logmine.files import (
    check_writable,
    give_to_owner,
    make_private_folder,
    put_in_place,
    share_like,
)
from logmine.store import snapshot
from logmine.store.engine import Connection, literal, new_connection, run
from logmine.store.locations import beside, scratch_path

# Older DuckDB clients can open this version, and small row groups keep an append small.
_FILE_OPTIONS = "STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE 8192"
_MEMORY_LIMIT = "500MB"


@contextmanager
def write_lock(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Become the only writer. Yields a private scratch folder on the store's own disk."""
    from filelock import FileLock, Timeout

    scratch = scratch_path(path)
    lock_file = beside(path, "lock")
    lock = FileLock(lock_file, mode=0o600)
    try:
        check_writable(path)
        make_private_folder(path.parent)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            shutil.rmtree(scratch, ignore_errors=True)  # left by a writer that was killed
            scratch.mkdir(mode=0o700, exist_ok=True)
            own = Path(tempfile.mkdtemp(dir=scratch))  # its workers may still write to the old one
            for made in (scratch, own):
                give_to_owner(made, of=path)
            share_like(lock_file, path)
            yield own
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()
    except OSError as error:
        raise _not_written(path, error) from error


def remove_leftovers(path: Path) -> None:
    """A killed writer leaves its scratch folder, with copies of calls and unpacked logs."""

    def give_up() -> None:
        raise BlockingIOError  # the folder is in use, and its writer will remove it

    with suppress(LogmineError), write_lock(path, give_up):
        pass


@contextmanager
def draft(
    path: Path, scratch: Path, stamp: snapshot.Stamp | None, *, anew: bool
) -> Iterator[Connection]:
    """A copy of the store, or a new one, that replaces it if the block ends without an error.

    `stamp` is the store's, as read under the lock, or None if there is no store yet.
    A file keeps deleted text in its free blocks. With `anew`, the draft therefore starts with no
    calls, and the store is attached as `old`, in the present format, to take them from.
    """
    import duckdb

    copy = scratch / "draft.duckdb"
    if stamp and not anew:
        shutil.copyfile(path, copy)
    try:
        with snapshot.reporting_damage(path), new_connection() as connection:
            connection.execute(
                f"SET temp_directory = {literal(scratch / 'spill')};"
                f"SET memory_limit = '{_MEMORY_LIMIT}';"
                "SET preserve_insertion_order = false; SET checkpoint_threshold = '1TB';"
                "SET fsync_mode = 'NONE'"  # the file is synced once, as it is put in place
            )
            if stamp and anew:
                _attach_old(connection, path, stamp.format, scratch)
            _attach_to_write(connection, copy, "store")
            if anew or not stamp:
                connection.execute("SET max_vacuum_tasks = 0")  # it would only compress rows twice
                run(connection, "create_archive")
                run(connection, "create_verdicts")
            if stamp and anew:
                run(connection, "copy_records")
            yield connection
            connection.execute("CHECKPOINT store; USE memory; DETACH store")
    except (duckdb.OperationalError, duckdb.FatalException) as error:
        raise _not_written(path, error) from error
    _swap(copy, path)


def _attach_old(connection: Connection, path: Path, store_format: int, scratch: Path) -> None:
    if store_format == snapshot.STORE_FORMAT:
        connection.execute(f"ATTACH {literal(path)} AS old (READ_ONLY)")
    else:
        _attach_to_write(connection, shutil.copyfile(path, scratch / "old.duckdb"), "old")
        for later in range(store_format + 1, snapshot.STORE_FORMAT + 1):
            run(connection, f"migrate_to_{later}")


def _attach_to_write(connection: Connection, file: Path, name: str) -> None:
    connection.execute(
        f"ATTACH {literal(file)} AS {name} ({_FILE_OPTIONS}, RECOVERY_MODE no_wal_writes);"
        f"USE {name}"
    )


def _swap(copy: Path, path: Path) -> None:
    # logmine leaves no .wal file. One from another client would be replayed onto the new store.
    stray = beside(path, "wal")
    if stray.exists():
        stray.replace(beside(path, "wal.stray"))
    try:
        put_in_place(copy, path, private=True)
    except PermissionError as error:
        raise LogmineError(
            ErrorKind.STORE,
            "store_in_use",
            f"Cannot replace {path}. On Windows, close every notebook and program that has it "
            "open. The store is unchanged.",
            snapshot.ingest_command(path),
        ) from error


def _not_written(path: Path, error: Exception) -> LogmineError:
    cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
    return LogmineError(
        ErrorKind.STORE,
        "store_not_written",
        f"Cannot write the store {path}: {cause}. It is unchanged. A write needs permission "
        "for the file and its folder, and room there for a second copy of the store.",
        snapshot.ingest_command(path),
    )
