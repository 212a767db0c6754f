"""What to change: candidates, suggestions, and what the errors cost."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from logmine.analysis.advice.advice import Advice, Tolerance
from logmine.analysis.advice.corrections import Action
from logmine.analysis.advice.cost import Cost
from logmine.analysis.advice.operations import Candidate
from logmine.analysis.advice.suggestions import Suggestion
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
    Paragraph,
    Span,
    Style,
    Table,
    Text,
    Top,
    code,
    strong,
)
from logmine.render.text import duration, one_line, percent, plural, rough
from logmine.render.views.phrases import (
    command,
    dates,
    excerpt,
    joined,
    kind_in_words,
    operation,
    subtitle,
)

_LONGEST_COMMAND = 70
_LONGEST_WORD = 40
_LONGEST_MESSAGE = 140
_LEADING_WORDS = 3
_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|\S)++""")
_DEAREST = 10
_WORKS_NOW = Span("works now", Style.GOOD)


def advice_document(tool: str, advice: Advice, scope: Scope) -> Document:
    blocks: list[Block] = [Heading("Suggestions")]
    if advice.suggestions:
        blocks.append(Entries([_argued(tool, each) for each in advice.suggestions], unfolded=True))
    else:
        blocks.append(Paragraph("None: no error shows a change that would have prevented it."))
    blocks.append(Heading("Missing-feature candidates"))
    if advice.candidates:
        entries = [_attested(tool, each, scope) for each in advice.candidates]
        blocks.append(Entries(entries, unfolded=True))
    else:
        blocks.append(Paragraph("None: nothing was rejected often enough to count as one."))
    if advice.cost.errors:
        blocks += [
            Heading("Estimated cost"),
            Paragraph(cost_sentence(advice.cost)),
            *tolerance_note(advice.tolerance, advice.failed_after_help),
            *cost_tables(tool, advice.cost),
        ]
    if elsewhere := advice.tolerance.errors - sum(each.errors for each in advice.cost.operations):
        blocks.append(Note(_not_its_own(tool, elsewhere)))
    return Document(blocks, f"What to change in {tool}", subtitle(scope))


def _not_its_own(tool: str, count: int) -> str:
    return (
        f"No change to {tool} is sought for {plural(count, 'interface error')}, where a program"
        " that it ran was to blame, or the tool was not available."
    )


def candidate_entries(
    tool: str, candidates: Sequence[Candidate], scope: Scope, top: Top
) -> Entries:
    entries = [
        Entry(
            times(each.attempts),
            operation(tool, each.subcommand, each.kind, each.token),
            _candidate_detail(each),
            [*([excerpt(each.example)] if each.example else []), Note(_seen(each, scope))],
        )
        for each in candidates
    ]
    return Entries(entries, top)


def suggestion_entries(tool: str, suggestions: Sequence[Suggestion], top: int) -> Entries:
    entries = [
        Entry(
            times(each.attempts),
            _change(each),
            _WORKS_NOW if each.worked_since else "",
            [*correction(each), Note(_support(each))],
        )
        for each in suggestions
    ]
    return Entries(entries, Top(top, command("suggest", tool)))


def correction(suggestion: Suggestion) -> list[Block]:
    typed: list[Block] = [Note("The agent typed"), excerpt(suggestion.typed)]
    if not suggestion.worked:
        return typed
    is_makeshift = suggestion.action is Action.IMPLEMENT
    sequel = "and then made do with" if is_makeshift else "and then this worked"
    return [*typed, Note(sequel), excerpt(suggestion.worked)]


def times(count: int) -> str:
    return f"{count:,}\N{MULTIPLICATION SIGN}"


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


def cost_tables(tool: str, cost: Cost) -> list[Block]:
    figures = [Column(n, numeric=True) for n in ("errors", "retries", "time", "tokens", "cached")]
    operations = [
        [operation(tool, each.subcommand, each.kind, each.token), *_loss_cells(each)]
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


def _argued(tool: str, suggestion: Suggestion) -> Entry:
    typed, worked = suggestion.typed, suggestion.worked or ""
    evidence: list[Block] = [Paragraph(code(_abridged(typed, worked)))]
    if worked and worked != typed:
        evidence = [Paragraph(_pair(_abridged(typed, worked), _abridged(worked, typed)))]
    elif suggestion.message:
        evidence.append(Note(one_line(suggestion.message, _LONGEST_MESSAGE)))
    return Entry(
        times(suggestion.attempts),
        strong(_change(suggestion)),
        joined(" · ", [_support(suggestion), _WORKS_NOW if suggestion.worked_since else ""]),
        evidence,
    )


def _pair(typed: str, worked: str) -> Text:
    return code(typed), " → ", code(worked)


def _abridged(line: str, other: str) -> str:
    """Shorten a long command by what it shares with another, so that the difference shows."""
    if len(line) <= _LONGEST_COMMAND:
        return one_line(line, _LONGEST_COMMAND)
    words, shared = _WORD.findall(line), set(_WORD.findall(other))
    kept = [one_line(word, _LONGEST_WORD) for word in words[:_LEADING_WORDS]]
    for is_shared, run in groupby(words[_LEADING_WORDS:], key=shared.__contains__):
        kept += ["…"] if is_shared else [one_line(word, _LONGEST_WORD) for word in run]
    return one_line(" ".join(kept), 2 * _LONGEST_COMMAND)


def _attested(tool: str, candidate: Candidate, scope: Scope) -> Entry:
    example = one_line(candidate.example or "", _LONGEST_COMMAND)
    return Entry(
        times(candidate.attempts),
        strong(operation(tool, candidate.subcommand, candidate.kind, candidate.token).text),
        joined(
            ", ",
            [_candidate_detail(candidate), dates(candidate.first_seen, candidate.last_seen, scope)],
        ),
        [Paragraph(code(example))] if example else [],
    )


def _change(suggestion: Suggestion) -> str:
    return one_line(suggestion.change, 160)


def _support(suggestion: Suggestion) -> Text:
    if suggestion.confirmed:
        proof = f"worked {times(suggestion.confirmed)}"
    elif suggestion.action is Action.IMPLEMENT:
        proof = "only a makeshift worked" if suggestion.worked else "nothing worked"
    else:
        proof = "the tool's own proposal" if suggestion.target else ""
    return joined(" · ", [suggestion.action, plural(suggestion.sessions, "session"), proof])


def _candidate_detail(candidate: Candidate) -> Text:
    since = _WORKS_NOW if candidate.worked_since else ""
    return joined(
        ", ", [kind_in_words(candidate.kind), plural(candidate.sessions, "session"), since]
    )


def _seen(candidate: Candidate, scope: Scope) -> str:
    seen = dates(candidate.first_seen, candidate.last_seen, scope)
    since = "has worked since" if candidate.worked_since else "has not worked since"
    return f"Tried {seen or 'at an unknown time'}. The same form {since}."
