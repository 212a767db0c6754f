"""Interface errors with what the agent typed next, grouped by the operation that they attempted."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from logmine.analysis.advice.operations import Operation, operation_of
from logmine.analysis.retries.attempts import Attempt, Goal, aligned, attempt_of, goal_of
from logmine.analysis.retries.prompts import bypass_in
from logmine.grammar.words import SHAPES, VALUE, is_flag
from logmine.records.follow_up import Failure, FollowUp
from logmine.records.use import Use
from logmine.records.verdict import Misuse


class Episode(Struct, frozen=True, kw_only=True, gc=False):
    """One interface error, with the retry and the fix that followed it."""

    goal: Goal
    follow_up: FollowUp
    retry: Attempt | None  # the next attempt; None if the agent gave up
    fix: Attempt | None  # the attempt that worked in the end, after any further failures

    @property
    def failure(self) -> Use:
        return self.goal.attempt.use

    @property
    def worked_unchanged(self) -> bool:
        """Whether the very same command worked: the tool changed, and the agent did not."""
        if self.fix is None or self.failure.tool_type.has_parameters or self.bypass:
            return False
        return self.fix.words == self.goal.attempt.words

    @property
    def bypass(self) -> str | None:
        """What the line that worked put around the command to keep it from prompting."""
        if self.fix is None or self.goal.kind != Misuse.NEEDS_TERMINAL:
            return None
        bypass = bypass_in(self.fix.use, self.fix.words)
        return None if bypass == bypass_in(self.failure, self.goal.attempt.words) else bypass


def group_episodes(failures: Iterable[Failure]) -> dict[Operation, list[Episode]]:
    """The episodes of each operation. Many sessions rank above one stuck loop."""
    attempted = [(key, _episode(each)) for each in failures if (key := operation_of(each.use))]
    misplaced = {operation for operation, each in attempted if _is_misplaced(operation, each)}
    variety = Counter(replace(operation, token=VALUE) for operation in misplaced)
    groups: dict[Operation, list[Episode]] = defaultdict(list)
    for operation, episode in attempted:
        pooled = replace(operation, token=VALUE)
        is_pooled = operation in misplaced and variety[pooled] > 1
        groups[pooled if is_pooled else operation].append(episode)
    ranked = sorted(groups, key=lambda key: (-count_sessions(groups[key]), -len(groups[key]), key))
    return {operation: groups[operation] for operation in ranked}


def _episode(failure: Failure) -> Episode:
    goal = goal_of(failure.use)
    retry, fix = (
        aligned(attempt_of(use), goal) if use else None for use in (failure.retry, failure.fix)
    )
    return Episode(goal=goal, follow_up=failure.follow_up, retry=retry, fix=fix)


def _is_misplaced(operation: Operation, episode: Episode) -> bool:
    """A word that was accepted in another place is the user's data, and differs every time."""
    return (
        operation.kind in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT)
        and operation.token not in SHAPES
        and not is_flag(operation.token)
        and episode.fix is not None
        and operation.token in episode.fix.words
        and not episode.worked_unchanged
    )


def count_sessions(episodes: Sequence[Episode]) -> int:
    return len({episode.failure.session for episode in episodes})


def count_fixes(episodes: Sequence[Episode]) -> int:
    """A loop of failures that ends in one success counts once."""
    fixes = (each.fix for each in episodes if not each.worked_unchanged)
    return len({(fix.use.id, fix.use.argv) for fix in fixes if fix})


def shortest(episodes: Sequence[Episode]) -> Episode:
    """The episode that makes the plainest example."""

    def clutter(episode: Episode) -> tuple[bool, int]:
        is_reworded = episode.fix is not None and episode.fix.is_reworded
        return is_reworded, sum(map(len, episode.goal.attempt.words))

    return min(episodes, key=clutter)
