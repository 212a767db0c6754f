"""Operations: interface errors grouped by what was asked for, whatever the arguments were."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from logmine.analysis.prompts import bypass_in
from logmine.grammar.words import (
    NUMBER,
    SHAPES,
    TEXT,
    asks_for_help,
    is_flag,
    positionals_of,
    shape_of,
    split_at_subcommand,
    words_of,
)
from logmine.records.use import Use
from logmine.records.verdict import Category, Outcome

# The kinds that name something the tool does not accept, as against something it misses.
REJECTIONS = frozenset(
    {"unknown_subcommand", "unknown_flag", "invalid_value", "unexpected_argument"}
)


class Operation(Struct, frozen=True, order=True, gc=False):
    """`token` is as typed, a shape such as `<id>`, or empty where the error names nothing."""

    subcommand: str
    kind: str
    token: str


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


def operation_of(use: Use) -> Operation | None:
    """The operation that an interface error attempted; None for any other use."""
    if use.category is not Category.INTERFACE or use.outcome is not Outcome.ERROR:
        return None
    kind, token = use.kind or "", use.token or ""
    if is_whole_line(use) and use.program != use.tool:
        return None  # it is an operation of the program to blame, not of the shell
    if not use.argv and kind == "unknown_subcommand":
        # A server lacks one of its tools. A tool that is itself missing has nothing to change.
        return Operation("", kind, use.subcommand) if use.subcommand else None
    shape = shape_of(token)
    if kind == "unknown_flag" and token.startswith("-") and shape == token and not is_flag(token):
        shape = TEXT  # such as `- a list item`
    return Operation(use.subcommand, kind, shape)


def is_whole_line(use: Use) -> bool:
    """Whether the tool in question is the shell itself, and not a program that it ran."""
    return use.command is not None and not use.invocations


def is_candidate(operation: Operation, attempts: int, min_attempts: int) -> bool:
    return operation.kind in REJECTIONS and bool(operation.token) and attempts >= min_attempts


def form_of(failure: Use) -> str:
    """How a failure arranged its words, such as `<id> <id> _`, for `successes`.

    It holds flag names and placeholders, and no logged value. It is empty for a use that has no
    operation, or whose token is not among its words.
    """
    operation = operation_of(failure)
    if operation is None:
        return ""
    words = words_of(failure.argv) if failure.argv else _names_in(failure)
    return _form(operation, words, named=not failure.argv)


def successes(
    failures: Mapping[Operation, Collection[str]], uses: Iterable[Use]
) -> Iterator[tuple[Operation, int]]:
    """Each place in `uses` where an operation succeeded in a form in which it has failed."""
    by_word: dict[str, list[Operation]] = defaultdict(list)
    by_subcommand: dict[str, list[Operation]] = defaultdict(list)
    for operation, forms in failures.items():
        if not any(forms):
            continue
        if operation.kind in REJECTIONS and operation.token not in SHAPES:
            by_word[operation.token].append(operation)
        else:
            by_subcommand[operation.subcommand].append(operation)
    if not by_word and not by_subcommand:
        return
    for index, use in enumerate(uses):
        for subcommand, words in _successful_runs(use):
            suspects = [*by_subcommand.get(subcommand, ())]
            for word in by_word.keys() & _list_items(words):
                suspects += (each for each in by_word[word] if _reaches(each, subcommand))
            for operation in suspects:
                form = _form(operation, words, named=not use.invocations)
                is_helped = operation.kind == "needs_terminal" and bypass_in(use, words)
                if form and form in failures[operation] and not is_helped:
                    yield operation, index


def _successful_runs(use: Use) -> Iterator[tuple[str, Sequence[str]]]:
    for each in use.invocations:
        if each.outcome is Outcome.OK and not asks_for_help(each.argv):
            yield each.subcommand, words_of(each.argv)
    if not use.invocations and use.outcome is Outcome.OK:
        yield use.subcommand, _names_in(use)


def _names_in(use: Use) -> list[str]:
    """All that is stored of a built-in or MCP call: the names of the tool and its arguments."""
    return [use.subcommand, *use.parameters]


def _list_items(words: Sequence[str]) -> list[str]:
    return [*words, *",".join(words).split(",")]


def _reaches(operation: Operation, subcommand: str) -> bool:
    if operation.kind == "unknown_subcommand":
        return f"{subcommand} ".startswith(f"{operation.subcommand} ".lstrip())
    return subcommand == operation.subcommand


def _form(operation: Operation, words: Sequence[str], *, named: bool) -> str:
    """The part of a call's arrangement that bears on an operation; empty if it is not that one."""
    token = operation.token
    if named:  # only the names of a tool's arguments are stored, so a bad value leaves no trace
        if operation.kind == "missing_argument" and token:
            return "" if token in words else "without <token>"
        is_name = operation.kind in REJECTIONS and operation.kind != "invalid_value"
        return "<token>" if is_name and token in words else ""
    leading, rest = split_at_subcommand(words, operation.subcommand)
    if operation.kind not in REJECTIONS:
        flags = sorted({word for word in words if is_flag(word)})
        return " ".join(["with", *flags, *("_" for _ in positionals_of(rest))])
    if operation.kind == "unknown_subcommand":
        first = next(iter(positionals_of(rest)), "")
        return "<token>" if token and shape_of(first) == token else ""
    if is_flag(token) and operation.kind != "invalid_value":
        return "<token>" if token in rest else "<token> first" if token in leading else ""
    positionals = [shape_of(word) for word in positionals_of(rest)]
    if token in positionals:
        return " ".join(
            word if word in SHAPES else "<token>" if word == token else "_" for word in positionals
        )
    for flag, value in pairwise(words):
        if is_flag(flag) and token in map(shape_of, _list_items([value])):
            # That `--limit 5` works says nothing about `--limit 5000`.
            return f"{flag} {'9' * len(value) if token == NUMBER else '<token>'}"
    return ""
