"""Whether one cause is met in fewer sessions than before. docs/statistics.md has the method."""

from __future__ import annotations

from enum import StrEnum
from math import exp, lgamma

from msgspec import Struct

# A cause draws attention only after this many sessions, so the test counts no outcome with fewer.
_NOTICED_FROM = 2
# Below the usual 5%, since the commonest of many causes had more than its share of bad luck.
LEVEL = 0.02


class Met(Struct, frozen=True):
    sessions: int  # that used the tool
    failed: int  # of those, the ones that met the cause


class State(StrEnum):
    STOPPED = "stopped"
    FEWER = "fewer"
    CONTINUES = "continues"
    TOO_EARLY = "too_early"


def state_of(before: Met, after: Met) -> State:
    if chance_of_fall(before, after) <= LEVEL:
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
