"""What a tool's author should change, and what the errors cost until then."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.cost import Cost, estimate_cost
from logmine.analysis.episodes import (
    Episode,
    count_sessions,
    find_episodes,
    group_episodes,
    shortest,
)
from logmine.analysis.findings import weigh_evidence
from logmine.analysis.history import histories_of
from logmine.analysis.operations import Candidate, Operation, is_candidate
from logmine.analysis.suggestions import Suggestion, suggestion_of
from logmine.records.use import Use
from logmine.records.verdict import Category

MIN_ATTEMPTS = 4


class Tolerance(Struct, frozen=True, kw_only=True):
    """The most that a more tolerant interface could remove: every interface error."""

    errors: int
    share: float  # of all errors
    remaining_rate: float  # the error rate without them


class Advice(Struct, frozen=True, kw_only=True):
    candidates: tuple[Candidate, ...]  # the most widespread first
    suggestions: tuple[Suggestion, ...]  # likewise, but those already made come last
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int  # interface errors by an agent that had read the relevant help


def advise(uses: Sequence[Use], *, min_attempts: int = MIN_ATTEMPTS) -> Advice:
    """Advise on one tool from all its uses, in time order, including those that did not run."""
    episodes = find_episodes(uses)
    groups = group_episodes(episodes)
    histories = histories_of(groups, uses)
    suggestions = map(suggestion_of, weigh_evidence(groups, histories, min_attempts))
    return Advice(
        candidates=tuple(
            _candidate(operation, group, worked_since=histories[operation].worked_since)
            for operation, group in groups.items()
            if is_candidate(operation, len(group), min_attempts)
        ),
        suggestions=tuple(sorted(suggestions, key=lambda each: each.worked_since)),
        cost=estimate_cost(episodes, groups),
        tolerance=_tolerance(uses),
        failed_after_help=sum(episode.after_help for episode in episodes),
    )


def _candidate(
    operation: Operation, episodes: Sequence[Episode], *, worked_since: bool
) -> Candidate:
    times = [each.failure.started_at for each in episodes if each.failure.started_at]
    return Candidate(
        subcommand=operation.subcommand,
        kind=operation.kind,
        token=operation.token,
        attempts=len(episodes),
        sessions=count_sessions(episodes),
        first_seen=min(times, default=None),
        last_seen=max(times, default=None),
        example=shortest(episodes).goal.attempt.text,
        worked_since=worked_since,
    )


def _tolerance(uses: Sequence[Use]) -> Tolerance:
    calls = sum(use.ran for use in uses)
    errors = [use for use in uses if use.failed]
    removable = sum(use.category is Category.INTERFACE for use in errors)
    return Tolerance(
        errors=removable,
        share=removable / len(errors) if errors else 0.0,
        remaining_rate=(len(errors) - removable) / calls if calls else 0.0,
    )
