"""What a build, a parser or a schema says about one form."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from msgspec import Struct

from logmine.records.forms import Typed
from logmine.verification.results import Basis


class Name(NamedTuple):
    """Of a form."""

    subcommand: str  # the valid path before the token
    token: str

    @staticmethod
    def of(words: Sequence[str]) -> Name:
        return Name(" ".join(words[:-1]), "".join(words[-1:]))

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.subcommand.split(), self.token)

    @property
    def is_flag(self) -> bool:
        return self.token.startswith("-")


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

    @staticmethod
    def accepted(reason: str, basis: Basis = Basis.PARSER) -> Answer:
        return Answer(Standing.ACCEPTED, basis, reason)

    @staticmethod
    def refused(reason: str, basis: Basis = Basis.PARSER) -> Answer:
        return Answer(Standing.REFUSED, basis, reason)

    @staticmethod
    def unlisted(reason: str) -> Answer:
        """For a name that the help lacks, and that may exist all the same."""
        return Answer(Standing.PROBABLY_REFUSED, Basis.HELP, reason)

    @staticmethod
    def unknown(reason: str) -> Answer:
        return Answer(Standing.UNKNOWN, None, reason)

    @property
    def accepts(self) -> bool:
        return self.standing in (Standing.ACCEPTED, Standing.PROBABLY_ACCEPTED)

    @property
    def refuses(self) -> bool:
        return self.standing in (Standing.REFUSED, Standing.PROBABLY_REFUSED)


class FormCheck(Struct, frozen=True):
    form: Name
    answer: Answer
    is_name: bool = True  # otherwise the token may be a value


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


ACCEPTED = Answer.accepted("The build accepts it.")
LISTED = Answer.accepted("The help lists it.", Basis.HELP)
SKIPPED = Answer(Standing.UNASKED, None, "It was left out by --skip.")
