"""What a build, a parser or a schema says about one form."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from logmine.records.forms import Typed
from logmine.verification.results import Basis

Name = tuple[str, str]  # of a form: a subcommand path, and a token after it


class Standing(Enum):
    """A probable answer is enough to say that nothing changed, but not that something did."""

    ACCEPTED = auto()
    PROBABLY_ACCEPTED = auto()
    UNASKED = auto()
    UNKNOWN = auto()
    PROBABLY_REFUSED = auto()
    REFUSED = auto()


class Answer(Struct, frozen=True):
    standing: Standing
    basis: Basis | None
    reason: str
    help_chars: int = 0  # the size of the help that the build prints in place of a refusal
    excuse: str = ""  # why the form may work for a user although it is refused here

    @property
    def accepts(self) -> bool:
        return self.standing in (Standing.ACCEPTED, Standing.PROBABLY_ACCEPTED)

    @property
    def refuses(self) -> bool:
        return self.standing in (Standing.REFUSED, Standing.PROBABLY_REFUSED)


class FormCheck(Struct, frozen=True):
    subcommand: str
    token: str
    answer: Answer
    is_name: bool = True  # otherwise the token may be a value

    @property
    def form(self) -> Name:
        return self.subcommand, self.token


class Checked(Struct, frozen=True):
    """The checks of one invocation."""

    blamed: FormCheck | None = None  # of the form that the tool rejected in the logs
    others: tuple[FormCheck, ...] = ()

    @property
    def all(self) -> tuple[FormCheck, ...]:
        return (self.blamed, *self.others) if self.blamed else self.others


class Answerer(Protocol):
    def check(self, invocations: Sequence[Typed]) -> dict[Typed, Checked]:
        """Find the forms in logged calls, and answer for each."""

    def answer(self, names: Sequence[Name]) -> dict[Name, Answer]:
        """Answer for forms of which only the names are known."""


def words_of(name: Name) -> tuple[str, ...]:
    return (*name[0].split(), name[1])


def name_of(words: Sequence[str]) -> Name:
    return " ".join(words[:-1]), "".join(words[-1:])


def accepted(basis: Basis, reason: str) -> Answer:
    return Answer(Standing.ACCEPTED, basis, reason)


def refused(basis: Basis, reason: str) -> Answer:
    return Answer(Standing.REFUSED, basis, reason)


def unlisted(reason: str) -> Answer:
    """For a name that the help lacks, and that may exist all the same."""
    return Answer(Standing.PROBABLY_REFUSED, Basis.HELP, reason)


def unknown(reason: str) -> Answer:
    return Answer(Standing.UNKNOWN, None, reason)


def unasked(reason: str) -> Answer:
    return Answer(Standing.UNASKED, None, reason)


ACCEPTED = accepted(Basis.PARSER, "The build accepts it.")
LISTED = accepted(Basis.HELP, "The help lists it.")
SKIPPED = unasked("It was left out by --skip.")
