"""The report of one tool, and that which ranks them all."""

from collections.abc import Iterator

from logmine.analysis.reports.overview import Overview
from logmine.analysis.reports.report import Report
from logmine.phrasing import command_for, plural
from logmine.records.call import Reason
from logmine.records.verdict import Outcome, SetAside
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Document,
    Entries,
    Facts,
    Heading,
    Headline,
    PageOnly,
    Paragraph,
    RateChart,
    Text,
    Top,
    muted,
    strong,
)
from logmine.render.text import percent, percent_range
from logmine.render.views.advice import cost_sentence, cost_tables, tolerance_note
from logmine.render.views.errors import message_entry
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.phrases import (
    dates,
    glossary,
    kind_in_words,
    name_or,
    next_step,
    subtitle,
)
from logmine.render.views.rates import (
    categories_chart,
    parameters_table,
    ranking_table,
    split_by,
    subcommands_table,
    trend_points,
)
from logmine.render.views.work_order import best_changes

_TOP = 3
_CHANGES = 5
_TOP_TOOLS, _TOP_SERVERS, _BARS = 15, 5, 10
_NO_RATE = Paragraph("No call ran, so there is no error rate.")
_Fact = tuple[str, Text]

_SET_ASIDE: dict[str, str] = {
    Reason.PARALLEL: "cancelled with a batch",
    Reason.REJECTED: "rejected by the user",
    Reason.DENIED: "denied by a rule",
    Reason.HOOK: "blocked by a hook",
    Reason.UNAPPROVED: "not approved",
    SetAside.SKIPPED: "after a command that failed",
    SetAside.NO_RESULT: "no result logged",
    Reason.BACKGROUND: "left in the background",
    Reason.TIMEOUT: "timed out into the background",
    SetAside.UNREPORTED: "neither status nor output logged",
    SetAside.SUSPECT: "in a line that failed unexplained",
    SetAside.UNCERTAIN: "perhaps not reached",
    SetAside.FAULT: "met a bug in logmine",
}


def report_document(report: Report, evidence: Evidence) -> Document:
    blocks = [
        *_answer(report, evidence),
        *best_changes(report.suggestions, report.tool, _CHANGES, evidence),
        *_trend(report, evidence),
        *split_by(report, evidence),
        *categories_chart(report.categories, evidence),
        *subcommands_table(report, evidence),
        *parameters_table(report.parameters, evidence),
        *_common_errors(report, evidence),
        *_cost(report, evidence),
        *glossary(report.categories),
    ]
    span = dates(report.first_call, report.last_call, report.scope)
    return Document(blocks, f"Agents' calls to {report.tool}", subtitle(report.scope, span))


def _answer(report: Report, evidence: Evidence) -> list[Block]:
    if report.error_rate is None or report.interval is None:
        if not report.set_aside:
            return [Paragraph("No call passes the filters, so there is no error rate.")]
        return [_NO_RATE, Facts([*_set_aside(report)])]
    counts = f"{report.errors:,} of {report.calls:,}"
    headline = Headline(
        opening(strong(percent(report.error_rate)), evidence.errors()),
        (
            "failed: ",
            strong(counts),
            f" {'call' if report.calls == 1 else 'calls'} in {plural(report.sessions, 'session')} ",
            muted(f"(95% interval {percent_range(report.interval)})"),
        ),
    )
    return [headline, Facts([*_counted(report, evidence, report.masked), *_set_aside(report)])]


def _counted(rated: Report | Overview, evidence: Evidence, masked: int = 0) -> Iterator[_Fact]:
    """The calls in a rate as a sum, and those whose verdict is in doubt."""
    hidden = (" (", opening(f"{masked:,} masked", evidence.masked()), " by a success status)")
    total: Text = (
        f"{rated.calls - rated.errors - rated.workload:,} ok + ",
        opening(plural(rated.errors, "error"), evidence.errors()),
        *(hidden if masked else ()),
        f" + {rated.workload:,} workload (failing tests etc.)" if rated.workload else "",
    )
    yield "Counted", total
    if rated.unreported:
        calls = plural(rated.unreported, "call")
        yield "No status", f"{calls} judged by output alone, so a silent failure counts as ok"
    if rated.guessed:
        errors = opening(plural(rated.guessed, "error"), evidence.guessed())
        yield "Guessed", (errors, " judged by wording alone, since no rule knows the message")


def _set_aside(report: Report) -> Iterator[_Fact]:
    for outcome, label in ((Outcome.NOT_RUN, "Not run"), (Outcome.UNKNOWN, "Unknown")):
        rows = [row for row in report.set_aside if row.outcome is outcome]
        reasons = [
            (f"{row.calls:,} " if len(rows) > 1 else "")
            + _SET_ASIDE.get(row.kind, kind_in_words(row.kind))
            for row in rows
        ]
        if rows:
            yield label, f"{sum(row.calls for row in rows):,} set aside: {', '.join(reasons)}"


def _trend(report: Report, evidence: Evidence) -> list[Block]:
    points = trend_points(report, evidence)
    return [RateChart(f"Rate by {report.trend.period}", points)] if len(points) > 1 else []


def _common_errors(report: Report, evidence: Evidence) -> list[Block]:
    if not report.common_errors:
        return []
    entries = [message_entry(group, evidence) for group in report.common_errors]
    return [
        Heading("Commonest errors"),
        Entries(entries, Top(_TOP, command_for("errors", report.tool))),
    ]


def _cost(report: Report, evidence: Evidence) -> list[Block]:
    if not report.errors:
        return []
    details = [*tolerance_note(report, evidence), *cost_tables(report.tool, report.cost, evidence)]
    sentence = Paragraph(cost_sentence(report.cost, evidence))
    return [PageOnly([Heading("Estimated cost")]), sentence, PageOnly(details)]


def overview_document(overview: Overview, evidence: Evidence) -> Document:
    blocks = [
        *_totals(overview, evidence),
        *best_changes(overview.suggestions, None, _CHANGES, evidence),
        *split_by(overview, evidence),
        *categories_chart(overview.categories, evidence),
        *_ranking(overview, evidence),
        *glossary(overview.categories),
    ]
    return Document(blocks, "Errors by program and tool", subtitle(overview.scope))


def _totals(overview: Overview, evidence: Evidence) -> list[Block]:
    if overview.error_rate is None:
        return [_NO_RATE]
    counts = f"{overview.errors:,} of {overview.calls:,} in {plural(overview.sessions, 'session')}"
    facts = [
        *_counted(overview, evidence),
        ("Set aside", f"{overview.not_run:,} not run, {overview.unknown:,} of unknown outcome"),
        *([("Cost", cost_sentence(overview.cost, evidence))] if overview.errors else []),
    ]
    rate = opening(strong(percent(overview.error_rate)), evidence.errors())
    return [Headline(rate, f"of all calls failed: {counts}"), Facts(facts)]


def _ranking(overview: Overview, evidence: Evidence) -> list[Block]:
    if not overview.tools:
        return []
    bars = [
        BarGroup(name_or(e.tool, "no name"), [Bar(e.errors, f"{e.errors:,}", evidence.tool(e))])
        for e in overview.tools[:_BARS]
        if e.errors
    ]
    table = ranking_table("program or tool", overview.tools, _TOP_TOOLS, evidence)
    servers = ranking_table("MCP server", overview.servers, _TOP_SERVERS, evidence)
    legend = "Interface errors are those that the tool's author can remove."
    legend += " A call that ran several programs is in the row of each."
    if overview.unblamed:
        legend += f" No program could be blamed for {plural(overview.unblamed, 'error')}."
    first = max(overview.tools, key=lambda row: (row.is_program, row.interface))
    return [
        PageOnly([Heading("By program and tool")]),
        *([BarChart("Most errors", bars)] if bars else []),
        *table,
        Paragraph(legend),
        *([PageOnly([Heading("By MCP server")]), *servers] if overview.servers else []),
        next_step("One tool's report", command_for("report", first.tool)),
    ]
