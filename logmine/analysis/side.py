"""All that a comparison needs to know about the calls on one side of its split."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.changes import Failures, failures_of
from logmine.analysis.confounders import Mix, mix_of
from logmine.analysis.operations import Operation
from logmine.analysis.rates import Sample, sample_of
from logmine.analysis.report import Report, build_report
from logmine.grammar.words import VALUE
from logmine.records.scope import Scope
from logmine.records.use import Use


class Side(Struct, frozen=True, kw_only=True):
    report: Report
    sample: Sample
    mix: Mix
    operations: list[Failures]

    def pooled_operations(self) -> set[Operation]:
        """Those that the report counts together, as `<value>`, and so does not name."""
        named = {
            Operation(row.subcommand, row.kind, row.token) for row in self.report.cost.operations
        }
        return {
            each.operation
            for each in self.operations
            if each.operation not in named and Operation(each.subcommand, each.kind, VALUE) in named
        }


def measure_side(tool: str, uses: Sequence[Use], scope: Scope, min_attempts: int) -> Side:
    return Side(
        report=build_report(tool, uses, scope=scope, min_attempts=min_attempts),
        sample=sample_of(uses),
        mix=mix_of(uses),
        operations=failures_of(uses),
    )
