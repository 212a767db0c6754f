"""Turn what agents did after each failure into one change for each operation."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct


class Action(StrEnum):
    ALIAS = "alias"
    NAMED_FLAG = "named_flag"
    REORDER = "reorder"
    NORMALIZE = "normalize"
    IMPLEMENT = "implement"
    DEFAULT = "default"
    NON_INTERACTIVE = "non_interactive"


class Suggestion(Struct, frozen=True, kw_only=True):
    """A change to the tool, with the evidence for it."""

    action: Action
    subcommand: str
    kind: str
    token: str
    target: str | None  # what the token should stand for, where the action has such a thing
    change: str  # the suggestion as one phrase: "accept show as an alias of view"
    attempts: int
    sessions: int
    confirmed: int  # how often an agent made this very correction and succeeded
    typed: str  # a command that failed
    worked: str | None  # the command that then succeeded
    worked_since: bool  # the failing form succeeded after its last failure: the change is made
