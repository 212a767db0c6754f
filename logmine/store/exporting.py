"""Write archive rows as Parquet. `readers/export.py` reads them back."""

from __future__ import annotations

import os
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict

from logmine.failure import ErrorKind, LogmineError
from logmine.records.export import EXPORT_FORMAT
from logmine.records.scope import Scope
from logmine.store.engine import fetch, run
from logmine.store.queries import choose_scope, choose_tool

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_ELSEWHERE = "logmine export -o calls.parquet"


class _Contents(Struct, frozen=True, kw_only=True):
    calls: int
    sessions: int
    projects: list[str]  # every folder that the file names as a project
    commands: int  # calls with their whole command line
    outputs: int  # calls with their output or error text
    first_call: datetime | None
    last_call: datetime | None


class Export(_Contents, frozen=True, kw_only=True):
    """What an export contains."""

    file: str
    bytes: int
    format: int
    tool: str | None
    with_output: bool  # whether successful calls have their output too
    scope: Scope


def write_export(
    connection: Connection, file: Path, tool: str | None, scope: Scope, *, with_output: bool
) -> Export:
    with_output = with_output or tool is None
    if tool is None and scope == Scope(timezone=scope.timezone, rules=scope.rules):
        run(connection, "choose_export")
    else:
        choose_scope(connection, scope)
        choose_tool(connection, tool)
        run(connection, "choose_partial_export", with_output=with_output)
    contents = fetch(connection, "describe_export", _Contents)[0]
    if not contents.calls:
        message = "No stored call matches, so nothing was written."
        raise LogmineError(ErrorKind.NO_DATA, "nothing_to_export", message, "logmine report")
    _write(connection, file)
    return Export(
        file=str(file),
        bytes=file.stat().st_size,
        format=EXPORT_FORMAT,
        tool=tool,
        with_output=with_output,
        scope=scope,
        **asdict(contents),
    )


def _write(connection: Connection, file: Path) -> None:
    """An earlier export may be the only backup, so it stays until the new one is whole."""
    import duckdb

    try:
        _refuse_to_replace_other_files(file)
        with TemporaryDirectory(prefix=".logmine-", dir=file.parent) as folder:
            draft = Path(folder) / "export.parquet"
            run(connection, "write_export", file=str(draft))
            draft.chmod(0o600)
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(file)
    except (OSError, duckdb.IOException) as error:
        message = f"Cannot write {file}: {getattr(error, 'strerror', None) or error}."
        raise LogmineError(ErrorKind.OUTPUT, "unwritable_output", message, _ELSEWHERE) from error


def _refuse_to_replace_other_files(file: Path) -> None:
    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as existing:
            if existing.read(4) in (b"", b"PAR1"):
                return
    message = f"{file} exists and is not a Parquet file. It was left untouched."
    raise LogmineError(ErrorKind.OUTPUT, "output_exists", message, _ELSEWHERE)
