"""The two sides of a split, and what became of each operation that failed on either."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from logmine.advice.history import forms_of, in_the_same_form, wanted_successes
from logmine.advice.operations import Operation
from logmine.analysis.advising import Advice
from logmine.analysis.compare.causes import SavedCause
from logmine.analysis.compare.confounders import SPLITS, Mix
from logmine.analysis.reports.report import Report, measure
from logmine.grammar.words import VALUE
from logmine.records.tally import Sample
from logmine.store.queries import Uses


class ChangeStatus(StrEnum):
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
    status: ChangeStatus


class FailedForms(Struct, frozen=True, kw_only=True):
    """How often an operation failed on one side, and in which forms."""

    subcommand: str
    kind: str
    token: str
    attempts: int
    forms: list[str]
    tool: str

    @property
    def operation(self) -> Operation:
        return Operation(self.subcommand, self.kind, self.token, self.tool)


class Side(Struct, frozen=True, kw_only=True):
    """All that a comparison needs to know about the calls on one side."""

    report: Report
    sample: Sample
    mix: Mix
    operations: list[FailedForms]
    causes: list[SavedCause] | None = None  # of a baseline, in place of its failures
    cause_version: int = 0  # of their keys; 0 is a digest that no release can match

    def pooled_operations(self) -> set[Operation]:
        """The operations that the report pools as `<value>`, and so does not name."""
        named = {
            Operation(row.subcommand, row.kind, row.token, row.tool)
            for row in self.report.cost.operations
        }
        return {
            each.operation
            for each in self.operations
            if each.operation not in named
            and Operation(each.subcommand, each.kind, VALUE, each.tool) in named
        }


class Measured(NamedTuple):
    """A side with what it was made from, which a baseline has lost."""

    side: Side
    advice: Advice
    uses: Uses


def measure_side(tool: str | None, uses: Uses, min_attempts: int) -> Measured:
    report, samples, advice = measure(tool, uses, min_attempts=min_attempts, splits=SPLITS.values())
    side = Side(
        report=report,
        sample=samples["all"][""],
        mix={factor: dict(samples[split]) for factor, split in SPLITS.items()},
        operations=[
            FailedForms(**operation._asdict(), attempts=len(forms), forms=sorted(set(forms)))
            for operation, forms in sorted(forms_of(advice.failures).items())
        ],
    )
    return Measured(side, advice, uses)


def find_changes(earlier: Side, later: Side, later_uses: Uses) -> list[Change]:
    """A change for each operation, in the order of `ChangeStatus` and then the commonest first."""
    pooled = earlier.pooled_operations() | later.pooled_operations()

    def as_reported(operation: Operation) -> Operation:
        return operation._replace(token=VALUE) if operation in pooled else operation

    before: Counter[Operation] = Counter()
    after: Counter[Operation] = Counter()
    for attempts, side in ((before, earlier), (after, later)):
        for each in side.operations:
            attempts[as_reported(each.operation)] += each.attempts
    forms = {each.operation: each.forms for each in earlier.operations}
    successes = later_uses.successes(wanted_successes(forms))
    worked = {as_reported(operation) for operation, _ in in_the_same_form(forms, successes)}

    def status_of(operation: Operation) -> ChangeStatus:
        if operation not in after:
            return ChangeStatus.FIXED if operation in worked else ChangeStatus.UNTRIED
        return ChangeStatus.PERSISTING if operation in before else ChangeStatus.NEW

    changes = [
        Change(
            **operation._asdict(),
            before=before[operation],
            after=after[operation],
            status=status_of(operation),
        )
        for operation in sorted(before | after)
    ]
    order = list(ChangeStatus)
    return sorted(changes, key=lambda each: (order.index(each.status), -each.before - each.after))
