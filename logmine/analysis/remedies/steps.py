"""What came between a failure and the same call working: a step, a wait, or nothing at all."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from logmine.analysis.remedies.differences import is_repeat
from logmine.analysis.remedies.knowledge import words
from logmine.analysis.remedies.purpose import Purpose, is_fixer, label_of, purpose_of
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Category, Judgement, Kind, Outcome

_MOST_STEPS = 3  # among more, none can be given the credit


def steps_between(sequel: Sequel) -> Iterator[Remedy]:
    failure, retry = sequel.failure, sequel.retry
    is_workload = not failure.lead.failed
    if is_workload and (fixer := _fixer(sequel)):
        worked = True if retry is None else sequel.is_cured_in(retry)
        yield Remedy(Action.PREPARE, label_of(fixer, with_flags=True), "", worked, fixer.call.id)
        return
    is_the_lines_fault = (
        failure.lead.category is Category.SHELL and failure.lead.kind != Kind.COMMAND_NOT_FOUND
    )
    if retry is None or is_the_lines_fault or not is_repeat(failure, retry):
        return
    between = [
        step for step in sequel.later[: sequel.retried_at] if step.lead.outcome is Outcome.OK
    ]
    purposes = [purpose_of(step, sequel.book) for step in between]
    usual = {
        label_of(Step(failure.call, failure.verdict, run)) for run in _earlier_in_line(failure)
    }
    steps = {
        label_of(step, with_flags=True): step
        for step, purpose in zip(between, purposes, strict=True)
        if _prepares(step, purpose, failure) and label_of(step) not in usual
    }
    worked = sequel.is_cured_in(retry)
    if Purpose.EDIT in purposes and failure.argv and (is_workload or not steps):
        return  # the edit may have been the cure
    if steps and len(steps) <= _MOST_STEPS:
        yield from (Remedy(Action.PREPARE, name, "", worked, retry.call.id) for name in steps)
    elif not steps and _can_pass_by_itself(failure, retry, Purpose.WAIT in purposes):
        wait = "sleep" if Purpose.WAIT in purposes else ""
        yield Remedy(Action.RETRY, wait, "", worked, retry.call.id)


def _earlier_in_line(failure: Step) -> Iterator[Judgement]:
    """These ran before the failure too, so running them again is no new step."""
    return takewhile(lambda run: run is not failure.lead, failure.verdict.invocations)


def _prepares(step: Step, purpose: Purpose, failure: Step) -> bool:
    if failure.argv:
        return purpose is Purpose.ACT and label_of(step) != label_of(failure)
    if failure.call.target is None:
        return purpose is Purpose.ACT and not step.argv and step.call.tool != failure.call.tool
    # For a tool that works on a file, a look at that very file counts too.
    return step.call.target == failure.call.target and purpose is not Purpose.EDIT


def _fixer(sequel: Sequel) -> Step | None:
    """A formatter that the agent ran before it touched anything. It needs no second check."""
    for step in sequel.soon:
        purpose = purpose_of(step, sequel.book)
        if step is sequel.retry or purpose is Purpose.EDIT:
            return None
        if (
            step.argv
            and is_fixer(step)
            and label_of(step, with_flags=True) != label_of(sequel.failure, with_flags=True)
        ):
            return step if step.lead.outcome is Outcome.OK else None
    return None


def _can_pass_by_itself(failure: Step, retry: Step, waited: bool) -> bool:
    """Otherwise what changed is hidden: the user stepped in, or the tool's input was another."""
    category = failure.lead.category
    if failure.lead.kind in words("lasting_kinds"):
        return False
    if not failure.argv:
        is_same = failure.call.arguments == retry.call.arguments
        return is_same and category in (Category.API, Category.OTHER)
    is_same_line = (failure.call.command or "") in (retry.call.command or "")
    is_passing = category in (Category.API, Category.OTHER, Category.LOGIC)
    return is_passing and (waited or is_same_line)
