"""A failure with what the same agent did next, with any tool."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from logmine.analysis.remedies.purpose import Purpose, arguments_of, label_of, purpose_of
from logmine.analysis.retries.threads import Step, Thread, issued_together
from logmine.classify.rules.book import RuleBook
from logmine.grammar.parameters import values_of
from logmine.grammar.words import asks_for_help, is_flag
from logmine.records.call import is_mcp
from logmine.records.verdict import Category

_MOST_CALLS = 20
_LONGEST_WAIT_MS = 10 * 60_000
_MOST_INVOCATIONS = 12
_SOON = 3  # turns


class Sequel(NamedTuple):
    failure: Step
    later: list[Step]  # each command or tool call that ran, in order
    soon: list[Step]  # those of the next few turns
    retried_at: int | None  # the place in `later` of the first that has the failure's goal
    book: RuleBook

    @property
    def retry(self) -> Step | None:
        return None if self.retried_at is None else self.later[self.retried_at]

    def is_cured_in(self, step: Step) -> bool | None:
        """None if the step failed for another reason, which says nothing about this one."""
        failure, run = self.failure.lead, step.lead
        if run.category is None or (run.category is Category.WORKLOAD and failure.failed):
            return True
        return False if (run.category, run.kind) == (failure.category, failure.kind) else None


def sequel_of(failure: Step, thread: Thread, place: int, book: RuleBook) -> Sequel:
    later: list[Step] = []
    turns = soon = 0
    previous = failure.call
    ended = previous.finished_at or previous.started_at
    for call, verdict in thread[place + 1 : place + 1 + _MOST_CALLS]:
        if ended and call.started_at and call.started_at - ended > _LONGEST_WAIT_MS:
            break
        if not verdict.ran or issued_together(failure.call, call):
            continue
        turns += not issued_together(previous, call)
        previous = call
        runs = verdict.invocations[:_MOST_INVOCATIONS] or (verdict,)
        later += [Step(call, verdict, run) for run in runs if run.ran]
        soon = len(later) if turns <= _SOON else soon
    return Sequel(failure, later, later[:soon], next(_retries(failure, later, book), None), book)


def _retries(failure: Step, later: list[Step], book: RuleBook) -> Iterator[int]:
    """Stricter than the search that counts retries: advice must not rest on an unrelated call."""
    program, target = failure.lead.program, failure.call.target
    typed, label = arguments_of(failure), label_of(failure)
    for place, step in enumerate(later):
        if not failure.argv:
            # One tool that edits a file can stand in for another.
            is_alike = step.call.tool == failure.call.tool or (
                purpose_of(step, book) is Purpose.EDIT is purpose_of(failure, book)
            )
            if step.call.target == target and is_alike and not _is_about_other_data(failure, step):
                yield place
        elif (
            step.lead.program == program
            and label_of(step) == label
            and not asks_for_help(step.argv)
        ):
            operands = {word for word in typed if not is_flag(word)}
            again = {word for word in arguments_of(step) if not is_flag(word)}
            if operands <= again and len(again - operands) <= 1:
                yield place


def _is_about_other_data(failure: Step, step: Step) -> bool:
    """An MCP tool has no target, so only its values show that a call is about another record."""
    if not is_mcp(failure.call):
        return False
    before, after = values_of(failure.call.arguments), values_of(step.call.arguments)
    shared = before.keys() & after.keys() - {failure.lead.token}
    return any(before[path] != after[path] for path in shared if not isinstance(after[path], dict))
