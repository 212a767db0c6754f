"""One tool's calls, counted so that the numbers add up."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from logmine.advice.causes import ErrorGroup, group_errors
from logmine.advice.operations import MIN_ATTEMPTS, Candidate, Cost, Tolerance
from logmine.analysis.advising import Advice, advise
from logmine.analysis.stats.rates import Dimension, Group, Interval, rank_groups, rate_of
from logmine.analysis.stats.trend import Trend, buckets_of, plan_trend
from logmine.failure import ErrorKind, LogmineError
from logmine.phrasing import command_for
from logmine.records.recovery import Failure
from logmine.records.scope import Scope
from logmine.records.suggestion import Suggestion
from logmine.records.tally import ParameterUse, Sample, SetAsideCalls
from logmine.records.verdict import Category, Certainty
from logmine.store.queries import Uses

WHO_ACTS = {
    Category.INTERFACE: "the tool's author",
    Category.LOGIC: "the agent",
    Category.API: "the service, or the request's writer",
    Category.AUTH: "the user",
    Category.SHELL: "the agent, or the machine's set-up",
    Category.WORKLOAD: "nobody",
    Category.OTHER: "whoever reads the errors",
}


class Report(Struct, frozen=True, kw_only=True):
    """`calls` ran; `errors` and `workload` are among them; `not_run` and `unknown` come on top."""

    tool: str | None  # None only on a side of a comparison of all tools
    calls: int
    errors: int
    error_rate: float | None  # None if no call ran
    interval: Interval | None
    sessions: int  # in which a call ran
    masked: int  # among the errors
    guessed: int | None  # among the errors; a baseline does not keep it
    unreported: int | None  # calls judged by their output alone; an older baseline lacks it
    workload: int
    not_run: int
    unknown: int
    set_aside: list[SetAsideCalls]
    categories: dict[Category, int]  # those with errors, commonest first
    first_call: datetime | None  # that ran
    last_call: datetime | None
    subcommands: list[Group]
    parameters: list[ParameterUse]  # of an MCP server or tool
    common_errors: list[ErrorGroup]
    trend: Trend
    by: Dimension | None
    groups: list[Group]  # one for each value of `by`
    candidates: tuple[Candidate, ...]
    suggestions: tuple[Suggestion, ...]
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int
    scope: Scope


class Measurement(NamedTuple):
    """A report, with what it was made from. Its suggestions are yet to be worded."""

    report: Report
    samples: Mapping[str, Mapping[str, Sample]]
    advice: Advice


def measure(
    tool: str | None,
    uses: Uses,
    *,
    min_attempts: int = MIN_ATTEMPTS,
    by: Dimension | None = None,
    splits: Iterable[str] = (),
) -> Measurement:
    """`splits` are the further samples that the caller needs."""
    totals = uses.totals()
    advice = advise(uses, totals.calls, min_attempts)
    errors = [each for each in advice.failures if each.use.failed]
    period, starts, borders = plan_trend(totals, uses.scope)
    samples = uses.samples(["all", "subcommand", "period", by or "all", *splits], borders)
    report = Report(
        tool=tool,
        **asdict(rate_of(samples["all"][""])),
        masked=sum(each.use.masked for each in errors),
        guessed=count_guesses(errors),
        unreported=totals.unreported,
        workload=totals.workload,
        not_run=totals.not_run,
        unknown=totals.unknown,
        set_aside=totals.set_aside,
        categories=count_categories(errors),
        first_call=totals.first_call,
        last_call=totals.last_call,
        # A shell tool gets no subcommands: one of its calls often runs several programs.
        subcommands=[]
        if totals.has_whole_lines or not tool
        else rank_groups(samples["subcommand"]),
        parameters=uses.parameters() if uses.tool_name.startswith("mcp__") else [],
        common_errors=group_errors(errors),
        trend=Trend(
            period=period, buckets=buckets_of(starts, samples["period"]), undated=totals.undated
        ),
        by=by,
        groups=rank_groups(samples[by]) if by else [],
        suggestions=(),
        **asdict(advice.burden),
        scope=uses.scope,
    )
    return Measurement(report, samples, advice)


def count_categories(failures: Iterable[Failure]) -> dict[Category, int]:
    counts = Counter(each.use.category or Category.OTHER for each in failures if each.use.failed)
    return dict(counts.most_common())


def count_guesses(failures: Iterable[Failure]) -> int:
    return sum(each.use.failed and each.use.certainty is Certainty.GUESS for each in failures)


def check_error_rate(
    tool: str | None, errors: int, calls: int, limit: float, *, is_forecast: bool = False
) -> None:
    """Raise if the rate is above the limit, or if there is no rate: no calls is not a pass."""
    if not calls:
        message = f"No call{of_tool(tool)} ran, so there is no rate to hold to the limit."
        raise LogmineError(ErrorKind.NO_DATA, "no_rate", message, command_for("report", tool))
    if round(errors / calls - limit, 12) > 0:  # 7 of 1,000 is not above a typed 0.7%
        verb, command = ("would fail", "report") if is_forecast else ("failed", "errors")
        message = (
            f"{errors:,} of {calls:,} calls{of_tool(tool)} {verb} "
            f"({errors / calls:.2%}), which is above the limit of {limit * 100:g}%."
        )
        hint = command_for(command, tool)
        raise LogmineError(ErrorKind.GATE, "error_rate_above_limit", message, hint)


def of_tool(tool: str | None) -> str:
    return f" of {tool}" if tool else ""
