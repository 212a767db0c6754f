"""Weigh the remedies that many failures with one cause have shown, and pick those that hold."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from logmine.analysis.advice.plain_words import is_plain
from logmine.grammar.mentions import mentions
from logmine.records.follow_up import Failure
from logmine.records.remedy import Action, Remedy

# These remedies repeat so much of the failed call that one success is unlikely to be chance.
_TELLING = (
    Action.SUBSTITUTE, Action.CORRECT_PATH, Action.CHANGE_FOLDER, Action.QUOTE,
    Action.FOLLOW_MESSAGE, Action.LOOK_UP,
)  # fmt: skip
_INTERCHANGEABLE = (Action.SUBSTITUTE, Action.LOOK_UP)
_FEW = 5  # failures, among which one telling sighting is enough
_LEAST_SHARE = 0.2  # of the failures, in which a remedy must have worked


class Vote(NamedTuple):
    remedy: Remedy  # the latest sighting that worked, if any did
    worked: int  # a loop of failures that ends in one success counts once
    tried: int
    failures: list[Failure]  # that show it


def count_votes(failures: Sequence[Failure]) -> list[Vote]:
    """Every remedy that an agent tried, the one that worked most often first."""
    sightings: dict[tuple[Action, str, str], list[tuple[Remedy, Failure]]] = defaultdict(list)
    for failure in failures:
        for remedy in failure.follow_up.remedies:
            if remedy.worked is not None and all(
                map(is_plain, filter(None, (remedy.new, remedy.old)))
            ):
                sightings[remedy.action, remedy.new, remedy.old].append((remedy, failure))
    votes = [
        Vote(
            next((remedy for remedy, _ in reversed(seen) if remedy.worked), seen[-1][0]),
            len({remedy.id for remedy, _ in seen if remedy.worked}),
            len({remedy.id for remedy, _ in seen}),
            [failure for _, failure in seen],
        )
        for seen in sightings.values()
    ]
    # Of two remedies that were tried together, prefer the one that the message names.
    return sorted(votes, key=lambda v: (-v.worked, v.tried, not v.remedy.quote, len(v.remedy.new)))


def best_vote(votes: Sequence[Vote], failures: Sequence[Failure]) -> Vote | None:
    return next((vote for vote in votes if _holds(vote, failures)), None)


def with_alternatives(best: Vote, votes: Sequence[Vote]) -> list[str]:
    """The best remedy's words, and those of up to two others that did the same job."""
    action, old = best.remedy.action, best.remedy.old
    others = [
        vote.remedy.new
        for vote in votes
        if (vote.remedy.action, vote.remedy.old) == (action, old)
        and action in _INTERCHANGEABLE
        and 2 * vote.worked > vote.tried
    ]
    return list(dict.fromkeys([best.remedy.new, *others]))[:3]


def _holds(vote: Vote, failures: Sequence[Failure]) -> bool:
    if not vote.worked or 2 * vote.worked <= vote.tried:
        return False
    if vote.worked > 1:
        return len(vote.failures) >= _LEAST_SHARE * len(failures)
    message = vote.failures[0].use.evidence or ""
    own_words = vote.failures[0].follow_up.label.split()
    is_named = any(mentions(message, w) for w in vote.remedy.new.split() if w not in own_words)
    return len(failures) <= _FEW and (vote.remedy.action in _TELLING or is_named)


def failed_hint(votes: Sequence[Vote]) -> Vote | None:
    """A hint that agents followed more than once, and that never helped."""
    hints = [vote for vote in votes if vote.remedy.action is Action.FOLLOW_MESSAGE]
    has_helped = any(vote.worked for vote in hints)
    return None if has_helped else next((vote for vote in hints if vote.tried > 1), None)


def shared_remedy(failures: Sequence[Failure], action: Action) -> Remedy | None:
    """The rule's remedy or the message's hint, if half of the failures have one."""
    found = [r for each in failures for r in each.follow_up.remedies if r.action is action]
    outcomes = Counter(each.worked for each in found)
    if not found or 2 * len(found) < len(failures) or outcomes[False] > outcomes[True]:
        return None
    text = Counter(each.quote or each.new for each in found).most_common(1)[0][0]
    return next(each for each in found if text in (each.quote, each.new))
