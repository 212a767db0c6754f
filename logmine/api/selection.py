"""The options that every analysis shares: where the calls come from, and which of them count."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from types import MappingProxyType
from typing import TYPE_CHECKING, ParamSpec, TypedDict, TypeVar

from logmine.api.sources import Location, open_source
from logmine.api.values import BadValue, Time, instant, local_zone
from logmine.failure import ErrorKind, LogmineError
from logmine.records.scope import Scope
from logmine.store.locations import store_path
from logmine.store.projects import match_projects, stored_folders, user_names
from logmine.store.queries import undated_left_out
from logmine.store.snapshot import read_stamp, reporting_damage

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

# The users in the stores that the present call has opened. Each result takes them from here, so no
# command can forget to keep them off its page.
USERS: ContextVar[Mapping[str, bool]] = ContextVar("users", default=MappingProxyType({}))


class Source(TypedDict, total=False):
    """Where the calls come from.

    Attributes:
        db: The store. The default is `LOGMINE_DB`, else one in the user's data folder.
        logs: Files or folders to answer from instead. The store is left alone.
        rules: A rules file. The default is `LOGMINE_RULES`, else the user's `rules.toml`.
    """

    db: Location | None
    logs: Location | Sequence[Location] | None
    rules: Location | None


class Selection(Source, total=False):
    """A source, and the filters. Each filter but the times takes one value or several.

    Attributes:
        since: A date, a time or a duration ago, such as `"7d"`. Local unless it has a zone.
        until: Likewise. A date includes that whole day.
        project: A folder with all below it: its path, or any part of that, such as its name.
        exclude_project: Likewise.
        model: A model's name, or a part of it.
        agent: An agent's name, such as `claude-code` or `codex`.
    """

    since: Time | None
    until: Time | None
    project: Location | Sequence[Location] | None
    exclude_project: Location | Sequence[Location] | None
    model: str | Sequence[str] | None
    agent: str | Sequence[str] | None


def checking_arguments(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a public function, so that a wrong argument does not fail far from its cause.

    A misspelt filter would count every call. A list fits only where the annotation names one.
    """
    own, code = function.__annotations__, function.__code__
    group = Selection if "selection" in own else Source if "source" in own else None
    shared = group.__annotations__ if group else {}

    @wraps(function)
    def checked(*values: Arguments.args, **named: Arguments.kwargs) -> Answer:
        given = dict(zip(code.co_varnames[: code.co_argcount], values, strict=False)) | named
        hints = {name: own[name] for name in own.keys() - {"selection", "source"}} | shared
        for name, value in given.items():
            if shared and name not in hints:
                known = f"the shared options are {', '.join(shared)}"
                raise TypeError(f"unexpected keyword argument {name!r}; {known}")
            if name in hints and _is_too_many(value, str(hints[name])):
                message = (
                    f"{function.__name__}() takes one value for `{name}`, "
                    f"not a {type(value).__name__}. Call it once for each."
                )
                hint = f"help(logmine.{function.__name__})"
                raise LogmineError(ErrorKind.USAGE, "invalid_value", message, hint)
        return copy_context().run(function, *values, **named)  # see `USERS`

    return checked


def _is_too_many(value: object, annotation: str) -> bool:
    is_several = isinstance(value, Collection) and not isinstance(value, str | bytes)
    return (
        is_several and ("Mapping" if isinstance(value, Mapping) else "Sequence") not in annotation
    )


@contextmanager
def selected(
    selection: Selection, *, needs_verdicts: bool = True
) -> Iterator[tuple[Connection, Scope]]:
    since, until = selection.get("since"), selection.get("until")
    start = None if since is None else instant(since, "--since")
    end = None if until is None else instant(until, "--until", end=True)
    if start and end and start >= end:
        raise BadValue("--until", until, f"it is not later than --since {since}", "now")
    with opened(selection, needs_verdicts=needs_verdicts) as connection:
        scope = Scope(
            since=start,
            until=end,
            projects=several(selection.get("project")),
            excluded_projects=several(selection.get("exclude_project")),
            models=several(selection.get("model")),
            agents=several(selection.get("agent")),
            timezone=local_zone(),
            rules=read_stamp(connection).fingerprint,
        )
        _warn_of_idle_exclusions(connection, scope)
        _warn_of_undated(connection, scope)
        yield connection, scope


@contextmanager
def opened(source: Source, *, needs_verdicts: bool = True) -> Iterator[Connection]:
    db, logs, rules = source.get("db"), several(source.get("logs")), source.get("rules")
    with (
        ExitStack() as stack,
        reporting_damage(store_path(db)),
        open_source(db, logs, rules, stack, needs_verdicts=needs_verdicts) as connection,
    ):
        if needs_verdicts:
            USERS.set({**USERS.get(), **user_names(connection)})
        yield connection


def refuse_empty_store(scope: Scope) -> None:
    """For a query of all tools that found no call: with no filter to blame, there is none."""
    if scope == Scope(timezone=scope.timezone, rules=scope.rules):
        message = "The store holds no call yet. Ingest your agents' logs, or name their folder."
        raise LogmineError(ErrorKind.NO_DATA, "empty_store", message, "logmine ingest")


def several(values: Location | Sequence[Location] | None) -> tuple[str, ...]:
    if isinstance(values, str | os.PathLike):
        return (os.fspath(values),)
    return tuple(os.fspath(value) for value in (() if values is None else values))


def _warn_of_idle_exclusions(connection: Connection, scope: Scope) -> None:
    projects = stored_folders(connection) if scope.excluded_projects else set()
    for name in scope.excluded_projects:
        if not match_projects(name, projects):
            warnings.warn(f"No stored call has the project {name!r} to leave out.", stacklevel=6)


def _warn_of_undated(connection: Connection, scope: Scope) -> None:
    if (scope.since or scope.until) and (count := undated_left_out(connection, scope)):
        warnings.warn(
            f"The time filter left out {count:,} of the stored calls that have no time in their "
            "log. The time of their file or run stands in for it, where there is one.",
            stacklevel=6,
        )
