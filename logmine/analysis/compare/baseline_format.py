"""Format 1 of a baseline file. These records are its own, so no change to a report reaches it.

Files of every release must stay readable: a field can be added only with a default.
"""

from __future__ import annotations

from datetime import date, datetime
from math import isclose
from typing import Annotated, Literal

from msgspec import Meta, Struct

from logmine.analysis.compare.confounders import Factor
from logmine.analysis.stats.rates import count_calls, count_errors
from logmine.records.tally import Sample

FORMAT = 1

_Time = Annotated[datetime, Meta(tz=True)]
_Nothing = tuple[()]  # a report has logged text here, and a baseline must not


class _Rate(Struct):
    calls: int
    errors: int
    error_rate: float | None
    interval: tuple[float, float] | None
    sessions: int


class _Group(_Rate):
    name: str


class _Bucket(_Rate):
    start: date


class _Trend(Struct):
    period: str
    buckets: list[_Bucket]
    undated: int


class _SetAside(Struct):
    outcome: str
    kind: str
    calls: int


class _Operation(Struct):
    subcommand: str
    kind: str
    token: str
    attempts: int


class _Candidate(_Operation):
    sessions: int
    first_seen: _Time | None
    last_seen: _Time | None
    example: Literal[""]
    worked_since: bool


class _Forms(_Operation):
    forms: list[str]


class _Loss(Struct):
    errors: int
    retries: int
    help_lookups: int
    seconds: int
    tokens: int
    cached_tokens: int


class _OperationLoss(_Loss):
    subcommand: str
    kind: str
    token: str


class _MonthLoss(_Loss):
    month: str


class _Cost(_Loss):
    operations: list[_OperationLoss]
    months: list[_MonthLoss]


class _Tolerance(Struct):
    errors: int
    share: float
    remaining_rate: float


class _Scope(Struct):
    since: _Time | None
    until: _Time | None
    projects: _Nothing
    excluded_projects: _Nothing
    models: _Nothing
    agents: list[str]
    timezone: str
    rules: str


class _Report(_Rate):
    tool: str
    masked: int
    workload: int
    not_run: int
    unknown: int
    set_aside: list[_SetAside]
    categories: dict[str, int]
    first_call: _Time | None
    last_call: _Time | None
    subcommands: list[_Group]
    common_errors: _Nothing
    trend: _Trend
    by: None
    groups: _Nothing
    candidates: list[_Candidate]
    suggestions: _Nothing
    cost: _Cost
    tolerance: _Tolerance
    failed_after_help: int
    scope: _Scope
    unreported: int | None = None


class SavedCause(Struct):
    key: str
    category: str
    kind: str
    failures: int
    sessions: int


class SavedSide(Struct):
    report: _Report
    sample: Sample
    mix: dict[str, dict[str, Sample]]
    operations: list[_Forms]
    causes: list[SavedCause] | None = None
    cause_version: int = 0  # of their keys; 0 is a digest that no release can match


class Baseline(Struct, frozen=True, kw_only=True):
    """It covers calls before `until`, and is compared with the calls from then on."""

    format: int
    name: str
    tool: str
    saved_at: _Time
    until: _Time
    filters: str  # see `fingerprint_filters`
    side: SavedSide

    def __post_init__(self) -> None:
        """Refuse what an edit or a merge has left inconsistent, rather than compare with it."""
        report = self.side.report
        factors = {*Factor} - {Factor.STATUS} | self.side.mix.keys()  # older files lack that one
        splits = [list(self.side.mix.get(factor, {}).values()) for factor in factors]
        for samples in [[self.side.sample], *splits]:
            totals = sum(map(count_calls, samples)), sum(map(count_errors, samples))
            if totals != (report.calls, report.errors) or not all(map(_is_possible, samples)):
                raise ValueError("its sessions do not add up to its calls and errors")
        if not isclose(report.error_rate or 0, report.errors / report.calls):
            raise ValueError("its rate is not that of its calls and errors")


def _is_possible(sample: Sample) -> bool:
    return bool(sample) and all(
        calls > 0 and 0 <= errors <= calls and sessions > 0 for calls, errors, sessions in sample
    )
