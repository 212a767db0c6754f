"""What to change: candidates, suggestions, and what the errors cost."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.advice.advice import Advice, Tolerance
from logmine.analysis.advice.cost import Cost
from logmine.analysis.advice.operations import Candidate
from logmine.records.follow_up import Loss
from logmine.records.scope import Scope
from logmine.render.document import (
    Block,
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
from logmine.render.views.phrases import (
    command,
    dates,
    excerpt,
    joined,
    kind_in_words,
    operation,
    subtitle,
    times,
)
from logmine.render.views.work_order import work_order

_DEAREST = 10
_WORKS_NOW = Span("works now", Style.GOOD)


def advice_document(tool: str | None, advice: Advice, scope: Scope) -> Document:
    blocks = work_order(advice.suggestions, tool=tool)
    if blocks:
        blocks.insert(0, Paragraph("The numbers rank the changes by what each would have saved."))
    else:
        blocks.append(Paragraph("None: no error shows a change that would have prevented it."))
    if advice.cost.errors:
        blocks += [
            Heading("Estimated cost"),
            Paragraph(cost_sentence(advice.cost)),
            *tolerance_note(advice.tolerance, advice.failed_after_help),
            PageOnly(cost_tables(tool, advice.cost)),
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


def candidate_entries(candidates: Sequence[Candidate], scope: Scope, top: Top) -> Entries:
    entries = [
        Entry(
            times(each.attempts),
            operation(each.tool, each.subcommand, each.kind, each.token),
            _candidate_detail(each),
            [*([excerpt(each.example)] if each.example else []), Note(_seen(each, scope))],
        )
        for each in candidates
    ]
    return Entries(entries, top)


def cost_sentence(cost: Cost) -> Text:
    parts = [plural(cost.retries, "retry", "retries")]
    if cost.help_lookups:
        parts.append(plural(cost.help_lookups, "look at the help", "looks at the help"))
    if cost.seconds:
        parts.append(f"about {duration(cost.seconds)}")
    if cost.tokens:
        cached = f" ({rough(cost.cached_tokens)} more from the cache)" if cost.cached_tokens else ""
        parts.append(f"about {rough(cost.tokens)} new tokens{cached}")
    return f"{plural(cost.errors, 'error')} cost {', '.join(parts)}."


def tolerance_note(tolerance: Tolerance, failed_after_help: int) -> list[Block]:
    if not tolerance.errors:
        return []
    text = (
        f"A more tolerant interface could remove up to {tolerance.share:.0%} of the errors"
        f" ({tolerance.errors:,}), for a rate of {percent(tolerance.remaining_rate)}."
    )
    if failed_after_help:
        text += f" {failed_after_help:,} of those came after the agent had read the help."
    return [Paragraph(text)]


def cost_tables(tool: str | None, cost: Cost) -> list[Block]:
    figures = [Column(n, numeric=True) for n in ("errors", "retries", "time", "tokens", "cached")]
    operations = [
        [operation(each.tool, each.subcommand, each.kind, each.token), *_loss_cells(each)]
        for each in cost.operations
    ]
    months = [[each.month, *_loss_cells(each)] for each in cost.months]
    tables = [
        Table([Column("month (UTC)"), *figures], months),
        Table(
            [Column("operation"), *figures],
            operations,
            Top(_DEAREST, command("suggest", tool, "--json")),
        ),
    ]
    return [table for table in tables if table.rows]


def _loss_cells(loss: Loss) -> list[Text]:
    estimates = [duration(loss.seconds), rough(loss.tokens), rough(loss.cached_tokens)]
    return [f"{loss.errors:,}", f"{loss.retries:,}", *estimates]


def _candidate_detail(candidate: Candidate) -> Text:
    since = _WORKS_NOW if candidate.worked_since else ""
    return joined(
        ", ", [kind_in_words(candidate.kind), plural(candidate.sessions, "session"), since]
    )


def _seen(candidate: Candidate, scope: Scope) -> str:
    seen = dates(candidate.first_seen, candidate.last_seen, scope)
    since = "has worked since" if candidate.worked_since else "has not worked since"
    return f"Tried {seen or 'at an unknown time'}. The same form {since}."
