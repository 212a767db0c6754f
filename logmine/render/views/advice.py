"""What to change: candidates, suggestions, and what the errors cost."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.advice.advice import Advice
from logmine.analysis.advice.cost import Cost
from logmine.analysis.advice.operations import Candidate
from logmine.analysis.reports.report import Report
from logmine.records.follow_up import Loss
from logmine.records.scope import Scope
from logmine.records.verdict import Category
from logmine.render.document import (
    Block,
    Calls,
    Column,
    Document,
    Entries,
    Entry,
    Heading,
    Note,
    PageOnly,
    Paragraph,
    Span,
    Style,
    Table,
    Text,
    Top,
)
from logmine.render.text import duration, percent, plural, rough
from logmine.render.views.evidence import Evidence, opening
from logmine.render.views.operations import named_attempts
from logmine.render.views.phrases import (
    command,
    dates,
    excerpt,
    joined,
    kind_in_words,
    subtitle,
    times,
)
from logmine.render.views.work_order import RANKING, work_order

_DEAREST = 10
_WORKS_NOW = Span("works now", Style.GOOD)


def advice_document(tool: str | None, advice: Advice, scope: Scope, evidence: Evidence) -> Document:
    blocks = work_order(advice.suggestions, tool, evidence)
    if blocks:
        blocks.insert(0, Paragraph(RANKING))
    else:
        blocks.append(Paragraph("None: no error shows a change that would have prevented it."))
    if advice.cost.errors:
        blocks += [
            Heading("Estimated cost"),
            Paragraph(cost_sentence(advice.cost, evidence)),
            *tolerance_note(advice, evidence),
            PageOnly(cost_tables(tool, advice.cost, evidence)),
        ]
    elsewhere = advice.tolerance.errors - sum(each.errors for each in advice.cost.operations)
    if tool and elsewhere:
        blocks.append(Note(_not_its_own(tool, elsewhere)))
    return Document(blocks, f"What to change{f' in {tool}' if tool else ''}", subtitle(scope))


def _not_its_own(tool: str, count: int) -> str:
    return (
        f"No change to {tool} is sought for {plural(count, 'interface error')}, where a program"
        " that it ran was to blame, or the tool was not available."
    )


def candidate_entries(
    candidates: Sequence[Candidate], side: Report, evidence: Evidence, top: Top
) -> Entries:
    def entry(candidate: Candidate) -> Entry:
        name, calls = named_attempts(candidate, side.cost.operations, evidence)
        example = [excerpt(candidate.example)] if candidate.example else []
        proof: list[Block] = [*example, Note(_seen(candidate, side.scope)), *filter(None, calls)]
        return Entry(times(candidate.attempts), name, _candidate_detail(candidate), proof)

    return Entries(list(map(entry, candidates)), top)


def cost_sentence(cost: Cost, evidence: Evidence) -> Text:
    parts = [plural(cost.retries, "retry", "retries")]
    if cost.help_lookups:
        parts.append(plural(cost.help_lookups, "look at the help", "looks at the help"))
    if cost.seconds:
        parts.append(f"about {duration(cost.seconds)}")
    if cost.tokens:
        cached = f" ({rough(cost.cached_tokens)} more from the cache)" if cost.cached_tokens else ""
        parts.append(f"about {rough(cost.tokens)} new tokens{cached}")
    return opening(plural(cost.errors, "error"), evidence.errors()), f" cost {', '.join(parts)}."


def tolerance_note(advice: Advice | Report, evidence: Evidence) -> list[Block]:
    """What has been fixed already is not promised again."""
    tolerance = advice.tolerance
    if not tolerance.errors:
        return []
    fixed = sum(
        each.attempts
        for each in advice.suggestions
        if each.worked_since and each.category is Category.INTERFACE
    )
    left = max(tolerance.errors - fixed, 0)
    text = f", or {tolerance.share:.0%} of the errors."
    if advice.failed_after_help:
        text += f" {advice.failed_after_help:,} came after the agent had read the help."
    if not left:
        text += " All are already fixed."
    else:
        text += f" Already fixed: {fixed:,}." if fixed else ""
        text += f" A more tolerant interface could remove up to {left:,}{' more' * bool(fixed)}."
    text += f" With none, the rate would be {percent(tolerance.remaining_rate)}."
    count = opening(plural(tolerance.errors, "call"), evidence.category(Category.INTERFACE))
    return [Paragraph(("The interface rejected ", count, text))]


def cost_tables(tool: str | None, cost: Cost, evidence: Evidence) -> list[Block]:
    figures = [Column(n, numeric=True) for n in ("errors", "retries", "time", "tokens", "cached")]
    operations = []
    for each in cost.operations:
        name, (calls,) = named_attempts(each, cost.operations, evidence)
        operations.append([name, *_loss_cells(each, calls)])
    months = [
        [each.month, *_loss_cells(each, evidence.utc_month(each.month))] for each in cost.months
    ]
    tables = [
        Table([Column("month (UTC)"), *figures], months),
        Table(
            [Column("operation"), *figures],
            operations,
            Top(_DEAREST, command("suggest", tool, "--json")),
        ),
    ]
    return [table for table in tables if table.rows]


def _loss_cells(loss: Loss, calls: Calls | None) -> list[Text]:
    estimates = [duration(loss.seconds), rough(loss.tokens), rough(loss.cached_tokens)]
    return [opening(f"{loss.errors:,}", calls), f"{loss.retries:,}", *estimates]


def _candidate_detail(candidate: Candidate) -> Text:
    since = _WORKS_NOW if candidate.worked_since else ""
    return joined(
        ", ", [kind_in_words(candidate.kind), plural(candidate.sessions, "session"), since]
    )


def _seen(candidate: Candidate, scope: Scope) -> str:
    seen = dates(candidate.first_seen, candidate.last_seen, scope)
    since = "has worked since" if candidate.worked_since else "has not worked since"
    return f"Tried {seen or 'at an unknown time'}. The same form {since}."
