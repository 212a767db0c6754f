"""Did a change help? The calls before an instant, set against those after it."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.advice.causes import Exposure
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.advising import Advice
from logmine.analysis.compare import caveats
from logmine.analysis.compare.baseline import Baseline
from logmine.analysis.compare.causes import CauseChange, find_cause_changes
from logmine.analysis.compare.caveats import of_tool, tool_option
from logmine.analysis.compare.changes import Change, Measured, Side, find_changes, measure_side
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


def compare_uses(
    tool: str | None,
    uses: Uses,
    split: Split | Baseline,
    *,
    rules: str = "",
    grace: timedelta = timedelta(0),
    window: timedelta | None = None,
    min_attempts: int = MIN_ATTEMPTS,
) -> Compared:
    """Compare up to `window` before the split with up to `window` from the end of `grace`.

    A baseline stands for all the calls before its end. For one, `rules` is as for `freeze`.
    """
    point = split if isinstance(split, Split) else Split(at=split.until, baseline=split.name)
    assert point.at is not None
    start = point.at + min(grace, _LONGEST_SPAN)
    earlier = uses.during(_shift(point.at, window, -1), point.at)
    later = uses.during(start, _shift(start, window, 1))

    def measure(name: str, part: Uses) -> Measured:
        if not (found := measure_side(tool, part, min_attempts)).side.report.calls:
            raise _empty_side(tool, uses, part.scope, point, name)
        return found

    if isinstance(split, Baseline):
        after = measure("after", later)
        warnings = [*split.caveats(uses.scope, window, rules)]
        return _compare_sides(_thawed(split, after, min_attempts), after, uses, point, warnings)
    before, after = measure("before", earlier), measure("after", later)
    warnings = caveats.about_spanning(later.calls_in_sessions_of(earlier) / after.side.report.calls)
    return _compare_sides(before, after, uses, point, warnings)


def compare_sets(tool: str | None, earlier: Uses, later: Uses, min_attempts: int) -> Compared:
    """Compare the runs in two stores, whenever they were made."""
    before, after = (measure_side(tool, each, min_attempts) for each in (earlier, later))
    for name, part in (("before", before), ("after", after)):
        if not part.side.report.calls:
            message = (
                f"No call{of_tool(tool)} that matches the filters ran in the logs of --{name}."
            )
            raise LogmineError(
                ErrorKind.NO_DATA, f"no_calls_{name}", message, "logmine compare --help"
            )
    shared = len(earlier.session_keys() & later.session_keys())
    return _compare_sides(before, after, later, Split(at=None), caveats.about_overlap(shared))


def _thawed(baseline: Baseline, later: Measured, min_attempts: int) -> Side:
    words = set(later.uses.typed_words()).union(*later.side.mix.values())
    side = baseline.thaw(later.uses.tool_name, words)
    candidates = tuple(each for each in side.report.candidates if each.attempts >= min_attempts)
    return replace(side, report=replace(side.report, candidates=candidates))


def _compare_sides(
    earlier: Measured | Side, later: Measured, uses: Uses, split: Split, warnings: list[str]
) -> Compared:
    before, advice = (earlier, None) if isinstance(earlier, Side) else earlier[:2]
    after, start = later.side, later.uses.scope.since
    estimates = estimate_sides(before.sample, after.sample)
    difference = difference_of(*estimates)
    confounders = find_confounders(before.mix, after.mix, estimates)
    has_grace = split.at and split.at != start
    comparison = Comparison(
        tool=after.report.tool,
        split=split,
        **asdict(difference),
        more_calls=more_calls_needed(before.sample, after.sample),
        in_grace=uses.during(split.at, start).totals().calls if has_grace else 0,
        warnings=[
            *warnings,
            *(describe(each, difference.verdict) for each in confounders),
            *caveats.about_side(before, "before"),
            *caveats.about_side(after, "after"),
            *(caveats.about_undated(uses.totals()) if split.at else ()),
        ],
        confounders=confounders,
        changes=find_changes(before, after, later.uses),
        causes=_cause_changes(earlier, later),
        before=before.report,
        after=after.report,
        scope=uses.scope,
    )
    return Compared(comparison, advice, later.advice)


def _cause_changes(earlier: Measured | Side, later: Measured) -> list[CauseChange]:
    after = later.advice.failures
    if isinstance(earlier, Side):
        if earlier.causes is None:
            return []
        # A baseline cannot tell its sessions apart, so both sides count them all.
        sessions = earlier.report.sessions, later.side.report.sessions
        by_kind = earlier.cause_version != CAUSE_VERSION
        return find_cause_changes([], earlier.causes, after, lambda _: sessions, by_kind=by_kind)
    before = earlier.advice.failures
    tools = {
        name
        for e in (*before, *after)
        for name in (e.use.tool, e.use.tool_name, e.recovery.stand_in)
    }
    named = {later.uses.tool_name} - {""}
    sides = [Exposure(part.uses.sessions(tools | named)) for part in (earlier, later)]
    return find_cause_changes(
        before, [], after, lambda met: [len(side.to(met, named)) for side in sides], by_kind=False
    )


def _shift(instant: datetime, window: timedelta | None, direction: int) -> datetime | None:
    return None if window is None or window > _LONGEST_SPAN else instant + direction * window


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
