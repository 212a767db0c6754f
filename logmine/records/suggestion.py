"""Advice as users get it. docs/method.md describes every field."""

from enum import StrEnum

from msgspec import Struct

from logmine.records.recovery import Loss
from logmine.records.verdict import Actor, Category


class Action(StrEnum):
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
    RETRY = "retry"
    # The call changes, or what comes before it.
    PREPARE = "prepare"
    LOOK_UP = "look_up"
    ADD = "add"
    DROP = "drop"
    SUBSTITUTE = "substitute"
    CHANGE_FOLDER = "change_folder"
    CORRECT_PATH = "correct_path"
    QUOTE = "quote"
    ESCALATE = "escalate"
    # The remedy is in a text, or a text or a hook is at fault.
    FOLLOW_RULE = "follow_rule"
    FOLLOW_MESSAGE = "follow_message"
    CORRECT_TEXT = "correct_text"
    CORRECT_HOOK = "correct_hook"


class Basis(StrEnum):
    RETRY = "retry"  # it was seen to work
    MESSAGE = "message"  # the tool said so
    RULE = "rule"  # general knowledge


class Source(Struct, frozen=True, kw_only=True):
    """An earlier output that showed agents the form which was then rejected."""

    command: str  # that printed it
    line: str
    id: str  # of one such call
    failures: int  # that came after one


class Unsolved(Struct, frozen=True, kw_only=True):
    """A recurring cause, as far as its failures alone describe it."""

    id: str
    tool: str
    subcommand: str
    category: Category
    kind: str
    message: str  # with … for what differs between its calls; of a suggestion, that of `typed`
    attempts: int
    sessions: int
    projects: int
    saving: Loss  # what the failures cost
    calls: list[str]  # the latest first


class Suggestion(Unsolved, frozen=True, kw_only=True):
    action: Action
    actor: Actor
    basis: Basis
    # These two are for agents to obey. They hold our sentences and short words that agents typed.
    task: str
    agent_note: str | None
    change: str  # `task`, and then what only a person should read
    holds_in: list[str]  # the projects that it is advice for; none if it holds everywhere
    token: str | None
    target: str | None  # what the token should stand for, or the remedy's own words
    confirmed: int  # how often an agent tried this very remedy and succeeded
    tried: int
    typed: str  # a command that failed
    worked: str | None  # the command that then succeeded
    usage: str | None  # the words of `worked` after the program, with placeholders
    worked_since: bool  # the failing form succeeded after its last failure: the change is made
    hint: str | None  # the remedy that the message names
    learned_from: Source | None
    applied: bool = False  # `suggest` found its line in the project's or the user's instructions
