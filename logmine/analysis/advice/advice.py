"""What a tool's author should change, and what the errors cost until then."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.advice.choices import Choice, choose_changes
from logmine.analysis.advice.cost import Cost, estimate_cost
from logmine.analysis.advice.episodes import (
    Episode,
    count_sessions,
    group_episodes,
    shortest,
)
from logmine.analysis.advice.forms import histories_of
from logmine.analysis.advice.operations import Candidate, Operation, is_candidate
from logmine.analysis.advice.suggestion import Suggestion
from logmine.analysis.advice.work_order import work_order
from logmine.records.follow_up import Failure
from logmine.records.verdict import Category
from logmine.store.queries import Uses

MIN_ATTEMPTS = 4


class Tolerance(Struct, frozen=True, kw_only=True):
    """The most that a more tolerant interface could remove: every interface error."""

    errors: int
    share: float  # of all errors
    remaining_rate: float  # the error rate without them


class Advice(Struct, frozen=True, kw_only=True):
    candidates: tuple[Candidate, ...]  # the most widespread first
    suggestions: tuple[Suggestion, ...]  # the work order
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int  # interface errors by an agent that had read the relevant help


def advise(
    uses: Uses, failures: Sequence[Failure], calls: int, min_attempts: int
) -> tuple[Advice, list[Choice]]:
    """The advice on one tool or on all, and the evidence behind each suggestion."""
    errors = [each for each in failures if each.use.failed]
    groups = group_episodes(errors)
    histories = histories_of(groups, uses)
    choices = choose_changes(groups, histories, min_attempts)
    advice = Advice(
        candidates=tuple(
            _candidate(operation, group, worked_since=histories[operation].worked_since)
            for operation, group in groups.items()
            if is_candidate(operation, len(group), min_attempts)
        ),
        suggestions=tuple(work_order(failures, choices, uses)),
        cost=estimate_cost(errors, groups),
        tolerance=_tolerance(errors, calls),
        failed_after_help=sum(each.follow_up.after_help for each in failures),
    )
    return advice, choices


def _candidate(
    operation: Operation, episodes: Sequence[Episode], *, worked_since: bool
) -> Candidate:
    times = [each.failure.started_at for each in episodes if each.failure.started_at]
    return Candidate(
        **asdict(operation),
        attempts=len(episodes),
        sessions=count_sessions(episodes),
        first_seen=min(times, default=None),
        last_seen=max(times, default=None),
        example=shortest(episodes).goal.attempt.text,
        worked_since=worked_since,
    )


def _tolerance(errors: Sequence[Failure], calls: int) -> Tolerance:
    removable = sum(each.use.category is Category.INTERFACE for each in errors)
    return Tolerance(
        errors=removable,
        share=removable / len(errors) if errors else 0.0,
        remaining_rate=(len(errors) - removable) / calls if calls else 0.0,
    )
