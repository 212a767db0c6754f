"""Weigh what agents did after each failure, to choose at most one change for each operation."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from logmine.analysis.advice.correction import Correction, Strength
from logmine.analysis.advice.corrections import correction_of, renaming
from logmine.analysis.advice.episodes import Episode, count_fixes, count_sessions
from logmine.analysis.advice.forms import History
from logmine.analysis.advice.operations import REJECTIONS, Operation, is_candidate
from logmine.analysis.advice.parameter_corrections import by_mistake, has_one_value
from logmine.grammar.vocabulary import are_interchangeable, is_misspelt_verb, reads
from logmine.records.remedy import Action
from logmine.records.verdict import Misuse

_Proposal = tuple[Correction, Sequence[Episode]]


class Choice(Struct, frozen=True, kw_only=True):
    """The change chosen for an operation, and the episodes that speak for it."""

    operation: Operation
    episodes: Sequence[Episode]
    correction: Correction
    witnesses: Sequence[Episode]  # never empty
    is_made: bool  # the tool has since come to accept what failed
    worked_ever: bool  # in some call, the tool did accept it


def choose_changes(
    groups: Mapping[Operation, Sequence[Episode]],
    histories: Mapping[Operation, History],
    min_attempts: int,
) -> list[Choice]:
    choices = []
    mistakes = [(key, part) for key, group in groups.items() for part in by_mistake(group)]
    for operation, episodes in mistakes:
        history = histories[operation]
        is_utility = episodes[0].follow_up.is_utility  # it differs from machine to machine
        if not is_utility and _has_other_cause(operation, episodes, history):
            continue
        choice: _Proposal | None
        if operation.kind == Misuse.NEEDS_TERMINAL:
            choice = _without_prompt(episodes)
        else:
            choice = _agreed_correction(episodes) or _proposed_by_tool(episodes)
        if choice is None and (action := _missing(operation, len(episodes), history, min_attempts)):
            choice = Correction(action, None, Strength.FAIR), _makeshifts(episodes)
        if choice is not None:
            correction, witnesses = choice
            choices.append(
                Choice(
                    operation=operation,
                    episodes=episodes,
                    correction=correction,
                    witnesses=witnesses,
                    is_made=history.worked_since and not (history.worked_before or is_utility),
                    worked_ever=history.worked_ever,
                )
            )
    return choices


def _missing(
    operation: Operation, attempts: int, history: History, min_attempts: int
) -> Action | None:
    """What to ask for where agents keep trying something, and no correction does its job."""
    if operation.kind == Misuse.CONFLICTING_FLAGS and attempts >= min_attempts:
        return Action.COMBINE
    if not is_candidate(operation, attempts, min_attempts) or is_misspelt_verb(operation.token):
        return None
    is_made = history.worked_since and not history.worked_before
    return Action.RESTORE if history.worked_ever and not is_made else Action.IMPLEMENT


def _has_other_cause(operation: Operation, episodes: Sequence[Episode], history: History) -> bool:
    """Whether the tool does accept this form, so that an old copy or an empty variable failed."""
    if history.was_out_of_reach:
        return True
    if operation.kind in REJECTIONS:
        return history.worked_before and history.worked_since
    return len(episodes) == 1 and (history.worked_before or history.worked_since)


def _makeshifts(episodes: Sequence[Episode]) -> Sequence[Episode]:
    """The episodes that ended in the commonest workaround, or all of them if nothing worked."""
    ways: dict[tuple[object, ...], list[Episode]] = defaultdict(list)
    for episode in episodes:
        if episode.fix and not episode.worked_unchanged:
            ways[*episode.fix.path, episode.fix.flags - episode.goal.attempt.flags].append(episode)
    return max(ways.values(), key=len, default=episodes)


def _agreed_correction(episodes: Sequence[Episode]) -> _Proposal | None:
    """The commonest correction that has enough support for its strength."""
    # If any attempt has no word after the flag, the flag is a switch in all of them.
    is_switch = any(each.goal.value is None for each in episodes)
    votes: dict[tuple[object, ...], list[tuple[Correction, Episode]]] = defaultdict(list)
    for episode in episodes:
        found = _correction_in(episode)
        if found and not (is_switch and found.action is Action.NAMED_FLAG):
            target = None if found.action is Action.DEFAULT else found.target
            votes[found.action, target, found.token].append((found, episode))
    fixes = count_fixes(episodes)
    given_up = sum(each.retry is None for each in episodes)
    for ballots in sorted(votes.values(), key=len, reverse=True):
        witnesses = [episode for _, episode in ballots]
        correction, count = Counter(found for found, _ in ballots).most_common(1)[0]
        if correction.action is Action.DEFAULT and 2 * count <= len(ballots):
            correction = Correction(Action.DEFAULT, None, correction.strength, correction.token)
        if _is_supported(correction, witnesses, fixes, given_up):
            return correction, witnesses
    return None


def _correction_in(episode: Episode) -> Correction | None:
    """Where two things were wrong, the first retry shows what mended the first of them."""
    if episode.fix is None or episode.retry is None or episode.worked_unchanged:
        return None
    found = correction_of(episode.goal, episode.fix)
    if found or not episode.retry.use.failed or episode.retry.use.token == episode.goal.token:
        return found
    step = correction_of(episode.goal, episode.retry)
    is_kept = step and (step.target is None or step.target in episode.fix.words)
    return step if is_kept and episode.goal.subjects <= set(episode.fix.words) else None


def _is_supported(
    correction: Correction, witnesses: Sequence[Episode], fixes: int, given_up: int
) -> bool:
    support = count_fixes(witnesses)
    otherwise, stories = fixes - support, fixes + given_up
    if correction.action is Action.DEFAULT and support < 2:
        return False
    if correction.action is Action.DEFAULT and witnesses[0].failure.tool_type.has_parameters:
        return support == fixes and has_one_value(witnesses)
    if correction.strength is Strength.STRONG:
        return 3 * support >= otherwise
    if correction.strength is Strength.FAIR:
        return support > otherwise and 4 * support >= stories
    is_repeated = support >= 3 or count_sessions(witnesses) >= 2
    return is_repeated and 3 * support >= 2 * stories


def _proposed_by_tool(episodes: Sequence[Episode]) -> _Proposal | None:
    """A "did you mean" that means the same, unless agents saw it and did something else."""
    if count_fixes(episodes):
        return None
    for episode in reversed(episodes):
        token, proposal = episode.goal.token, episode.failure.did_you_mean
        if not proposal or proposal == token:
            continue
        name = proposal.rpartition(" ")[2]  # `install`: `pip install`
        # `reviews` asks to see them, while `review` makes one.
        asks_to_read = reads(token) or token.removesuffix("s") == name
        if are_interchangeable(token, name) and (reads(name) or not asks_to_read):
            was_tried = any(each.retry and each.retry.use.token == proposal for each in episodes)
            return None if was_tried else (renaming(episode.goal, proposal), [episode])
    return None


def _without_prompt(episodes: Sequence[Episode]) -> _Proposal | None:
    episodes = [each for each in episodes if each.failure.evidence]  # a hang may have any cause
    if not episodes:
        return None
    escapes: dict[str | None, list[Episode]] = defaultdict(list)
    for episode in episodes:
        if episode.fix and not episode.worked_unchanged:
            flags = sorted(episode.fix.flags - episode.goal.attempt.flags)
            escapes[" ".join(flags) or episode.bypass].append(episode)
    target = max(escapes, key=lambda flags: len(escapes[flags]), default=None)
    return Correction(Action.NON_INTERACTIVE, target, Strength.STRONG), escapes[target] or episodes
