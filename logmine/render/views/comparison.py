"""Before and after a commit, an instant or a baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from logmine.analysis.changes import Change, Status
from logmine.analysis.compare import Comparison
from logmine.analysis.difference import Conclusion
from logmine.analysis.report import Report
from logmine.analysis.suggestions import Suggestion
from logmine.records.verdict import Category
from logmine.render.document import (
    Bar,
    BarChart,
    BarGroup,
    Block,
    Column,
    Document,
    Finding,
    Findings,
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
    muted,
    strong,
)
from logmine.render.text import duration, one_line, percent, percent_range, plural, points, rough
from logmine.render.views.advice import candidate_findings, correction
from logmine.render.views.phrases import (
    command,
    dates,
    joined,
    kind_in_words,
    next_step,
    operation,
    subtitle,
    time_of,
)
from logmine.render.views.rates import position_of, trend_points

_SIDES = ("before", "after")
_TOP_CHANGES = 10
_TOP_CANDIDATES = 3
_CHARTED_CHANGES = 10

_VERDICT_STYLES = {
    Conclusion.IMPROVED: Style.GOOD,
    Conclusion.WORSE: Style.BAD,
    Conclusion.INCONCLUSIVE: Style.WARNING,
}
_STATUSES = {
    Status.FIXED: (Style.GOOD, "the same form has worked since"),
    Status.PERSISTING: (Style.WARNING, "still fails"),
    Status.NEW: (Style.BAD, "fails only after"),
    Status.UNTRIED: (Style.MUTED, "not seen to fail or to work since"),
}


def comparison_document(comparison: Comparison) -> Document:
    blocks = [
        *_verdict(comparison),
        *(Note(warning, warning=True) for warning in comparison.warnings),
        *_trend(comparison),
        *_sides(comparison),
        *_categories(comparison.before, comparison.after),
        *_changes(comparison),
        *_candidates(comparison),
    ]
    split = comparison.split
    instant = time_of(split.at, comparison.scope)
    about = [f'"{one_line(split.subject, 100)}"' if split.subject else "", f"split at {instant}"]
    title = f"{comparison.tool} before and after {_split_name(comparison)}"
    return Document(blocks, title, subtitle(comparison.scope, *about))


def _split_name(comparison: Comparison) -> str:
    split = comparison.split
    if split.commit:
        return f"commit {split.commit[:7]}"
    return f"baseline {split.baseline}" if split.baseline else time_of(split.at, comparison.scope)


def _verdict(comparison: Comparison) -> list[Block]:
    verdict = comparison.verdict
    low, high = comparison.interval
    before, after = (percent(r.error_rate or 0) for r in (comparison.before, comparison.after))
    blocks: list[Block] = [
        Headline(
            Span(verdict.capitalize(), _VERDICT_STYLES[verdict]),
            (
                "error rate ",
                strong(f"{before} → {after}"),
                f", {points(comparison.difference)} points ",
                muted(f"(95% interval {points(low)} to {points(high)})"),
            ),
        )
    ]
    if verdict is Conclusion.INCONCLUSIVE:
        blocks.append(Paragraph(f"Chance could explain this. {_what_would_settle_it(comparison)}"))
    return blocks


def _what_would_settle_it(comparison: Comparison) -> str:
    more = comparison.more_calls
    if more is None:
        return "The rates are too close for more calls to be likely to tell them apart."
    earlier = f" and {more.before:,} more before it" if more.before else ""
    later = plural(more.after, "more call")
    return f"Roughly {later} after the split{earlier} would settle a change of this size."


def _trend(comparison: Comparison) -> list[Block]:
    before, after = comparison.before, comparison.after
    marker = Marker(_split_name(comparison), position_of(comparison.split.at, comparison.scope))
    rates = [*trend_points(before), *trend_points(after)]
    periods = ", then by ".join(dict.fromkeys([before.trend.period, after.trend.period]))
    return [PageOnly([RateChart(f"Rate by {periods}", rates, marker)])] if rates else []


def _sides(comparison: Comparison) -> list[Block]:
    def row(name: str, figure: Callable[[Report], Text]) -> list[Text]:
        return [name, figure(comparison.before), figure(comparison.after)]

    rows = [
        row("errors", lambda side: f"{side.errors:,} of {side.calls:,}"),
        row("rate", lambda side: strong(percent(side.error_rate or 0))),
        row("95% interval", lambda side: percent_range(side.interval or (0, 1))),
        row("sessions", lambda side: f"{side.sessions:,}"),
        row("set aside", lambda side: f"{side.not_run + side.unknown:,}"),
        row("retries", lambda side: f"{side.cost.retries:,}"),
        row("time lost, estimated", lambda side: duration(side.cost.seconds)),
        row("new tokens lost, estimated", lambda side: rough(side.cost.tokens)),
    ]
    spans = [
        dates(r.first_call, r.last_call, r.scope) for r in (comparison.before, comparison.after)
    ]
    about = f"Before: {spans[0]}. After: {spans[1]}."
    if comparison.in_grace:
        about += f" On neither side: {plural(comparison.in_grace, 'call')} in the grace period."
    columns = [Column("measure"), *(Column(side, numeric=True) for side in _SIDES)]
    return [PageOnly([Heading("The two sides")]), Table(columns, rows), Note(about)]


def _categories(before: Report, after: Report) -> list[Block]:
    """As shares of each side's calls, because the sides differ in size."""

    def bar(side: Report, name: Category) -> Bar:
        count = side.categories.get(name, 0)
        return Bar(count / side.calls, f"{percent(count / side.calls)} ({count:,})")

    bars = {n: [bar(before, n), bar(after, n)] for n in before.categories | after.categories}
    if not bars:
        return []
    table = Table(
        [Column("category, of all calls"), *(Column(side, numeric=True) for side in _SIDES)],
        [[name, *(each.text for each in pair)] for name, pair in bars.items()],
    )
    groups = [BarGroup(name, pair) for name, pair in bars.items()]
    chart = BarChart("Errors as a share of calls", groups, _SIDES, table)
    return [PageOnly([Heading("Categories")]), chart]


def _changes(comparison: Comparison) -> list[Block]:
    if not comparison.changes:
        return []
    # The commonest first, or a new problem would be lost below every small one that was fixed.
    changes = sorted(comparison.changes, key=lambda each: -each.before - each.after)
    groups = [
        BarGroup(_name(comparison, each), [Bar(n, f"{n:,}") for n in (each.before, each.after)])
        for each in changes[:_CHARTED_CHANGES]
    ]
    suggestions = {
        (each.subcommand, each.kind, each.token): each
        for each in (*comparison.before.suggestions, *comparison.after.suggestions)
    }
    findings = [
        _change(comparison, each, suggestions.get((each.subcommand, each.kind, each.token)))
        for each in changes
    ]
    counts = Counter(each.status for each in changes)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
    legend = [f"{name}: {meaning}" for name, (_, meaning) in _STATUSES.items() if counts[name]]
    return [
        Heading(f"Operations: {tally}"),
        BarChart("Failed attempts", groups, _SIDES),
        Findings(findings, Top(_TOP_CHANGES, "the same command with --json")),
        Note(joined(" · ", legend)),
    ]


def _name(comparison: Comparison, change: Change) -> Span:
    return operation(comparison.tool, change.subcommand, change.kind, change.token)


def _change(comparison: Comparison, change: Change, suggestion: Suggestion | None) -> Finding:
    style, _ = _STATUSES[change.status]
    flags = [f"--{name}={getattr(change, name)}" for name in ("subcommand", "kind", "token")]
    calls = next_step(comparison.scope, "Its calls", command("errors", comparison.tool, *flags))
    return Finding(
        Span(change.status, style),
        (_name(comparison, change), f" {change.before:,} → {change.after:,}"),
        kind_in_words(change.kind),
        [*(correction(suggestion) if suggestion else []), calls],
    )


def _candidates(comparison: Comparison) -> list[Block]:
    def section(name: str, side: Report) -> list[Block]:
        findings = candidate_findings(side.tool, side.candidates, side.scope, _TOP_CANDIDATES)
        heading = Heading(f"Missing-feature candidates {name}")
        return [heading, findings if side.candidates else Paragraph("None.")]

    if not comparison.before.candidates and not comparison.after.candidates:
        return []
    return [*section("before", comparison.before), *section("after", comparison.after)]
