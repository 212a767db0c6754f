"""Tables and charts of error rates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from typing import TypeVar

from logmine.analysis.reports.overview import ToolRate
from logmine.analysis.reports.report import Report
from logmine.analysis.stats.rates import Dimension, Group, Rate
from logmine.analysis.stats.trend import Period, local_time
from logmine.records.scope import Scope
from logmine.records.verdict import Category
from logmine.render.document import (
    Block,
    Calls,
    Column,
    Heading,
    Note,
    PageOnly,
    RatePoint,
    Table,
    Text,
    Top,
    code,
    figures,
    muted,
)
from logmine.render.text import percent, percent_range, plural, told_interval
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.phrases import name_or

_Row = TypeVar("_Row", bound=Rate)
_COLUMNS = figures("errors", "calls", "rate", "95% interval")
_TOP_GROUPS = 12


def _cells(rate: Rate, errors: Calls | None) -> list[Text]:
    return [
        opening(f"{rate.errors:,}", errors),
        f"{rate.calls:,}",
        "" if rate.error_rate is None else percent(rate.error_rate),
        muted(percent_range(rate.interval) if rate.interval else ""),
    ]


def counted(calls: int, errors: int, workload: int, evidence: Evidence, masked: int = 0) -> Text:
    """The calls in a rate, as a sum."""
    hidden = (" (", opening(f"{masked:,} masked", evidence.masked()), " by a success status)")
    return (
        f"{calls - errors - workload:,} ok + ",
        opening(plural(errors, "error"), evidence.errors()),
        *(hidden if masked else ()),
        f" + {workload:,} workload (failing tests etc.)" if workload else "",
    )


def guesses(guessed: int | None, evidence: Evidence) -> list[tuple[str, Text]]:
    if not guessed:
        return []
    errors = opening(plural(guessed, "error"), evidence.guessed())
    return [("Guessed", (errors, " judged by wording alone, since no rule knows the message"))]


def by_output(unreported: int | None) -> list[tuple[str, Text]]:
    if not unreported:
        return []
    calls = plural(unreported, "call")
    return [("No status", f"{calls} judged by output alone, so a silent failure counts as ok")]


def group_table(
    name: str, groups: Sequence[Group], top: Top, errors_of: Callable[[str], Calls | None]
) -> list[Block]:
    def row(group: Group) -> list[Text]:
        return [name_or(group.name, f"no {name}"), *_cells(group, errors_of(group.name))]

    return _table([Column(name), *_COLUMNS], groups, row, top)


def ranking_table(
    name: str, tools: Sequence[ToolRate], top: Top, evidence: Evidence
) -> list[Block]:
    def row(tool: ToolRate) -> list[Text]:
        interface = opening(f"{tool.interface:,}", evidence.tool(tool, Category.INTERFACE))
        return [name_or(tool.tool, "no name"), *_cells(tool, evidence.tool(tool)), interface]

    return _table([Column(name), *_COLUMNS, *figures("interface")], tools, row, top)


def _table(
    columns: list[Column], rates: Sequence[_Row], row: Callable[[_Row], list[Text]], top: Top
) -> list[Block]:
    """A rate that may be anything helps no decision. If all are so, their counts still do."""
    telling = [each for each in rates if told_interval(each.interval) or not each.calls]
    if not telling:
        place = columns.index(_COLUMNS[-1])
        rows = [cells[:place] + cells[place + 1 :] for cells in map(row, rates)]
        return [Table(columns[:place] + columns[place + 1 :], rows, top)]
    blocks: list[Block] = [Table(columns, list(map(row, telling)), top)]
    if vague := [each.errors for each in rates if each.calls and not told_interval(each.interval)]:
        counts = f"{plural(len(vague), 'row')} with {plural(sum(vague), 'error')}"
        blocks.append(Note((f"Too few sessions for a rate: {counts}, listed by ", code("--json"))))
    return blocks


def split_by(by: Dimension | None, groups: Sequence[Group], evidence: Evidence) -> list[Block]:
    if by is None or not groups:
        return []
    table = group_table(by, groups, Top(_TOP_GROUPS), partial(evidence.group, by))
    return [PageOnly([Heading(f"By {by}")]), *table]


def trend_points(report: Report, evidence: Evidence) -> list[RatePoint]:
    """A point for each period with calls, in the middle of the part that the report covers."""
    if report.first_call is None or report.last_call is None:
        return []
    period = report.trend.period
    first, last = (position_of(t, report.scope) for t in (report.first_call, report.last_call))
    points = []
    gap = 0
    for bucket in report.trend.buckets:
        if bucket.error_rate is None or bucket.interval is None:
            gap += 1
            continue
        start = max(bucket.start.toordinal(), first)
        end = min(period.start_after(bucket.start).toordinal(), last)
        label = _label(date.fromordinal(int(start)), period)
        basis = f"{bucket.errors:,} of {bucket.calls:,}"
        middle = (start + end) / 2
        calls = evidence.period(period, bucket.start)
        points.append(
            RatePoint(label, middle, bucket.error_rate, bucket.interval, basis, gap, calls)
        )
        gap = 0
    return points


def position_of(instant: datetime, scope: Scope) -> float:
    """The place of an instant on a chart's time axis, which counts local days."""
    time = local_time(instant, scope)
    return time.toordinal() + (time.hour * 3600 + time.minute * 60 + time.second) / 86400


def _label(start: date, period: Period) -> str:
    if period is Period.YEAR:
        return f"{start:%Y}"
    return f"{start:%b %Y}" if period is Period.MONTH else f"{start.day} {start:%b}"
