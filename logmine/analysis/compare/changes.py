"""What became of each operation that failed on either side of a split."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.analysis.advice.forms import form_of, successes
from logmine.analysis.advice.operations import Operation, operation_of
from logmine.grammar.words import VALUE
from logmine.records.use import Use
from logmine.store.queries import Uses


class Status(StrEnum):
    FIXED = "fixed"  # it no longer fails, and the same form has worked
    PERSISTING = "persisting"
    NEW = "new"
    UNTRIED = "untried"  # it no longer fails, but has not been seen to work


class Change(Struct, frozen=True, kw_only=True):
    subcommand: str
    kind: str
    token: str
    tool: str
    before: int  # failed attempts
    after: int
    status: Status


class FailedForms(Struct, frozen=True, kw_only=True):
    """How often an operation failed on one side, and in which forms."""

    subcommand: str
    kind: str
    token: str
    attempts: int
    forms: list[str]
    tool: str = ""

    @property
    def operation(self) -> Operation:
        return Operation(self.subcommand, self.kind, self.token, self.tool)


def failed_forms_of(uses: Iterable[Use]) -> list[FailedForms]:
    forms = defaultdict(list)
    for use in uses:
        if operation := operation_of(use):
            forms[operation].append(form_of(use))
    return [
        FailedForms(**asdict(operation), attempts=len(each), forms=sorted(set(each)))
        for operation, each in sorted(forms.items())
    ]


def find_changes(
    earlier: Sequence[FailedForms],
    later: Sequence[FailedForms],
    later_uses: Uses,
    *,
    pooled: Collection[Operation] = (),
) -> list[Change]:
    """A change for each operation, in the order of `Status` and then the commonest first."""

    def as_reported(operation: Operation) -> Operation:
        return replace(operation, token=VALUE) if operation in pooled else operation

    before: Counter[Operation] = Counter()
    after: Counter[Operation] = Counter()
    for attempts, failures in ((before, earlier), (after, later)):
        for each in failures:
            attempts[as_reported(each.operation)] += each.attempts
    forms = {each.operation: each.forms for each in earlier}
    worked = {as_reported(operation) for operation, _ in successes(forms, later_uses)}

    def status_of(operation: Operation) -> Status:
        if operation not in after:
            return Status.FIXED if operation in worked else Status.UNTRIED
        return Status.PERSISTING if operation in before else Status.NEW

    changes = [
        Change(
            **asdict(operation),
            before=before[operation],
            after=after[operation],
            status=status_of(operation),
        )
        for operation in sorted(before | after)
    ]
    order = list(Status)
    return sorted(changes, key=lambda each: (order.index(each.status), -each.before - each.after))
