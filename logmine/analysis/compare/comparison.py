"""Did a change help? The calls before an instant, set against those after it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.advice.causes import Exposure
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.advising import Advice
from logmine.analysis.compare.baseline import Baseline
from logmine.analysis.compare.causes import CauseChange, find_cause_changes
from logmine.analysis.compare.changes import Change, Measured, Side, find_changes, measure_side
from logmine.analysis.compare.confounders import Confounder, describe, find_confounders
from logmine.analysis.reports.report import Report, of_tool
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
from logmine.phrasing import command_for, plural
from logmine.records.cause import CAUSE_VERSION
from logmine.records.scope import Scope
from logmine.records.tally import Totals
from logmine.store.queries import Uses

_FEW_SESSIONS = 5
_ERRORS_OF_A_LOOP = 10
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
    warnings = _about_spanning(later.calls_in_sessions_of(earlier) / after.side.report.calls)
    return _compare_sides(before, after, uses, point, warnings)


def compare_sets(tool: str | None, earlier: Uses, later: Uses, min_attempts: int) -> Compared:
    """Compare the runs in two stores, whenever they were made."""
    before, after = (measure_side(tool, each, min_attempts) for each in (earlier, later))
    for name, part in (("before", before), ("after", after)):
        if not part.side.report.calls:
            message = (
                f"No call{of_tool(tool)} that matches the filters ran in the logs of --{name}."
            )
            hint = "logmine compare --help"
            raise LogmineError(ErrorKind.NO_DATA, f"no_calls_{name}", message, hint)
    shared = len(earlier.session_keys() & later.session_keys())
    warning = f"Both sets of logs hold {plural(shared, 'session')}, which counts on each side."
    return _compare_sides(before, after, later, Split(at=None), [warning] if shared else [])


def check_verdict(comparison: Comparison, fail_on: Conclusion) -> None:
    """Raise if the verdict is `fail_on`. To fail on `inconclusive` is to fail on `worse` too."""
    if comparison.verdict in (fail_on, Conclusion.WORSE):
        message = (
            f"The verdict is {comparison.verdict}: the error rate{of_tool(comparison.tool)} went "
            f"from {comparison.before.error_rate:.1%} to {comparison.after.error_rate:.1%}."
        )
        since = f" --since {comparison.split.at.isoformat()}" if comparison.split.at else ""
        hint = command_for("errors", comparison.tool) + since
        raise LogmineError(ErrorKind.GATE, f"verdict_{comparison.verdict}", message, hint)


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
        in_grace=uses.during(split.at, start).count_ran() if has_grace else 0,
        warnings=[
            *warnings,
            *(describe(each, difference.verdict) for each in confounders),
            *_about_side(before, "before"),
            *_about_side(after, "after"),
            *(_about_undated(uses.totals()) if split.at else ()),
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


def _about_side(side: Side, name: str) -> list[str]:
    report = side.report
    if report.sessions < _FEW_SESSIONS:
        return [
            f"Only {plural(report.sessions, 'session')} {name} the split: too few to show how "
            "sessions differ, so the interval is wide."
        ]
    most = max(alike.errors for alike in side.sample)
    if most >= _ERRORS_OF_A_LOOP and most > report.errors / 2:
        return [f"One session has {most:,} of the {report.errors:,} errors {name} the split."]
    return []


def _about_undated(totals: Totals) -> Iterator[str]:
    if totals.undated:
        yield f"Left out of both sides: {plural(totals.undated, 'call')} with no time."
    if totals.stand_ins:
        yield (
            f"The logs give no time for {plural(totals.stand_ins, 'call')}, so the time of the "
            "file or run chose the side. To compare two folders of runs, use --before and --after."
        )


def _about_spanning(share: float) -> list[str]:
    """An agent learns from its errors, so a session that spans the split favours the later side."""
    if share < 0.5:
        return []
    return [
        f"{share:.0%} of the later calls are in sessions that span the split. "
        "Their agents may have learnt the tool, whatever changed in it."
    ]


def _empty_side(
    tool: str | None, uses: Uses, limits: Scope, split: Split, side: str
) -> LogmineError:
    assert split.at is not None

    def show(instant: datetime) -> str:
        return f"{local_time(instant, limits):%Y-%m-%d %H:%M %Z}"

    whole = uses.during(None, split.at) if side == "before" else uses.during(split.at, None)
    totals, beyond = uses.totals(), whole.count_ran()
    point = "the end of the baseline" if split.baseline else "the split"
    message = f"No call{of_tool(tool)} ran {side} {point}, {show(split.at)}"
    hint = command_for("report", tool)
    if beyond:
        options = "--window" if side == "before" else "--window or --grace"
        message += f", within the limits set. {options} left out all {beyond:,}: change or drop it."
    elif side == "before" and limits.since and limits.since >= split.at:
        message += ": --since leaves out that whole side. Change or drop it."
    elif side == "after" and limits.until and limits.until <= split.at:
        message += ": --until leaves out that whole side. Change or drop it."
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
