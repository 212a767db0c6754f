"""Every program and tool, ranked by its errors."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict

from logmine.advice.operations import Cost
from logmine.analysis.advising import Advice, advise
from logmine.analysis.reports.report import count_categories, count_guesses
from logmine.analysis.stats.rates import Dimension, Group, Rate, rank_groups, rate_of
from logmine.records.scope import Scope
from logmine.records.suggestion import Suggestion
from logmine.records.tally import Tally
from logmine.records.verdict import Category
from logmine.store.queries import Uses, load_tallies


class ToolRate(Rate, frozen=True, kw_only=True):
    """The headline figures of one tool's own report."""

    tool: str
    is_program: bool
    interface: int
    masked: int
    workload: int
    not_run: int
    unknown: int


class Overview(Struct, frozen=True, kw_only=True):
    """The totals count whole calls. A call that ran two programs is in the row of each."""

    calls: int
    errors: int
    error_rate: float | None
    sessions: int
    workload: int
    not_run: int
    unknown: int
    unreported: int  # calls judged by their output alone
    unblamed: int  # errors that are in no row
    guessed: int  # errors that no rule judged
    tools: list[ToolRate]
    servers: list[ToolRate]  # each MCP server's tools together
    categories: dict[Category, int]  # those with errors, commonest first
    cost: Cost
    suggestions: tuple[Suggestion, ...]
    by: Dimension | None
    groups: list[Group]  # of whole calls, one for each value of `by`
    scope: Scope


def build_overview(uses: Uses, by: Dimension | None, min_attempts: int) -> tuple[Overview, Advice]:
    """`uses` are all the calls, each as a whole. The suggestions are yet to be worded."""
    totals, samples = uses.totals(), uses.samples(["all", by or "all"])
    rate = rate_of(samples["all"][""])
    advice = advise(uses, rate.calls, min_attempts)
    tallies = load_tallies(uses)
    overview = Overview(
        calls=rate.calls,
        errors=rate.errors,
        error_rate=rate.error_rate,
        sessions=rate.sessions,
        workload=totals.workload,
        not_run=totals.not_run,
        unknown=totals.unknown,
        unreported=totals.unreported,
        unblamed=totals.unblamed,
        guessed=count_guesses(advice.failures),
        tools=_ranked(each for each in tallies if not each.is_server),
        servers=_ranked(each for each in tallies if each.is_server),
        categories=count_categories(advice.failures),
        cost=advice.burden.cost,
        suggestions=(),
        by=by,
        groups=rank_groups(samples[by]) if by else [],
        scope=uses.scope,
    )
    return overview, advice


def _ranked(tallies: Iterable[Tally]) -> list[ToolRate]:
    rows = []
    for fields in map(asdict, tallies):
        del fields["is_server"]
        rows.append(ToolRate(**asdict(rate_of(fields.pop("sample"))), **fields))
    return sorted(rows, key=lambda row: (-row.errors, -(row.error_rate or 0), -row.calls, row.tool))
