"""The ways out of a failure: what an agent tried, and what a suggestion asks for."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from logmine.records.verdict import Actor


class Action(StrEnum):
    """docs/suggestions.md has an example of each."""

    # The tool comes to accept what agents type.
    ALIAS = "alias"
    NAMED_FLAG = "named_flag"
    REORDER = "reorder"
    NORMALIZE = "normalize"
    IMPLEMENT = "implement"
    DEFAULT = "default"
    NON_INTERACTIVE = "non_interactive"
    COMBINE = "combine"
    RESTORE = "restore"
    # The call changes, or what comes before it.
    PREPARE = "prepare"
    LOOK_UP = "look_up"
    ADD = "add"
    DROP = "drop"
    SUBSTITUTE = "substitute"
    CHANGE_FOLDER = "change_folder"
    CORRECT_PATH = "correct_path"
    QUOTE = "quote"
    RETRY = "retry"
    # The remedy is in a text, or a text is the fault.
    FOLLOW_RULE = "follow_rule"
    FOLLOW_MESSAGE = "follow_message"
    CORRECT_TEXT = "correct_text"
    # A hook puts another program in place of the typed one.
    CORRECT_HOOK = "correct_hook"
    # No remedy is known.
    INVESTIGATE = "investigate"


class Remedy(Struct, frozen=True, gc=False):
    """One way out of one failure.

    `new` and `old` hold only words that the agent typed, except that `new` of `FOLLOW_RULE` is
    the rule's sentence. Whatever a tool printed is in `quote`.
    """

    action: Action
    new: str = ""  # the step, flag, program or path to use
    old: str = ""  # what it replaces
    worked: bool | None = None  # None if it was not tried
    id: str | None = None  # the call that tried it or, for `CORRECT_TEXT`, that printed the text
    quote: str = ""
    shown: str = ""  # the command of that call, or the start of it
    actor: Actor | None = None  # where a rule or the program's role says who can act
