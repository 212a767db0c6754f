"""Load all that the store holds of one call."""

from datetime import datetime

from msgspec import Struct

from logmine.failure import ErrorKind, LogmineError
from logmine.records.verdict import Category, Outcome, Verdict
from logmine.store.engine import Connection, fetch, run, value

_AROUND = 3


class Neighbour(Struct, frozen=True, kw_only=True):
    id: str
    started_at: datetime | None = None
    tool: str
    command: str | None
    target: str | None
    outcome: Outcome
    category: Category | None


class CallDetail(Verdict, frozen=True, kw_only=True):
    """A row of the view `calls`, with its invocations and the same agent's nearest calls."""

    id: str
    call_id: str
    agent: str
    session_id: str
    subagent_id: str | None
    message_id: str | None
    project: str | None
    cwd: str | None
    model: str | None
    version: str | None
    started_at: datetime | None
    finished_at: datetime | None
    tool: str
    command: str | None
    executed_command: str | None
    parameters: tuple[str, ...]
    arguments: str | None
    target: str | None
    exit_code: int | None
    output: str
    before: list[Neighbour]
    after: list[Neighbour]


def load_sequel(connection: Connection, id: str, fix_id: str | None) -> tuple[str, list[Neighbour]]:
    """A call's output, and what the agent did next, up to its fix."""
    steps = fetch(connection, "calls_after", Neighbour, id=id, fix=fix_id)
    return str(value(connection, "call_output", id=id)), steps


def load_detail(connection: Connection, prefix: str) -> CallDetail:
    matches = [row[0] for row in run(connection, "find_call", prefix=prefix).fetchall()]
    if not matches or not prefix:
        message = f"No stored cause has the id {prefix!r}, and no call's id starts with it."
        raise LogmineError(ErrorKind.NO_DATA, "unknown_call", message, "logmine errors")
    if len(matches) > 1:
        message = f"{prefix!r} fits more than one call, such as {' and '.join(matches)}."
        raise LogmineError(ErrorKind.USAGE, "ambiguous_call", message, f"logmine show {matches[0]}")
    return fetch(connection, "call_detail", CallDetail, id=matches[0], around=_AROUND)[0]


def has_cause(connection: Connection, id: str) -> bool:
    return bool(value(connection, "has_cause", id=id))
