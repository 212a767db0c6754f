"""Error rates, with 95% intervals that take sessions, not calls, to be independent.

The interval is Wilson's, on the number of independent calls that the sessions are worth.
docs/method.md gives the reasoning, and docs/measurements.md the coverage.
"""

from collections.abc import Mapping
from enum import StrEnum
from math import log, sqrt
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from logmine.records.tally import Sample

Interval = tuple[float, float]

_Z = 1.959964
_ASSUMED_CLUSTERING = 0.5  # where the sessions cannot show it: see `clustering_of`
_ASSUMED_WEIGHT = 2  # that assumption weighs as much as this many sessions


class Rate(Struct, frozen=True, kw_only=True):
    """With no calls there is no rate and no interval."""

    calls: int
    errors: int
    error_rate: float | None
    interval: Interval | None
    sessions: int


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
        sessions=_count_sessions(sample),
    )


class Estimate(NamedTuple):
    """A rate, and how many independent calls would measure it just as precisely."""

    rate: float
    effective_calls: float

    @property
    def interval(self) -> Interval:
        """Wilson's interval, whose continuity correction keeps it honest on a handful of calls."""
        if self.effective_calls <= 1:  # one session shows nothing of how sessions differ
            return 0.0, 1.0
        step = 0.5 / self.effective_calls
        return self._lowest(self.rate - step), 1 - self._lowest(1 - self.rate - step)

    def _lowest(self, rate: float) -> float:
        if rate <= 0:
            return 0.0
        pull = _Z**2 / self.effective_calls
        return (rate + pull / 2 - sqrt(pull * rate * (1 - rate) + pull**2 / 4)) / (1 + pull)


def estimate(sample: Sample, *, least_clustering: float = 0) -> Estimate:
    """The estimate from a sample that has calls."""
    calls = count_calls(sample)
    rate = count_errors(sample) / calls
    if _count_sessions(sample) == 1:
        return Estimate(rate, 1)
    design_effect = max(_design_effect(sample), _typical_size(sample) ** least_clustering)
    return Estimate(rate, max(calls / design_effect, 1))


def clustering_of(sample: Sample) -> float:
    """From 0, if calls fail independently, to 1, if sessions fail all or nothing.

    A session of n calls is worth n ** (1 - clustering) independent ones.
    """
    size = _typical_size(sample)
    return min(log(_seen_design_effect(sample), size), 1) if size >= 2 else 0


def _count_sessions(sample: Sample) -> int:
    return sum(alike.sessions for alike in sample)


def _typical_size(sample: Sample) -> float:
    """The length of the session that the average call is in."""
    return sum(calls * calls * sessions for calls, _, sessions in sample) / count_calls(sample)


def _design_effect(sample: Sample) -> float:
    """How many calls are worth one independent call.

    Few sessions, or few with errors, mostly show less scatter than there is. So where they show
    less than is assumed, the two are blended by the weight of evidence.
    """
    size = _typical_size(sample)
    evidence = min(
        count_calls(sample) / size - 1,  # a few long sessions among many short ones count as few
        sum(sessions for _, errors, sessions in sample if errors),
        sum(sessions for calls, errors, sessions in sample if errors < calls),
    )
    seen = _seen_design_effect(sample)
    assumed: float = size**_ASSUMED_CLUSTERING
    return max((evidence * seen + _ASSUMED_WEIGHT * assumed) / (evidence + _ASSUMED_WEIGHT), seen)


def _seen_design_effect(sample: Sample) -> float:
    """How far the rate moves as each session is left out, against the binomial variance."""
    all_calls, all_errors = count_calls(sample), count_errors(sample)
    if all_errors in (0, all_calls) or _count_sessions(sample) == 1:
        return 1
    rate = all_errors / all_calls
    jackknife = sum(
        sessions * ((all_errors - errors) / (all_calls - calls) - rate) ** 2
        for calls, errors, sessions in sample
    )
    return max(jackknife / (rate * (1 - rate) / all_calls), 1)


class Dimension(StrEnum):
    """What a rate can be split by."""

    AGENT = "agent"
    MODEL = "model"
    VERSION = "version"
    PROJECT = "project"


class Group(Rate, frozen=True, kw_only=True):
    name: str  # "" for no subcommand, or a value that the log lacks


def rank_groups(samples: Mapping[str, Sample]) -> list[Group]:
    """Most errors first; of two with as many, the one with the higher rate."""
    groups = [Group(name=name, **asdict(rate_of(sample))) for name, sample in samples.items()]
    return sorted(groups, key=lambda g: (-g.errors, -(g.error_rate or 0), -g.calls, g.name))
