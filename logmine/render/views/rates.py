"""The tables and charts of a report."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from functools import partial
from typing import TypeVar

from logmine.analysis.reports.overview import Overview, ToolRate
from logmine.analysis.reports.report import WHO_ACTS, Report
from logmine.analysis.stats.rates import Group, Rate
from logmine.analysis.stats.trend import Period, local_time
from logmine.phrasing import plural
from logmine.records.scope import Scope
from logmine.records.tally import ParameterUse
from logmine.records.verdict import Category
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Calls,
    Column,
    Entries,
    Entry,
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
    strong,
)
from logmine.render.text import one_line, percent, percent_range, told_interval
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.phrases import joined, name_or, times

_Row = TypeVar("_Row", bound=Rate)
_COLUMNS = figures("errors", "calls", "rate", "95% interval")
_FAULTS = ("missing", "unknown", "type", "value")
_TOP, _TOP_GROUPS, _TOP_SUBCOMMANDS = 10, 12, 3
_LONGEST_VALUE = 30


def split_by(rated: Report | Overview, evidence: Evidence) -> list[Block]:
    if not (by := rated.by) or not rated.groups:
        return []
    table = _table(by, rated.groups, _TOP_GROUPS, partial(evidence.group, by))
    return [PageOnly([Heading(f"By {by}")]), *table]


def subcommands_table(report: Report, evidence: Evidence) -> list[Block]:
    """Those of an MCP server are its tools, which are all listed."""
    if not any(group.name for group in report.subcommands):
        return []
    if report.parameters:
        return [Heading("By tool"), *_table("tool", report.subcommands, _TOP, evidence.subcommand)]
    failing = [group for group in report.subcommands if group.errors]
    table = _table("subcommand", failing, _TOP_SUBCOMMANDS, evidence.subcommand)
    return [PageOnly([Heading("Worst subcommands")]), *table] if failing else []


def ranking_table(
    name: str, tools: Sequence[ToolRate], top: int, evidence: Evidence
) -> list[Block]:
    def row(tool: ToolRate) -> list[Text]:
        interface = opening(f"{tool.interface:,}", evidence.tool(tool, Category.INTERFACE))
        return [name_or(tool.tool, "no name"), *_cells(tool, evidence.tool(tool)), interface]

    return _telling([Column(name), *_COLUMNS, *figures("interface")], tools, row, top)


def _table(
    name: str, groups: Sequence[Group], top: int, errors_of: Callable[[str], Calls | None]
) -> list[Block]:
    def row(group: Group) -> list[Text]:
        return [name_or(group.name, f"no {name}"), *_cells(group, errors_of(group.name))]

    return _telling([Column(name), *_COLUMNS], groups, row, top)


def _cells(rate: Rate, errors: Calls | None) -> list[Text]:
    return [
        opening(f"{rate.errors:,}", errors),
        f"{rate.calls:,}",
        "" if rate.error_rate is None else percent(rate.error_rate),
        muted(percent_range(rate.interval) if rate.interval else ""),
    ]


def _telling(
    columns: list[Column], rates: Sequence[_Row], row: Callable[[_Row], list[Text]], top: int
) -> list[Block]:
    """A rate that may be anything helps no decision. If all are so, their counts still do."""
    telling = [each for each in rates if told_interval(each.interval) or not each.calls]
    if not telling:
        place = columns.index(_COLUMNS[-1])
        rows = [cells[:place] + cells[place + 1 :] for cells in map(row, rates)]
        return [Table(columns[:place] + columns[place + 1 :], rows, Top(top))]
    blocks: list[Block] = [Table(columns, list(map(row, telling)), Top(top))]
    if vague := [each.errors for each in rates if each.calls and not told_interval(each.interval)]:
        counts = f"{plural(len(vague), 'row')} with {plural(sum(vague), 'error')}"
        blocks.append(Note((f"Too few sessions for a rate: {counts}, listed by ", code("--json"))))
    return blocks


def categories_chart(categories: Mapping[Category, int], evidence: Evidence) -> list[Block]:
    if not categories:
        return []
    counts, errors = categories.items(), sum(categories.values())
    table = Table(
        [Column("category"), *figures("errors", "share"), Column("who must act")],
        [[name, f"{n:,}", percent(n / errors), WHO_ACTS[name]] for name, n in counts],
    )
    groups = [
        BarGroup(
            (strong(name), " ", muted(WHO_ACTS[name])), [Bar(n, f"{n:,}", evidence.category(name))]
        )
        for name, n in counts
    ]
    chart = BarChart("Errors by category", groups, table=table)
    return [PageOnly([Heading("Who must act")]), chart]


def parameters_table(parameters: Sequence[ParameterUse], evidence: Evidence) -> list[Block]:
    """Of an MCP server. A terminal shows those that agents got wrong, or else the first few."""
    if not parameters:
        return []
    columns = [Column("tool"), Column("parameter"), *figures("sent", *_FAULTS)]
    wrong = sum(any(_faults(row)) for row in parameters)
    pairs = [(row, evidence.parameter(row)) for row in parameters]
    table = Table(columns, [_parameter_row(*pair) for pair in pairs], Top(min(wrong or _TOP, _TOP)))
    blocks: list[Block] = [Heading("By parameter"), table]
    if wrong:
        note = "The last four columns count errors. The last two are a wrong type or value."
        blocks.append(Note(note))
    if entries := [_sent_instead(row, errors) for row, errors in pairs if row.instead]:
        blocks += [Heading("Sent instead"), Entries(entries, Top(_TOP))]
    return blocks


def _faults(row: ParameterUse) -> tuple[int, ...]:
    return row.missing, row.unknown, row.wrong_type, row.wrong_value


def _parameter_row(row: ParameterUse, errors: Calls | None) -> list[Text]:
    faults = (f"{count:,}" if count else "" for count in _faults(row))
    parameter = opening(name_or(row.parameter, "no name"), errors)
    return [name_or(row.tool, "no name"), parameter, f"{row.sent:,}", *faults]


def _sent_instead(row: ParameterUse, errors: Calls | None) -> Entry:
    sent = (
        (code(one_line(each.text, _LONGEST_VALUE)), muted(f" {times(each.calls)}"))
        for each in row.instead
    )
    where = one_line(f"{row.parameter} of {row.tool}", 2 * _LONGEST_VALUE)
    summary: Text = (f"{where}: ", *joined(", ", sent))
    return Entry(times(sum(_faults(row))), summary, "", [errors] if errors else [])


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
