"""Every program and tool, ranked by its errors."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.groups import Dimension, Group, rank_groups, samples_by
from logmine.analysis.rates import Rate, rate_of, sample_of_counts
from logmine.records.scope import Scope
from logmine.records.tally import Tally, Totals
from logmine.records.use import Use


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


def build_overview(
    tallies: Sequence[Tally],
    totals: Totals,
    *,
    scope: Scope,
    by: Dimension | None = None,
    uses: Sequence[Use] = (),
) -> Overview:
    """`uses` are all the calls, each as a whole. Only `by` needs them."""
    tools = [
        ToolRate(**asdict(tally) | asdict(rate_of(sample_of_counts(tally.sessions))))
        for tally in tallies
    ]
    tools.sort(key=lambda row: (-row.errors, -(row.error_rate or 0), -row.calls, row.tool))
    return Overview(
        **asdict(totals),
        error_rate=totals.errors / totals.calls if totals.calls else None,
        tools=tools,
        by=by,
        groups=rank_groups(samples_by(by.of, uses)) if by else [],
        scope=scope,
    )
