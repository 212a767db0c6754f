"""The tables that only an MCP server's author needs."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.reports.overview import ToolRate
from logmine.analysis.reports.report import Report
from logmine.records.tally import ParameterUse
from logmine.render.document import (
    Block,
    Calls,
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
    figures,
    muted,
)
from logmine.render.text import one_line
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.phrases import joined, name_or, times
from logmine.render.views.rates import group_table, ranking_table

_TOP = 10
_TOP_SERVERS = 5
_LONGEST_VALUE = 30
_COUNTS = figures("sent", "missing", "unknown", "type", "value")


def servers_table(servers: Sequence[ToolRate], evidence: Evidence) -> list[Block]:
    if not servers:
        return []
    table = ranking_table("MCP server", servers, Top(_TOP_SERVERS), evidence)
    return [PageOnly([Heading("By MCP server")]), *table]


def tools_table(report: Report, evidence: Evidence) -> list[Block]:
    if not any(group.name for group in report.subcommands):
        return []
    table = group_table("tool", report.subcommands, Top(_TOP), evidence.subcommand)
    return [Heading("By tool"), *table]


def parameters_table(parameters: Sequence[ParameterUse], evidence: Evidence) -> list[Block]:
    """A terminal shows those that agents got wrong, or else the first few."""
    if not parameters:
        return []
    columns = [Column("tool"), Column("parameter"), *_COUNTS]
    wrong = sum(any(_faults(row)) for row in parameters)
    rows = [_row(row, _errors(row, evidence)) for row in parameters]
    top = Top(min(wrong or _TOP, _TOP))
    blocks: list[Block] = [Heading("By parameter"), Table(columns, rows, top)]
    if wrong:
        blocks.append(
            Note("The last four columns count errors. The last two are a wrong type or value.")
        )
    if entries := [_sent_instead(row, _errors(row, evidence)) for row in parameters if row.instead]:
        blocks += [Heading("Sent instead"), Entries(entries, Top(_TOP))]
    return blocks


def _errors(row: ParameterUse, evidence: Evidence) -> Calls | None:
    ids = set(row.calls)
    uses = [use for use in evidence.latest_first if use.id in ids]
    return evidence.calls(f"Errors in the parameter {row.parameter} of {row.tool}", uses)


def _faults(row: ParameterUse) -> tuple[int, ...]:
    return row.missing, row.unknown, row.wrong_type, row.wrong_value


def _row(row: ParameterUse, errors: Calls | None) -> list[Text]:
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
