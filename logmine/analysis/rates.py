"""Error rates, with 95% intervals that take sessions, not calls, to be independent.

The interval is Wilson's, on the number of independent calls that the sessions are worth.
docs/statistics.md gives the reasoning and the measured coverage.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from logmine.records.use import Use

Interval = tuple[float, float]

_Z = 1.959964
_ASSUMED_FREEDOM = 3  # the assumed design effect weighs as much as this many sessions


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
        step = 0.5 / self.effective_calls
        return self._lowest(self.rate - step), 1 - self._lowest(1 - self.rate - step)

    def _lowest(self, rate: float) -> float:
        if rate <= 0:
            return 0.0
        pull = _Z**2 / self.effective_calls
        return (rate + pull / 2 - sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)


def estimate(sample: Sample, growth: float = 1) -> Estimate:
    """The estimate from a sample with calls, or from `growth` times as many such sessions."""
    calls = count_calls(sample)
    rate = count_errors(sample) / calls
    return Estimate(rate, growth * calls / _design_effect(sample, calls, rate, growth))


def _design_effect(sample: Sample, calls: int, rate: float, growth: float) -> float:
    """How many calls are worth one independent call.

    It lies between 1 and the size of a typical call's session, which it reaches if sessions fail
    all or nothing. Few sessions, or few with errors, say little about it, so what they show is
    blended with the geometric middle of that range and then widened by Student's t.
    """
    largest = sum(size * size * sessions for size, _, sessions in sample) / calls
    if largest == calls and growth == 1:  # one session shows nothing of how sessions differ
        return largest
    freedom = min(
        growth * calls / largest - 1,  # a few long sessions among many short ones count as few
        growth * sum(sessions for _, errors, sessions in sample if errors),
        growth * sum(sessions for size, errors, sessions in sample if errors < size),
    )
    assumed = sqrt(largest)
    seen = _seen_design_effect(sample, calls, rate) if freedom and largest < calls else assumed
    blended = (freedom * seen + _ASSUMED_FREEDOM * assumed) / (freedom + _ASSUMED_FREEDOM)
    widening = (_student_t(freedom + _ASSUMED_FREEDOM) / _Z) ** 2
    return min(max(blended, 1) * widening, largest)


def _seen_design_effect(sample: Sample, calls: int, rate: float) -> float:
    """The cluster-robust variance over the binomial one.

    A long session pulls the rate towards its own, so each residual is scaled up by its share.
    """
    scatter = sum(
        sessions * (errors - rate * size) ** 2 / (1 - size / calls)
        for size, errors, sessions in sample
    )
    return scatter / (calls * rate * (1 - rate))


def _student_t(freedom: float) -> float:
    """The 97.5% point of Student's t by Fisher's expansion: within 0.2% from 3 degrees up."""
    return _Z + 2.37227 / freedom + 2.8225 / freedom**2 + 2.55585 / freedom**3 + 1.5895 / freedom**4
