"""The suggestions: what to change, who acts, what it would save, and the proof."""

import re
from collections.abc import Sequence
from itertools import groupby

from logmine.phrasing import command_for, plural
from logmine.records.suggestion import Action, Basis, Suggestion, Unsolved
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
    strong,
    to_paste,
)
from logmine.render.text import duration, one_line, rough
from logmine.render.views.evidence import Evidence
from logmine.render.views.phrases import excerpt, joined, short_id, show_cause, times

WHO = {
    Actor.TOOL: "the tool's author",
    Actor.ENVIRONMENT: "whoever keeps the machine or repository",
    Actor.AGENT: "the agent's instructions",
}
_LONGEST_MESSAGE = 140
_LONGEST_COMMAND = 70
_LONGEST_WORD = 40
_LEADING_WORDS = 3
_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|\S)++""")
_IN_SIGHT, _UNSOLVED_IN_SIGHT = 12, 5
_FIRST_ON_A_PAGE = 3
_MOST_PROJECTS = 2
_RANKING = "The greatest saving of failures, time and tokens comes first."


def work_order(suggestions: Sequence[Suggestion], evidence: Evidence) -> list[Block]:
    def entries(group: list[Suggestion], start: int) -> Entries:
        items = [
            Entry(f"{rank}.", in_words(each.change), support(each), _proof(each, evidence))
            for rank, each in enumerate(group, start)
        ]
        return Entries(items, Top(_IN_SIGHT), unfolded=True)

    due = [each for each in suggestions if not (each.worked_since or each.applied)]
    fixed = [each for each in suggestions if each.worked_since]
    blocks: list[Block] = [Note(_RANKING), entries(due, 1)] if due else []
    if fixed:
        blocks += [Heading("Already fixed"), entries(fixed, len(due) + 1)]
    if count := len(suggestions) - len(due) - len(fixed):
        said = f"Already in the instructions: {plural(count, 'line')}. See "
        blocks.append(Paragraph((said, to_paste("logmine status"))))
    return blocks


def cause_entries(causes: Sequence[Unsolved], evidence: Evidence | None = None) -> list[Block]:
    entries = [
        Entry(
            muted(each.id),
            joined(": ", [code(one_line(each.tool, 40)), one_line(each.message, 100)]),
            f"{plural(each.attempts, 'failure')} in {plural(each.sessions, 'session')}",
            _calls(each, each.message, evidence) if evidence else [],
        )
        for each in causes
    ]
    return [Entries(entries, Top(_UNSOLVED_IN_SIGHT)), show_cause(causes[0].id)]


def best_changes(
    suggestions: Sequence[Suggestion], tool: str | None, count: int, evidence: Evidence
) -> list[Block]:
    """The top of the work order, for a report. A page has all of it, and what is fixed."""
    due = [each for each in suggestions if not each.worked_since]
    fixed = [each for each in suggestions if each.worked_since]
    top = Top(count, command_for("suggest", tool), _FIRST_ON_A_PAGE)
    blocks: list[Block] = []
    if due:
        ranked = [_for_a_page(f"{n}.", each, evidence) for n, each in enumerate(due, 1)]
        brief = [Entry(times(e.attempts), in_words(e.task), f"for {WHO[e.actor]}") for e in due]
        page = PageOnly([Entries(ranked, top), Note(_RANKING)], instead=[Entries(brief, top)])
        blocks += [Heading("What to change"), page]
    if fixed:
        entries = [_for_a_page(times(each.attempts), each, evidence) for each in fixed]
        blocks.append(PageOnly([Heading("Already fixed"), Entries(entries, top)]))
    return blocks


def in_words(sentence: str) -> tuple[Span, ...]:
    parts = one_line(sentence, 600).split("`")
    return tuple(
        Span(part, Style.CODE, is_quoted=True) if n % 2 else Span(part)
        for n, part in enumerate(parts)
    )


def correction(suggestion: Suggestion) -> list[Block]:
    blocks: list[Block] = [Note("Agents typed, for example,"), excerpt(suggestion.typed)]
    if message := "\n".join(_said(suggestion)):
        blocks += [Note("and got"), excerpt(message)]
    if suggestion.worked:
        sequel = "and then this worked" if suggestion.confirmed else "and then made do with"
        blocks += [Note(sequel), excerpt(suggestion.worked)]
    return blocks


def support(suggestion: Suggestion) -> str:
    return f"{_saving(suggestion)} · {_basis(suggestion)}"


def _saving(suggestion: Suggestion) -> str:
    loss = suggestion.saving
    parts = [f"{plural(loss.errors, 'failure')} in {plural(suggestion.sessions, 'session')}"]
    parts += [duration(loss.seconds)] if loss.seconds else []
    parts += [f"{rough(loss.tokens)} tokens"] if loss.tokens else []
    return ", ".join(parts)


def _basis(suggestion: Suggestion) -> str:
    confirmed, tried = suggestion.confirmed, suggestion.tried
    if tried > confirmed:
        return f"worked {confirmed:,} of {tried:,} times"
    if confirmed:
        return "worked once" if confirmed == 1 else f"worked {confirmed:,} times"
    if suggestion.worked and suggestion.action is Action.IMPLEMENT:
        return "only a makeshift worked"
    return "general knowledge" if suggestion.basis is Basis.RULE else "nothing was seen to work"


def _audience(suggestion: Suggestion) -> str:
    names = [one_line(name, 30) for name in suggestion.holds_in if name]
    more = f" and {len(names) - _MOST_PROJECTS:,} more" * (len(names) > _MOST_PROJECTS)
    place = f", in {', '.join(names[:_MOST_PROJECTS])}{more}" if names else ""
    return f"For {WHO[suggestion.actor]}{place}"


def _for_a_page(label: Text, suggestion: Suggestion, evidence: Evidence) -> Entry:
    effect = (
        f"It caused {_saving(suggestion)}, and works now."
        if suggestion.worked_since
        else ("Saves ", strong(_saving(suggestion)), f". {_audience(suggestion)}.")
    )
    proof = [*correction(suggestion), Note(f"Evidence for the change: {_basis(suggestion)}.")]
    return Entry(
        label,
        in_words(suggestion.change),
        effect,
        proof + _calls(suggestion, suggestion.task, evidence),
    )


def _calls(cause: Unsolved, title: str, evidence: Evidence) -> list[Block]:
    calls = evidence.cause(title.replace("`", ""), cause)
    return [calls] if calls else []


def _said(suggestion: Suggestion) -> list[str]:
    message, hint = suggestion.message, suggestion.hint or ""
    is_repeat = hint[:20] in message or message[:20] in hint
    return [text for text in (message, "" if is_repeat else hint) if text]


def _proof(suggestion: Suggestion, evidence: Evidence) -> list[Block]:
    typed, worked = suggestion.typed, suggestion.worked or ""
    blocks: list[Block] = [Paragraph(code(_abridged(typed, worked)))]
    if suggestion.action is Action.ESCALATE:
        blocks = [Paragraph((code(_abridged(typed, "")), " → again, outside the sandbox"))]
    elif worked and worked != typed:
        blocks = [
            Paragraph((code(_abridged(typed, worked)), " → ", code(_abridged(worked, typed))))
        ]
    blocks += [Note(one_line(text, _LONGEST_MESSAGE)) for text in _said(suggestion)]
    if origin := suggestion.learned_from:
        seen = f"Seen before {plural(origin.failures, 'failure')}, in call {short_id(origin.id)}: "
        blocks.append(Note((seen, code(one_line(origin.line, _LONGEST_MESSAGE)))))
    look = to_paste(command_for("show", None, suggestion.id))
    return [
        *blocks,
        Note(_audience(suggestion)),
        Note(look),  # apart, since a shared page may leave it out
        *_calls(suggestion, suggestion.task, evidence),
    ]


def _abridged(line: str, other: str) -> str:
    """Shorten a long command by what it shares with another, so that the difference shows."""
    if len(line) <= _LONGEST_COMMAND:
        return one_line(line, _LONGEST_COMMAND)
    words, shared = _WORD.findall(line), set(_WORD.findall(other))
    kept = [one_line(word, _LONGEST_WORD) for word in words[:_LEADING_WORDS]]
    for is_shared, run in groupby(words[_LEADING_WORDS:], key=shared.__contains__):
        kept += ["…"] if is_shared else [one_line(word, _LONGEST_WORD) for word in run]
    return one_line(" ".join(kept), 2 * _LONGEST_COMMAND)
