"""The panels of calls that a page's figures open, kept within a budget."""

from __future__ import annotations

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

    def id_of(self, calls: Calls) -> str:
        return self._named.setdefault(calls, f"{self._prefix}{len(self._named)}")

    def filled(self) -> list[Panel]:
        """Each gets one call. The rest of the budget goes to the figures with the most."""
        room = self._most_calls - len(self._named)
        sizes = {}
        for calls in sorted(self._named, key=lambda calls: -calls.count):
            sizes[calls] = max(min(calls.count, MOST_IN_A_PANEL, room + 1), 1)
            room -= sizes[calls] - 1
        return [
            Panel(id, calls, list(islice(calls.find(), sizes[calls])))
            for calls, id in self._named.items()
        ]
