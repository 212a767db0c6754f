"""The causes of failure that a comparison found gone, staying or new."""

from collections.abc import Iterable, Sequence

from logmine.analysis.compare.causes import CauseChange, Fate
from logmine.analysis.compare.changes import ChangeStatus
from logmine.analysis.stats.recurrence import Met
from logmine.phrasing import plural
from logmine.records.verdict import Category
from logmine.render.document import (
    Block,
    Entries,
    Entry,
    Heading,
    Headline,
    Note,
    Paragraph,
    Span,
    Style,
    Text,
    Top,
    code,
    spans,
)
from logmine.render.text import one_line
from logmine.render.views.evidence import Evidence
from logmine.render.views.phrases import joined, kind_in_words, show_cause

_TOP = 12
_MOST_NEWS = 3
_LONGEST_MESSAGE = 100
# By what became of a cause or of an operation.
_STYLES: dict[str, Style] = {
    **dict.fromkeys((Fate.GONE, ChangeStatus.FIXED), Style.GOOD),
    **dict.fromkeys((Fate.STAYED, ChangeStatus.PERSISTING), Style.WARNING),
    **dict.fromkeys((Fate.NEW, ChangeStatus.NEW), Style.BAD),
}
_LEGEND: dict[str, str] = {
    Fate.GONE: "Gone: it did not recur, in more sessions than chance explains.",
    Fate.UNSEEN: "Unseen: it did not recur, but was too rare for that to show anything.",
    ChangeStatus.FIXED: "Fixed: the same form has worked since.",
    ChangeStatus.UNTRIED: "Untried: not seen to work since.",
}


def status_label(status: Fate | ChangeStatus, text: str = "") -> Span:
    return Span(text or status, _STYLES.get(status, Style.MUTED))


def tallied(statuses: Sequence[str], order: Iterable[str]) -> tuple[str, list[str]]:
    """How many have each status, and what those mean that need saying."""
    tally = ", ".join(f"{statuses.count(each):,} {each}" for each in order if each in statuses)
    return tally, [meaning for status, meaning in _LEGEND.items() if status in statuses]


def cause_headline(changes: Sequence[CauseChange]) -> list[Block]:
    """The causes that stopped or began, for when the rate as a whole says nothing."""
    news = [each for each in changes if each.stands_out and each.status is not Fate.STAYED]
    news.sort(key=lambda each: -each.met_before.failed - each.met_after.failed)
    blocks: list[Block] = []
    for each in news[:_MOST_NEWS]:
        word = status_label(each.status, "Began" if each.status is Fate.NEW else "Stopped")
        text: Text = (*_name(each), f", {in_sessions(each.met_before, each.met_after)}")
        blocks.append(Paragraph((word, ": ", *spans(text))) if blocks else Headline(word, text))
    return blocks


def in_sessions(before: Met, after: Met) -> str:
    earlier = f"in {before.failed:,} of {plural(before.sessions, 'session')} before"
    return f"{earlier}, in {after.failed:,} of {after.sessions:,} since"


def cause_changes(changes: Sequence[CauseChange], *sides: Evidence) -> list[Block]:
    """Interface errors are left to the list of operations, which says more about them."""
    others = [each for each in changes if each.category is not Category.INTERFACE]
    shown = [each for each in others if each.met_before.failed + each.met_after.failed > 1]
    shown.sort(key=lambda each: (not each.beyond_chance, each.status is Fate.UNSEEN, -_news(each)))
    tally, notes = tallied([each.status for each in shown], Fate)
    if once := len(others) - len(shown):
        notes.append(f"Not listed: {plural(once, 'cause')} that only one session met.")
    return [
        *[Heading(f"Other causes: {tally}" if shown else "Other causes")] * bool(others),
        *[Entries([_entry(each, sides) for each in shown], Top(_TOP))] * bool(shown),
        *[Note(" ".join(notes))] * bool(notes),
    ]


def _news(change: CauseChange) -> int:
    """A few failures that are new matter more than many that were there before."""
    return change.before + change.after * (4 if change.status is Fate.NEW else 1)


def _name(change: CauseChange) -> list[Span]:
    message = one_line(change.message, _LONGEST_MESSAGE) or kind_in_words(change.kind)
    return spans(joined(": ", [change.command and code(one_line(change.command, 40)), message]))


def _entry(change: CauseChange, sides: Sequence[Evidence]) -> Entry:
    title = "".join(span.text for span in _name(change))
    calls = [side.ids(title, change.calls) for side in sides]
    summary: Text = (f"{change.before:,} → {change.after:,}  ", *_name(change))
    return Entry(
        status_label(change.status),
        summary,
        f"{change.category}, {in_sessions(change.met_before, change.met_after)}",
        [*[show_cause(change.id)] * bool(change.id and change.calls), *filter(None, calls)],
    )
