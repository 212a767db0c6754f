"""A measurement frozen without logged text, to compare with later calls anywhere."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from math import isclose
from shlex import quote
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from logmine.analysis.changes import Failures
from logmine.analysis.concealment import (
    by_digest,
    conceal_form,
    conceal_subcommand,
    conceal_token,
    conceal_value,
    digest,
    reveal,
)
from logmine.analysis.confounders import Factor, Mix
from logmine.analysis.cost import OperationLoss
from logmine.analysis.operations import Candidate
from logmine.analysis.rates import Sample, count_calls, count_errors
from logmine.analysis.side import Side, measure_side
from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.words import words_of
from logmine.records.scope import Scope
from logmine.records.use import Use

FORMAT = 1
_TICK = timedelta(milliseconds=1)  # the resolution of a call's time

_AboutOperation = TypeVar("_AboutOperation", Candidate, Failures, OperationLoss)


class Baseline(Struct, frozen=True, kw_only=True):
    """It covers calls before `until`, and is compared with the calls from then on."""

    format: int
    name: str
    tool: str
    saved_at: datetime
    until: datetime
    filters: str  # see `fingerprint_filters`
    side: Side

    def __post_init__(self) -> None:
        """Refuse what an edit or a merge has left inconsistent, rather than judge by it."""
        report = self.side.report
        if any(time and not time.tzinfo for time in (self.saved_at, self.until, report.first_call)):
            raise ValueError("a time has no zone")
        splits = [list(self.side.mix.get(factor, {}).values()) for factor in Factor]
        for samples in [[self.side.sample], *splits]:
            totals = sum(map(count_calls, samples)), sum(map(count_errors, samples))
            if totals != (report.calls, report.errors) or not all(map(_is_possible, samples)):
                raise ValueError("its sessions do not add up to its calls and errors")
        if report.error_rate is None or not isclose(
            report.error_rate, report.errors / report.calls
        ):
            raise ValueError("its rate is not that of its calls and errors")


def _is_possible(sample: Sample) -> bool:
    return bool(sample) and all(
        calls > 0 and 0 <= errors <= calls and sessions > 0 for calls, errors, sessions in sample
    )


def fingerprint_filters(scope: Scope) -> str:
    """Equal for scopes that differ only in time, and empty for one with no such filter."""
    filters = scope.projects, scope.excluded_projects, scope.models, scope.agents
    return digest(repr([sorted(set(values)) for values in filters])) if any(filters) else ""


def freeze(
    name: str,
    tool: str,
    uses: Sequence[Use],
    *,
    scope: Scope,
    now: datetime,
) -> Baseline:
    """Freeze the uses that have a time.

    The measurement ends at the scope's `until`. Without one, or if that is still to come, it ends
    just after its last call, so that calls which were logged but not yet ingested are not lost.
    """
    dated = [use for use in uses if use.started_at]
    if not any(use.ran for use in dated):
        raise LogmineError(
            ErrorKind.NO_DATA,
            "empty_baseline",
            f"No call of {tool} that ran and has a time matches, so there is nothing to freeze.",
            f"logmine report --tool {quote(tool)}",
        )
    until = max(use.started_at for use in uses if use.started_at) + _TICK
    if scope.until and scope.until <= now:
        until = scope.until
    unnamed = replace(scope, until=until, projects=(), excluded_projects=(), models=())
    # Every candidate is kept, for the comparison to apply its own threshold.
    side = _without_text(measure_side(tool, dated, unnamed, min_attempts=1))
    return Baseline(
        format=FORMAT,
        name=name,
        tool=tool,
        saved_at=now.astimezone(UTC).replace(microsecond=0),
        until=until.astimezone(UTC),
        filters=fingerprint_filters(scope),
        side=_reword(
            side, _Wording(conceal_subcommand, conceal_token, conceal_form, conceal_value)
        ),
    )


def thaw(baseline: Baseline, later_uses: Sequence[Use], later_mix: Mix, min_attempts: int) -> Side:
    """The baseline's side, with each hidden word that the later calls also have put back."""
    known = by_digest(_words_in(later_uses, later_mix))

    def restore(text: str) -> str:
        return reveal(text, known)

    def restore_second(_: str, text: str) -> str:
        return reveal(text, known)

    side = _reword(baseline.side, _Wording(restore, restore_second, restore, restore_second))
    candidates = tuple(each for each in side.report.candidates if each.attempts >= min_attempts)
    return replace(side, report=replace(side.report, candidates=candidates))


def _words_in(uses: Sequence[Use], mix: Mix) -> Iterator[str]:
    for samples in mix.values():
        yield from samples
    for use in uses:
        yield from (use.token or "", *use.subcommand.split(), *use.parameters)
        for invocation in use.invocations:
            for word in words_of(invocation.argv):
                yield word
                yield from word.split(",")


def _without_text(side: Side) -> Side:
    report = replace(
        side.report,
        common_errors=[],
        suggestions=(),
        candidates=tuple(replace(each, example="") for each in side.report.candidates),
    )
    return replace(side, report=report)


class _Wording(NamedTuple):
    """How to rewrite each sort of word that a side holds."""

    subcommand: Callable[[str], str]
    token: Callable[[str, str], str]  # given its kind
    form: Callable[[str], str]
    value: Callable[[Factor, str], str]


def _reword(side: Side, wording: _Wording) -> Side:
    def rename(row: _AboutOperation) -> _AboutOperation:
        token = wording.token(row.kind, row.token)
        return replace(row, subcommand=wording.subcommand(row.subcommand), token=token)

    report = side.report
    report = replace(
        report,
        subcommands=[replace(row, name=wording.subcommand(row.name)) for row in report.subcommands],
        candidates=tuple(rename(row) for row in report.candidates),
        cost=replace(report.cost, operations=tuple(rename(row) for row in report.cost.operations)),
    )
    return Side(
        report=report,
        sample=side.sample,
        mix={
            factor: dict(
                sorted((wording.value(factor, name), each) for name, each in values.items())
            )
            for factor, values in side.mix.items()
        },
        operations=[
            replace(rename(row), forms=list(map(wording.form, row.forms)))
            for row in side.operations
        ],
    )
