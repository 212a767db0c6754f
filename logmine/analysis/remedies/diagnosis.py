"""All that one failure's thread shows of its cause and of the ways out."""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from logmine.analysis.remedies.causes import cause_of
from logmine.analysis.remedies.differences import differences
from logmine.analysis.remedies.hints import hints
from logmine.analysis.remedies.knowledge import reads_as, words
from logmine.analysis.remedies.look_ups import look_up
from logmine.analysis.remedies.origins import origin
from logmine.analysis.remedies.paths import near_path, other_folder
from logmine.analysis.remedies.purpose import Purpose, from_folder, label_of, purpose_of, roles_of
from logmine.analysis.remedies.sequel import Sequel, sequel_of
from logmine.analysis.remedies.steps import steps_between
from logmine.analysis.remedies.subjects import Subject, subject_of
from logmine.analysis.remedies.substitutes import substitutes
from logmine.analysis.retries.threads import Step, Thread
from logmine.classify.rules.book import RuleBook
from logmine.grammar.excerpts import around
from logmine.grammar.parameters import call_text
from logmine.records.call import is_mcp
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Kind

_LONGEST_SHOWN = 200


class Diagnosis(NamedTuple):
    """The fields of a `FollowUp` with these names."""

    cause: str
    label: str
    subject: str
    remedies: tuple[Remedy, ...]
    is_utility: bool
    is_ordinary: bool


def diagnose(failure: Step, thread: Thread, place: int, book: RuleBook) -> Diagnosis:
    """`place` is that of the failure's call in the thread."""
    run = failure.lead
    sequel = sequel_of(failure, thread, place, book)
    subject = subject_of(failure) if run.failed else Subject()
    found = [*_from_rule(failure, book), *_observed(sequel, *subject)]
    if run.failed:
        found += [*hints(sequel), *origin(failure, thread, place)]
    remedies = tuple(
        replace(each, shown=_shown(each, sequel)) if each.worked else each
        for each in found
        if each.action is Action.FOLLOW_RULE or not (each.new and reads_as("risky", each.new))
    )
    return Diagnosis(
        cause=cause_of(failure, subject, remedies),
        label=label_of(failure),
        subject=from_folder(subject.word, failure) if subject.is_path else subject.word,
        remedies=remedies,
        is_utility="@utility" in roles_of(failure, book),
        is_ordinary=run.kind in words("ordinary_kinds"),
    )


def _shown(remedy: Remedy, sequel: Sequel) -> str:
    step = next(step for step in sequel.later if step.call.id == remedy.id)
    call = step.call
    added = [name for name in call.parameters if name in remedy.new.split()]
    line = call.command or " ".join(filter(None, [call.tool, call.target, *added]))
    if is_mcp(call):
        line = call_text(call.tool or "", call.parameters, call.arguments)
    return around(line, remedy.new or label_of(sequel.failure), _LONGEST_SHOWN)


def _from_rule(failure: Step, book: RuleBook) -> list[Remedy]:
    rule = book.by_id.get(failure.lead.rule or "")
    return (
        [Remedy(Action.FOLLOW_RULE, rule.remedy, actor=rule.actor)] if rule and rule.remedy else []
    )


def _observed(sequel: Sequel, subject: str, is_path: bool) -> list[Remedy]:
    run = sequel.failure.lead
    if run.kind in (Kind.NOT_FOUND, Kind.COMMAND_NOT_FOUND):
        path = subject if is_path or "/" in subject else ""
        if found := list(other_folder(sequel, path)):
            return found
        if is_path and (found := list(near_path(sequel, subject))):
            return found
    found = [*steps_between(sequel), *differences(sequel, subject)]
    if not run.failed and _has_edit_before_retry(sequel):
        return [each for each in found if each.action is Action.PREPARE]
    if not any(each.worked for each in found):
        found += substitutes(sequel, subject, is_path=is_path)
    if run.kind == Kind.NOT_FOUND and not is_path:
        found += look_up(sequel)
    return found


def _has_edit_before_retry(sequel: Sequel) -> bool:
    between = sequel.later[: sequel.retried_at or 0]
    return any(purpose_of(step, sequel.book) is Purpose.EDIT for step in between)
