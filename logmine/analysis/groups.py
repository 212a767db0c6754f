"""Split a rate by subcommand, agent, model, client version or project."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import TypeVar

from msgspec.structs import asdict

from logmine.analysis.rates import Rate, Sample, rate_of, sample_of
from logmine.records.use import Use

Key = TypeVar("Key")


class Dimension(StrEnum):
    """What a rate can be split by."""

    AGENT = "agent"
    MODEL = "model"
    VERSION = "version"
    PROJECT = "project"

    def of(self, use: Use) -> str:
        """The use's value, or "" where the log has none."""
        if self is Dimension.VERSION:  # each agent numbers its own releases
            return f"{use.agent} {use.version}" if use.version else ""
        return getattr(use, self) or ""


class Group(Rate, frozen=True, kw_only=True):
    name: str  # "" for no subcommand, or a value that the log lacks


def samples_by(key: Callable[[Use], Key], uses: Iterable[Use]) -> dict[Key, Sample]:
    """A sample for each value of the key among the uses that ran."""
    members = defaultdict(list)
    for use in uses:
        if use.ran:
            members[key(use)].append(use)
    return {name: sample_of(group) for name, group in members.items()}


def rank_groups(samples: Mapping[str, Sample]) -> list[Group]:
    """Most errors first; of two with as many, the one with the higher rate."""
    groups = [Group(name=name, **asdict(rate_of(sample))) for name, sample in samples.items()]
    return sorted(groups, key=lambda g: (-g.errors, -(g.error_rate or 0), -g.calls, g.name))
