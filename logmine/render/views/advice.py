"""What to change: candidates, suggestions, and what the errors cost."""

from logmine.advice.operations import Burden, Cost
from logmine.analysis.reports.report import Report
from logmine.phrasing import command_for, plural
from logmine.records.recovery import Loss
from logmine.records.scope import Scope
from logmine.records.suggestion import Suggestion, Unsolved
from logmine.records.verdict import Category
from logmine.render.document import (
    Block,
    Calls,
    Column,
    Document,
    Heading,
    PageOnly,
    Paragraph,
    Table,
    Text,
    Top,
    code,
    figures,
)
from logmine.render.text import duration, percent, rough
from logmine.render.views.evidence import Evidence, named_attempts, opening
from logmine.render.views.phrases import subtitle
from logmine.render.views.work_order import cause_entries, work_order

_DEAREST = 10


class WorkOrder(Burden, frozen=True, kw_only=True):
    tool: str | None  # None for all tools
    suggestions: tuple[Suggestion, ...]
    unsolved: tuple[Unsolved, ...]
    scope: Scope


def advice_document(advice: WorkOrder, evidence: Evidence) -> Document:
    tool = advice.tool
    blocks = work_order(advice.suggestions, evidence) or [
        Paragraph("Nothing to change: no recurring failure has a known remedy.")
    ]
    if advice.unsolved:
        heading = Heading("Recurring, with no proven remedy")
        blocks += [heading, *cause_entries(advice.unsolved, evidence)]
    is_due = any(e.agent_note and not (e.worked_since or e.applied) for e in advice.suggestions)
    if is_due and not tool:
        blocks.append(
            Paragraph(("To put the lines into a project's instructions: ", code("logmine apply")))
        )
    if advice.cost.errors:
        blocks += [
            Heading("Estimated cost"),
            Paragraph(cost_sentence(advice.cost, evidence)),
            *(tolerance_note(advice, evidence) if tool else ()),
            PageOnly(cost_tables(tool, advice.cost, evidence)),
        ]
    return Document(
        blocks, f"What to change{f' in {tool}' if tool else ''}", subtitle(advice.scope)
    )


def cost_sentence(cost: Cost, evidence: Evidence) -> Text:
    parts = [plural(cost.retries, "retry", "retries")]
    if cost.help_lookups:
        parts.append(plural(cost.help_lookups, "look at the help", "looks at the help"))
    if cost.seconds:
        parts.append(f"about {duration(cost.seconds)}")
    if cost.tokens:
        parts.append(f"about {rough(cost.tokens)} new tokens")
    return opening(plural(cost.errors, "error"), evidence.errors()), f" cost {', '.join(parts)}."


def tolerance_note(advice: WorkOrder | Report, evidence: Evidence) -> list[Block]:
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
    losses = figures("errors", "retries", "time", "tokens", "cached")
    operations = []
    for each in cost.operations:
        name, (calls,) = named_attempts(each, evidence)
        operations.append([name, *_loss_cells(each, calls)])
    months = [
        [each.month, *_loss_cells(each, evidence.utc_month(each.month))] for each in cost.months
    ]
    tables = [
        Table([Column("month (UTC)"), *losses], months),
        Table(
            [Column("operation"), *losses],
            operations,
            Top(_DEAREST, command_for("suggest", tool, "--json")),
        ),
    ]
    return [table for table in tables if table.rows]


def _loss_cells(loss: Loss, calls: Calls | None) -> list[Text]:
    estimates = [duration(loss.seconds), rough(loss.tokens), rough(loss.cached_tokens)]
    return [opening(f"{loss.errors:,}", calls), f"{loss.retries:,}", *estimates]
