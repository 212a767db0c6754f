"""Error rates, with 95% intervals that take sessions, not calls, to be independent.

The interval is Wilson's, on the number of independent calls that the sessions are worth.
docs/statistics.md gives the reasoning and the measured coverage.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import log, sqrt
from typing import NamedTuple

from msgspec import Struct

from logmine.records.use import Use

Interval = tuple[float, float]

_Z = 1.959964
# Clustering runs from 0, if calls fail independently, to 1, if sessions fail all or nothing.
_ASSUMED = 0.5  # where the sessions cannot show it
_ASSUMED_WEIGHT = 3  # that assumption weighs as much as this many sessions


class Alike(NamedTuple):
    """A number of sessions that each had these calls and errors."""

    calls: int
    errors: int
    sessions: int


Sample = list[Alike]
"""All that an interval depends on. It names no session, so a baseline can hold it."""


class Rate(Struct, frozen=True, kw_only=True):
    """With no calls there is no rate and no interval."""

    calls: int
    errors: int
    error_rate: float | None
    interval: Interval | None
    sessions: int


def sample_of(uses: Iterable[Use]) -> Sample:
    calls: dict[tuple[str, str], int] = {}
    errors: dict[tuple[str, str], int] = {}
    for use in uses:
        if use.ran:
            session = use.session
            calls[session] = calls.get(session, 0) + 1
            if use.failed:
                errors[session] = errors.get(session, 0) + 1
    return sample_of_counts((count, errors.get(session, 0)) for session, count in calls.items())


def sample_of_counts(sessions: Iterable[tuple[int, int]]) -> Sample:
    """The sample for each session's (calls, errors)."""
    alike = Counter((calls, errors) for calls, errors in sessions if calls)
    return [Alike(calls, errors, count) for (calls, errors), count in sorted(alike.items())]


def count_calls(sample: Sample) -> int:
    return sum(calls * sessions for calls, _, sessions in sample)


def count_errors(sample: Sample) -> int:
    return sum(errors * sessions for _, errors, sessions in sample)


def rate_of(sample: Sample) -> Rate:
    calls, errors = count_calls(sample), count_errors(sample)
    return Rate(
        calls=calls,
        errors=errors,
        error_rate=errors / calls if calls else None,
        interval=estimate(sample).interval if calls else None,
        sessions=sum(alike.sessions for alike in sample),
    )


class Estimate(NamedTuple):
    """A rate, and the number of independent calls that would fix it as well."""

    rate: float
    effective_calls: float

    @property
    def interval(self) -> Interval:
        """Wilson's interval, whose continuity correction keeps it honest on a handful of calls."""
        if self.effective_calls <= 1:  # one session shows nothing of how sessions differ
            return 0.0, 1.0
        step = 0.5 / self.effective_calls
        return self._lowest(self.rate - step), 1 - self._lowest(1 - self.rate - step)

    @property
    def margins(self) -> tuple[float, float]:
        """How far the rate may lie below and above, when it is set against another.

        Wilson's interval leans towards a half, and so would trust a rate that a few stuck loops
        have raised. Neither margin is therefore less than the symmetric one.
        """
        low, high = self.interval
        symmetric = _Z * sqrt(self.rate * (1 - self.rate) / self.effective_calls)
        return (
            min(max(self.rate - low, symmetric), self.rate),
            min(max(high - self.rate, symmetric), 1 - self.rate),
        )

    def _lowest(self, rate: float) -> float:
        if rate <= 0:
            return 0.0
        pull = _Z**2 / self.effective_calls
        return (rate + pull / 2 - sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)


def estimate(sample: Sample, *, growth: float = 1, like: Sample | None = None) -> Estimate:
    """The estimate from a sample with calls, or from `growth` times as many such sessions.

    `like` is a sample whose errors should cluster alike. It informs the assumption, and what it
    shows is a floor: a side is not trusted more because it happened to miss a stuck loop.
    """
    calls, size = count_calls(sample), _typical_size(sample)
    sessions = growth * calls / size  # a few long sessions among many short ones count as few
    assumed, least = _ASSUMED, 0.0
    if like and (other_size := _typical_size(like)) >= 2:
        assumed = min(log(_design_effect(like, _ASSUMED, 1), other_size), 1)
        least = min(log(_seen_design_effect(like), other_size), 1)
    design_effect = max(_design_effect(sample, assumed, growth), size**least)
    widened = design_effect * (_student_t(sessions) / _Z) ** 2
    # Widening stops where sessions fail all or nothing. A stuck loop can show more scatter still.
    worth = growth * calls / max(min(widened, size), design_effect)
    return Estimate(count_errors(sample) / calls, worth if sessions > 1 else 1)


def _typical_size(sample: Sample) -> float:
    """The length of the session that the average call is in."""
    return sum(calls * calls * sessions for calls, _, sessions in sample) / count_calls(sample)


def _design_effect(sample: Sample, clustering: float, growth: float) -> float:
    """How many calls are worth one independent call.

    Few sessions, or few with errors, mostly show less scatter than there is. So where they show
    less than `clustering` implies, the two are blended by the weight of evidence.
    """
    size = _typical_size(sample)
    evidence = growth * min(
        count_calls(sample) / size - 1,
        sum(sessions for _, errors, sessions in sample if errors),
        sum(sessions for calls, errors, sessions in sample if errors < calls),
    )
    trust = evidence / (evidence + _ASSUMED_WEIGHT)
    seen = _seen_design_effect(sample)
    assumed: float = size**clustering
    return max(trust * seen + (1 - trust) * assumed, seen)


def _seen_design_effect(sample: Sample) -> float:
    """The cluster-robust variance over the binomial one, and at least 1.

    A long session pulls the rate towards its own, so each residual is scaled up by its share.
    """
    total = count_calls(sample)
    rate = count_errors(sample) / total
    if rate in (0, 1) or sample[0].calls == total:
        return 1
    scatter = sum(
        sessions * (errors - rate * calls) ** 2 / (1 - calls / total)
        for calls, errors, sessions in sample
    )
    return max(scatter / (total * rate * (1 - rate)), 1)


def _student_t(freedom: float) -> float:
    """The 97.5% point of Student's t by Fisher's expansion: within 1% from 2 degrees up."""
    return _Z + 2.37227 / freedom + 2.8225 / freedom**2 + 2.55585 / freedom**3 + 1.5895 / freedom**4
