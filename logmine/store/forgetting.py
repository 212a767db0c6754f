"""Remove calls for good. Only hashes of their ids and sessions stay, to keep them out."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from logmine.failure import ErrorKind, LogmineError
from logmine.records.scope import Scope
from logmine.store.draft import draft, write_lock
from logmine.store.engine import Connection, fetch, run, value
from logmine.store.names import resolve_filters
from logmine.store.projects import calls_that_mention
from logmine.store.queries import milliseconds
from logmine.store.snapshot import open_snapshot, read_stamp, reporting_damage


class Forgotten(Struct, frozen=True, kw_only=True):
    """The calls of one project."""

    project: str | None
    calls: int
    sessions: int
    first_call: datetime | None
    last_call: datetime | None


class Removal(Struct, frozen=True, kw_only=True):
    removed: bool  # false for a preview, and if nothing matched
    calls: int
    projects: list[Forgotten]
    mentioned_in: list[str]  # the ids of calls that stay, and have a project's path in their text
    baselines: list[str] = []  # the saved baselines that may have counted these calls


class Criteria(Struct, frozen=True, kw_only=True):
    """A call must meet all that are given."""

    projects: tuple[str, ...]
    sessions: tuple[str, ...]
    before: datetime | None


def preview_removal(connection: Connection, criteria: Criteria) -> Removal:
    projects = _choose(connection, criteria)
    return Removal(
        removed=False,
        calls=sum(each.calls for each in projects),
        projects=projects,
        mentioned_in=calls_that_mention(connection, criteria.projects, among="internal.archive"),
    )


def may_have_used(connection: Connection, tool: str, until: datetime) -> bool:
    """Of the calls in the last preview. Only the archive is at hand, so naming a tool counts."""
    pattern = rf"(?:^|[^\w-]){re.escape(tool.removeprefix('tool:'))}(?:$|[^\w-]|__)"
    return bool(value(connection, "any_forgotten_call", pattern=pattern, until=milliseconds(until)))


def remove_calls(store: Path, criteria: Criteria) -> Removal:
    with write_lock(store) as scratch:
        with reporting_damage(store), open_snapshot(store) as connection:
            removal, stamp = preview_removal(connection, criteria), read_stamp(connection)
            [(ids, sessions)] = run(connection, "forgotten_ids").fetchall()
        if ids:
            with draft(store, scratch, stamp, anew=True) as connection:
                run(connection, "remember_forgotten", ids=ids)
                until = milliseconds(criteria.before)
                run(connection, "remember_sessions", sessions=sessions, until=until)
                run(connection, "copy_survivors")
                run(connection, "index_sessions")
    return replace(removal, removed=bool(ids))


def _choose(connection: Connection, criteria: Criteria) -> list[Forgotten]:
    run(
        connection,
        "choose_forgotten",
        projects=resolve_filters(connection, Scope(projects=criteria.projects))["projects"],
        sessions=_whole_session_ids(connection, criteria.sessions) or None,
        before=milliseconds(criteria.before),
    )
    return fetch(connection, "describe_forgotten", Forgotten)


def _whole_session_ids(connection: Connection, prefixes: Sequence[str]) -> list[str]:
    known = {row[0] for row in run(connection, "session_ids").fetchall()} if prefixes else set()
    hint = 'logmine sql "SELECT session_id, project, count(*) FROM calls GROUP BY ALL"'
    whole = []
    for prefix in prefixes:
        matches = [prefix] if prefix in known else [id for id in known if id.startswith(prefix)]
        if not matches:
            message = f"No stored call has the session {prefix!r}."
            raise LogmineError(ErrorKind.NO_DATA, "unknown_session", message, hint)
        if len(matches) > 1:
            message = f"{prefix!r} is the start of {len(matches):,} sessions' ids. Give more of it."
            raise LogmineError(ErrorKind.USAGE, "ambiguous_session", message, hint)
        whole += matches
    return whole
