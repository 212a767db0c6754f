"""How often a tool's calls fail, and whether it keeps the contract."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Unpack, overload

from msgspec.structs import replace

from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.reports import overview as overviews
from logmine.analysis.reports import report as reports
from logmine.analysis.stats.rates import Dimension
from logmine.api.advice import advice_to_show
from logmine.api.result import Result
from logmine.api.selection import Selection, checking_arguments, refuse_empty_store, selected
from logmine.api.values import at_least_one, one_of, share
from logmine.render.views.evidence import Evidence
from logmine.render.views.report import overview_document, report_document
from logmine.store.queries import select_uses

if TYPE_CHECKING:
    import polars


class Rated(Result):
    """A result with an error rate."""

    _record: reports.Report | overviews.Overview
    calls: int
    errors: int
    error_rate: float | None
    sessions: int
    workload: int
    not_run: int
    unknown: int
    groups: polars.DataFrame

    def check(self, *, max_error_rate: str | float) -> None:
        """Raise `LogmineError` if the rate is above a limit, such as `"10%"` or `0.1`."""
        limit, tool = share(max_error_rate, "--max-error-rate"), getattr(self._record, "tool", None)
        reports.check_error_rate(tool, self.errors, self.calls, limit)


class Overview(Rated):
    """All calls, each counted whole, and the ranking of programs and tools."""

    tools: polars.DataFrame
    servers: polars.DataFrame
    categories: dict[str, int]
    suggestions: polars.DataFrame


class Report(Rated):
    """One tool's report. These fields and the others are described in docs/python.md."""

    _record: reports.Report
    tool: str
    interval: tuple[float, float] | None
    masked: int
    unreported: int | None
    guessed: int | None
    categories: dict[str, int]
    subcommands: polars.DataFrame
    parameters: polars.DataFrame
    common_errors: polars.DataFrame
    candidates: polars.DataFrame
    suggestions: polars.DataFrame


@overload
def report(
    tool: str, *, by: str | None = ..., min_attempts: int = ..., **selection: Unpack[Selection]
) -> Report: ...
@overload
def report(
    tool: None = ...,
    *,
    by: str | None = ...,
    min_attempts: int = ...,
    **selection: Unpack[Selection],
) -> Overview: ...
@checking_arguments
def report(
    tool: str | None = None,
    *,
    by: str | None = None,
    min_attempts: int = MIN_ATTEMPTS,
    **selection: Unpack[Selection],
) -> Report | Overview:
    """How often a tool's calls fail, why, and what to change. With no tool, rank them all.

    Args:
        tool: A program, a built-in tool, an MCP tool or an MCP server.
        by: Split the rate by `agent`, `model`, `version` or `project`.
        min_attempts: How often an operation must be tried to be a missing-feature candidate.
        selection: `db`, `logs`, `rules`, `since`, `until`, `project`, `exclude_project`,
            `model` and `agent`.
    """
    dimension = None if by is None else one_of(list(Dimension), by, "--by")
    at_least_one(min_attempts, "--min-attempts")
    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope)
        if tool is None:
            overview, advice = overviews.build_overview(uses, dimension, min_attempts)
            if not (overview.calls or overview.not_run or overview.unknown):
                refuse_empty_store(scope)
            evidence = Evidence(advice.failures, scope, causes=advice.causes)
            view = partial(overview_document, evidence=evidence)
            worded = replace(overview, suggestions=advice_to_show(advice, None))
            return Overview(worded, view, selection)
        found, _, advice = reports.measure(tool, uses, min_attempts=min_attempts, by=dimension)
    view = partial(report_document, evidence=Evidence(advice.failures, scope))
    return Report(replace(found, suggestions=advice_to_show(advice, tool)), view, selection)


@checking_arguments
def audit(tool: str, **selection: Unpack[Selection]) -> Result:
    """Hold a CLI or an MCP server to the contract that agents rely on. Options as for `report`."""
    from logmine.analysis.reports.audit import build_audit
    from logmine.render.views.audit import audit_document

    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope).with_output()
    return Result(build_audit(tool, uses, scope=scope), audit_document, selection)
