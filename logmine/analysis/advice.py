"""What a tool's author should change, and what the errors cost until then."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.cost import Cost
from logmine.analysis.operations import Candidate
from logmine.analysis.suggestions import Suggestion
from logmine.records.use import Use
from logmine.records.verdict import Category

MIN_ATTEMPTS = 4


class Tolerance(Struct, frozen=True, kw_only=True):
    """The most that a more tolerant interface could remove: every interface error."""

    errors: int
    share: float  # of all errors
    remaining_rate: float  # the error rate without them


class Advice(Struct, frozen=True, kw_only=True):
    candidates: tuple[Candidate, ...]  # the most widespread first
    suggestions: tuple[Suggestion, ...]  # likewise, but those already made come last
    cost: Cost
    tolerance: Tolerance
    failed_after_help: int  # interface errors by an agent that had read the relevant help


def advise(uses: Sequence[Use], *, min_attempts: int = MIN_ATTEMPTS) -> Advice:
    """Advise on one tool from all its uses, in time order, including those that did not run."""
    return Advice(
        candidates=(),
        suggestions=(),
        cost=Cost(errors=sum(use.failed for use in uses)),
        tolerance=_tolerance(uses),
        failed_after_help=0,
    )


def _tolerance(uses: Sequence[Use]) -> Tolerance:
    calls = sum(use.ran for use in uses)
    errors = [use for use in uses if use.failed]
    removable = sum(use.category is Category.INTERFACE for use in errors)
    return Tolerance(
        errors=removable,
        share=removable / len(errors) if errors else 0.0,
        remaining_rate=(len(errors) - removable) / calls if calls else 0.0,
    )
