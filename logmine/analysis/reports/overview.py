"""Every program and tool, ranked by its errors."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.stats.groups import Dimension, Group, rank_groups
from logmine.analysis.stats.rates import Rate, rate_of
from logmine.records.scope import Scope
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
    unblamed: int  # errors that are in no row
    tools: list[ToolRate]
    by: Dimension | None = None
    groups: list[Group] = []  # of whole calls, one for each value of `by`
    scope: Scope


def build_overview(uses: Uses, by: Dimension | None) -> Overview:
    """`uses` are all the calls, each as a whole."""
    totals, samples = uses.totals(), uses.samples(["all", by or "all"])
    rate = rate_of(samples["all"][""])
    tools = []
    for fields in map(asdict, load_tallies(uses)):
        tools.append(ToolRate(**asdict(rate_of(fields.pop("sample"))), **fields))
    tools.sort(key=lambda row: (-row.errors, -(row.error_rate or 0), -row.calls, row.tool))
    return Overview(
        calls=rate.calls,
        errors=rate.errors,
        error_rate=rate.error_rate,
        sessions=rate.sessions,
        workload=totals.workload,
        not_run=totals.not_run,
        unknown=totals.unknown,
        unblamed=totals.unblamed,
        tools=tools,
        by=by,
        groups=rank_groups(samples[by]) if by else [],
        scope=uses.scope,
    )
