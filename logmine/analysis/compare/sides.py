"""All that a comparison needs to know about the calls on one side of its split."""

from __future__ import annotations

from msgspec import Struct

from logmine.advice.operations import Operation
from logmine.analysis.advising import Advice
from logmine.analysis.compare.changes import FailedForms, failed_forms_of
from logmine.analysis.compare.confounders import SPLITS, Mix
from logmine.analysis.reports.report import Report, measure
from logmine.grammar.words import VALUE
from logmine.records.tally import Sample
from logmine.store.queries import Uses


class Side(Struct, frozen=True, kw_only=True):
    report: Report
    sample: Sample
    mix: Mix
    operations: list[FailedForms]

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


def measure_side(tool: str | None, uses: Uses, min_attempts: int) -> tuple[Side, Advice]:
    report, samples, advice = measure(tool, uses, min_attempts=min_attempts, splits=SPLITS.values())
    side = Side(
        report=report,
        sample=samples["all"][""],
        mix={factor: dict(samples[split]) for factor, split in SPLITS.items()},
        operations=failed_forms_of(advice.failures),
    )
    return side, advice
