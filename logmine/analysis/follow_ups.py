"""All that the store keeps of what followed each failure of a thread."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from logmine.analysis.remedies.diagnosis import diagnose
from logmine.analysis.retries.links import linked_failures, lone_follow_up
from logmine.analysis.retries.threads import Step, Thread
from logmine.analysis.retries.waste import Usage
from logmine.classify.rules.book import RuleBook
from logmine.records.follow_up import FollowUp
from logmine.records.use import leads_of
from logmine.records.verdict import Category, Kind, Outcome


def follow_ups_in(thread: Thread, book: RuleBook) -> dict[str, list[FollowUp]]:
    """By the id of the failed call."""
    places = {call.id: n for n, (call, its) in enumerate(thread) if its.outcome is Outcome.ERROR}
    found: dict[str, list[FollowUp]] = defaultdict(list)
    if not places:
        return found
    usage = Usage(thread)
    linked: dict[str, list[tuple[Step, FollowUp]]] = defaultdict(list)
    for step, follow_up in linked_failures(thread, usage):
        linked[step.call.id].append((step, follow_up))
    for id, place in places.items():
        found[id] += _diagnosed(linked[id], thread, place, book)
        for step in _failing_workloads(thread, place):
            diagnosis = diagnose(step, thread, place, book)
            if diagnosis.remedies:
                is_primary = not step.verdict.failed and step.lead.program == step.verdict.program
                follow_up = replace(lone_follow_up(step, usage), is_primary=is_primary)
                found[id].append(replace(follow_up, **diagnosis._asdict()))
    return found


def _diagnosed(
    linked: list[tuple[Step, FollowUp]], thread: Thread, place: int, book: RuleBook
) -> Iterator[FollowUp]:
    """A line's failure belongs to the program to blame, and to the shell if it is at fault."""
    verdict = thread[place][1]
    blamed = next((s for s, _ in linked if s.argv and s.lead.program == verdict.program), None)
    for step, follow_up in linked:
        subject = step if step.argv or not blamed else blamed
        if subject is step or verdict.category is Category.SHELL:
            follow_up = replace(follow_up, **diagnose(subject, thread, place, book)._asdict())
        is_primary = step is blamed if blamed else not step.argv
        yield replace(follow_up, is_primary=is_primary and verdict.failed)


def _failing_workloads(thread: Thread, place: int) -> Iterator[Step]:
    call, verdict = thread[place]
    for run in leads_of(verdict.invocations).values():
        if run.category is Category.WORKLOAD and run.kind != Kind.NEGATIVE_ANSWER and run.program:
            yield Step(call, verdict, run)
