"""The ranking of all programs and tools."""

from __future__ import annotations

from logmine.analysis.reports.overview import Overview
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Document,
    Facts,
    Heading,
    Headline,
    PageOnly,
    Paragraph,
    Top,
    strong,
)
from logmine.render.text import percent, plural
from logmine.render.views.advice import cost_sentence
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.glossary import glossary
from logmine.render.views.phrases import command, name_or, next_step, subtitle
from logmine.render.views.rates import by_output, counted, guesses, ranking_table, split_by
from logmine.render.views.report import categories_chart
from logmine.render.views.servers import servers_table
from logmine.render.views.work_order import best_changes

_TOP = 15
_BARS = 10
_CHANGES = 5


def overview_document(overview: Overview, evidence: Evidence) -> Document:
    blocks = [
        *_totals(overview, evidence),
        *best_changes(overview.suggestions, None, _CHANGES, evidence),
        *split_by(overview.by, overview.groups, evidence),
        *categories_chart(overview.categories, evidence),
        *_ranking(overview, evidence),
        *glossary(overview.categories),
    ]
    return Document(blocks, "Errors by program and tool", subtitle(overview.scope))


def _totals(overview: Overview, evidence: Evidence) -> list[Block]:
    if overview.error_rate is None:
        return [Paragraph("No call ran, so there is no error rate.")]
    counts = f"{overview.errors:,} of {overview.calls:,} in {plural(overview.sessions, 'session')}"
    facts = [
        ("Counted", counted(overview.calls, overview.errors, overview.workload, evidence)),
        *by_output(overview.unreported),
        *guesses(overview.guessed, evidence),
        ("Set aside", f"{overview.not_run:,} not run, {overview.unknown:,} of unknown outcome"),
        *([("Cost", cost_sentence(overview.cost, evidence))] if overview.errors else []),
    ]
    rate = opening(strong(percent(overview.error_rate)), evidence.errors())
    return [Headline(rate, f"of all calls failed: {counts}"), Facts(facts)]


def _ranking(overview: Overview, evidence: Evidence) -> list[Block]:
    if not overview.tools:
        return []
    worst = [row for row in overview.tools[:_BARS] if row.errors]
    bars = [
        BarGroup(
            name_or(row.tool, "no name"), [Bar(row.errors, f"{row.errors:,}", evidence.tool(row))]
        )
        for row in worst
    ]
    table = ranking_table("program or tool", overview.tools, Top(_TOP), evidence)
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
        *servers_table(overview.servers, evidence),
        next_step("One tool's report", command("report", first.tool)),
    ]
