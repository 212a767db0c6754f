"""Link each failure of a thread to its retry and its fix, and work out what it cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from logmine.analysis.retries.search import RetrySearch
from logmine.analysis.retries.threads import Step, Thread, steps_of_failing_tools
from logmine.analysis.retries.waste import Usage, time_lost
from logmine.records.follow_up import FollowUp
from logmine.records.use import Use


def linked_failures(thread: Thread, usage: Usage) -> Iterator[tuple[Step, FollowUp]]:
    for steps in steps_of_failing_tools(thread):
        yield from _follow_ups(steps, usage)


def lone_follow_up(step: Step, usage: Usage) -> FollowUp:
    """For a failing test or build, which is no error: it costs only its own run."""
    return FollowUp(
        program=None if step.lead is step.verdict else step.lead.program,
        errors=1,
        seconds=time_lost([step], None, 0)[0],
        tokens=usage.new_tokens(step),
        cached_tokens=usage.cached_tokens(step),
    )


def _follow_ups(steps: Sequence[Step], usage: Usage) -> Iterator[tuple[Step, FollowUp]]:
    """Each failure, look at the help and retry is charged once, to the first failure behind it."""
    search = RetrySearch(steps)
    links = {index: search.retry_of(index) for index, step in enumerate(steps) if step.lead.failed}
    fixes: dict[int | None, Use | None] = {}
    for index, (retry, retried_at, _) in reversed(links.items()):
        fixes[index] = fixes[retried_at] if retry and retry.failed else retry
    charged = {steps[index].call.id for index in links}
    retries: set[int | None] = {None}
    clock = 0
    for index, (retry, retried_at, lookups) in links.items():
        step, fix = steps[index], fixes[index]
        wasted = [step, *(each for each in lookups if each.call.id not in charged)]
        seconds, clock = time_lost(wasted, steps[retried_at] if retried_at else None, clock)
        follow_up = FollowUp(
            program=None if step.lead is step.verdict else step.lead.program,
            retry_id=retry.id if retry else None,
            retry_position=retry.position if retry else None,
            fix_id=fix.id if fix else None,
            fix_position=fix.position if fix else None,
            after_help=search.is_after_help(index),
            errors=1,
            retries=int(retried_at not in retries),
            help_lookups=len(wasted) - 1,
            seconds=seconds,
            tokens=sum(map(usage.new_tokens, wasted)),
            cached_tokens=sum(map(usage.cached_tokens, wasted)),
        )
        charged.update(each.call.id for each in lookups)
        retries.add(retried_at)
        yield step, follow_up
