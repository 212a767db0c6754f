"""The name of a failed operation, and the attempts at it."""

from __future__ import annotations

from logmine.advice.operations import Candidate, Operation, OperationLoss
from logmine.analysis.compare.changes import Change
from logmine.render.document import Calls, Span
from logmine.render.views.evidence import Evidence
from logmine.render.views.phrases import operation

Row = OperationLoss | Candidate | Change


def named_attempts(row: Row, *sides: Evidence) -> tuple[Span, list[Calls | None]]:
    """The name in the order in which it was typed, and the calls on each side."""
    attempts = [
        side.attempts(Operation(row.subcommand, row.kind, row.token, row.tool)) for side in sides
    ]
    argv = next((uses[0].argv for uses in attempts if uses), ())
    name = operation(row.tool, row.subcommand, row.kind, row.token, argv)
    title = f"Failed attempts at {name.text}"
    return name, [side.calls(title, uses) for side, uses in zip(sides, attempts, strict=True)]
