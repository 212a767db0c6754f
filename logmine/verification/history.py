"""What the logs show of the old build's grammar, which a new build's help cannot."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from logmine.records.forms import Typed
from logmine.records.verdict import Misuse


class History:
    def __init__(self, invocations: Iterable[Typed]) -> None:
        self._next_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._refusals: set[tuple[tuple[str, ...], str | None]] = set()
        for typed in invocations:
            path = tuple(typed.subcommand.split())
            if typed.rejected:
                self._refusals.add((path, typed.kind))
            for words in (path, typed.argv[1:]) if typed.worked else ():
                for depth, word in enumerate(words):
                    self._next_words[words[:depth]].add(word)

    def next_words(self, path: tuple[str, ...]) -> set[str]:
        """The words that followed this path in calls that worked."""
        return self._next_words.get(path, set())

    def refused(self, path: tuple[str, ...], kind: Misuse) -> bool:
        """Whether this command ever refused a word as an unknown subcommand, or flag."""
        return (path, kind) in self._refusals
