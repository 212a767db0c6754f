"""A tool's interface errors by what was asked for, and what all its errors cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, convert

from logmine.advice.causes import add_up, count_sessions
from logmine.records.cause import Cause, CauseType
from logmine.records.recovery import Failure, Loss
from logmine.records.tally import History
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Category, Misuse

MIN_ATTEMPTS = 4
# The kinds that name something the tool does not accept, as against something it misses.
REJECTIONS = frozenset(
    (
        Misuse.UNKNOWN_SUBCOMMAND,
        Misuse.UNKNOWN_FLAG,
        Misuse.INVALID_VALUE,
        Misuse.UNEXPECTED_ARGUMENT,
    )
)


class Operation(NamedTuple):
    """`token` is as typed, a shape such as `<id>`, or empty where the error names nothing."""

    subcommand: str
    kind: str
    token: str
    tool: str


class Candidate(Struct, frozen=True, kw_only=True):
    """An operation that agents tried often enough to suggest that it should exist."""

    subcommand: str
    kind: str
    token: str
    tool: str
    attempts: int
    sessions: int
    first_seen: datetime | None
    last_seen: datetime | None
    example: str
    worked_since: bool  # the same form succeeded after its last failure


class OperationLoss(Loss, frozen=True, kw_only=True):
    subcommand: str
    kind: str
    token: str
    tool: str


class MonthLoss(Loss, frozen=True, kw_only=True):
    month: str  # 2026-04, in UTC


class Cost(Loss, frozen=True, kw_only=True):
    """The loss from all of a tool's errors, and its parts."""

    operations: tuple[OperationLoss, ...]  # interface errors only, the dearest first
    months: tuple[MonthLoss, ...]  # in order


class Tolerance(Struct, frozen=True, kw_only=True):
    """The most that a more tolerant interface could remove: every interface error."""

    errors: int
    share: float  # of all errors
    remaining_rate: float  # the error rate without them


class Burden(Struct, frozen=True, kw_only=True):
    candidates: tuple[Candidate, ...]  # the most widespread first
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int  # interface errors by an agent that had read the relevant help


def operation_of(failure: Failure) -> Operation | None:
    """A shell has none of its programs' operations, and a tool that is missing cannot change."""
    use, cause = failure.use, failure.recovery.cause
    if cause.type is not CauseType.OPERATION or (use.tool_type is ToolType.SHELL and use.argv):
        return None
    if use.tool_type.has_parameters and cause.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return Operation("", cause.kind, cause.subject, use.tool_name) if cause.subject else None
    return Operation(use.subcommand, cause.kind, cause.subject, use.tool_name)


def by_operation(failures: Iterable[Failure]) -> dict[Operation, list[Failure]]:
    groups = defaultdict(list)
    for failure in failures:
        if operation := operation_of(failure):
            groups[operation].append(failure)
    return dict(sorted(groups.items()))


def month_of(use: Use) -> str:
    return f"{use.started_at.year:04}-{use.started_at.month:02}" if use.started_at else ""


def is_candidate(kind: str, token: str, attempts: int, min_attempts: int) -> bool:
    return kind in REJECTIONS and bool(token) and attempts >= min_attempts


def burden_of(
    errors: Sequence[Failure], histories: Mapping[Cause, History], calls: int, min_attempts: int
) -> Burden:
    operations, months = by_operation(errors), defaultdict(list)
    for each in errors:
        if month := month_of(each.use):
            months[month].append(each)
    losses = [
        convert(key._asdict() | add_up(group), OperationLoss) for key, group in operations.items()
    ]
    candidates = [
        _candidate(key, group, histories.get(group[-1].recovery.cause, History()))
        for key, group in operations.items()
        if is_candidate(key.kind, key.token, len(group), min_attempts)
    ]
    removable = sum(each.use.category is Category.INTERFACE for each in errors)
    return Burden(
        candidates=tuple(sorted(candidates, key=lambda each: (-each.sessions, -each.attempts))),
        cost=Cost(
            **add_up(errors),
            operations=tuple(sorted(losses, key=lambda each: -each.tokens)),
            months=tuple(MonthLoss(month=name, **add_up(months[name])) for name in sorted(months)),
        ),
        tolerance=Tolerance(
            errors=removable,
            share=removable / len(errors) if errors else 0.0,
            remaining_rate=(len(errors) - removable) / calls if calls else 0.0,
        ),
        failed_after_help=sum(each.recovery.after_help for each in errors),
    )


def _candidate(operation: Operation, failures: Sequence[Failure], history: History) -> Candidate:
    times = [each.use.started_at for each in failures if each.use.started_at]
    return Candidate(
        **operation._asdict(),
        attempts=len(failures),
        sessions=count_sessions(failures),
        first_seen=min(times, default=None),
        last_seen=max(times, default=None),
        example=min((each.recovery.typed for each in failures), key=len),
        worked_since=history.worked_since,
    )
