"""Link each failure to what the same agent did next about it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from logmine.analysis.attempts import Attempt, Goal, aligned, attempt_of, goal_of
from logmine.analysis.likeness import Likeness, likeness
from logmine.analysis.operations import Operation, operation_of
from logmine.analysis.prompts import bypass_in
from logmine.grammar.words import SHAPES, VALUE, asks_for_help, is_flag, positionals_of
from logmine.records.use import Use
from logmine.records.verdict import Category, Outcome

# How far ahead a retry is looked for. The limits on uses also keep the search linear.
_MOST_USES = 25
_MOST_INVOCATIONS = 20
_LONGEST_WAIT = timedelta(minutes=30)
# The limits for a retry that does not keep what was rejected.
_MOST_TURNS = 4
_SHORT_WAIT = timedelta(minutes=5)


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
        if self.fix is None or not self.fix.argv or self.bypass:
            return False
        return self.fix.words == self.goal.attempt.words

    @property
    def bypass(self) -> str | None:
        """What the line that worked put around the command to keep it from prompting."""
        if self.fix is None or self.goal.kind != "needs_terminal":
            return None
        bypass = bypass_in(self.fix.use, self.fix.words)
        return None if bypass == bypass_in(self.failure, self.goal.attempt.words) else bypass


def find_episodes(uses: Sequence[Use]) -> list[Episode]:
    """An episode for each failure among one tool's uses, in the order given."""
    threads: dict[tuple[str, str, str], list[Use]] = defaultdict(list)
    for use in uses:
        if use.ran:
            threads[thread_of(use)].append(use)
    episodes: dict[str, Episode] = {}
    for thread in threads.values():
        if any(use.failed for use in thread):
            episodes.update(_Thread(thread).episodes())
    return [episodes[use.id] for use in uses if use.id in episodes]


def group_episodes(episodes: Sequence[Episode]) -> dict[Operation, list[Episode]]:
    """The episodes of each operation. Many sessions rank above one stuck loop."""
    attempted = [(key, each) for each in episodes if (key := operation_of(each.failure))]
    misplaced = {operation for operation, each in attempted if _is_misplaced(operation, each)}
    variety = Counter(replace(operation, token=VALUE) for operation in misplaced)
    groups: dict[Operation, list[Episode]] = defaultdict(list)
    for operation, episode in attempted:
        pooled = replace(operation, token=VALUE)
        is_pooled = operation in misplaced and variety[pooled] > 1
        groups[pooled if is_pooled else operation].append(episode)
    ranked = sorted(groups, key=lambda key: (-count_sessions(groups[key]), -len(groups[key]), key))
    return {operation: groups[operation] for operation in ranked}


def _is_misplaced(operation: Operation, episode: Episode) -> bool:
    """A word that was accepted in another place is the user's data, and differs every time."""
    return (
        operation.kind in ("invalid_value", "unexpected_argument")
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
    return len({(fix.use.id, fix.argv) for fix in fixes if fix})


def shortest(episodes: Sequence[Episode]) -> Episode:
    """The episode that makes the plainest example."""

    def clutter(episode: Episode) -> tuple[bool, int]:
        is_reworded = episode.fix is not None and episode.fix.is_reworded
        return is_reworded, sum(map(len, episode.goal.attempt.words))

    return min(episodes, key=clutter)


def thread_of(use: Use) -> tuple[str, str, str]:
    """A subagent sees neither its parent's failures nor its siblings'."""
    return use.agent, use.session_id, use.subagent_id


class _Thread:
    """One agent's uses of the tool, and what the search for retries needs to know of each."""

    def __init__(self, uses: list[Use]) -> None:
        self.uses = uses
        self.topics = [_help_topics(use) for use in uses]
        self.first_read = {
            topic: index for index in reversed(range(len(uses))) for topic in self.topics[index]
        }
        self.attempts: dict[int, list[Attempt]] = {}

    def episodes(self) -> dict[str, Episode]:
        found: dict[str, Episode] = {}
        next_turn = len(self.uses)
        for index in reversed(range(len(self.uses))):  # so that a retry's own fix is known
            use = self.uses[index]
            if index + 1 < len(self.uses) and not _issued_together(use, self.uses[index + 1]):
                next_turn = index + 1
            if not use.failed:
                continue
            goal = goal_of(use)
            retry, lookups = self._sequel(goal, next_turn)
            fix = retry if retry is None or retry.worked else found[retry.use.id].fix
            found[use.id] = Episode(
                goal=goal,
                lookups=tuple(lookups),
                retry=retry,
                fix=fix if fix is None or fix is retry else aligned(fix, goal),
                after_help=self._is_after_help(index),
            )
        return found

    def _sequel(self, goal: Goal, start: int) -> tuple[Attempt | None, list[Use]]:
        """The attempt most like the failed one, and the looks at the help that came before it."""
        best, retry, retried_at, turns = Likeness.NONE, None, len(self.uses), 0
        lookups = []
        for index in self._window(goal.attempt.use, start):
            use = self.uses[index]
            if turns <= 1 and _concerns(self.topics[index], goal):
                lookups.append(index)
            if index not in self.attempts:
                self.attempts[index] = _attempts_in(use)
            if self.attempts[index]:
                turns += not turns or not _issued_together(self.uses[index - 1], use)
            for attempt in self.attempts[index]:
                later = aligned(attempt, goal)
                alike = likeness(goal, later)
                if alike > best and _is_in_reach(goal, alike, use, turns):
                    # The same command again, after a change of course, is a new try.
                    if alike is not Likeness.SAME or retry is None:
                        retry, retried_at = later, index
                    best = alike
            if best >= (Likeness.CLOSE if goal.kind else Likeness.LOOSE):
                break
        return retry, [self.uses[index] for index in lookups if index < retried_at]

    def _window(self, failure: Use, start: int) -> Iterator[int]:
        for index in range(start, min(start + _MOST_USES, len(self.uses))):
            if _wait(failure, self.uses[index]) > _LONGEST_WAIT:
                return
            if not _issued_together(failure, self.uses[index]):
                yield index

    def _is_after_help(self, index: int) -> bool:
        use = self.uses[index]
        read_at = self.first_read.get(use.subcommand, index)
        is_earlier = read_at < index and not _issued_together(self.uses[read_at], use)
        return use.category is Category.INTERFACE and is_earlier


def _is_in_reach(goal: Goal, alike: Likeness, later: Use, turns: int) -> bool:
    """The weaker the likeness, the sooner the attempt must follow."""
    if alike >= Likeness.CLOSE:
        return True
    # A missing argument is often looked up with the tool itself.
    is_vague = alike is Likeness.LOOSE and not goal.subjects and goal.kind != "missing_argument"
    is_soon = _wait(goal.attempt.use, later) <= _SHORT_WAIT
    return is_soon and turns <= (1 if is_vague else _MOST_TURNS)


def _wait(failure: Use, later: Use) -> timedelta:
    ended = failure.finished_at or failure.started_at
    return later.started_at - ended if ended and later.started_at else timedelta(0)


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
    return any(
        goal.kind == "unknown_subcommand" or topic.split() == path[: len(topic.split())]
        for topic in topics
    )
