"""The difference between two rates, and whether chance could explain it."""

from bisect import bisect_left
from collections.abc import Callable
from enum import StrEnum
from math import ceil, hypot

from msgspec import Struct

from logmine.analysis.stats.rates import Estimate, Interval, clustering_of, count_calls, estimate
from logmine.records.tally import Sample

_GROWTHS = [1.05**step for step in range(1, 190)]  # up to ten thousand times the calls


class Conclusion(StrEnum):
    IMPROVED = "improved"
    WORSE = "worse"
    INCONCLUSIVE = "inconclusive"


class Difference(Struct, frozen=True, kw_only=True):
    difference: float  # after minus before
    interval: Interval
    verdict: Conclusion


class MoreCalls(Struct, frozen=True, kw_only=True):
    """Roughly how many more calls would give a verdict, if both rates stayed as they are."""

    before: int  # 0 unless that side is too uncertain for any number of later calls to do
    after: int


def estimate_sides(before: Sample, after: Sample) -> tuple[Estimate, Estimate]:
    """Give both sides the greater clustering, since one may just have missed a stuck loop."""
    return (
        estimate(before, least_clustering=clustering_of(after)),
        estimate(after, least_clustering=clustering_of(before)),
    )


def difference_of(before: Estimate, after: Estimate) -> Difference:
    """Newcombe's interval, which is built from the interval of each side."""
    before_low, before_high = before.interval
    after_low, after_high = after.interval
    difference = after.rate - before.rate
    low = difference - hypot(after.rate - after_low, before_high - before.rate)
    high = difference + hypot(after_high - after.rate, before.rate - before_low)
    verdict = Conclusion.INCONCLUSIVE
    if high < 0 or low > 0:
        verdict = Conclusion.IMPROVED if high < 0 else Conclusion.WORSE
    return Difference(difference=difference, interval=(low, high), verdict=verdict)


def more_calls_needed(before: Sample, after: Sample) -> MoreCalls | None:
    """None if there is a verdict already, or the rates are too close for there ever to be one."""
    earlier, later = estimate_sides(before, after)

    def settles(before_growth: float, after_growth: float) -> bool:
        difference = difference_of(_grown(earlier, before_growth), _grown(later, after_growth))
        return difference.verdict is not Conclusion.INCONCLUSIVE

    if settles(1, 1):
        return None
    if growth := _least_growth(lambda growth: settles(1, growth)):
        return MoreCalls(before=0, after=_added_calls(after, growth))
    if growth := _least_growth(lambda growth: settles(growth, growth)):
        return MoreCalls(before=_added_calls(before, growth), after=_added_calls(after, growth))
    return None


def _grown(side: Estimate, growth: float) -> Estimate:
    return Estimate(side.rate, side.effective_calls * growth)


def _least_growth(is_enough: Callable[[float], bool]) -> float | None:
    index = bisect_left(_GROWTHS, True, key=is_enough)
    return _GROWTHS[index] if index < len(_GROWTHS) else None


def _added_calls(sample: Sample, growth: float) -> int:
    """Rounded up to two figures, so as not to look exact."""
    calls = ceil(count_calls(sample) * (growth - 1))
    unit: int = 10 ** max(len(str(calls)) - 2, 0)
    return ceil(calls / unit) * unit
