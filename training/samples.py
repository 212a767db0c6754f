"""Turn examples into the terms and labels that the weights are fitted to."""

from __future__ import annotations

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from logmine.classify.line.commands import read_line
from logmine.classify.line.run import run_of
from logmine.classify.rules.book import RuleBook, load_rulebook
from logmine.classify.rules.output import clean
from logmine.classify.wording.guess import HEALTHY, terms_of
from logmine.classify.wording.message import find_message
from training.examples import Example

RECORDED_WORTH = 2  # synthetic examples


class Sample(NamedTuple):
    terms: list[str]
    category: str
    kind: str | None
    worth: int


def make_samples(recorded: Sequence[Example], synthetic: Sequence[Example]) -> list[Sample]:
    book = load_rulebook()
    return [
        Sample(sorted(terms), each.category or HEALTHY, each.kind or _kind_by_token(each), worth)
        for examples, worth in ((recorded, RECORDED_WORTH), (synthetic, 1))
        for each in examples
        if (terms := _terms(each, book))
    ]


def digest(samples: list[Sample]) -> str:
    """Kept beside the weights, so that a test can tell when they are stale."""
    return blake2b(msgspec.json.encode(samples), digest_size=8).hexdigest()


def _terms(example: Example, book: RuleBook) -> set[str] | None:
    """None if the shell spoke, or if another command may have."""
    line, data = read_line(example.command, "bash", book), clean(example.output)
    blamed = (command for command in line.commands if command.identity.program == example.program)
    command = next(blamed, line.main)
    if example.category == "shell" or command is None:
        return None
    message = find_message(run_of(line, data).own_output(command), book)
    return terms_of(message, command)[0] if message.lines else None


def _kind_by_token(example: Example) -> str | None:
    """Recorded examples have no kind, but the place of the token often shows it."""
    token = example.token
    if not token or example.category != "interface":
        return None
    if token.startswith("-"):
        return "unknown_flag"
    if re.search(rf" --?\w[\w-]*[ =]\W?{re.escape(token)}", example.command):
        return "invalid_value"
    return "unknown_subcommand" if f"{example.program} {token}" in example.command else None
