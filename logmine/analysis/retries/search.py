"""Find the next attempt at the goal of a failure, among one agent's uses of one tool."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from logmine.analysis.retries.attempts import Attempt, Goal, aligned, attempt_of, goal_of
from logmine.analysis.retries.same_goal import Likeness, likeness
from logmine.analysis.retries.threads import Step, issued_together
from logmine.grammar.words import asks_for_help, positionals_of
from logmine.records.call import Call
from logmine.records.use import Use
from logmine.records.verdict import Category, Misuse, Outcome

# How far ahead a retry is looked for. The limits on uses also keep the search linear.
_MOST_USES = 25
_MOST_INVOCATIONS = 20
_LONGEST_WAIT_MS = 30 * 60_000
# The limits for a retry that does not keep what was rejected.
_MOST_TURNS = 4
_SHORT_WAIT_MS = 5 * 60_000


class RetrySearch:
    """Finds retries. It caches each step's words, since the searches of nearby failures overlap."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.attempts: dict[int, list[Attempt]] = {}
        self.next_turn = list(range(1, len(steps) + 1))  # the first step after each one's batch
        for index in reversed(range(len(steps) - 1)):
            if issued_together(steps[index].call, steps[index + 1].call):
                self.next_turn[index] = self.next_turn[index + 1]

    def retry_of(self, failed: int) -> tuple[Use | None, int | None, list[Step]]:
        """The attempt most like the failed one, its step, and the looks at the help before it."""
        failure = self.steps[failed].call
        goal = goal_of(self.steps[failed].use())
        best, retry, retried_at, turns = Likeness.NONE, None, None, 0
        lookups = []
        for index in self._window(failed):
            step = self.steps[index]
            if turns <= 1 and _concerns(_help_topics(step), goal):
                lookups.append(index)
            if index not in self.attempts:
                self.attempts[index] = _attempts_in(step)
            if self.attempts[index]:
                turns += not turns or not issued_together(self.steps[index - 1].call, step.call)
            for attempt in self.attempts[index]:
                alike = likeness(goal, aligned(attempt, goal))
                if alike > best and _is_in_reach(goal, alike, _wait(failure, step.call), turns):
                    # If the agent changed the command first, a later exact repeat is not the retry.
                    if alike is not Likeness.SAME or retry is None:
                        retry, retried_at = attempt.use, index
                    best = alike
            if best >= (Likeness.CLOSE if goal.kind else Likeness.LOOSE):
                break
        before = [self.steps[index] for index in lookups if not retried_at or index < retried_at]
        return retry, retried_at, before

    def is_after_help(self, index: int) -> bool:
        """Whether an interface error came after the agent had read that subcommand's help."""
        call, _, lead = self.steps[index]
        if lead.category is not Category.INTERFACE:
            return False
        read_at = self._first_read.get(lead.subcommand, index)
        return read_at < index and not issued_together(self.steps[read_at].call, call)

    @cached_property
    def _first_read(self) -> dict[str, int]:
        steps = reversed(list(enumerate(self.steps)))
        return {topic: index for index, step in steps for topic in _help_topics(step)}

    def _window(self, failed: int) -> Iterator[int]:
        failure, start = self.steps[failed].call, self.next_turn[failed]
        for index in range(start, min(start + _MOST_USES, len(self.steps))):
            if _wait(failure, self.steps[index].call) > _LONGEST_WAIT_MS:
                return
            if not issued_together(failure, self.steps[index].call):
                yield index


def _is_in_reach(goal: Goal, alike: Likeness, wait: int, turns: int) -> bool:
    """The less alike a later attempt is, the sooner it must come to count as a retry."""
    if alike >= Likeness.CLOSE:
        return True
    # A missing argument is often looked up with the tool itself.
    is_vague = (
        alike is Likeness.LOOSE and not goal.subjects and goal.kind != Misuse.MISSING_ARGUMENT
    )
    return wait <= _SHORT_WAIT_MS and turns <= (1 if is_vague else _MOST_TURNS)


def _wait(failure: Call, later: Call) -> int:
    ended = failure.finished_at or failure.started_at
    return later.started_at - ended if ended and later.started_at else 0


def _attempts_in(step: Step) -> list[Attempt]:
    """The step's invocations that worked, and the one that failed."""
    if step.lead is step.verdict:
        return [attempt_of(step.use())]
    worked = [run for run in step.invocations()[:_MOST_INVOCATIONS] if run.ran and not run.failed]
    uses = map(step.use, [*worked, step.lead] if step.lead.failed else worked)
    return [attempt_of(use) for use in uses if not asks_for_help(use.argv)]


def _help_topics(step: Step) -> list[str]:
    """The subcommands whose help a step displayed; the empty one is the program's own."""
    return [
        " ".join(positionals_of(run.argv[2:])) if run.argv[1] == "help" else run.subcommand
        for run in step.invocations()
        if run.outcome is Outcome.OK and asks_for_help(run.argv)
    ]


def _concerns(topics: list[str], goal: Goal) -> bool:
    """After a wrong verb any help is a search for the right one."""
    path = goal.attempt.path
    return any(
        goal.kind == Misuse.UNKNOWN_SUBCOMMAND or topic.split() == path[: len(topic.split())]
        for topic in topics
    )
