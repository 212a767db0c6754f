"""The learned weights: two logistic regressions over a message's terms."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import exp
from pathlib import Path

import msgspec
from msgspec import Struct

FILE = Path(__file__).with_name("weights.json")
HEALTHY = "ok"  # the label beside the categories
ALWAYS = "#always"  # the term that every message has
UNIT = 100  # weights are whole hundredths, so that every machine adds them alike


class Table(Struct, frozen=True):
    labels: tuple[str, ...]
    terms: dict[str, tuple[int, ...]]  # a weight for each label

    def scores(self, terms: Iterable[str]) -> dict[str, int]:
        rows = filter(None, map(self.terms.get, terms))
        totals = map(sum, zip([0] * len(self.labels), *rows, strict=True))
        return dict(zip(self.labels, totals, strict=True))


class Weights(Struct, frozen=True):
    categories: Table
    kinds: Table  # of an interface error


@cache
def load_weights() -> Weights:
    return msgspec.json.decode(FILE.read_bytes(), type=Weights)


def chances(scores: dict[str, int]) -> dict[str, float]:
    top = max(scores.values())
    odds = {label: exp((score - top) / UNIT) for label, score in scores.items()}
    total = sum(odds.values())
    return {label: each / total for label, each in odds.items()}
