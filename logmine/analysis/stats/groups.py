"""Split a rate by subcommand, agent, model, client version or project."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum

from msgspec.structs import asdict

from logmine.analysis.stats.rates import Rate, rate_of
from logmine.records.tally import Sample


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
