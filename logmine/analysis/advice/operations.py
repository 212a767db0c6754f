"""Operations: interface errors grouped by what was asked for, whatever the arguments were."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct

from logmine.grammar.words import (
    TEXT,
    is_flag,
    shape_of,
)
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Category, Misuse, Outcome

# The kinds that name something the tool does not accept, as against something it misses.
REJECTIONS = frozenset(
    {
        Misuse.UNKNOWN_SUBCOMMAND,
        Misuse.UNKNOWN_FLAG,
        Misuse.INVALID_VALUE,
        Misuse.UNEXPECTED_ARGUMENT,
    }
)


class Operation(Struct, frozen=True, order=True, gc=False):
    """`token` is as typed, a shape such as `<id>`, or empty where the error names nothing."""

    subcommand: str
    kind: str
    token: str
    tool: str = ""


class Candidate(Struct, frozen=True, kw_only=True):
    """An operation that agents tried often enough to suggest that it should exist."""

    subcommand: str
    kind: str
    token: str
    attempts: int
    sessions: int
    first_seen: datetime | None
    last_seen: datetime | None
    example: str
    worked_since: bool  # the same form succeeded after its last failure
    tool: str = ""


def operation_of(use: Use) -> Operation | None:
    """The operation that an interface error attempted; None for any other use."""
    if use.category is not Category.INTERFACE or use.outcome is not Outcome.ERROR:
        return None
    kind, token = use.kind or "", use.token or ""
    if use.tool_type is ToolType.SHELL and use.program != use.tool:
        return None  # it is an operation of the program to blame, not of the shell
    if use.tool_type.has_parameters and kind == Misuse.UNKNOWN_SUBCOMMAND:
        # A server can add a tool that it lacks. A tool that is itself missing cannot be changed.
        return Operation("", kind, use.subcommand, use.tool_name) if use.subcommand else None
    if use.tool_type.has_parameters and token.partition(".")[0] in use.parameters:
        return Operation(use.subcommand, kind, token, use.tool_name)  # `filter.state` is no file
    shape = shape_of(token)
    if (
        kind == Misuse.UNKNOWN_FLAG
        and token.startswith("-")
        and shape == token
        and not is_flag(token)
    ):
        shape = TEXT  # such as `- a list item`
    return Operation(use.subcommand, kind, shape, use.tool_name)


def is_candidate(operation: Operation, attempts: int, min_attempts: int) -> bool:
    return operation.kind in REJECTIONS and bool(operation.token) and attempts >= min_attempts
