"""logmine's opinion of a call. It is rebuilt from the archive whenever the rules change."""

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
    """The kinds of an interface error."""

    UNKNOWN_SUBCOMMAND = "unknown_subcommand"
    UNKNOWN_FLAG = "unknown_flag"
    INVALID_VALUE = "invalid_value"
    MISSING_ARGUMENT = "missing_argument"
    UNEXPECTED_ARGUMENT = "unexpected_argument"
    CONFLICTING_FLAGS = "conflicting_flags"
    NEEDS_TERMINAL = "needs_terminal"


class Kind(StrEnum):
    """The kinds of other errors that code refers to. Rules may add any others."""

    NOT_STARTED = "not_started"
    HARNESS = "harness"  # the client failed after the command had succeeded
    CLOSED_PIPE = "closed_pipe"  # no error: the reader of a pipe had read enough
    SYNTAX = "syntax"
    QUOTING = "quoting"
    JOINED_LINES = "joined_lines"
    HEREDOC = "heredoc"
    EXPANSION = "expansion"
    NOT_FOUND = "not_found"
    TOOL_FAULT = "tool_fault"
    REJECTED = "rejected"
    UNAUTHORIZED = "unauthorized"
    CONNECTION = "connection"
    NEGATIVE_ANSWER = "negative_answer"
    SCRIPT_FAILED = "script_failed"
    TRACEBACK = "traceback"
    CRASH = "crash"
    KILLED = "killed"
    TIMEOUT = "timeout"
    EXIT_CODE = "exit_code"  # an exit status that the rules give only a category
    UNSPECIFIED = "unspecified"  # the wording suggests only a category
    UNCLASSIFIED = "unclassified"
    NO_MESSAGE = "no_message"


class SetAside(StrEnum):
    """The kinds of `not_run` and `unknown`, where the log gives no `Reason`."""

    NO_RESULT = "no_result"
    UNREPORTED = "unreported"
    SKIPPED = "skipped"  # an earlier command stopped the line
    SUSPECT = "suspect"  # the line failed, and this may be the command that failed
    UNCERTAIN = "uncertain"  # the line may not have reached this command
    FAULT = "fault"  # logmine raised an exception while judging it


class Certainty(StrEnum):
    RULE = "rule"  # a rule, an exit status or the log itself gave the verdict
    GUESS = "guess"  # the learned weights did


class Actor(StrEnum):
    """Who can apply a remedy."""

    TOOL = "tool"  # its author changes it
    ENVIRONMENT = "environment"  # the user mends the machine or the repository
    AGENT = "agent"  # a line of instructions


class Judgement(Struct, frozen=True, kw_only=True, gc=False):
    """The fields shared by a whole call, one command in it, and one tool's part in it."""

    outcome: Outcome
    program: str | None = None
    subcommand: str = ""
    masked: bool = False  # an error that the log or the line's exit status does not show
    category: Category | None = None
    kind: str | None = None  # a `Misuse`, `Kind`, `SetAside` or `Reason`, or named by a rule
    token: str | None = None  # what an interface error rejected or missed, as typed
    rule: str | None = None
    certainty: Certainty = Certainty.RULE
    evidence: str | None = None  # the line of output that states the cause
    did_you_mean: str | None = None  # what the tool itself proposed for the token

    @property
    def ran(self) -> bool:
        """Whether it counts as a call in an error rate. The store keeps the answer for SQL."""
        return self.outcome is Outcome.OK or self.outcome is Outcome.ERROR

    @property
    def failed(self) -> bool:
        """Whether it counts as an error in an error rate. The store keeps this answer too."""
        return self.outcome is Outcome.ERROR and self.category is not Category.WORKLOAD


class Invocation(Judgement, frozen=True, kw_only=True, gc=False):
    """One command inside a shell call, seen through its wrappers."""

    position: int  # from 0, in the order written
    argv: tuple[str, ...]  # unquoted, starting with the program as written


class Verdict(Judgement, frozen=True, kw_only=True, gc=False):
    """For an error, the fields are those of the failure that decided the call."""

    invocations: tuple[Invocation, ...] = ()
