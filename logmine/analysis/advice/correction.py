"""What mended one rejected call."""

from __future__ import annotations

from enum import IntEnum

from msgspec import Struct

from logmine.records.remedy import Action


class Strength(IntEnum):
    """How much one sighting of a correction proves."""

    WEAK = 1  # it may be chance, unless most agents do the same
    FAIR = 2  # the arguments agree, but the two names have nothing in common
    STRONG = 3


class Correction(Struct, frozen=True, gc=False):
    action: Action
    target: str | None
    strength: Strength
    token: str | None = None  # where the error's message did not name the word at fault
