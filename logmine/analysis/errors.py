"""From a figure in a report to the calls behind it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from logmine.analysis.messages import ErrorGroup, group_errors
from logmine.analysis.words import shape_of
from logmine.records.scope import Scope
from logmine.records.use import Use
from logmine.records.verdict import Category, Outcome


class FailedCall(Struct, frozen=True, kw_only=True):
    """A row of the list. Each field is the `Use`'s own."""

    id: str
    call_id: str
    agent: str
    session_id: str
    project: str | None
    started_at: datetime | None
    tool: str
    command: str | None
    target: str | None
    outcome: Outcome
    program: str | None
    subcommand: str
    category: Category | None
    kind: str | None
    token: str | None
    masked: bool
    rule: str | None
    evidence: str | None


class ErrorList(Struct, frozen=True, kw_only=True):
    tool: str | None  # None for all tools
    category: Category | None
    kind: str | None
    subcommand: str | None
    token: str | None
    errors: int  # the length of `calls`
    calls: list[FailedCall]  # the latest first
    unclassified: list[ErrorGroup]  # those of `calls` that no rule explains
    scope: Scope


def list_errors(
    tool: str | None,
    uses: Sequence[Use],
    *,
    scope: Scope,
    category: Category | None = None,
    kind: str | None = None,
    subcommand: str | None = None,
    token: str | None = None,
) -> ErrorList:
    """The report's errors, or those of them that pass every filter.

    What a report counts beside its errors is listed only when asked for: workload by its category
    or kind, and calls that were set aside by their kind. A token may be a shape, such as `<id>`.
    """
    path = None if subcommand is None else " ".join(subcommand.split())
    chosen = [
        use
        for use in uses
        if use.outcome is not Outcome.OK
        and (category is None or use.category == category)
        and (kind is None or use.kind == kind)
        and (path is None or use.subcommand == path)
        and (token is None or token in (use.token or "", shape_of(use.token or "")))
    ]
    errors = [use for use in chosen if use.failed]
    if errors or not (category or kind):  # a kind that errors have too means those errors
        chosen = errors
    return ErrorList(
        tool=tool,
        category=category,
        kind=kind,
        subcommand=path,
        token=token,
        errors=len(chosen),
        calls=[_row(use) for use in reversed(chosen)],
        unclassified=group_errors(filter(_is_unclassified, errors)),
        scope=scope,
    )


def _row(use: Use) -> FailedCall:
    return FailedCall(**{name: getattr(use, name) for name in FailedCall.__struct_fields__})


def _is_unclassified(use: Use) -> bool:
    return use.category is Category.OTHER and (use.rule or "fallback.").startswith("fallback.")
