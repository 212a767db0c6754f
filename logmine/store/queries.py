"""What the analyses ask of a snapshot. The database counts, and only failures are loaded."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from logmine.records.forms import CallGroup
from logmine.records.recovery import Failure
from logmine.records.scope import Scope
from logmine.records.tally import (
    Alike,
    ParameterUse,
    Sample,
    Session,
    Sighting,
    Success,
    Tally,
    Totals,
    Wanted,
)
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Outcome
from logmine.store.engine import Connection, fetch, run, value
from logmine.store.names import find_tool, other_meaning, resolve_filters

_EXAMPLES = 8  # of a group of calls; one usually shows whether its form really worked
_NEVER = datetime.max.replace(tzinfo=UTC)


class Uses(NamedTuple):
    """The uses that `select_uses` chose on this connection, within the times of `scope`."""

    connection: Connection
    scope: Scope
    tool_type: ToolType
    tool_name: str  # as the store has it, which may differ from what the user typed; "" for all
    all_failures: Callable[[], list[Failure]]  # of any time; loaded once for all spans

    def during(self, since: datetime | None, until: datetime | None) -> Uses:
        return self._replace(scope=self.scope.during(since, until))

    def totals(self) -> Totals:
        return fetch(self.connection, "totals", Totals, **self._span())[0]

    def samples(
        self, splits: Iterable[str], borders: Sequence[datetime] = ()
    ) -> dict[str, dict[str, Sample]]:
        """For each split that samples.sql knows, a sample for each of its values."""
        times = list(map(milliseconds, borders))
        rows = run(self.connection, "samples", splits=[*{*splits}], borders=times, **self._span())
        samples: dict[str, dict[str, Sample]] = defaultdict(lambda: defaultdict(list))
        for split, name, *counts in rows.fetchall():
            samples[split][name].append(Alike(*counts))
        return samples

    def failures(self, *, of_each_program: bool = False) -> list[Failure]:
        """In order of time. Among all tools a call counts once, unless told otherwise."""
        failures, (since, until) = self.all_failures(), self._span().values()
        if since is not None or until is not None:  # as `is_between` does, to agree with the counts
            times = ((each, milliseconds(each.use.started_at)) for each in failures)
            start, end = -inf if since is None else since, inf if until is None else until
            failures = [each for each, time in times if time is not None and start <= time < end]
        if of_each_program or self.tool_name:
            return failures
        return [each for each in failures if each.recovery.is_primary]

    def successes(self, wanted: Wanted) -> list[Success]:
        patterns = [f"{re.escape(tool)} .*{re.escape(word)}" for tool, word in wanted.words]
        patterns += [re.escape(f"{tool} {path}/") for tool, path in wanted.subcommands]
        if not patterns:
            return []
        return fetch(
            self.connection,
            "successes",
            Success,
            tools=list({tool for tool, _ in wanted.words | wanted.subcommands}),
            pattern=f"(?s)^(?:{'|'.join(patterns)})",
            verbs=list(wanted.verbs),
            prompting=list(wanted.prompting),
            fixes=list(wanted.fixes),
            **self._span(),
        )

    def sightings(self, names: Collection[str]) -> list[Sighting]:
        return fetch(self.connection, "sightings", Sighting, names=list(names), **self._span())

    def count_ran(self) -> int:
        return int(value(self.connection, "count_uses", **self._span()))

    def count_all_calls(self) -> int:
        """Those of any tool, whether or not they ran."""
        return int(value(self.connection, "count_scoped", **self._span()))

    def parameters(self) -> list[ParameterUse]:
        """Those of the MCP tools among the uses, with the most errors first."""
        return fetch(self.connection, "parameters", ParameterUse, **self._span())

    def answering_servers(self) -> set[str]:
        """The MCP servers of which some call worked."""
        return {name for (name,) in run(self.connection, "answering_servers").fetchall()}

    def listed(self, outcomes: Iterable[Outcome]) -> list[Use]:
        """Every use with one of the outcomes, in order of time."""
        names = list(map(str, outcomes))
        return fetch(self.connection, "listed_uses", Use, outcomes=names)

    def with_output(self) -> list[Use]:
        return fetch(self.connection, "uses_with_output", Use)

    def names(self) -> list[tuple[str | None, str, str | None]]:
        """Each kind, subcommand and token that occur together."""
        return run(self.connection, "use_names").fetchall()

    def session_keys(self) -> set[tuple[str, str]]:
        return set(run(self.connection, "session_keys", **self._span()).fetchall())

    def sessions(self, tools: Collection[str]) -> list[Session]:
        return fetch(self.connection, "sessions", Session, tools=list(tools), **self._span())

    def typed_commands(self, *, with_values: bool) -> list[CallGroup]:
        """For a program. The failed calls come first, then the commonest."""
        options = {"with_values": with_values, "examples": _EXAMPLES}
        return fetch(self.connection, "typed_commands", CallGroup, **options)

    def typed_arguments(self) -> list[CallGroup]:
        """Likewise for an MCP server, or one of its tools."""
        return fetch(self.connection, "typed_arguments", CallGroup, examples=_EXAMPLES)

    def clients(self) -> list[tuple[str, int, list[str | None]]]:
        return run(self.connection, "clients").fetchall()

    def typed_words(self) -> list[str]:
        return [word for (word,) in run(self.connection, "typed_words", **self._span()).fetchall()]

    def calls_in_sessions_of(self, earlier: Uses) -> int:
        span = {f"earlier_{name}": time for name, time in earlier._span().items()}
        return int(value(self.connection, "continued_calls", **span, **self._span()))

    def _span(self) -> dict[str, int | None]:
        return {"since": milliseconds(self.scope.since), "until": milliseconds(self.scope.until)}


def select_uses(connection: Connection, tool: str | None, scope: Scope) -> Uses:
    """One tool's uses or, with no tool, every call as a whole. It replaces an earlier selection."""
    choose_scope(connection, scope)
    tool_type, name = (ToolType.TOOL, "") if tool is None else find_tool(connection, tool)
    if tool and (note := other_meaning(connection, tool, tool_type)):
        warnings.warn(note, stacklevel=3)
    return uses_of(connection, scope, tool_type, name)


def uses_of(connection: Connection, scope: Scope, tool_type: ToolType, name: str) -> Uses:
    run(connection, "define_runs")
    run(connection, "choose_tool", name=name, type=tool_type.value)
    run(connection, "gather_runs" if name else "choose_all_runs")
    failures = cache(partial(_load_failures, connection, scope))
    return Uses(connection, scope, tool_type, name, failures)


def _load_failures(connection: Connection, scope: Scope) -> list[Failure]:
    failures = fetch(connection, "failures", Failure)
    # Sorting in the query would keep a second copy of them all, and leave it to one thread.
    failures.sort(key=lambda e: (e.use.started_at or _NEVER, e.use.id, not e.recovery.is_primary))
    if not (scope.projects or scope.excluded_projects):
        return failures
    ids = {id for each in failures for id in (each.recovery.fix_id, *each.recovery.taught_by[:1])}
    kept = {id for (id,) in run(connection, "ids_in_scope", ids=[*ids]).fetchall()}
    return [Failure(each.use, each.recovery.within(kept)) for each in failures]


def load_tallies(uses: Uses) -> list[Tally]:
    return fetch(uses.connection, "tallies", Tally)


def undated_left_out(connection: Connection, scope: Scope) -> int:
    """The calls that have no time of their own, and that only the time filter leaves out."""
    choose_scope(connection, replace(scope, since=None, until=None))
    since, until = milliseconds(scope.since), milliseconds(scope.until)
    return int(value(connection, "undated_left_out", since=since, until=until))


def choose_scope(connection: Connection, scope: Scope) -> None:
    """Point the temporary view `scoped` at the calls that pass the filters."""
    run(
        connection,
        "choose_scope",
        since=milliseconds(scope.since),
        until=milliseconds(scope.until),
        **resolve_filters(connection, scope),
    )
    run(connection, "define_scoped")


def milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else round(moment.timestamp() * 1000)
