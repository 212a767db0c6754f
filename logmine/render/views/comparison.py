"""Before and after a commit, an instant or a baseline."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logmine.advice.operations import Candidate
from logmine.analysis.compare.changes import Change, ChangeStatus
from logmine.analysis.compare.comparison import Comparison
from logmine.analysis.reports.report import Report
from logmine.analysis.stats.difference import Conclusion
from logmine.analysis.stats.trend import local_time
from logmine.phrasing import command_for, plural
from logmine.records.suggestion import Suggestion
from logmine.records.verdict import Category
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Column,
    Document,
    Entries,
    Entry,
    Heading,
    Headline,
    Marker,
    Note,
    PageOnly,
    Paragraph,
    RateChart,
    Span,
    Style,
    Table,
    Text,
    Top,
    figures,
    muted,
    spans,
    strong,
)
from logmine.render.text import duration, one_line, percent, points, rough, told_interval
from logmine.render.views.causes import cause_changes, cause_headline, status_label, tallied
from logmine.render.views.evidence import Evidence, named_attempts, opening
from logmine.render.views.phrases import (
    dates,
    dotted,
    excerpt,
    filters,
    glossary,
    joined,
    kind_in_words,
    next_step,
    times,
)
from logmine.render.views.rates import position_of, trend_points
from logmine.render.views.work_order import correction

_SIDES = ("before", "after")
_TOP_CHANGES = 12
_TOP_CANDIDATES = 3
_MERGED = "The commit reached this branch with the merge {}, so the split is there."
_TOO_FEW = muted("too few sessions")

_VERDICT_STYLES = {
    Conclusion.IMPROVED: Style.GOOD,
    Conclusion.WORSE: Style.BAD,
    Conclusion.INCONCLUSIVE: Style.WARNING,
}


class Sides(NamedTuple):
    before: Evidence
    after: Evidence


def comparison_document(comparison: Comparison, sides: Sides) -> Document:
    split = comparison.split
    blocks = [
        *_verdict(comparison),
        *([Note(_MERGED.format(split.merge[:7]))] if split.merge else []),
        *(Note(warning, warning=True) for warning in comparison.warnings),
        *_trend(comparison, sides),
        *_sides(comparison, sides),
        *_categories(comparison.before, comparison.after, sides),
        *_changes(comparison, sides),
        *cause_changes(comparison.causes, *sides),
        *_candidates(comparison, sides),
        *glossary(comparison.before.categories | comparison.after.categories),
    ]
    about = [
        f'"{one_line(split.subject, 100)}"' if split.subject else "",
        f"split at {_instant(comparison)}" if split.commit or split.baseline else "",
        *filters(comparison.scope),
    ]
    title = f"{comparison.tool or 'All calls'} before and after {_split_name(comparison)}".strip()
    return Document(blocks, title, dotted(*about))


def _split_name(comparison: Comparison) -> str:
    split = comparison.split
    if split.commit:
        return f"commit {split.commit[:7]}"
    return f"baseline {split.baseline}" if split.baseline else _instant(comparison)


def _instant(comparison: Comparison) -> str:
    at = comparison.split.at
    return f"{local_time(at, comparison.scope):%Y-%m-%d %H:%M:%S %Z}" if at else ""


def _verdict(comparison: Comparison) -> list[Block]:
    verdict = comparison.verdict
    low, high = comparison.interval
    before, after = (percent(r.error_rate or 0) for r in (comparison.before, comparison.after))
    headline = Headline(
        Span(verdict.capitalize(), _VERDICT_STYLES[verdict]),
        (
            "error rate ",
            strong(f"{before} → {after}"),
            f", {points(comparison.difference)} points ",
            muted(f"(95% interval {points(low)} to {points(high)})"),
        ),
    )
    if verdict is not Conclusion.INCONCLUSIVE:
        return [headline]
    if news := cause_headline(comparison.causes):
        overall = "Overall, chance could explain the change in the "
        return [*news, Paragraph((overall, *spans(headline.text), "."))]
    return [headline, Paragraph(f"Chance could explain this. {_what_would_settle_it(comparison)}")]


def _what_would_settle_it(comparison: Comparison) -> str:
    more = comparison.more_calls
    if more is None:
        return "The rates are too close for more calls to be likely to tell them apart."
    if more.before:
        return (
            "Later calls alone cannot settle a change of this size: it would take roughly "
            f"{more.before:,} more on the earlier side and {more.after:,} on the later."
        )
    return f"Roughly {plural(more.after, 'more call')} would settle a change of this size."


def _trend(comparison: Comparison, sides: Sides) -> list[Block]:
    if comparison.split.at is None:
        return []
    before, after = comparison.before, comparison.after
    marker = Marker(_split_name(comparison), position_of(comparison.split.at, comparison.scope))
    rates = [*trend_points(before, sides.before), *trend_points(after, sides.after)]
    periods = ", then by ".join(dict.fromkeys([before.trend.period, after.trend.period]))
    return [PageOnly([RateChart(f"Rate by {periods}", rates, marker)])] if rates else []


def _sides(comparison: Comparison, sides: Sides) -> list[Block]:
    reports = comparison.before, comparison.after
    before, after = map(_measures, reports, sides)
    rows: list[list[Text]] = [
        [name, before[name] or _TOO_FEW, after[name] or _TOO_FEW]
        for name in before
        if before[name] or after[name]
    ]
    earlier, later = (dates(each.first_call, each.last_call, each.scope) for each in reports)
    about = f"Before: {earlier}. After: {later}."
    if comparison.in_grace:
        about += f" On neither side: {plural(comparison.in_grace, 'call')} in the grace period."
    columns = [Column("measure"), *figures(*_SIDES)]
    return [PageOnly([Heading("The two sides")]), Table(columns, rows), Note(about)]


def _measures(side: Report, evidence: Evidence) -> dict[str, Text]:
    return {
        "errors": opening(f"{side.errors:,} of {side.calls:,}", evidence.errors()),
        "rate": strong(percent(side.error_rate or 0)),
        "95% interval": told_interval(side.interval),
        "sessions": f"{side.sessions:,}",
        "set aside": f"{side.not_run + side.unknown:,}",
        # For each 100 calls, because the sides differ in size.
        "retries per 100 calls": f"{100 * side.cost.retries / side.calls:.1f}",
        "time lost per 100": duration(100 * side.cost.seconds / side.calls),
        "tokens lost per 100": rough(100 * side.cost.tokens / side.calls),
    }


def _categories(before: Report, after: Report, sides: Sides) -> list[Block]:
    """As shares of each side's calls, because the sides differ in size."""

    def bar(side: Report, evidence: Evidence, name: Category) -> Bar:
        count = side.categories.get(name, 0)
        share = count / side.calls
        return Bar(share, f"{percent(share)} ({count:,})", evidence.category(name))

    bars = {
        n: [bar(before, sides.before, n), bar(after, sides.after, n)]
        for n in before.categories | after.categories
    }
    if not bars:
        return []
    table = Table(
        [Column("category, of all calls"), *figures(*_SIDES)],
        [[name, *(each.text for each in pair)] for name, pair in bars.items()],
    )
    groups = [BarGroup(name, pair) for name, pair in bars.items()]
    chart = BarChart("Errors as a share of calls", groups, _SIDES, table)
    return [PageOnly([Heading("Categories")]), chart]


def _changes(comparison: Comparison, sides: Sides) -> Iterator[Block]:
    if not (changes := _telling_first(comparison.changes)):
        return
    remedies = {_key(e): e for e in (*comparison.before.suggestions, *comparison.after.suggestions)}
    digits = max(len(f"{each.before:,}") for each in changes)
    groups, entries = [], []
    for each in changes:
        name, attempts = named_attempts(each, *sides)
        counts = zip((each.before, each.after), attempts, strict=True)
        groups.append(BarGroup(name, [Bar(count, f"{count:,}", calls) for count, calls in counts]))
        flags = [f"--{flag}={getattr(each, flag)}" for flag in ("subcommand", "kind", "token")]
        proof = [
            *(correction(remedy) if (remedy := remedies.get(_key(each))) else []),
            next_step("Its calls", command_for("errors", comparison.tool or each.tool, *flags)),
            *filter(None, attempts),
        ]
        summary = f"{each.before:>{digits},} → {each.after:,}  ", name
        entries.append(Entry(status_label(each.status), summary, kind_in_words(each.kind), proof))
    tally, legend = tallied([each.status for each in changes], ChangeStatus)
    yield Heading(f"Failed operations: {tally}")
    if any(max(each.before, each.after) > 1 for each in changes):
        yield BarChart("Failed attempts", groups[:_TOP_CHANGES], _SIDES)
    yield Entries(entries, Top(_TOP_CHANGES))
    if legend:
        yield Note(" ".join(legend))


def _telling_first(changes: Sequence[Change]) -> list[Change]:
    """The commonest, by status. Were all by status, many small fixes could hide a new problem."""
    ranked = sorted(changes, key=lambda c: (c.status is ChangeStatus.UNTRIED, -c.before - c.after))
    top = sorted(ranked[:_TOP_CHANGES], key=lambda each: list(ChangeStatus).index(each.status))
    return [*top, *ranked[_TOP_CHANGES:]]


def _key(row: Change | Candidate | Suggestion) -> tuple[str | None, ...]:
    return row.tool, row.subcommand, row.kind, row.token


def _candidates(comparison: Comparison, sides: Sides) -> Iterator[Block]:
    fixed = {_key(each) for each in comparison.changes if each.status is ChangeStatus.FIXED}
    reports = comparison.before, comparison.after
    if any(side.candidates for side in reports):
        for name, side, evidence in zip(_SIDES, reports, sides, strict=True):
            entries = [_candidate(e, _key(e) in fixed, side, evidence) for e in side.candidates]
            yield Heading(f"Missing-feature candidates {name}")
            yield Entries(entries, Top(_TOP_CANDIDATES)) if entries else Paragraph("None.")


def _candidate(candidate: Candidate, is_fixed: bool, side: Report, evidence: Evidence) -> Entry:
    """The earlier side's own calls cannot show that it `is_fixed`."""
    name, calls = named_attempts(candidate, evidence)
    works = is_fixed or candidate.worked_since
    seen = dates(candidate.first_seen, candidate.last_seen, side.scope) or "at an unknown time"
    tried = Note(f"Tried {seen}. The same form has {'' if works else 'not '}worked since.")
    example = [excerpt(candidate.example)] if candidate.example else []
    facts = [kind_in_words(candidate.kind), plural(candidate.sessions, "session")]
    detail = joined(", ", [*facts, Span("works now", Style.GOOD) if works else ""])
    return Entry(times(candidate.attempts), name, detail, [*example, tried, *filter(None, calls)])
