"""What a message most likely means, by two logistic regressions over its terms."""

from collections.abc import Iterable
from functools import cache
from math import exp
from operator import itemgetter
from pathlib import Path

import msgspec
from msgspec import Struct

from logmine.classify.line.commands import Command
from logmine.classify.wording.message import Message
from logmine.classify.wording.misuse import (
    Support,
    rejection,
    rejects_unnamed_part,
    support_for_misuse,
)
from logmine.classify.wording.terms import Arguments, line_terms, read_arguments, shape_terms
from logmine.records.verdict import Category, Misuse

FILE = Path(__file__).with_name("weights.json")
HEALTHY = "ok"  # the label beside the categories
ALWAYS = "#always"  # the term that every message has
UNIT = 100  # weights are whole hundredths, so that every machine adds them alike

_SURE = 0.5
_LEAST_REST = 0.2
_WITHOUT_TOKEN = (Misuse.MISSING_ARGUMENT, Misuse.NEEDS_TERMINAL)
# Misuse is two in five of the examples, but one in seven of real errors. So a message that shows
# little about the shape of the call has a high bar, and must name a typed word.
_SURE_OF_INTERFACE = {Support.FULL: 0.55, Support.PARTIAL: 0.95}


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
def _load_weights() -> Weights:
    return msgspec.json.decode(FILE.read_bytes(), type=Weights)


def chances(scores: dict[str, int]) -> dict[str, float]:
    top = max(scores.values())
    odds = {label: exp((score - top) / UNIT) for label, score in scores.items()}
    total = sum(odds.values())
    return {label: each / total for label, each in odds.items()}


class Guess(Struct, frozen=True, gc=False):
    health: float  # the chance that the message tells of no failure
    chances: dict[Category, float]  # of each category, if it does tell of one
    category: Category  # the likeliest
    line: str  # the one that supports that category most
    kind: str | None  # only for an interface error, like the token
    token: str | None
    is_sure: bool


def terms_of(message: Message, command: Command) -> tuple[set[str], dict[str, set[str]]]:
    """All the terms of a message, and those of each line."""
    arguments = read_arguments(command)
    by_line = {line: line_terms(line, arguments) for line in message.lines}
    shape = shape_terms(message, arguments, is_runner=command.has("@runner"))
    return shape.union([ALWAYS], *by_line.values()), by_line


def guess_meaning(message: Message, command: Command, *, is_backed: bool = False) -> Guess:
    """The message must have a line. `is_backed` says that a rule has shown misuse already."""
    weights = _load_weights()
    terms, by_line = terms_of(message, command)
    scores = weights.categories.scores(terms)
    health = chances(scores)[HEALTHY]
    del scores[HEALTHY]
    likelihood = {Category(label): chance for label, chance in chances(scores).items()}
    typed = read_arguments(command)
    for category in sorted(likelihood, key=likelihood.__getitem__, reverse=True):
        line = max(by_line, key=lambda line: _weight_for(category, by_line[line], weights))
        if category is not Category.INTERFACE:
            break
        kind, token = rejection(weights.kinds.scores(terms), [line, *message.lines], typed)
        lines = (line, message.lines[0])
        support, line = max(
            ((support_for_misuse(each, kind, typed, is_guessed=True), each) for each in lines),
            key=itemgetter(0),
        )
        if token and kind not in _WITHOUT_TOKEN and not _names(line, token, typed):
            token = None  # some other line, such as a listing, repeats it
        if not (token or kind in _WITHOUT_TOKEN or rejects_unnamed_part(line)):
            support = min(support, Support.PARTIAL)
        if support or is_backed:
            bar = _SURE_OF_INTERFACE.get(support, 1) if token or support is Support.FULL else 1
            is_sure = likelihood[category] > bar
            return Guess(health, likelihood, category, line, kind, token, is_sure)
        rest = max(1 - likelihood[category], _LEAST_REST)  # the other categories share its chance
        likelihood = {each: chance / rest for each, chance in likelihood.items()} | {category: 0.0}
    return Guess(health, likelihood, category, line, None, None, likelihood[category] >= _SURE)


def _names(line: str, token: str, typed: Arguments) -> bool:
    """A message names a value by itself or by its flag."""
    flags = [flag for flag, value in typed.values.items() if value == token]
    return any(word.lstrip("-") in line for word in (token, *flags))


def _weight_for(category: Category, terms: set[str], weights: Weights) -> int:
    scores = weights.categories.scores(terms)
    return scores[category] - scores[HEALTHY]
