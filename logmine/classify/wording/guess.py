"""What a message most likely means."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.line.commands import Command
from logmine.classify.wording.arguments import read_arguments
from logmine.classify.wording.message import Message
from logmine.classify.wording.rejection import rejection
from logmine.classify.wording.terms import line_terms, shape_terms
from logmine.classify.wording.weights import ALWAYS, HEALTHY, Weights, chances, load_weights
from logmine.records.verdict import Category

_SURE = 0.5
_SURE_OF_INTERFACE = 0.65  # higher, since these errors become advice to change the tool


class Guess(Struct, frozen=True, gc=False):
    health: float  # the chance that the message tells of no failure
    chances: dict[Category, float]  # of each category, if it does tell of one
    category: Category  # the likeliest
    line: str  # the one that supports that category most
    kind: str | None  # only for an interface error, like the token
    token: str | None

    @property
    def is_sure(self) -> bool:
        bar = _SURE_OF_INTERFACE if self.category is Category.INTERFACE else _SURE
        return self.chances[self.category] >= bar


def terms_of(message: Message, command: Command) -> tuple[set[str], dict[str, set[str]]]:
    """All the terms of a message, and those of each line."""
    arguments = read_arguments(command)
    by_line = {line: line_terms(line, arguments) for line in message.lines}
    shape = shape_terms(message, arguments, is_runner=command.has("@runner"))
    return shape.union([ALWAYS], *by_line.values()), by_line


def guess_meaning(message: Message, command: Command) -> Guess:
    """The message must have at least one line."""
    weights = load_weights()
    terms, by_line = terms_of(message, command)
    scores = weights.categories.scores(terms)
    health = chances(scores)[HEALTHY]
    del scores[HEALTHY]
    likelihood = {Category(label): chance for label, chance in chances(scores).items()}
    category = max(likelihood, key=likelihood.__getitem__)
    line = max(by_line, key=lambda line: _support(category, by_line[line], weights))
    if category is not Category.INTERFACE:
        return Guess(health, likelihood, category, line, None, None)
    kinds = weights.kinds.scores(terms)
    kind, token = rejection(kinds, [line, *message.lines], read_arguments(command))
    return Guess(health, likelihood, category, line, kind, token)


def _support(category: Category, terms: set[str], weights: Weights) -> int:
    scores = weights.categories.scores(terms)
    return scores[category] - scores[HEALTHY]
