"""From a figure in a report to the calls behind it."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct, convert
from msgspec.structs import asdict, astuple, replace

from logmine.advice.causes import ErrorGroup, group_errors
from logmine.advice.operations import by_operation
from logmine.records.cause import BLANK
from logmine.records.recovery import Failure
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


class ErrorFilter(Struct, frozen=True, kw_only=True):
    tool: str | None  # None for all tools
    category: Category | None
    kind: str | None
    subcommand: str | None
    token: str | None
    masked: bool
    outcome: Outcome | None  # of calls that were set aside
    grep: str | None


class ErrorList(ErrorFilter, frozen=True, kw_only=True):
    errors: int  # the number of calls that match
    calls: list[FailedCall]  # the latest first
    messages: list[ErrorGroup]  # those of `calls` that failed, the commonest first
    unclassified: list[ErrorGroup]  # those of `calls` that no rule explains
    scope: Scope


def list_errors(uses: Uses, wanted: ErrorFilter) -> ErrorList:
    """The report's errors, or those of them that pass every filter.

    What a report counts beside its errors is listed only when asked for: workload by its category
    or kind, and calls that were set aside by their outcome or kind.
    """
    wanted = replace(wanted, subcommand=wanted.subcommand and " ".join(wanted.subcommand.split()))
    _, category, kind, path, token, masked, outcome, grep = astuple(wanted)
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
    ids = {use.id for use in chosen}
    failures = [each for each in uses.failures() if each.use.id in ids]
    return ErrorList(
        **asdict(wanted),
        errors=len(chosen),
        calls=convert(chosen[::-1], list[FailedCall], from_attributes=True),
        messages=group_errors(failures),
        unclassified=group_errors(e for e in failures if e.use.failed and _is_unclassified(e.use)),
        scope=uses.scope,
    )


def _attempts_at(path: str | None, token: str, failures: Sequence[Failure]) -> set[str]:
    """The ids of the calls that a report counts under this token, which may be a placeholder."""
    return {
        each.use.id
        for operation, group in by_operation(failures).items()
        if operation.token == token and path in (None, operation.subcommand)
        for each in group
    }


def _mentions(use: Use, text: str) -> bool:
    """A group's message can be pasted as it is shown, since its blanks stand for anything."""
    logged = _folded(" ".join(filter(None, [use.evidence, use.command or use.tool, use.target])))
    return all(_folded(part) in logged for part in text.split(BLANK))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_unclassified(use: Use) -> bool:
    """A guessed verdict counts as unclassified too, since a rule would settle it."""
    rule = use.rule or "fallback."
    is_unexplained = use.category is Category.OTHER and rule.startswith("fallback.")
    return is_unexplained or use.certainty is Certainty.GUESS
