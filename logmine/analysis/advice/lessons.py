"""The suggestion for one recurring cause, in any category, from the remedies that it has shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from logmine.analysis.advice import sentences
from logmine.analysis.advice.operations import REJECTIONS
from logmine.analysis.advice.plain_words import were_typed
from logmine.analysis.advice.suggestion import Basis, Suggestion, as_typed, facts_of
from logmine.analysis.advice.votes import Vote, best_vote, count_votes, failed_hint, shared_remedy
from logmine.grammar.mentions import mentions
from logmine.records.follow_up import REWRITTEN_TO, TROUBLE_IN, Failure
from logmine.records.remedy import Action, Remedy
from logmine.records.use import ToolType
from logmine.records.verdict import Actor, Category, Kind

_LONGEST_QUOTE = 170
_LEAST_CURES = 3  # for a failing test or build, which any edit may have cured
_OWN_FAULTS = (Kind.CRASH, Kind.TOOL_FAULT)


class _Lesson(NamedTuple):
    action: Action
    basis: Basis
    task: str
    vote: Vote | None = None  # what was seen to work
    quote: str = ""  # the tool's own hint
    actor: Actor | None = None


def suggestion_for(failures: Sequence[Failure]) -> Suggestion | None:
    """None if the failures do not recur enough, or nothing true can be said of them."""
    votes = count_votes(failures)
    if failures[0].use.kind in REJECTIONS:  # doing without a feature is no remedy for its lack
        votes = [each for each in votes if each.remedy.new]
    if failures[0].use.failed:
        vote = best_vote(votes, failures)
    else:
        vote = next(filter(_cures_workload, votes), None)
        failures = vote.failures if vote else failures
    lesson = _lesson(failures, vote, votes) if len(failures) > 1 else None
    lesson = lesson or _taught_wrongly(failures)
    if lesson is None:
        return None
    seen = lesson.vote
    example, worked = _example(failures, seen)
    subcommands = Counter(each.use.subcommand for each in failures)
    quote = lesson.quote or " ".join((example.use.evidence or "").split())[:_LONGEST_QUOTE]
    is_told = lesson.quote and example.use.tool_type is ToolType.TOOL  # by the harness, at once
    actor = lesson.actor or _actor(example, lesson.action)
    task = lesson.task
    if lesson.action is Action.RETRY and actor is Actor.TOOL and seen:
        task = sentences.retry_itself(seen)
    change = f'{task} Its message: "{quote}"' if quote else task
    if lesson.action is Action.CORRECT_HOOK:  # no agent typed that name, so `task` cannot hold it
        change = f"{task} That program is `{example.use.tool_name}`."
    return Suggestion(
        **facts_of(failures),
        action=lesson.action,
        subcommand=next(iter(subcommands)) if len(subcommands) == 1 else "",
        token=example.use.token,
        target=seen.remedy.new or None if seen else None,
        task=task,
        change=change,
        actor=actor,
        basis=lesson.basis,
        confirmed=seen.worked if seen else 0,
        tried=seen.tried if seen else 0,
        typed=as_typed(example),
        message=example.use.evidence,
        hint=lesson.quote or None,
        worked=worked,
        worked_since=False,
        agent_note=lesson.task if seen and seen.worked and not is_told else None,
    )


def _example(failures: Sequence[Failure], vote: Vote | None) -> tuple[Failure, str | None]:
    """The shortest failure that the remedy cured, with the command that worked; else any."""
    cured = [
        (failure, each.shown)
        for failure in (vote.failures if vote else ())
        for each in failure.follow_up.remedies
        if vote and each.worked and (each.action, each.new) == (vote.remedy.action, vote.remedy.new)
    ]
    uncured = [(each, None) for each in (vote.failures if vote else failures)]
    return min(cured or uncured, key=lambda pair: len(as_typed(pair[0])))


def _lesson(
    failures: Sequence[Failure], vote: Vote | None, votes: Sequence[Vote]
) -> _Lesson | None:
    """From the best evidence to the weakest."""
    use, sessions = failures[-1].use, len({each.use.session for each in failures})
    hint = shared_remedy(failures, Action.FOLLOW_MESSAGE)
    quote = hint.quote if hint else ""
    if failures[0].follow_up.cause.startswith(REWRITTEN_TO):
        task = sentences.rewritten(failures)
        return _Lesson(Action.CORRECT_HOOK, Basis.MESSAGE, task, actor=Actor.ENVIRONMENT)
    if bad := failed_hint(votes):
        task = (
            f"The message of {sentences.commands(failures)} sends agents to `{bad.remedy.new}`,"
            " which does not help. Correct the message."
        )
        return _Lesson(Action.CORRECT_TEXT, Basis.RETRY, task, bad, bad.remedy.quote, Actor.TOOL)
    if rule := shared_remedy(failures, Action.FOLLOW_RULE):
        return _from_rule(rule, failures, vote, votes)._replace(quote=quote)
    if vote:
        task = sentences.seen_to_work(vote, votes)
        return _Lesson(vote.remedy.action, Basis.RETRY, task, vote, vote.remedy.quote or quote)
    if not use.failed or failures[-1].follow_up.is_ordinary or not use.evidence:
        return None
    if shared_remedy(failures, Action.CHANGE_FOLDER):
        return _Lesson(Action.CHANGE_FOLDER, Basis.RULE, sentences.WRONG_FOLDER)
    if use.category is Category.INTERFACE and use.token and use.token.startswith("-"):
        return None  # too rare to be a missing feature
    if hint and (sessions > 1 or len(failures) > 2):
        task = f"{sentences.if_it_fails(failures)}, do what its message says."
        return _Lesson(Action.FOLLOW_MESSAGE, Basis.MESSAGE, task, None, quote)
    if _persists(failures, sessions):
        return _Lesson(Action.INVESTIGATE, Basis.MESSAGE, sentences.without_remedy(failures))
    return None


def _taught_wrongly(failures: Sequence[Failure]) -> _Lesson | None:
    """A text that shows a form which does not work is at fault, however few have copied it."""
    use, source = failures[0].use, shared_remedy(failures, Action.CORRECT_TEXT)
    if source is None or not were_typed([use.token, use.subcommand, use.tool_name], [use]):
        return None
    is_its_own = source.new.split()[0] == use.program
    if not is_its_own and len(failures) < 2:
        return None
    form = " ".join(filter(None, [use.tool_name, use.subcommand, use.token]))
    actor = Actor.TOOL if is_its_own else Actor.ENVIRONMENT
    return _Lesson(Action.CORRECT_TEXT, Basis.MESSAGE, f"`{form}` is rejected.", actor=actor)


def _from_rule(
    rule: Remedy, failures: Sequence[Failure], vote: Vote | None, votes: Sequence[Vote]
) -> _Lesson:
    """The rule's sentence. It counts as seen to work only if agents did what it names."""
    task = f"{sentences.it_can_fail(failures)} {rule.new}"
    if named := next((each for each in votes if each.worked and _names(rule, each.remedy)), None):
        return _Lesson(Action.FOLLOW_RULE, Basis.RETRY, task, named, actor=rule.actor)
    if vote and (vote.worked > 1 or vote.remedy.action is Action.SUBSTITUTE):
        task = f"{sentences.seen_to_work(vote, votes)} {rule.new}"
        return _Lesson(vote.remedy.action, Basis.RETRY, task, vote, actor=rule.actor)
    return _Lesson(Action.FOLLOW_RULE, Basis.RULE, task, actor=rule.actor)


def _names(rule: Remedy, seen: Remedy) -> bool:
    words = seen.new.split() or ["quote" if seen.action is Action.QUOTE else ""]
    return all(mentions(rule.new.lower(), word.lower()) for word in words)


def _cures_workload(vote: Vote) -> bool:
    sessions = {each.use.session for each in vote.failures}
    return vote.worked >= _LEAST_CURES and len(sessions) > 1 and 3 * vote.worked >= 2 * vote.tried


def _persists(failures: Sequence[Failure], sessions: int) -> bool:
    use = failures[-1].use
    if use.category is Category.INTERFACE:
        return use.tool_type is not ToolType.PROGRAM or len(failures) > 3
    if use.category is Category.LOGIC:
        return (sessions > 1 and len(failures) > 2) or len(failures) > 4
    # Failures in a single session often come from the program that the agent is writing.
    is_often = len(failures) > (4 if use.category is Category.OTHER else 2)
    return sessions > 1 or is_often or use.kind in _OWN_FAULTS


def _actor(failure: Failure, action: Action) -> Actor:
    use, follow_up = failure.use, failure.follow_up
    can_change = Actor.AGENT if follow_up.is_utility else Actor.TOOL
    is_unmet = use.category is Category.INTERFACE and action is Action.INVESTIGATE
    if action is Action.RETRY or is_unmet or use.kind in _OWN_FAULTS:
        return can_change
    if action is Action.CHANGE_FOLDER:
        return Actor.AGENT
    if use.category in (Category.API, Category.AUTH) or use.kind == Kind.COMMAND_NOT_FOUND:
        return Actor.ENVIRONMENT
    if use.category is Category.OTHER and action is Action.INVESTIGATE:
        is_local = follow_up.is_utility or follow_up.cause.startswith(TROUBLE_IN)
        return Actor.ENVIRONMENT if is_local else Actor.TOOL
    return Actor.AGENT
