"""Find the failed calls behind each figure of a report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from logmine.advice.causes import ErrorGroup
from logmine.advice.operations import Candidate, Operation, OperationLoss, by_operation, month_of
from logmine.analysis.stats.rates import Dimension
from logmine.analysis.stats.trend import Period, local_time
from logmine.grammar.parameters import call_text
from logmine.records.call import is_mcp_tool
from logmine.records.recovery import Failure
from logmine.records.scope import Scope
from logmine.records.suggestion import Unsolved
from logmine.records.tally import ParameterUse
from logmine.records.use import Use
from logmine.records.verdict import Certainty
from logmine.render.document import Calls, ShownCall, Span
from logmine.render.text import around, one_line, shareable
from logmine.render.views.phrases import dotted, kind_in_words, operation, short_id, time_of

if TYPE_CHECKING:
    from logmine.analysis.compare.changes import Change
    from logmine.analysis.reports.overview import ToolRate

LONGEST_COMMAND = 240
LONGEST_MESSAGE = 240


class Evidence:
    """Each method gives the calls of one figure, or None if none is at hand, as for a baseline.

    The failures are no part of a result's fields, so its JSON does not grow by them.
    """

    def __init__(
        self,
        failures: Sequence[Failure],
        scope: Scope,
        side: str = "",
        causes: Mapping[str, Sequence[Failure]] = {},
    ) -> None:
        """`causes` are by id, and have each program that failed in a call."""
        self._scope = scope
        self._failures = failures
        self._side = side  # of a comparison
        self._of_cause = causes
        self._errors = [each.use for each in reversed(failures) if each.use.failed]  # latest first
        self._indexes: dict[str, dict[Hashable, list[Use]]] = {}

    def errors(self) -> Calls | None:
        return self.calls("All errors", self._errors)

    def masked(self) -> Calls | None:
        title = "Errors that the log calls successes"
        return self.calls(title, self._where("masked", True))

    def guessed(self) -> Calls | None:
        return self.calls("Errors that no rule knows", self._where("certainty", Certainty.GUESS))

    def category(self, name: str) -> Calls | None:
        return self.calls(f"Errors of the category {name}", self._where("category", name))

    def subcommand(self, name: str) -> Calls | None:
        title = f"Errors of {name}" if name else "Errors without a subcommand"
        return self.calls(title, self._where("subcommand", name))

    def group(self, by: Dimension, name: str) -> Calls | None:
        def key(use: Use) -> str:
            if by is Dimension.VERSION and use.version:
                return f"{use.agent} {use.version}"
            return getattr(use, by) or ""

        return self.calls(f"Errors by {by}: {name or 'not logged'}", self._where(by, name, key))

    def period(self, period: Period, start: date) -> Calls | None:
        def key(use: Use) -> date | None:
            time = use.started_at
            return period.start_of(local_time(time, self._scope).date()) if time else None

        title = f"Errors in the {period} from {start}"
        return self.calls(title, self._where(period, start, key))

    def utc_month(self, month: str) -> Calls | None:
        uses = self._where("UTC", month, month_of)
        return self.calls(f"Errors in {month}", uses)

    def tool(self, row: ToolRate, category: str | None = None) -> Calls | None:
        """A call in which two programs failed is at hand for only one of them."""

        def key(use: Use) -> tuple[bool, str | None]:
            return (False, use.tool) if use.tool_type.has_parameters else (True, use.program)

        uses = self._where("tool", (row.is_program, row.tool.removeprefix("tool:")), key)
        if row.tool.startswith("mcp__") and not uses:
            uses = [use for use in self._errors if use.tool.startswith(f"{row.tool}__")]
        if category:
            title = f"{category.capitalize()} errors of {row.tool}"
            return self.calls(title, [u for u in uses if u.category == category], row.interface)
        return self.calls(f"Errors of {row.tool}", uses, row.errors)

    def ids(self, title: str, ids: Sequence[str]) -> Calls | None:
        return self.calls(title, [self._by_id[id] for id in ids if id in self._by_id])

    def cause(self, title: str, cause: Unsolved) -> Calls | None:
        if not (failures := self._of_cause.get(cause.id)):
            return self.ids(title, cause.calls)
        ids = set(cause.calls)
        return self.calls(title, [each.use for each in reversed(failures) if each.use.id in ids])

    def parameter(self, row: ParameterUse) -> Calls | None:
        ids = set(row.calls)
        uses = [use for use in self._errors if use.id in ids]
        return self.calls(f"Errors in the parameter {row.parameter} of {row.tool}", uses)

    def message(self, group: ErrorGroup) -> Calls | None:
        title = one_line(group.message, 100) or "Errors without a message"
        causes = self._causes
        return self.calls(title, self._where("cause", group.id, lambda use: causes[use.id]))

    def attempts(self, operation: Operation) -> list[Use]:
        return [each.use for each in reversed(self._operations.get(operation, ()))]

    def use(self, id: str) -> Use | None:
        return self._by_id.get(id)

    @cached_property
    def _by_id(self) -> dict[str, Use]:
        return {each.use.id: each.use for each in self._failures}  # with failing tests

    @cached_property
    def _causes(self) -> dict[str, str]:
        return {each.use.id: each.recovery.cause_id for each in self._failures}

    @cached_property
    def _operations(self) -> dict[Operation, list[Failure]]:
        return by_operation(self._failures)

    def _where(
        self, field: str, value: Hashable, key: Callable[[Use], Hashable] | None = None
    ) -> list[Use]:
        if field not in self._indexes:
            index = self._indexes[field] = {}
            for use in self._errors:
                index.setdefault(key(use) if key else getattr(use, field), []).append(use)
        return self._indexes[field].get(value, [])

    def calls(self, title: str, uses: Sequence[Use], count: int = 0) -> Calls | None:
        if not uses:
            return None
        find = partial(map, self._shown, uses)
        return Calls(one_line(title, 120), count or len(uses), find, self._side)

    def _shown(self, use: Use) -> ShownCall:
        about = [
            time_of(use.started_at, self._scope) if use.started_at else "",
            use.agent,
            kind_in_words(use.kind),
            "logged as a success" if use.masked else "",
        ]
        message = one_line(use.evidence or "(It printed no message.)", LONGEST_MESSAGE)
        return ShownCall(short_id(use.id), dotted(*about), typed(use), message)


def typed(use: Use) -> str:
    """The call, cut around the command that failed."""
    line = use.command or " ".join(filter(None, [use.tool, use.target]))
    if not use.command and is_mcp_tool(use.agent, use.tool):
        line = call_text(use.tool, use.parameters, use.arguments)
    elif not use.command and use.parameters:
        line += f" ({', '.join(use.parameters)})"
    return around(shareable(line), f"{use.program or ''} {use.subcommand}", LONGEST_COMMAND)


def opening(text: str | Span, calls: Calls | None) -> Span:
    """Text that a page opens onto the calls."""
    return replace(Span(text) if isinstance(text, str) else text, calls=calls)


def named_attempts(
    row: OperationLoss | Candidate | Change, *sides: Evidence
) -> tuple[Span, list[Calls | None]]:
    """The name in the order in which it was typed, and the calls on each side."""
    attempts = [
        side.attempts(Operation(row.subcommand, row.kind, row.token, row.tool)) for side in sides
    ]
    argv = next((uses[0].argv for uses in attempts if uses), ())
    name = operation(row.tool, row.subcommand, row.kind, row.token, argv)
    title = f"Failed attempts at {name.text}"
    return name, [side.calls(title, uses) for side, uses in zip(sides, attempts, strict=True)]
