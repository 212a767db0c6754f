"""The panels of calls that a page's figures open, kept within a budget."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from logmine.render.document import Calls, ShownCall

MOST_IN_A_PANEL = 20


class Panel(Struct, frozen=True):
    id: str
    calls: Calls
    shown: list[ShownCall]


class Panels:
    """A template names each panel where its figure stands, and prints them all at the end."""

    def __init__(self, prefix: str, most_calls: int) -> None:
        self._prefix = prefix
        self._most_calls = most_calls
        self._named: dict[Calls, str] = {}
        self._in_sight: set[Calls] = set()
        self._is_folded = False

    def id_of(self, calls: Calls) -> str:
        if not self._is_folded:
            self._in_sight.add(calls)
        return self._named.setdefault(calls, f"{self._prefix}{len(self._named)}")

    def folded(self, caller: Callable[[], str]) -> str:
        """For `{% call %}`, around the part of a list that is out of sight at first."""
        was_folded, self._is_folded = self._is_folded, True
        text = caller()
        self._is_folded = was_folded
        return text

    def filled(self) -> list[Panel]:
        """Each gets one call. The figures in sight share the rest evenly, and then the others."""
        sizes = dict.fromkeys(self._named, 1)
        turns = sorted(
            (calls not in self._in_sight, size, place)
            for place, calls in enumerate(self._named)
            for size in range(1, min(calls.count, MOST_IN_A_PANEL))
        )
        figures = list(self._named)
        for _, _, place in turns[: max(self._most_calls - len(figures), 0)]:
            sizes[figures[place]] += 1
        return [
            Panel(id, calls, list(islice(calls.find(), sizes[calls])))
            for calls, id in self._named.items()
        ]
