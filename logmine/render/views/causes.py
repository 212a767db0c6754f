"""The causes of failure that a comparison found gone, staying or new."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from logmine.analysis.compare.causes import CauseChange, Fate
from logmine.records.verdict import Category
from logmine.render.document import Block, Entries, Entry, Heading, Note, Span, Style, Top, code
from logmine.render.text import one_line
from logmine.render.views.evidence import Evidence
from logmine.render.views.phrases import joined, kind_in_words, show_call

_TOP = 12
_LONGEST_MESSAGE = 100
_STYLES = {
    Fate.NEW: Style.BAD,
    Fate.STAYED: Style.WARNING,
    Fate.GONE: Style.GOOD,
    Fate.UNSEEN: Style.MUTED,
}
_LEGEND = {
    Fate.GONE: "Gone: it did not recur, although it was due several times at its old rate.",
    Fate.UNSEEN: "Unseen: it did not recur, but was too rare for that to show anything.",
}


def cause_changes(changes: Sequence[CauseChange], evidence: Evidence) -> list[Block]:
    """Interface errors are left to the list of operations, which says more about them."""
    others = [each for each in changes if each.category is not Category.INTERFACE]
    if not others:
        return []
    others.sort(key=lambda each: (each.status is Fate.UNSEEN, -_news(each)))
    counts = Counter(each.status for each in others)
    tally = ", ".join(f"{counts[fate]:,} {fate}" for fate in Fate if counts[fate])
    legend = " ".join(meaning for fate, meaning in _LEGEND.items() if counts[fate])
    return [
        Heading(f"Other causes: {tally}"),
        Entries([_entry(each, evidence) for each in others], Top(_TOP)),
        *([Note(legend)] if legend else []),
    ]


def _news(change: CauseChange) -> int:
    """A few failures that are new matter more than many that were there before."""
    return change.before + change.after * (4 if change.status is Fate.NEW else 1)


def _entry(change: CauseChange, evidence: Evidence) -> Entry:
    message = one_line(change.message, _LONGEST_MESSAGE)
    name = joined(": ", [change.command and code(one_line(change.command, 40)), message])
    calls = evidence.ids(message or kind_in_words(change.kind), change.calls)
    return Entry(
        Span(change.status, _STYLES[change.status]),
        (f"{change.before:,} → {change.after:,}  ", *name),
        f"{change.category}, {kind_in_words(change.kind)}",
        [*map(show_call, change.calls[:1]), *([calls] if calls else [])],
    )
