"""The tables that only an MCP server's author needs."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.reports.overview import ToolRate
from logmine.analysis.reports.report import Report
from logmine.records.tally import ParameterUse
from logmine.render.document import (
    Block,
    Column,
    Entries,
    Entry,
    Heading,
    Note,
    PageOnly,
    Table,
    Text,
    Top,
    code,
    muted,
)
from logmine.render.text import one_line
from logmine.render.views.phrases import joined, name_or_none, times
from logmine.render.views.rates import RATE_COLUMNS, group_table, rate_cells

_TOP = 10
_TOP_SERVERS = 5
_LONGEST_VALUE = 30
_COUNTS = ("sent", "missing", "unknown", "type", "value")


def servers_table(servers: Sequence[ToolRate]) -> list[Block]:
    rows = [[name_or_none(row.tool), *rate_cells(row), f"{row.interface:,}"] for row in servers]
    columns = [Column("MCP server"), *RATE_COLUMNS, Column("interface", numeric=True)]
    return (
        [PageOnly([Heading("By MCP server")]), Table(columns, rows, Top(_TOP_SERVERS))]
        if rows
        else []
    )


def tools_table(report: Report) -> list[Block]:
    if not any(group.name for group in report.subcommands):
        return []
    return [Heading("By tool"), group_table("tool", report.subcommands, Top(_TOP))]


def parameters_table(parameters: Sequence[ParameterUse]) -> list[Block]:
    """A terminal shows those that agents got wrong, or else the first few."""
    if not parameters:
        return []
    columns = [Column("tool"), Column("parameter"), *(Column(name, True) for name in _COUNTS)]
    wrong = sum(any(_faults(row)) for row in parameters)
    top = Top(min(wrong or _TOP, _TOP))
    blocks: list[Block] = [Heading("By parameter"), Table(columns, [*map(_row, parameters)], top)]
    if wrong:
        blocks.append(
            Note("The last four columns count errors. The last two are a wrong type or value.")
        )
    if entries := [_sent_instead(row) for row in parameters if row.instead]:
        blocks += [Heading("Sent instead"), Entries(entries, Top(_TOP))]
    return blocks


def _faults(row: ParameterUse) -> tuple[int, ...]:
    return row.missing, row.unknown, row.wrong_type, row.wrong_value


def _row(row: ParameterUse) -> list[Text]:
    faults = (f"{count:,}" if count else "" for count in _faults(row))
    return [name_or_none(row.tool), name_or_none(row.parameter), f"{row.sent:,}", *faults]


def _sent_instead(row: ParameterUse) -> Entry:
    sent = (
        (code(one_line(each.text, _LONGEST_VALUE)), muted(f" {times(each.calls)}"))
        for each in row.instead
    )
    where = one_line(f"{row.parameter} of {row.tool}", 2 * _LONGEST_VALUE)
    return Entry(times(sum(_faults(row))), (f"{where}: ", *joined(", ", sent)))
