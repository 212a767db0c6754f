"""The probes that a verification starts with, worked out from the logs alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import takewhile

from logmine.grammar.words import is_flag, split_at_subcommand
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.build import HELP, is_name
from logmine.verification.flags import Order
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG


def planned_probes(invocations: Iterable[Typed]) -> list[list[str]]:
    """A real run reads the build's help first, and so leaves some out and rewords others."""
    probes = {probe for typed in invocations for probe in _probes(typed)} | {(HELP,)}
    ordered = sorted(probes, key=lambda words: (_path_of(words), len(words), words))
    return [list(probe) for probe in ordered]


def _path_of(probe: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(takewhile(lambda word: not word.startswith("-"), probe))


def _probes(typed: Typed) -> Iterator[tuple[str, ...]]:
    path = typed.subcommand.split()
    if typed.kind == Misuse.UNKNOWN_SUBCOMMAND and typed.token:
        path.append(typed.token)
    if not all(map(is_name, path)):
        return
    for depth in range(len(path)):
        yield (*path[:depth], NONSENSE, HELP)
        yield (*path[: depth + 1], HELP)
    words = list(takewhile("--".__ne__, typed.argv[1:]))
    for command, part in zip(([], path), split_at_subcommand(words, " ".join(path)), strict=True):
        for word in filter(is_flag, part):
            name = word.partition("=")[0] if word.startswith("--") else word[:2]
            for flag in (NONSENSE_FLAG, name) if is_name(name) and name != HELP else ():
                yield (*command, *Order.HELP_FIRST.around(flag))
