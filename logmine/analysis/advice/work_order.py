"""One list of suggestions for all failures: checked against each other, and ranked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from logmine.analysis.advice import sentences
from logmine.analysis.advice.causes import group_by_cause
from logmine.analysis.advice.choices import Choice
from logmine.analysis.advice.lessons import suggestion_for
from logmine.analysis.advice.plain_words import is_plain
from logmine.analysis.advice.suggestion import MISSING, Basis, Suggestion, as_typed
from logmine.analysis.advice.tolerance import suggestion_of
from logmine.analysis.advice.votes import best_vote, count_votes, shared_remedy
from logmine.records.follow_up import Failure
from logmine.records.remedy import Action
from logmine.records.verdict import Actor, Certainty, Kind, Misuse
from logmine.store.queries import Uses

# A failure weighs one turn, and more for the time and tokens that it wasted.
_SECONDS_A_TURN = 60
_TOKENS_A_TURN = 2000
_HEAVIEST = 3
_MOST_A_SESSION = 5  # failures that count: an agent stuck in a loop is one piece of bad luck
_WITHOUT_REMEDY = 0.4  # of the weight, where it is not known what would help


def work_order(
    failures: Sequence[Failure], choices: Sequence[Choice], uses: Uses
) -> list[Suggestion]:
    """What saves most comes first, and what has been mended last."""
    by_id = {each.use.id: each for each in failures}
    suggestions = [_with_workaround(suggestion_of(choice), by_id) for choice in choices]
    taken = {id for each in suggestions for id in each.calls}
    groups = group_by_cause(each for each in failures if each.use.id not in taken)
    lessons = list(filter(None, map(suggestion_for, groups)))
    suggestions += _marked_if_mended(lessons, by_id, uses)
    sound = [_with_origin(each) for each in suggestions if _is_sound(each, by_id)]
    ranked = sorted(sound, key=lambda each: (each.worked_since, -_weight(each, by_id), each.change))
    return list(_without_contradictions(ranked, by_id))


def _with_workaround(suggestion: Suggestion, by_id: Mapping[str, Failure]) -> Suggestion:
    """Add the workaround that agents found. For a standard utility, that is all the advice."""
    failures = [by_id[id] for id in reversed(suggestion.calls)]
    votes = count_votes(failures) if suggestion.action in MISSING else []
    vote = best_vote([each for each in votes if each.remedy.new], failures)
    if vote:
        note = sentences.seen_to_work(vote, votes)
        meanwhile = f". Until then: {note[0].lower()}{note[1:]}"
        example = next(each for each in vote.failures if vote.remedy in each.follow_up.remedies)
        suggestion = replace(
            suggestion,
            typed=as_typed(example),
            message=example.use.evidence,
            change=suggestion.change + meanwhile,
            task=suggestion.task + meanwhile,
            agent_note=note,
            worked=vote.remedy.shown,
        )
    if failures[0].follow_up.is_utility:
        rule = shared_remedy(failures, Action.FOLLOW_RULE)
        known = [text for text in (suggestion.agent_note, rule and rule.new) if text]
        unknown = f"Agents call {sentences.commands(failures)} in a way that it rejects here."
        task = " ".join(known) or unknown
        change = task if suggestion.agent_note else f'{task} Its message: "{suggestion.message}"'
        return replace(suggestion, actor=Actor.AGENT, change=change, task=task)
    return suggestion


def _with_origin(suggestion: Suggestion) -> Suggestion:
    origin = suggestion.learned_from
    if origin is None or 3 * origin.failures < suggestion.attempts:
        return suggestion
    command = f"`{origin.command}`" if is_plain(origin.command) else "an earlier command"
    source = f" Agents learned this form from the output of {command}: correct that text."
    task = suggestion.task.removesuffix(".") + "." + source
    return replace(suggestion, task=task, change=suggestion.change.replace(suggestion.task, task))


def _is_sound(suggestion: Suggestion, by_id: Mapping[str, Failure]) -> bool:
    """Guessed verdicts need a remedy that was seen to work more than once."""
    is_guessed = all(by_id[id].use.certainty is Certainty.GUESS for id in suggestion.calls)
    return not is_guessed or (suggestion.basis is Basis.RETRY and suggestion.confirmed > 1)


def _marked_if_mended(
    lessons: Sequence[Suggestion], by_id: Mapping[str, Failure], uses: Uses
) -> Iterator[Suggestion]:
    """A cause is mended if, in every project, a failing line works only after the last failure."""
    mendable = {
        id(each): [by_id[call].use for call in each.calls]
        for each in lessons
        if each.actor is not Actor.AGENT and each.action not in (Action.RETRY, Action.PREPARE)
    }
    lines = {use.command for failed in mendable.values() for use in failed if use.command}
    worked = {(each.command, each.project): each.times for each in uses.lines_that_worked(lines)}
    for lesson in lessons:
        failed = mendable.get(id(lesson), [])
        first, last = (failed[-1].started_at, failed[0].started_at) if failed else (None, None)
        times = [
            (use.project, time)
            for use in failed
            for time in worked.get((use.command or "", use.project), [])
            if first and time > first
        ]
        is_mended = last is not None and all(time > last for _, time in times)
        is_everywhere = {project for project, _ in times} == {use.project for use in failed}
        yield replace(lesson, worked_since=is_mended and is_everywhere)


def _weight(suggestion: Suggestion, by_id: Mapping[str, Failure]) -> float:
    failures = [by_id[id] for id in suggestion.calls]
    in_session = Counter(each.use.session for each in failures)
    weight = sum(
        min(
            1 + each.follow_up.seconds / _SECONDS_A_TURN + each.follow_up.tokens / _TOKENS_A_TURN,
            _HEAVIEST,
        )
        * min(_MOST_A_SESSION / in_session[each.use.session], 1)
        for each in failures
    )
    return weight * (_WITHOUT_REMEDY if suggestion.action is Action.INVESTIGATE else 1)


def _without_contradictions(
    ranked: Iterable[Suggestion], by_id: Mapping[str, Failure]
) -> Iterator[Suggestion]:
    """Leave out one that sends agents to what a higher one says fails, or the other way round."""
    avoided: set[tuple[str | None, str]] = set()
    advised: set[tuple[str | None, str]] = set()
    for suggestion in ranked:
        failures = [by_id[id] for id in suggestion.calls]
        wrong, right = _wrong_and_right(suggestion, failures[0])
        projects = set() if suggestion.worked_since else {each.use.project for each in failures}
        avoids = {(project, wrong) for project in projects if wrong}
        advises = {(project, right) for project in projects if right}
        if avoids.isdisjoint(advised) and advises.isdisjoint(avoided):
            avoided |= avoids
            advised |= advises
            yield suggestion


def _wrong_and_right(suggestion: Suggestion, failure: Failure) -> tuple[str, str]:
    """The command or path that it says never works, and the one that it recommends."""
    if failure.use.tool_type.has_parameters and suggestion.kind == Misuse.INVALID_VALUE:
        return "", ""  # its token is a parameter that does work, with another value
    if suggestion.action in (Action.ALIAS, Action.NORMALIZE, Action.IMPLEMENT):
        place = f"{suggestion.tool} {suggestion.subcommand}".strip()
        return (
            f"{place} {suggestion.token}",
            f"{place} {suggestion.target}" if suggestion.target else "",
        )
    is_absent = (
        suggestion.action is Action.CORRECT_PATH or suggestion.kind == Kind.COMMAND_NOT_FOUND
    )
    is_swap = suggestion.action in (Action.SUBSTITUTE, Action.CORRECT_PATH)
    return (
        failure.follow_up.subject if is_absent else "",
        suggestion.target or "" if is_swap else "",
    )
