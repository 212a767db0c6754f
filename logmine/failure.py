"""Expected failures: each has a kind with its own exit status, a cause and a next step."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

OWN_HELP = "logmine schema"  # a hint, which the command line turns into the typed command's help


class ErrorKind(IntEnum):
    """What went wrong. The value is the exit status of the command line."""

    INTERNAL = 1
    USAGE = 2
    INPUT = 3
    NO_DATA = 4
    RULES = 5
    STORE = 6
    GATE = 7
    OUTPUT = 8
    INTERRUPTED = 130


MEANINGS = {
    ErrorKind.INTERNAL: "A bug in logmine.",
    ErrorKind.USAGE: "A wrong call: an unknown command or flag, a bad value, or bad SQL.",
    ErrorKind.INPUT: "A file, repository, revision or baseline is missing or unusable.",
    ErrorKind.NO_DATA: "No stored call matches: an empty store, an unknown tool, an empty side.",
    ErrorKind.RULES: "A rules file has a mistake.",
    ErrorKind.STORE: "The store is damaged, newer, not a store, or cannot be written.",
    ErrorKind.GATE: "The limit set by --fail-on or --max-error-rate was passed.",
    ErrorKind.OUTPUT: "The result could not be written.",
    ErrorKind.INTERRUPTED: "Stopped by Ctrl-C.",
}


class LogmineError(Exception):
    """An expected failure.

    Attributes:
        kind: The family of the failure; its value is the exit status.
        reason: A stable snake_case name for the cause, such as `unknown_tool`.
        message: The cause, for people.
        hint: A command to run next.
    """

    def __init__(self, kind: ErrorKind, reason: str, message: str, hint: str) -> None:
        super().__init__(kind, reason, message, hint)
        self.kind = kind
        self.reason = reason
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nTry: {self.hint}"


def conflict(message: str, hint: str = OWN_HELP) -> LogmineError:
    """For options that cannot go together."""
    return LogmineError(ErrorKind.USAGE, "conflicting_flags", message, hint)


def missing(message: str, hint: str) -> LogmineError:
    """For a call that lacks an argument or an option."""
    return LogmineError(ErrorKind.USAGE, "missing_argument", message, hint)


@contextmanager
def trying_to(action: str, kind: ErrorKind, reason: str, hint: str) -> Iterator[None]:
    """Report what the system refuses, as in `Cannot read a.json: Permission denied.`"""
    try:
        yield
    except OSError as error:
        message = f"Cannot {action}: {error.strerror or error}."
        raise LogmineError(kind, reason, message, hint) from error
