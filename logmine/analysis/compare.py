"""Did a change help? The calls before an instant, set against those after it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from shlex import quote

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.analysis.advice import MIN_ATTEMPTS
from logmine.analysis.baseline import Baseline, thaw
from logmine.analysis.caveats import about_baseline, about_side, about_spanning, about_undated
from logmine.analysis.changes import Change, find_changes
from logmine.analysis.confounders import Confounder, describe, find_confounders
from logmine.analysis.difference import (
    Conclusion,
    MoreCalls,
    difference_of,
    estimate_sides,
    more_calls_needed,
)
from logmine.analysis.rates import Interval
from logmine.analysis.report import Report
from logmine.analysis.side import Side, measure_side
from logmine.analysis.trend import local_time
from logmine.failure import ErrorKind, LogmineError
from logmine.records.scope import Scope
from logmine.records.use import Use

_LONGEST_SPAN = timedelta(days=365_000)  # longer than any log, and short enough to add to a date


class Split(Struct, frozen=True, kw_only=True):
    """A call made at the very instant is after it."""

    at: datetime
    commit: str | None = None  # the full hash
    subject: str | None = None  # the first line of the commit's message
    baseline: str | None = None  # its name


class Comparison(Struct, frozen=True, kw_only=True):
    tool: str
    split: Split
    verdict: Conclusion
    difference: float  # after minus before
    interval: Interval
    more_calls: MoreCalls | None  # only if inconclusive, and the rates differ
    in_grace: int  # calls that ran in the grace period, and are on neither side
    warnings: list[str]  # one for each confounder among them
    confounders: list[Confounder]
    changes: list[Change]
    before: Report  # the scope of each side holds its limits in time
    after: Report
    scope: Scope


def compare_uses(
    tool: str,
    uses: Sequence[Use],
    split: Split,
    *,
    scope: Scope,
    grace: timedelta = timedelta(0),
    window: timedelta | None = None,
    min_attempts: int = MIN_ATTEMPTS,
) -> Comparison:
    """Compare up to `window` before the split with up to `window` from the end of `grace`."""
    earlier_scope = _narrow(scope, _shift(split.at, window, -1), split.at)
    later_scope = _later_scope(scope, split, grace, window)
    earlier = _select(tool, uses, earlier_scope, split, "before")
    later = _select(tool, uses, later_scope, split, "after")
    before = measure_side(tool, earlier, earlier_scope, min_attempts)
    after = measure_side(tool, later, later_scope, min_attempts)
    warnings = about_spanning(earlier, later)
    return _judge(before, after, uses, split, scope, warnings)


def compare_with_baseline(
    baseline: Baseline,
    uses: Sequence[Use],
    *,
    scope: Scope,
    grace: timedelta = timedelta(0),
    window: timedelta | None = None,
    min_attempts: int = MIN_ATTEMPTS,
) -> Comparison:
    """Compare a baseline with those of `uses` that came after the end of its measurement."""
    split = Split(at=baseline.until, baseline=baseline.name)
    later_scope = _later_scope(scope, split, grace, window)
    later = _select(baseline.tool, uses, later_scope, split, "after")
    after = measure_side(baseline.tool, later, later_scope, min_attempts)
    before = thaw(baseline, later, after.mix, min_attempts)
    return _judge(before, after, uses, split, scope, about_baseline(baseline, scope, window))


def _judge(
    before: Side, after: Side, uses: Sequence[Use], split: Split, scope: Scope, warnings: list[str]
) -> Comparison:
    estimates = estimate_sides(before.sample, after.sample)
    difference = difference_of(*estimates)
    confounders = find_confounders(before.mix, after.mix, estimates)
    grace_scope = replace(scope, since=split.at, until=after.report.scope.since)
    return Comparison(
        tool=after.report.tool,
        split=split,
        **asdict(difference),
        more_calls=more_calls_needed(before.sample, after.sample),
        in_grace=sum(use.ran for use in _within(uses, grace_scope)),
        warnings=[
            *warnings,
            *(describe(each, difference.verdict) for each in confounders),
            *about_side(before, "before"),
            *about_side(after, "after"),
            *about_undated(uses),
        ],
        confounders=confounders,
        changes=find_changes(
            before.operations,
            after.operations,
            _within(uses, after.report.scope),
            pooled=before.pooled_operations() | after.pooled_operations(),
        ),
        before=before.report,
        after=after.report,
        scope=scope,
    )


def _later_scope(scope: Scope, split: Split, grace: timedelta, window: timedelta | None) -> Scope:
    start = split.at + min(grace, _LONGEST_SPAN)
    return _narrow(scope, start, _shift(start, window, 1))


def _shift(instant: datetime, window: timedelta | None, direction: int) -> datetime | None:
    return None if window is None or window > _LONGEST_SPAN else instant + direction * window


def _narrow(scope: Scope, since: datetime | None, until: datetime | None) -> Scope:
    return replace(
        scope,
        since=max(filter(None, (scope.since, since)), default=None),
        until=min(filter(None, (scope.until, until)), default=None),
    )


def _within(uses: Sequence[Use], scope: Scope) -> list[Use]:
    since = (scope.since or datetime.min.replace(tzinfo=UTC)).astimezone(UTC)
    until = (scope.until or datetime.max.replace(tzinfo=UTC)).astimezone(UTC)
    return [use for use in uses if use.started_at and since <= use.started_at < until]


def _select(tool: str, uses: Sequence[Use], limits: Scope, split: Split, side: str) -> list[Use]:
    selected = _within(uses, limits)
    if not any(use.ran for use in selected):
        raise _empty_side(tool, uses, limits, split, side)
    return selected


def _empty_side(
    tool: str, uses: Sequence[Use], limits: Scope, split: Split, side: str
) -> LogmineError:
    def show(instant: datetime) -> str:
        return f"{local_time(instant, limits):%Y-%m-%d %H:%M %Z}"

    times = [use.started_at for use in uses if use.ran and use.started_at]
    beyond = sum((time < split.at) == (side == "before") for time in times)
    point = "the end of the baseline" if split.baseline else "the split"
    message = f"No call of {tool} ran {side} {point}, {show(split.at)}"
    hint = f"logmine report --tool {quote(tool)}"
    if beyond:
        options = "--window" if side == "before" else "--window or --grace"
        message += f", within the limits set. {options} left out all {beyond:,}: change or drop it."
    elif cut := _filter_past(split, limits, side):
        message += f": {cut} leaves out that whole side. Change or drop it."
    elif not times:
        message += ". None that matches the filters ran and has a time."
    elif side == "before":
        message += f". The first that matches is from {show(min(times))}: split later than that."
    else:
        message += f". The last that matches is from {show(max(times))}"
        message += ": let agents use the new build, and ingest their logs."
        hint = "logmine ingest"
    return LogmineError(ErrorKind.NO_DATA, f"no_calls_{side}", message, hint)


def _filter_past(split: Split, scope: Scope, side: str) -> str | None:
    """The time filter that lies on the wrong side of the split."""
    if side == "before":
        return "--since" if scope.since and scope.since >= split.at else None
    return "--until" if scope.until and scope.until <= split.at else None
