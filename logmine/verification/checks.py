"""What a build, a parser or a schema says about one form."""

from __future__ import annotations

from enum import Enum, auto

from msgspec import Struct

from logmine.verification.results import Basis


class Standing(Enum):
    """A probable answer is enough to say that nothing changed, but not that something did."""

    ACCEPTED = auto()
    PROBABLY_ACCEPTED = auto()
    UNKNOWN = auto()
    PROBABLY_REFUSED = auto()
    REFUSED = auto()


class Answer(Struct, frozen=True):
    standing: Standing
    basis: Basis | None
    reason: str
    help_chars: int = 0  # the size of the help that the build prints in place of a refusal

    @property
    def accepts(self) -> bool:
        return self.standing in (Standing.ACCEPTED, Standing.PROBABLY_ACCEPTED)

    @property
    def refuses(self) -> bool:
        return self.standing in (Standing.REFUSED, Standing.PROBABLY_REFUSED)


class Check(Struct, frozen=True):
    subcommand: str
    token: str
    answer: Answer

    @property
    def form(self) -> tuple[str, str]:
        return self.subcommand, self.token


class Checked(Struct, frozen=True):
    """The checks of one invocation."""

    blamed: Check | None = None  # of the form that the tool rejected in the logs
    others: tuple[Check, ...] = ()


def accepted(basis: Basis, reason: str) -> Answer:
    return Answer(Standing.ACCEPTED, basis, reason)


def refused(basis: Basis, reason: str) -> Answer:
    return Answer(Standing.REFUSED, basis, reason)


def unlisted(reason: str) -> Answer:
    """For a name that the help lacks, and that may exist all the same."""
    return Answer(Standing.PROBABLY_REFUSED, Basis.HELP, reason)


def unknown(reason: str) -> Answer:
    return Answer(Standing.UNKNOWN, None, reason)
