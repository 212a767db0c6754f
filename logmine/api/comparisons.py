"""Did a change help? Before and after a commit, an instant or a saved baseline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.compare import comparison as comparing
from logmine.analysis.compare.baseline import Baseline
from logmine.analysis.reports import report as reports
from logmine.analysis.stats.difference import Conclusion
from logmine.api.advice import advice_to_show
from logmine.api.baselines import load_baseline, rules_of
from logmine.api.reports import Report
from logmine.api.result import Result
from logmine.api.revisions import resolve_commit
from logmine.api.selection import Selection, checking_arguments, selected, several
from logmine.api.sources import Location
from logmine.api.values import Duration, Time, at_least_one, duration, instant, one_of
from logmine.failure import ErrorKind, LogmineError, conflict, missing
from logmine.phrasing import command_for
from logmine.render.views.comparison import Sides, comparison_document
from logmine.render.views.evidence import Evidence
from logmine.render.views.report import report_document
from logmine.store.queries import select_uses

if TYPE_CHECKING:
    import polars

_HELP = "logmine compare --help"


class Comparison(Result):
    """Both sides of a split, and the verdict. docs/python.md describes every field."""

    _record: comparing.Comparison
    tool: str | None
    verdict: str
    difference: float
    interval: tuple[float, float]
    warnings: list[str]
    changes: polars.DataFrame
    causes: polars.DataFrame

    def __init__(self, compared: comparing.Compared, selection: Selection) -> None:
        record, evidence = compared.comparison, []
        for name, advice in (("before", compared.before), ("after", compared.after)):
            side = getattr(record, name)
            evidence.append(Evidence(advice.failures if advice else [], side.scope, name))
            if advice:
                worded = replace(side, suggestions=advice_to_show(advice, side.tool))
                record = replace(record, **{name: worded})
        self._sides = Sides(*evidence)
        super().__init__(record, partial(comparison_document, sides=self._sides), selection)

    @property
    def before(self) -> Report:
        return self._side(self._record.before, self._sides.before)

    @property
    def after(self) -> Report:
        return self._side(self._record.after, self._sides.after)

    def check(self, *, fail_on: str = "worse") -> None:
        """Raise `LogmineError` if the verdict is `worse` or, if asked, `inconclusive`."""
        failing = [Conclusion.WORSE, Conclusion.INCONCLUSIVE]
        comparing.check_verdict(self._record, one_of(failing, fail_on, "--fail-on"))

    def _side(self, report: reports.Report, evidence: Evidence) -> Report:
        limits = {"since": report.scope.since, "until": report.scope.until}
        view = partial(report_document, evidence=evidence)
        side = Report(report, view, {**self._selection, **limits})
        side._users = self._users
        return side.limit(self._limit) if self._limit else side


@checking_arguments
def compare(
    tool: str | None = None,
    *,
    commit: str | None = None,
    repo: Location | None = None,
    at: Time | None = None,
    baseline: str | Path | None = None,
    before: Location | Sequence[Location] | None = None,
    after: Location | Sequence[Location] | None = None,
    grace: Duration | None = None,
    window: Duration | None = None,
    min_attempts: int = MIN_ATTEMPTS,
    **selection: Unpack[Selection],
) -> Comparison:
    """Compare the calls before and after `commit`, `at` or `baseline`, or in two sets of logs.

    Args:
        tool: As for `report`; with none, all calls are compared. A baseline knows its own.
        commit: Any git revision. The split is at the time that it reached the current branch.
        repo: The repository of `commit`. The default is the current folder.
        at: A date, a time or a duration ago.
        baseline: The name or file of a saved baseline.
        before: Logs of runs with the old build, to compare with `after` whatever their times.
        after: Logs of runs with the new build.
        grace: How long after the split to leave out, until the new build was in use.
        window: How long each side may be.
        min_attempts: As for `report`.
        selection: As for `report`.
    """
    splits = {"commit": commit, "at": at, "baseline": baseline, "before": before or after}
    _check_one_split(tool, splits, repo)
    at_least_one(min_attempts, "--min-attempts")
    if before or after:
        _check_two_sets(before, after, grace=grace, window=window, logs=selection.get("logs"))
        with (
            selected(selection | {"logs": before}) as (old, old_scope),
            selected(selection | {"logs": after}) as (new, new_scope),
        ):
            sets = select_uses(old, tool, old_scope), select_uses(new, tool, new_scope)
            both = selection | {"logs": [*several(before), *several(after)]}
            return Comparison(comparing.compare_sets(tool, *sets, min_attempts), both)
    pause = timedelta(0) if grace is None else duration(grace, "--grace")
    span = None if window is None else duration(window, "--window")
    split: comparing.Split | Baseline
    if baseline is not None:
        split = load_baseline(baseline)
        if tool not in (None, split.tool):
            message = f"The baseline {split.name!r} measured {split.tool}, not {tool}."
            hint = f"logmine compare --baseline {quote(str(baseline))}"
            raise LogmineError(ErrorKind.USAGE, "baseline_of_other_tool", message, hint)
        tool = split.tool
    elif at is not None:
        split = comparing.Split(at=instant(at, "--at"))
    else:
        split = resolve_commit(commit or "", Path(repo or "."))
    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope)
        rules = rules_of(selection) if baseline else ""
        comparison = comparing.compare_uses(
            tool, uses, split, rules=rules, grace=pause, window=span, min_attempts=min_attempts
        )
    return Comparison(comparison, selection)


def _check_one_split(tool: str | None, splits: Mapping[str, object], repo: object) -> None:
    given = [f"--{name}" for name, value in splits.items() if value is not None]
    hint = command_for("compare", tool, "--commit", "HEAD") if tool else _HELP
    if len(given) > 1:
        raise conflict(f"{' and '.join(given)} each name the split. Give one of them.", hint)
    if not given:
        raise missing("Say where to split the calls: --commit, --at, --baseline or --before.", hint)
    if repo is not None and given != ["--commit"]:
        raise conflict(f"--repo is for --commit, and {given[0]} needs no repository.", hint)


def _check_two_sets(before: object, after: object, **others: object) -> None:
    if not (before and after):
        message = "--before and --after each name a set of logs, and one needs the other."
        raise missing(message, _HELP)
    for name in (name for name, value in others.items() if value):
        message = f"--{name} cannot go with --before and --after, which compare whole sets of logs."
        raise conflict(message, _HELP)
