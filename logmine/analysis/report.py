"""One tool's calls, counted so that the numbers add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.advice import MIN_ATTEMPTS, Tolerance, advise
from logmine.analysis.cost import Cost
from logmine.analysis.groups import Dimension, Group, rank_groups, samples_by
from logmine.analysis.messages import ErrorGroup, group_errors
from logmine.analysis.operations import Candidate, is_whole_line
from logmine.analysis.rates import Interval, rate_of, sample_of
from logmine.analysis.suggestions import Suggestion
from logmine.analysis.trend import Trend, build_trend
from logmine.records.scope import Scope
from logmine.records.use import Use
from logmine.records.verdict import Category, Outcome

WHO_ACTS = {
    Category.INTERFACE: "the tool's author",
    Category.LOGIC: "the agent",
    Category.API: "the service, or the request's writer",
    Category.AUTH: "the user",
    Category.SHELL: "the agent, or the machine's set-up",
    Category.WORKLOAD: "nobody",
    Category.OTHER: "whoever reads the errors",
}


class SetAside(Struct, frozen=True, kw_only=True):
    """Calls that are in neither part of the rate."""

    outcome: Outcome  # not_run or unknown
    kind: str  # why: see `Judgement`
    calls: int


class Report(Struct, frozen=True, kw_only=True):
    """`calls` ran; `errors` and `workload` are among them; `not_run` and `unknown` come on top."""

    tool: str
    calls: int
    errors: int
    error_rate: float | None  # None if no call ran
    interval: Interval | None
    sessions: int  # in which a call ran
    masked: int  # among the errors
    workload: int
    not_run: int
    unknown: int
    set_aside: list[SetAside]
    categories: dict[Category, int]  # those with errors, commonest first
    first_call: datetime | None  # that ran
    last_call: datetime | None
    subcommands: list[Group]
    common_errors: list[ErrorGroup]
    trend: Trend
    by: Dimension | None = None
    groups: list[Group] = []  # one for each value of `by`
    candidates: tuple[Candidate, ...]
    suggestions: tuple[Suggestion, ...]
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int
    scope: Scope


def build_report(
    tool: str,
    uses: Sequence[Use],
    *,
    scope: Scope,
    min_attempts: int = MIN_ATTEMPTS,
    by: Dimension | None = None,
) -> Report:
    """Report on the uses that `scope` selected, which are in order of time."""
    ran = [use for use in uses if use.ran]
    errors = [use for use in ran if use.failed]
    times = [use.started_at for use in ran if use.started_at]
    outcomes = Counter(use.outcome for use in uses)
    return Report(
        tool=tool,
        **asdict(rate_of(sample_of(ran))),
        masked=sum(use.masked for use in errors),
        workload=outcomes[Outcome.ERROR] - len(errors),
        not_run=outcomes[Outcome.NOT_RUN],
        unknown=outcomes[Outcome.UNKNOWN],
        set_aside=_set_aside(uses),
        categories=dict(Counter(use.category or Category.OTHER for use in errors).most_common()),
        first_call=min(times, default=None),
        last_call=max(times, default=None),
        subcommands=_subcommands(ran),
        common_errors=group_errors(errors),
        trend=build_trend(ran, scope),
        by=by,
        groups=rank_groups(samples_by(by.of, ran)) if by else [],
        **asdict(advise(uses, min_attempts=min_attempts)),
        scope=scope,
    )


def _subcommands(ran: Sequence[Use]) -> list[Group]:
    """A shell tool has none: its calls hold those of many programs, and often several each."""
    if any(map(is_whole_line, ran)):
        return []
    return rank_groups(samples_by(lambda use: use.subcommand, ran))


def _set_aside(uses: Sequence[Use]) -> list[SetAside]:
    counts = Counter((use.outcome, use.kind or "unreported") for use in uses if not use.ran)
    rows = [SetAside(outcome=outcome, kind=kind, calls=n) for (outcome, kind), n in counts.items()]
    return sorted(rows, key=lambda row: (row.outcome, -row.calls, row.kind))
