"""One tool's report."""

from __future__ import annotations

from collections.abc import Mapping

from logmine.analysis.reports.report import WHO_ACTS, Report
from logmine.records.call import Reason
from logmine.records.verdict import Category, Outcome, SetAside
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Column,
    Document,
    Entries,
    Facts,
    Heading,
    Headline,
    PageOnly,
    Paragraph,
    RateChart,
    Table,
    Top,
    figures,
    muted,
    strong,
)
from logmine.render.text import percent, percent_range, plural
from logmine.render.views.advice import (
    cost_sentence,
    cost_tables,
    tolerance_note,
)
from logmine.render.views.errors import message_entry
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.glossary import glossary
from logmine.render.views.phrases import command, dates, kind_in_words, subtitle
from logmine.render.views.rates import (
    by_output,
    counted,
    group_table,
    guesses,
    split_by,
    trend_points,
)
from logmine.render.views.servers import parameters_table, tools_table
from logmine.render.views.work_order import best_changes

_TOP = 3
_CHANGES = 5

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
        *split_by(report.by, report.groups, evidence),
        *categories_chart(report.categories, evidence),
        *(tools_table if report.parameters else _subcommands)(report, evidence),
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
        return [Paragraph("No call ran, so there is no error rate."), Facts(_set_aside(report))]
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
    total = counted(report.calls, report.errors, report.workload, evidence, report.masked)
    doubts = [*by_output(report.unreported), *guesses(report.guessed, evidence)]
    return [headline, Facts([("Counted", total), *doubts, *_set_aside(report)])]


def _set_aside(report: Report) -> list[tuple[str, str]]:
    facts = []
    for outcome, label in ((Outcome.NOT_RUN, "Not run"), (Outcome.UNKNOWN, "Unknown")):
        rows = [row for row in report.set_aside if row.outcome is outcome]
        reasons = [
            (f"{row.calls:,} " if len(rows) > 1 else "")
            + _SET_ASIDE.get(row.kind, kind_in_words(row.kind))
            for row in rows
        ]
        if rows:
            total = sum(row.calls for row in rows)
            facts.append((label, f"{total:,} set aside: {', '.join(reasons)}"))
    return facts


def _trend(report: Report, evidence: Evidence) -> list[Block]:
    points = trend_points(report, evidence)
    return [RateChart(f"Rate by {report.trend.period}", points)] if len(points) > 1 else []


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


def _subcommands(report: Report, evidence: Evidence) -> list[Block]:
    failing = [group for group in report.subcommands if group.errors]
    if not failing or not any(group.name for group in report.subcommands):
        return []
    table = group_table("subcommand", failing, Top(_TOP), evidence.subcommand)
    return [PageOnly([Heading("Worst subcommands")]), *table]


def _common_errors(report: Report, evidence: Evidence) -> list[Block]:
    if not report.common_errors:
        return []
    entries = [message_entry(group, evidence) for group in report.common_errors]
    return [
        Heading("Commonest errors"),
        Entries(entries, Top(_TOP, command("errors", report.tool))),
    ]


def _cost(report: Report, evidence: Evidence) -> list[Block]:
    if not report.errors:
        return []
    details = [*tolerance_note(report, evidence), *cost_tables(report.tool, report.cost, evidence)]
    sentence = Paragraph(cost_sentence(report.cost, evidence))
    return [PageOnly([Heading("Estimated cost")]), sentence, PageOnly(details)]
