"""Link each failure to what the same agent did next about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache

from msgspec import Struct

from logmine.analysis.attempts import Attempt, Goal, Likeness, attempt_of, goal_of, likeness
from logmine.analysis.operations import Operation, operation_of
from logmine.analysis.words import asks_for_help, positionals_of
from logmine.records.use import Use
from logmine.records.verdict import Category, Outcome

# How far ahead a retry is looked for. The limits on uses also keep the search linear.
_MOST_USES = 25
_MOST_INVOCATIONS = 20
_LONGEST_WAIT = timedelta(minutes=30)
_MOST_TURNS = 4  # for a retry that does not keep what was rejected


class Episode(Struct, frozen=True, kw_only=True, gc=False):
    """A failure and its sequel."""

    goal: Goal
    lookups: tuple[Use, ...]  # looks at the help before the next attempt
    retry: Attempt | None  # the next attempt; None if the agent gave up
    fix: Attempt | None  # the attempt that worked in the end, after any further failures
    after_help: bool  # the agent had read this subcommand's help before an interface error

    @property
    def failure(self) -> Use:
        return self.goal.attempt.use

    @property
    def worked_unchanged(self) -> bool:
        """Whether the very same command worked: the tool changed, and the agent did not."""
        words = self.goal.attempt.words
        return self.fix is not None and bool(self.fix.argv) and self.fix.words == words


def find_episodes(uses: Sequence[Use]) -> list[Episode]:
    """An episode for each failure among one tool's uses, in the order given."""
    threads: dict[tuple[str, str, str], list[Use]] = defaultdict(list)
    for use in uses:
        if use.ran:
            threads[thread_of(use)].append(use)
    episodes: dict[str, Episode] = {}
    for thread in threads.values():
        if any(use.failed for use in thread):
            episodes.update(_follow(thread))
    return [episodes[use.id] for use in uses if use.id in episodes]


def group_episodes(episodes: Sequence[Episode]) -> dict[Operation, list[Episode]]:
    """The episodes of each operation. Many sessions rank above one stuck loop."""
    groups: dict[Operation, list[Episode]] = defaultdict(list)
    for episode in episodes:
        if operation := operation_of(episode.failure):
            groups[operation].append(episode)
    ranked = sorted(groups, key=lambda key: (-count_sessions(groups[key]), -len(groups[key]), key))
    return {operation: groups[operation] for operation in ranked}


def count_sessions(episodes: Sequence[Episode]) -> int:
    return len({episode.failure.session for episode in episodes})


def count_fixes(episodes: Sequence[Episode]) -> int:
    """A loop of failures that ends in one success counts once."""
    fixes = (each.fix for each in episodes if not each.worked_unchanged)
    return len({(fix.use.id, fix.argv) for fix in fixes if fix})


def shortest(episodes: Sequence[Episode]) -> Episode:
    """The episode that makes the plainest example."""
    return min(episodes, key=lambda each: sum(map(len, each.failure.argv)))


def thread_of(use: Use) -> tuple[str, str, str]:
    """A subagent sees neither its parent's failures nor its siblings'."""
    return use.agent, use.session_id, use.subagent_id


def _follow(thread: list[Use]) -> dict[str, Episode]:
    @cache
    def attempts_at(index: int) -> list[Attempt]:
        return _attempts_in(thread[index])

    topics = [_help_topics(use) for use in thread]
    first_read = {topic: at for at in reversed(range(len(thread))) for topic in topics[at]}
    episodes: dict[str, Episode] = {}
    next_turn = len(thread)
    for index in reversed(range(len(thread))):  # backwards, so that a retry's own fix is known
        use = thread[index]
        if index + 1 < len(thread) and not _issued_together(use, thread[index + 1]):
            next_turn = index + 1
        if not use.failed:
            continue
        goal = goal_of(use)
        best, retry, retried_at, turns = Likeness.NONE, None, None, 0
        lookups: list[int] = []
        for later in _window(thread, use, next_turn):
            if topics[later]:
                lookups += [later] if turns <= 1 else []
            if attempts_at(later):
                turns += not turns or not _issued_together(thread[later - 1], thread[later])
            for attempt in attempts_at(later):
                alike = likeness(goal, attempt)
                if alike > best and _is_in_reach(goal, alike, turns):
                    if alike is not Likeness.SAME or retry is None:
                        retry, retried_at = attempt, later
                    best = alike
            if best >= (Likeness.CLOSE if goal.kind else Likeness.LOOSE):
                break
        read_at = first_read.get(use.subcommand, index)
        episodes[use.id] = Episode(
            goal=goal,
            lookups=tuple(
                thread[at]
                for at in lookups
                if (retried_at is None or at < retried_at) and _concerns(topics[at], goal)
            ),
            retry=retry,
            fix=retry and _fix_after(retry, episodes),
            after_help=use.category is Category.INTERFACE
            and read_at < index
            and not _issued_together(thread[read_at], use),
        )
    return episodes


def _window(thread: list[Use], failure: Use, start: int) -> Iterator[int]:
    for index in range(start, min(start + _MOST_USES, len(thread))):
        began, now = failure.started_at, thread[index].started_at
        if began and now and now - began > _LONGEST_WAIT:
            return
        if not _issued_together(failure, thread[index]):
            yield index


def _is_in_reach(goal: Goal, alike: Likeness, turns: int) -> bool:
    """The weaker the likeness, the sooner the attempt must follow."""
    if alike >= Likeness.CLOSE:
        return True
    return turns <= (1 if alike is Likeness.LOOSE and not goal.subjects else _MOST_TURNS)


def _fix_after(retry: Attempt, episodes: dict[str, Episode]) -> Attempt | None:
    return retry if retry.worked else episodes[retry.use.id].fix


def _issued_together(one: Use, other: Use) -> bool:
    return one.message_id is not None and one.message_id == other.message_id


def _attempts_in(use: Use) -> list[Attempt]:
    """Its invocations that worked, and the one that made it a failure."""
    if not use.invocations:
        return [attempt_of(use, use)]
    runs = [
        attempt_of(use, run)
        for run in use.invocations[:_MOST_INVOCATIONS]
        if run.outcome is Outcome.OK or run.category is Category.WORKLOAD
    ]
    runs += [attempt_of(use, use)] if use.failed else []
    return [run for run in runs if not asks_for_help(run.argv)]


def _help_topics(use: Use) -> list[str]:
    """The subcommands whose help a use displayed; the empty one is the program's own."""
    return [
        " ".join(positionals_of(run.argv[2:])) if run.argv[1] == "help" else run.subcommand
        for run in use.invocations
        if run.outcome is Outcome.OK and asks_for_help(run.argv)
    ]


def _concerns(topics: list[str], goal: Goal) -> bool:
    """After a wrong verb any help is a search for the right one."""
    path = goal.attempt.path
    return goal.kind == "unknown_subcommand" or any(
        topic.split() == path[: len(topic.split())] for topic in topics
    )
