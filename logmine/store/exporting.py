"""Write archive rows as Parquet. `readers/export.py` reads them back."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from logmine.failure import ErrorKind, LogmineError
from logmine.records.call import EXPORT_FORMAT
from logmine.records.scope import Scope
from logmine.store.engine import Connection, fetch, run, value
from logmine.store.names import resolve_filters
from logmine.store.projects import calls_that_mention
from logmine.store.queries import choose_scope, select_uses


class _Contents(Struct, frozen=True, kw_only=True):
    calls: int
    sessions: int
    projects: list[str]  # every folder that the file names as a project, or outside one
    commands: int  # calls with a command line
    outputs: int  # calls with their output or error text
    first_call: datetime | None
    last_call: datetime | None


class Export(_Contents, frozen=True, kw_only=True):
    """What an export contains."""

    file: str
    bytes: int
    format: int
    tool: str | None
    with_output: bool  # whether the calls are whole, with all their commands and output
    scope: Scope
    excluded_calls: int  # stored calls of the projects that were left out
    mentioned_in: list[str]  # the ids of exported calls with such a project's path in their text


def write_export(
    connection: Connection,
    file: Path,
    tool: str | None,
    scope: Scope,
    rules: Path | None,
    *,
    with_output: bool,
) -> Export:
    with_output = with_output or tool is None
    if tool is None and scope == Scope(timezone=scope.timezone, rules=scope.rules):
        run(connection, "choose_export")
    elif not tool:
        choose_scope(connection, scope)
        run(connection, "choose_partial_export", chosen="scoped")
    else:
        from logmine.store.trimming import keep_only_errors

        uses = select_uses(connection, tool, scope)
        run(connection, "choose_partial_export", chosen="chosen_runs")
        if not with_output:
            keep_only_errors(connection, uses.tool_type, uses.tool_name, rules)
    contents = fetch(connection, "describe_export", _Contents)[0]
    if not contents.calls:
        message = "No stored call matches, so nothing was written."
        raise LogmineError(ErrorKind.NO_DATA, "nothing_to_export", message, "logmine report")
    excluded = resolve_filters(connection, scope)["excluded_projects"] or []
    excluded_calls = value(connection, "count_in_folders", folders=excluded)
    mentioned_in = calls_that_mention(connection, scope.excluded_projects, among="exported")
    _write(connection, file)
    return Export(
        file=str(file),
        bytes=file.stat().st_size,
        format=EXPORT_FORMAT,
        tool=tool,
        with_output=with_output,
        scope=scope,
        excluded_calls=excluded_calls,
        mentioned_in=mentioned_in,
        **asdict(contents),
    )


def _write(connection: Connection, file: Path) -> None:
    import duckdb

    try:
        run(connection, "write_export", file=str(file))
    except duckdb.IOException as error:
        raise OSError(str(error)) from error
