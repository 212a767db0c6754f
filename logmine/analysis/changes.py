"""What became of each operation that failed on either side of a split."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.operations import Operation, form_of, last_successes, operation_of
from logmine.records.use import Use


class Status(StrEnum):
    FIXED = "fixed"  # it no longer fails, and the same form has worked
    PERSISTING = "persisting"
    NEW = "new"
    UNTRIED = "untried"  # it no longer fails, but has not been seen to work


class Change(Struct, frozen=True, kw_only=True):
    subcommand: str
    kind: str
    token: str
    before: int  # failed attempts
    after: int
    status: Status


class Failures(Struct, frozen=True, kw_only=True):
    """How often an operation failed on one side, and in which forms."""

    subcommand: str
    kind: str
    token: str
    attempts: int
    forms: list[str]

    @property
    def operation(self) -> Operation:
        return Operation(self.subcommand, self.kind, self.token)


def failures_of(uses: Iterable[Use]) -> list[Failures]:
    forms = defaultdict(list)
    for use in uses:
        if operation := operation_of(use):
            forms[operation].append(form_of(use))
    return [
        Failures(**asdict(operation), attempts=len(each), forms=sorted(set(each)))
        for operation, each in sorted(forms.items())
    ]


def find_changes(
    earlier: Iterable[Failures], later: Iterable[Failures], later_uses: Sequence[Use]
) -> list[Change]:
    """A change for each operation, in the order of `Status` and then the commonest first."""
    before = {each.operation: each for each in earlier}
    after = {each.operation: each for each in later}
    gone = {operation: each.forms for operation, each in before.items() if operation not in after}
    worked = last_successes(gone, later_uses)

    def status_of(operation: Operation) -> Status:
        if operation in gone:
            return Status.FIXED if operation in worked else Status.UNTRIED
        return Status.PERSISTING if operation in before else Status.NEW

    changes = [
        Change(
            **asdict(operation),
            before=before[operation].attempts if operation in before else 0,
            after=after[operation].attempts if operation in after else 0,
            status=status_of(operation),
        )
        for operation in sorted(before.keys() | after.keys())
    ]
    order = list(Status)
    return sorted(changes, key=lambda each: (order.index(each.status), -each.before - each.after))
