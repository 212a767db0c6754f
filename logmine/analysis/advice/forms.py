"""Whether an operation has also succeeded, in the very form in which it failed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from logmine.analysis.advice.episodes import Episode
from logmine.analysis.advice.operations import REJECTIONS, Operation, operation_of
from logmine.analysis.retries.prompts import bypass_in
from logmine.grammar.words import (
    NUMBER,
    SHAPES,
    asks_for_help,
    is_flag,
    positionals_of,
    shape_of,
    split_at_subcommand,
    words_of,
)
from logmine.records.tally import Success
from logmine.records.use import Use
from logmine.records.verdict import Misuse
from logmine.store.queries import Uses


class History(Struct, kw_only=True):
    worked_ever: bool = False
    worked_before: bool = False  # its first failure
    worked_since: bool = False  # its last failure
    was_out_of_reach: bool = False  # an MCP tool that may exist, on a server that was not connected


def histories_of(
    groups: Mapping[Operation, Sequence[Episode]], uses: Uses
) -> dict[Operation, History]:
    forms: dict[Operation, set[str]] = defaultdict(set)
    group_of: dict[Operation, Operation] = {}  # a group may pool several operations
    for group, episodes in groups.items():
        for episode in episodes:
            operation = operation_of(episode.failure) or group
            forms[operation].add(form_of(episode.failure))
            group_of[operation] = group
    # A fix can have the same form as the failure, as `copy B A` has after `copy A B`.
    corrections = {
        (group, each.fix.use.id)
        for group, episodes in groups.items()
        for each in episodes
        if each.fix and not each.worked_unchanged
    }
    histories = {group: History() for group in groups}
    for operation, success in successes(forms, uses, apart={id for _, id in corrections}):
        group = group_of[operation]
        first, last = (groups[group][place].failure.started_at for place in (0, -1))
        if (group, success.use.id) in corrections:
            continue
        histories[group].worked_ever = True
        if success.first and success.last:
            histories[group].worked_before |= first is not None and success.first < first
            histories[group].worked_since |= last is not None and success.last > last
    absent = [
        group
        for group, (first, *_) in groups.items()
        if group.kind == Misuse.UNKNOWN_SUBCOMMAND and first.failure.tool_type.has_parameters
    ]
    answering = uses.answering_servers() if absent else set()
    for group in absent:
        history = histories[group]
        history.was_out_of_reach = history.worked_before or group.tool not in answering
    return histories


def form_of(failure: Use) -> str:
    """How a failure arranged its words, such as `<id> <id> _`, for `successes`.

    It holds flag names and placeholders, and no logged value. It is empty for a use that has no
    operation, or whose token is not among its words.
    """
    operation = operation_of(failure)
    return _form(operation, failure) if operation else ""


def successes(
    failures: Mapping[Operation, Collection[str]], uses: Uses, *, apart: Collection[str] = ()
) -> Iterator[tuple[Operation, Success]]:
    """Where an operation succeeded in a form in which it has failed."""
    by_word: dict[tuple[str, str], list[Operation]] = defaultdict(list)
    by_subcommand: dict[tuple[str, str], list[Operation]] = defaultdict(list)
    for operation in (operation for operation, forms in failures.items() if any(forms)):
        if operation.kind in REJECTIONS and operation.token not in SHAPES:
            by_word[operation.tool, operation.token].append(operation)
        else:
            by_subcommand[operation.tool, operation.subcommand].append(operation)
    if not by_word and not by_subcommand:
        return
    # Whether a prompt was bypassed shows in the whole line, which differs from call to call.
    prompts = {each.subcommand for each in failures if each.kind == Misuse.NEEDS_TERMINAL}
    verbs = {each.subcommand.partition(" ")[0] for each in failures}
    verbs |= {each.token for each in failures if each.kind == Misuse.UNKNOWN_SUBCOMMAND}
    for success in uses.successes(
        by_word, by_subcommand, verbs=verbs, apart=apart, subcommands_apart=prompts
    ):
        use, words = success.use, _words_in(success.use)
        suspects = [*by_subcommand.get((use.tool_name, use.subcommand), ())]
        for word in by_word.keys() & {(use.tool_name, item) for item in _list_items(words)}:
            suspects += (each for each in by_word[word] if _reaches(each, use.subcommand))
        for operation in [] if asks_for_help(use.argv) else suspects:
            form = _form(operation, use)
            is_helped = operation.kind == Misuse.NEEDS_TERMINAL and bypass_in(use, words)
            if form and form in failures[operation] and not is_helped:
                yield operation, success


def _words_in(use: Use) -> list[str]:
    if use.tool_type.has_parameters:
        return [use.subcommand, *use.parameters]
    return words_of(use.argv)


def _list_items(words: Sequence[str]) -> list[str]:
    return [*words, *",".join(words).split(",")]


def _reaches(operation: Operation, subcommand: str) -> bool:
    if operation.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return f"{subcommand} ".startswith(f"{operation.subcommand} ".lstrip())
    return subcommand == operation.subcommand


def _form(operation: Operation, use: Use) -> str:
    """The part of a call's arrangement that bears on an operation; empty if it is not that one."""
    token, words = operation.token, _words_in(use)
    if use.tool_type.has_parameters:  # only their names are compared, so no bad value has a form
        if operation.kind == Misuse.MISSING_ARGUMENT and token:
            return "" if token in words else "without <token>"
        is_name = operation.kind in REJECTIONS and operation.kind != Misuse.INVALID_VALUE
        return "<token>" if is_name and token in words else ""
    leading, rest = split_at_subcommand(words, operation.subcommand)
    if operation.kind not in REJECTIONS:
        flags = sorted({word for word in words if is_flag(word)})
        return " ".join(["with", *flags, *("_" for _ in positionals_of(rest))])
    if operation.kind == Misuse.UNKNOWN_SUBCOMMAND:
        first = next(iter(positionals_of(rest)), "")
        return "<token>" if token and shape_of(first) == token else ""
    if is_flag(token) and operation.kind != Misuse.INVALID_VALUE:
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
