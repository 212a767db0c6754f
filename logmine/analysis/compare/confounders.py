"""Find what else changed across a split, and compare like with like."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.stats.difference import Conclusion, Difference, difference_of
from logmine.analysis.stats.rates import Estimate, count_calls, estimate
from logmine.records.tally import Sample

_SMALL_SHIFT = 0.1  # below this a factor is passed over
_LARGE_SHIFT = 0.5  # from this it is named, whatever it explains
_LEAST_EXPLAINED = 0.01  # of the rate; less is not worth a warning
_LEAST_OVERLAP = 0.05  # of each side's calls, for a like-for-like figure


class Factor(StrEnum):
    AGENT = "agent"
    MODEL = "model"
    VERSION = "version"
    PROJECT = "project"
    SUBCOMMAND = "subcommand"
    STATUS = "status"  # whether the log gives one, or the call is judged by its output


Mix = dict[Factor, dict[str, Sample]]
"""One side's sessions, for each value of each factor."""


class LikeForLike(Difference, frozen=True, kw_only=True):
    """Both rates on the values that both sides have, weighted alike."""

    before_rate: float
    after_rate: float


class Share(Struct, frozen=True, kw_only=True):
    """The part of each side's calls that had one value of a factor."""

    name: str
    before: float
    after: float


class Confounder(Struct, frozen=True, kw_only=True):
    factor: Factor
    shift: float  # the share of calls that would need another value for the sides to match
    fell: Share  # the value that lost most
    rose: Share
    like_for_like: LikeForLike | None  # None if the sides have too little in common


SPLITS = {
    **{factor: factor.value for factor in Factor},
    Factor.PROJECT: "folder",  # the name that two machines' checkouts of a project share
    Factor.SUBCOMMAND: "attempted",
}
"""The store's name for the samples of each factor."""


def find_confounders(
    before: Mix, after: Mix, overall: tuple[Estimate, Estimate]
) -> list[Confounder]:
    """The factors that shifted enough to explain or hide the difference between `overall`."""
    known = (factor for factor in Factor if factor in before)  # a baseline may lack the status
    measured = (_measure(factor, before[factor], after[factor], overall) for factor in known)
    difference = difference_of(*overall)
    found = {each.factor: each for each in measured if _matters(each, difference)}
    if Factor.AGENT in found:  # another agent has other versions, which says nothing new
        found.pop(Factor.VERSION, None)
    return list(found.values())


def _matters(confounder: Confounder, overall: Difference) -> bool:
    like = confounder.like_for_like
    if like is None or confounder.shift >= _LARGE_SHIFT:
        return True
    if like.verdict is overall.verdict is Conclusion.INCONCLUSIVE:
        return False  # there is no finding for it to explain, and it hides none
    explained = abs(overall.difference - like.difference)
    enough = max(abs(overall.difference) / 3, _LEAST_EXPLAINED)
    return confounder.shift >= _SMALL_SHIFT and explained >= enough


def _measure(
    factor: Factor,
    before: Mapping[str, Sample],
    after: Mapping[str, Sample],
    overall: tuple[Estimate, Estimate],
) -> Confounder:
    earlier, later = _shares(before), _shares(after)
    shares = [
        Share(name=name, before=earlier.get(name, 0.0), after=later.get(name, 0.0))
        for name in sorted(earlier.keys() | later.keys())
    ]
    common = [share for share in shares if share.before and share.after]
    overlap = min(sum(share.before for share in common), sum(share.after for share in common))
    return Confounder(
        factor=factor,
        shift=sum(abs(share.after - share.before) for share in shares) / 2,
        fell=min(shares, key=lambda share: share.after - share.before),
        rose=max(shares, key=lambda share: share.after - share.before),
        like_for_like=_like_for_like(before, after, overall) if overlap >= _LEAST_OVERLAP else None,
    )


def _shares(samples: Mapping[str, Sample]) -> dict[str, float]:
    calls = {name: count_calls(sample) for name, sample in samples.items()}
    total = sum(calls.values())
    return {name: count / total for name, count in calls.items()}


def _like_for_like(
    before: Mapping[str, Sample], after: Mapping[str, Sample], overall: tuple[Estimate, Estimate]
) -> LikeForLike:
    """Mantel and Haenszel's weights favour the values that are well attested on both sides."""
    weights = {
        name: 1 / (1 / count_calls(before[name]) + 1 / count_calls(after[name]))
        for name in sorted(before.keys() & after.keys())
    }
    earlier = _reweigh(before, weights, overall[0])
    later = _reweigh(after, weights, overall[1])
    difference = difference_of(earlier, later)
    return LikeForLike(**asdict(difference), before_rate=earlier.rate, after_rate=later.rate)


def _reweigh(
    samples: Mapping[str, Sample], weights: Mapping[str, float], side: Estimate
) -> Estimate:
    # A session can span many values, so take each value to cluster at least as much as its side.
    worth_of_a_call = side.effective_calls / sum(map(count_calls, samples.values()))
    errors = variance = 0.0
    for name, weight in weights.items():
        part = estimate(samples[name])
        errors += weight * part.rate
        variance += weight**2 / min(
            part.effective_calls, worth_of_a_call * count_calls(samples[name])
        )
    total = sum(weights.values())
    return Estimate(errors / total, total**2 / variance)


def describe(confounder: Confounder, verdict: Conclusion) -> str:
    """The warning about a confounder, in a comparison whose own verdict is `verdict`."""
    nouns = {Factor.VERSION: "client versions", Factor.STATUS: "exit statuses"}
    factor = confounder.factor
    moves = ", ".join(
        f"{share.name or 'not logged'} from {share.before:.0%} to {share.after:.0%}"
        for share in (confounder.fell, confounder.rose)
    )
    change = f"The mix of {nouns.get(factor, f'{factor}s')} changed ({moves} of calls)."
    like = confounder.like_for_like
    if like is None:
        return f"{change} The sides share too little to rule that out as a cause."
    low, high = like.interval
    return (
        f"{change} Like for like, {like.before_rate:.1%} became {like.after_rate:.1%} "
        f"({like.difference * 100:+.1f} points, {low * 100:+.1f} to {high * 100:+.1f}): "
        f"{'still ' if like.verdict is verdict else ''}{like.verdict}."
    )
