"""logmine's opinion of a call. It is rebuilt from the archive whenever the rules change."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct


class Outcome(StrEnum):
    OK = "ok"
    ERROR = "error"
    NOT_RUN = "not_run"
    UNKNOWN = "unknown"


class Category(StrEnum):
    """Who has to change something."""

    INTERFACE = "interface"
    LOGIC = "logic"
    API = "api"
    AUTH = "auth"
    SHELL = "shell"
    WORKLOAD = "workload"
    OTHER = "other"


class Misuse(StrEnum):
    """The kinds of an interface error. Other categories take their kinds from the rules."""

    UNKNOWN_SUBCOMMAND = "unknown_subcommand"
    UNKNOWN_FLAG = "unknown_flag"
    INVALID_VALUE = "invalid_value"
    MISSING_ARGUMENT = "missing_argument"
    UNEXPECTED_ARGUMENT = "unexpected_argument"
    CONFLICTING_FLAGS = "conflicting_flags"
    NEEDS_TERMINAL = "needs_terminal"


class Judgement(Struct, frozen=True, kw_only=True, gc=False):
    """What is said alike of a whole call, of one command in it, and of one tool's part in it.

    `kind` of an outcome that is not an error says why it is set aside: a `Reason`, or
    `no_result`, `unreported`, `skipped` (an earlier command stopped the line), `suspect` (the
    line failed and the evidence blames no command) or `uncertain` (it may not have been reached).
    """

    outcome: Outcome
    program: str | None = None
    subcommand: str = ""
    masked: bool = False  # an error that the log or the line's exit status does not show
    category: Category | None = None
    kind: str | None = None
    token: str | None = None  # what an interface error rejected or missed, as typed
    rule: str | None = None
    evidence: str | None = None  # the line of output that the rule matched
    did_you_mean: str | None = None  # what the tool itself proposed for the token


class Invocation(Judgement, frozen=True, kw_only=True, gc=False):
    """One command inside a shell call, seen through its wrappers."""

    position: int  # from 0, in the order written
    argv: tuple[str, ...]  # unquoted, starting with the program as written


class Verdict(Judgement, frozen=True, kw_only=True, gc=False):
    """For an error, the fields are those of the failure that decided the call."""

    invocations: tuple[Invocation, ...] = ()
