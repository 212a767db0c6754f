"""Did a change help? The calls before an instant, set against those after it."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from logmine.advice.causes import Exposure
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.advising import Advice
from logmine.analysis.compare.baseline import thaw
from logmine.analysis.compare.baseline_format import Baseline
from logmine.analysis.compare.causes import CauseChange, SessionsOf, find_cause_changes
from logmine.analysis.compare.caveats import (
    about_baseline,
    about_overlap,
    about_side,
    about_spanning,
    about_undated,
    of_tool,
    tool_option,
)
from logmine.analysis.compare.changes import Change, Side, find_changes, measure_side
from logmine.analysis.compare.confounders import Confounder, describe, find_confounders
from logmine.analysis.reports.report import Report
from logmine.analysis.stats.difference import (
    Conclusion,
    MoreCalls,
    difference_of,
    estimate_sides,
    more_calls_needed,
)
from logmine.analysis.stats.rates import Interval
from logmine.analysis.stats.trend import local_time
from logmine.failure import ErrorKind, LogmineError
from logmine.records.cause import CAUSE_VERSION
from logmine.records.scope import Scope
from logmine.store.queries import Uses

_LONGEST_SPAN = timedelta(days=365_000)  # longer than any log, and short enough to add to a date


class Split(Struct, frozen=True, kw_only=True):
    """A call made at the very instant is after it."""

    at: datetime | None  # None where two sets of logs are compared
    commit: str | None = None  # the full hash
    subject: str | None = None  # the first line of the commit's message
    baseline: str | None = None  # its name
    merge: str | None = None  # the commit that brought `commit` to this branch, and so gave `at`


class Comparison(Struct, frozen=True, kw_only=True):
    tool: str | None  # None for all tools
    split: Split
    verdict: Conclusion
    difference: float  # after minus before
    interval: Interval
    more_calls: MoreCalls | None  # only if inconclusive, and the rates differ
    in_grace: int  # calls that ran in the grace period, and are on neither side
    warnings: list[str]  # one for each confounder among them
    confounders: list[Confounder]
    changes: list[Change]
    causes: list[CauseChange]
    before: Report  # the scope of each side holds its limits in time
    after: Report
    scope: Scope


class Compared(NamedTuple):
    """A comparison, with the advice on each side. A baseline has none."""

    comparison: Comparison
    before: Advice | None
    after: Advice


class _Part(NamedTuple):
    side: Side
    advice: Advice
    uses: Uses


def compare_uses(
    tool: str | None,
    uses: Uses,
    split: Split,
    *,
    grace: timedelta = timedelta(0),
    window: timedelta | None = None,
    min_attempts: int = MIN_ATTEMPTS,
) -> Compared:
    """Compare up to `window` before the split with up to `window` from the end of `grace`."""
    assert split.at is not None
    earlier = uses.during(_shift(split.at, window, -1), split.at)
    later = _later(uses, split.at, grace, window)
    before = _side(tool, uses, earlier, split, "before", min_attempts)
    after = _side(tool, uses, later, split, "after", min_attempts)
    warnings = about_spanning(later.calls_in_sessions_of(earlier) / after.side.report.calls)
    return _compare_sides(before, after, uses, split, warnings)


def compare_with_baseline(
    baseline: Baseline,
    uses: Uses,
    *,
    rules: str,
    grace: timedelta = timedelta(0),
    window: timedelta | None = None,
    min_attempts: int = MIN_ATTEMPTS,
) -> Compared:
    """Compare a baseline with the later uses. `rules` is as for `freeze`."""
    split = Split(at=baseline.until, baseline=baseline.name)
    later = _later(uses, baseline.until, grace, window)
    after = _side(baseline.tool, uses, later, split, "after", min_attempts)
    warnings = about_baseline(baseline, uses.scope, window, rules)
    return _compare_sides(baseline, after, uses, split, warnings, min_attempts)


def compare_sets(tool: str | None, earlier: Uses, later: Uses, min_attempts: int) -> Compared:
    """Compare the runs in two stores, whenever they were made."""
    sides = {"before": earlier, "after": later}
    before, after = (
        _Part(*measure_side(tool, each, min_attempts), each) for each in sides.values()
    )
    for name, part in zip(sides, (before, after), strict=True):
        if not part.side.report.calls:
            message = (
                f"No call{of_tool(tool)} that matches the filters ran in the logs of --{name}."
            )
            raise LogmineError(
                ErrorKind.NO_DATA, f"no_calls_{name}", message, "logmine compare --help"
            )
    shared = len(earlier.session_keys() & later.session_keys())
    return _compare_sides(before, after, later, Split(at=None), about_overlap(shared))


def _compare_sides(
    earlier: _Part | Baseline,
    later: _Part,
    uses: Uses,
    split: Split,
    warnings: list[str],
    min_attempts: int = MIN_ATTEMPTS,
) -> Compared:
    after = later.side
    before = (
        earlier.side
        if isinstance(earlier, _Part)
        else thaw(earlier, later.uses, after.mix, min_attempts)
    )
    estimates = estimate_sides(before.sample, after.sample)
    difference = difference_of(*estimates)
    confounders = find_confounders(before.mix, after.mix, estimates)
    comparison = Comparison(
        tool=after.report.tool,
        split=split,
        **asdict(difference),
        more_calls=more_calls_needed(before.sample, after.sample),
        in_grace=_in_grace(uses, split.at, later.uses.scope.since),
        warnings=[
            *warnings,
            *(describe(each, difference.verdict) for each in confounders),
            *about_side(before, "before"),
            *about_side(after, "after"),
            *(about_undated(uses.totals()) if split.at else ()),
        ],
        confounders=confounders,
        changes=find_changes(
            before.operations,
            after.operations,
            later.uses,
            pooled=before.pooled_operations() | after.pooled_operations(),
        ),
        causes=_cause_changes(earlier, later),
        before=before.report,
        after=after.report,
        scope=uses.scope,
    )
    return Compared(
        comparison, earlier.advice if isinstance(earlier, _Part) else None, later.advice
    )


def _cause_changes(earlier: _Part | Baseline, later: _Part) -> list[CauseChange]:
    before = earlier.advice.failures if isinstance(earlier, _Part) else []
    failures = (*before, *later.advice.failures)
    tools = {name for e in failures for name in (e.use.tool, e.use.tool_name, e.recovery.stand_in)}
    named = {later.uses.tool_name()} - {""}

    def sessions_of(part: _Part | Baseline) -> SessionsOf:
        # A baseline cannot tell its sessions apart, so then both sides count them all.
        if not (isinstance(part, _Part) and isinstance(earlier, _Part)):
            return lambda _: part.side.report.sessions
        exposure = Exposure(part.uses.sessions(tools | named))
        return lambda met: len(exposure.to(met, named))

    saved = [] if isinstance(earlier, _Part) else earlier.side.causes
    if saved is None:
        return []
    by_kind = not isinstance(earlier, _Part) and earlier.side.cause_version != CAUSE_VERSION
    sessions = sessions_of(earlier), sessions_of(later)
    return find_cause_changes(before, saved, later.advice.failures, sessions, by_kind=by_kind)


def _in_grace(uses: Uses, start: datetime | None, end: datetime | None) -> int:
    return uses.during(start, end).totals().calls if start and start != end else 0


def _later(uses: Uses, at: datetime, grace: timedelta, window: timedelta | None) -> Uses:
    start = at + min(grace, _LONGEST_SPAN)
    return uses.during(start, _shift(start, window, 1))


def _shift(instant: datetime, window: timedelta | None, direction: int) -> datetime | None:
    return None if window is None or window > _LONGEST_SPAN else instant + direction * window


def _side(
    tool: str | None, uses: Uses, part: Uses, split: Split, name: str, min_attempts: int
) -> _Part:
    side, advice = measure_side(tool, part, min_attempts)
    if not side.report.calls:
        raise _empty_side(tool, uses, part.scope, split, name)
    return _Part(side, advice, part)


def _empty_side(
    tool: str | None, uses: Uses, limits: Scope, split: Split, side: str
) -> LogmineError:
    assert split.at is not None

    def show(instant: datetime) -> str:
        return f"{local_time(instant, limits):%Y-%m-%d %H:%M %Z}"

    whole = uses.during(None, split.at) if side == "before" else uses.during(split.at, None)
    totals, beyond = uses.totals(), whole.totals().calls
    point = "the end of the baseline" if split.baseline else "the split"
    message = f"No call{of_tool(tool)} ran {side} {point}, {show(split.at)}"
    hint = f"logmine report{tool_option(tool)}"
    if beyond:
        options = "--window" if side == "before" else "--window or --grace"
        message += f", within the limits set. {options} left out all {beyond:,}: change or drop it."
    elif cut := _filter_past(split.at, limits, side):
        message += f": {cut} leaves out that whole side. Change or drop it."
    elif not (totals.first_call and totals.last_call):
        message += ". None that matches the filters ran and has a time."
    elif side == "before":
        message += (
            f". The first that matches is from {show(totals.first_call)}: split later than that."
        )
    else:
        message += f". The last that matches is from {show(totals.last_call)}"
        message += ": let agents use the new build, and ingest their logs."
        hint = "logmine ingest"
    return LogmineError(ErrorKind.NO_DATA, f"no_calls_{side}", message, hint)


def _filter_past(at: datetime, scope: Scope, side: str) -> str | None:
    """Name the time filter, if any, that leaves one side of the split empty."""
    if side == "before":
        return "--since" if scope.since and scope.since >= at else None
    return "--until" if scope.until and scope.until <= at else None
