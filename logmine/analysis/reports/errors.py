"""From a figure in a report to the calls behind it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from logmine.analysis.advice.episodes import group_episodes
from logmine.analysis.advice.operations import operation_of
from logmine.analysis.messages import BLANK, ErrorGroup, group_errors
from logmine.grammar.words import VALUE
from logmine.records.follow_up import Failure
from logmine.records.scope import Scope
from logmine.records.use import Use
from logmine.records.verdict import Category, Certainty, Outcome
from logmine.store.queries import Uses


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
    masked: bool
    outcome: Outcome | None  # of calls that were set aside
    grep: str | None
    errors: int  # the number of calls that match
    calls: list[FailedCall]  # the latest first
    messages: list[ErrorGroup]  # those of `calls` that failed, the commonest first
    unclassified: list[ErrorGroup]  # those of `calls` that no rule explains
    scope: Scope


def list_errors(
    tool: str | None,
    uses: Uses,
    *,
    category: Category | None = None,
    kind: str | None = None,
    subcommand: str | None = None,
    token: str | None = None,
    masked: bool = False,
    outcome: Outcome | None = None,
    grep: str | None = None,
) -> ErrorList:
    """The report's errors, or those of them that pass every filter.

    What a report counts beside its errors is listed only when asked for: workload by its category
    or kind, and calls that were set aside by their outcome or kind.
    """
    path = None if subcommand is None else " ".join(subcommand.split())
    attempts = set() if token is None else _attempts_at(path, token, uses.failures())
    chosen = [
        use
        for use in uses.listed([outcome] if outcome else set(Outcome) - {Outcome.OK})
        if (category is None or use.category == category)
        and (kind is None or use.kind == kind)
        and (use.masked or not masked)
        and (grep is None or _mentions(use, grep))
        and (
            use.id in attempts
            or (path in (None, use.subcommand) and token in (None, use.token or ""))
        )
    ]
    errors = [use for use in chosen if use.failed]
    if errors or not (category or kind or outcome):  # a kind that errors have too means those
        chosen = errors
    return ErrorList(
        tool=tool,
        category=category,
        kind=kind,
        subcommand=path,
        token=token,
        masked=masked,
        outcome=outcome,
        grep=grep,
        errors=len(chosen),
        calls=[_row(use) for use in reversed(chosen)],
        messages=group_errors(use for use in chosen if use.outcome is Outcome.ERROR),
        unclassified=group_errors(filter(_is_unclassified, errors)),
        scope=uses.scope,
    )


def _attempts_at(path: str | None, token: str, failures: Sequence[Failure]) -> set[str]:
    """The ids of the calls that a report counts under this token, which may be a placeholder."""
    if token == VALUE:  # only what the agents did next shows which words are pooled
        groups = group_episodes(failures).items()
        attempts = [(operation, each.failure) for operation, group in groups for each in group]
    else:
        attempts = [
            (operation, each.use) for each in failures if (operation := operation_of(each.use))
        ]
    return {
        use.id
        for operation, use in attempts
        if operation.token == token and path in (None, operation.subcommand)
    }


def _mentions(use: Use, text: str) -> bool:
    """A group's message can be pasted as it is shown, since its blanks stand for anything."""
    logged = _folded(" ".join(filter(None, [use.evidence, use.command or use.tool, use.target])))
    return all(_folded(part) in logged for part in text.split(BLANK))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _row(use: Use) -> FailedCall:
    return FailedCall(**{name: getattr(use, name) for name in FailedCall.__struct_fields__})


def _is_unclassified(use: Use) -> bool:
    """A guessed verdict counts as unclassified too, since a rule would settle it."""
    rule = use.rule or "fallback."
    is_unexplained = use.category is Category.OTHER and rule.startswith("fallback.")
    return is_unexplained or use.certainty is Certainty.GUESS
