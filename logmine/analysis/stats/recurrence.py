"""Whether one cause is met in fewer sessions than before. docs/method.md says why."""

from collections.abc import Sequence
from enum import StrEnum
from math import exp, lgamma

from msgspec import Struct

# A cause draws attention only after this many sessions, so the test counts no outcome with fewer.
_NOTICED_FROM = 2
# Below the usual 5%, since a cause that draws attention had more than its share of bad luck.
LEVEL = 0.02
_AMONG_RIVALS = 1 / 30  # found by simulation: it keeps the commonest cause under 5% too


class Met(Struct, frozen=True):
    sessions: int  # that used the tool
    failed: int  # of those, the ones that met the cause


class State(StrEnum):
    STOPPED = "stopped"
    FEWER = "fewer"
    CONTINUES = "continues"
    TOO_EARLY = "too_early"


def state_of(before: Met, after: Met, rivals: Sequence[int] = ()) -> State:
    """`rivals` has the earlier sessions of each cause that could have been chosen.

    The first of many that are about as common had the most bad luck, so it must fall further.
    """
    rank = sum(each >= before.failed for each in rivals) or 1
    near = sum(2 * each >= max(before.failed, 2 * _NOTICED_FROM) for each in rivals) or 1
    if chance_of_fall(before, after) <= min(LEVEL, _AMONG_RIVALS * rank / near):
        return State.FEWER if after.failed else State.STOPPED
    return State.CONTINUES if after.failed else State.TOO_EARLY


def chance_of_fall(before: Met, after: Met) -> float:
    """Fisher's exact test, one-sided, given that the cause was common enough to be noticed."""
    failed = before.failed + after.failed
    least = max(min(_NOTICED_FROM, before.failed), failed - after.sessions)
    logs = {
        count: _log_choose(before.sessions, count) + _log_choose(after.sessions, failed - count)
        for count in range(least, min(failed, before.sessions) + 1)
    }
    highest = max(logs.values())
    weights = {count: exp(log - highest) for count, log in logs.items()}
    return sum(w for count, w in weights.items() if count >= before.failed) / sum(weights.values())


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
