"""The suggestions: what to change, who acts, what it would save, and the proof."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.advice.suggestion import MISSING, Basis, Suggestion
from logmine.records.verdict import Actor
from logmine.render.document import (
    Block,
    Entries,
    Entry,
    Heading,
    Note,
    PageOnly,
    Paragraph,
    Span,
    Style,
    Text,
    Top,
    code,
    muted,
    spans,
    strong,
    to_paste,
)
from logmine.render.text import duration, one_line, plural, rough
from logmine.render.views.differences import abridged
from logmine.render.views.evidence import Evidence
from logmine.render.views.phrases import command, excerpt, joined, short_id, times

WHO = {
    Actor.TOOL: "the tool's author",
    Actor.ENVIRONMENT: "whoever keeps the machine or repository",
    Actor.AGENT: "the agent's instructions",
}
_LONGEST_MESSAGE = 140
_IN_SIGHT = 8  # for each of those who act
_CALLS_NAMED = 3
_FIRST_ON_A_PAGE = 3
RANKING = (
    "The numbers rank the changes by the failures, time and tokens that each would have saved."
)


def work_order(
    suggestions: Sequence[Suggestion], tool: str | None, evidence: Evidence
) -> list[Block]:
    """Grouped by who acts. The group with the greatest saving comes first."""
    ranks = {id(each): rank for rank, each in enumerate(suggestions, 1)}
    groups: dict[str, list[Suggestion]] = {}
    for each in suggestions:
        heading = "Already fixed" if each.worked_since else f"For {WHO[each.actor]}"
        groups.setdefault(heading, []).append(each)
    blocks: list[Block] = []
    for heading, group in groups.items():
        entries = [
            Entry(
                f"{ranks[id(each)]}.",
                task_of(each, tool),
                _support(each),
                [*_proof(each), *_calls(each, evidence)],
            )
            for each in group
        ]
        blocks += [Heading(heading), Entries(entries, Top(_IN_SIGHT), unfolded=True)]
    return blocks


def best_changes(
    suggestions: Sequence[Suggestion], tool: str | None, count: int, evidence: Evidence
) -> list[Block]:
    """The top of the work order, for a report. A page has all of it, and what is fixed."""
    due = [each for each in suggestions if not each.worked_since]
    fixed = [each for each in suggestions if each.worked_since]
    top = Top(count, command("suggest", tool), _FIRST_ON_A_PAGE)
    blocks: list[Block] = []
    if due:
        ranked = [_for_a_page(f"{n}.", each, tool, evidence) for n, each in enumerate(due, 1)]
        brief = [
            Entry(times(each.attempts), task_of(each, tool), f"for {WHO[each.actor]}")
            for each in due
        ]
        page = PageOnly([Entries(ranked, top), Note(RANKING)], instead=[Entries(brief, top)])
        blocks += [Heading("What to change"), page]
    if fixed:
        entries = [_for_a_page(times(each.attempts), each, tool, evidence) for each in fixed]
        blocks.append(PageOnly([Heading("Already fixed"), Entries(entries, top)]))
    return blocks


def task_of(suggestion: Suggestion, tool: str | None, *, plain: bool = False) -> Text:
    """With `plain`, it holds no logged text but short words that agents typed."""
    has_sentence = suggestion.task[:1].isupper() or suggestion.task[:1] == "`"
    text = suggestion.task if plain or has_sentence else one_line(suggestion.change, 300)
    parts = [code(part) if n % 2 else Span(part) for n, part in enumerate(text.split("`"))]
    is_named = has_sentence or tool is not None or plain
    return (*(() if is_named else (code(one_line(suggestion.tool, 60)), Span(": "))), *parts)


def correction(suggestion: Suggestion) -> list[Block]:
    blocks: list[Block] = [Note("The agent typed"), excerpt(suggestion.typed)]
    if message := "\n".join(_said(suggestion)):
        blocks += [Note("and got"), excerpt(message)]
    if suggestion.worked:
        is_makeshift = suggestion.action in MISSING
        sequel = "and then made do with" if is_makeshift else "and then this worked"
        blocks += [Note(sequel), excerpt(suggestion.worked)]
    return blocks


def saving(suggestion: Suggestion) -> str:
    loss = suggestion.saving
    parts = [f"{plural(loss.errors, 'failure')} in {plural(suggestion.sessions, 'session')}"]
    parts += [duration(loss.seconds)] if loss.seconds else []
    parts += [f"{rough(loss.tokens)} tokens"] if loss.tokens else []
    return ", ".join(parts)


def basis(suggestion: Suggestion) -> str:
    confirmed, tried = suggestion.confirmed, suggestion.tried
    if tried > confirmed:
        return f"worked {confirmed:,} of {tried:,} times"
    if confirmed:
        return "worked once" if confirmed == 1 else f"worked {confirmed:,} times"
    if suggestion.action in MISSING:
        return "only a makeshift worked" if suggestion.worked else "nothing worked"
    if suggestion.basis is Basis.RULE:
        return "general knowledge"
    return "the tool's own proposal" if suggestion.target or suggestion.hint else "no remedy seen"


def _for_a_page(label: Text, suggestion: Suggestion, tool: str | None, evidence: Evidence) -> Entry:
    effect = (
        f"It caused {saving(suggestion)}, and works now."
        if suggestion.worked_since
        else ("Saves ", strong(saving(suggestion)), f". For {WHO[suggestion.actor]}.")
    )
    proof = [*correction(suggestion), Note(f"Evidence for the change: {basis(suggestion)}.")]
    first, *rest = spans(task_of(suggestion, tool))
    if first.style is Style.PLAIN:
        first = Span(first.text[:1].upper() + first.text[1:])
    return Entry(label, (first, *rest), effect, [*proof, *_calls(suggestion, evidence)])


def _calls(suggestion: Suggestion, evidence: Evidence) -> list[Block]:
    task = "".join(span.text for span in spans(task_of(suggestion, None)))
    calls = evidence.ids(task, suggestion.calls)
    return [calls] if calls else []


def _support(suggestion: Suggestion) -> Text:
    mended = Span("works now", Style.GOOD) if suggestion.worked_since else ""
    return joined(" · ", [saving(suggestion), basis(suggestion), mended])


def _said(suggestion: Suggestion) -> list[str]:
    message, hint = suggestion.message or "", suggestion.hint or ""
    return [text for text in (message, "" if hint in message else hint) if text]


def _proof(suggestion: Suggestion) -> list[Block]:
    typed, worked = suggestion.typed, suggestion.worked or ""
    blocks: list[Block] = [Paragraph(code(abridged(typed, worked)))]
    if worked and worked != typed:
        blocks = [Paragraph((code(abridged(typed, worked)), " → ", code(abridged(worked, typed))))]
    blocks += [Note(one_line(text, _LONGEST_MESSAGE)) for text in _said(suggestion)]
    if origin := suggestion.learned_from:
        seen = f"Seen before {plural(origin.failures, 'failure')}, in call {short_id(origin.id)}: "
        blocks.append(Note((seen, code(one_line(origin.line, _LONGEST_MESSAGE)))))
    first, *others = map(short_id, suggestion.calls[:_CALLS_NAMED])
    also = muted(f" (also {', '.join(others)})" if others else "")
    return [*blocks, Note((to_paste(command("show", None, first)), also))]
