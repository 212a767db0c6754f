"""What the calls that did not fail say: whether a failing form has worked, and what is habit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from logmine.advice.operations import REJECTIONS, Operation, operation_of
from logmine.grammar.words import (
    NUMBER,
    SHAPES,
    VALUE,
    asks_for_help,
    is_flag,
    positionals_of,
    shape_of,
    split_at_subcommand,
    words_of,
)
from logmine.records.cause import Cause, CauseType
from logmine.records.recovery import Edit, EditKind, Failure, Link
from logmine.records.tally import History, Sighting, Success, Wanted
from logmine.records.use import Use
from logmine.records.verdict import Misuse

Forms = Mapping[Operation, Collection[str]]
"""How each operation's words were arranged when it failed, such as `<id> <id> _`."""


class Background(NamedTuple):
    histories: Mapping[Cause, History]
    step_shares: Mapping[str, float]  # of all calls, those that take a step without need
    answering_servers: Collection[str]


def forms_of(failures: Iterable[Failure]) -> dict[Operation, list[str]]:
    """Each failure's form. It holds flag names and placeholders, and no logged value."""
    forms = defaultdict(list)
    for each in failures:
        if operation := _as_typed(each):
            forms[operation].append(_form(operation, each.use))
    return forms


def wanted_successes(forms: Forms, failures: Iterable[Failure] = ()) -> Wanted:
    """A fix is left out, since it can have its failure's form, as `copy B A` has `copy A B`'s."""
    operations = [each for each in forms if any(forms[each])]
    verbs = {each.subcommand.partition(" ")[0] for each in operations}
    fixes = (each.recovery for each in failures if _as_typed(each))
    return Wanted(
        words={(each.tool, each.token) for each in operations if _is_word(each)},
        subcommands={(each.tool, each.subcommand) for each in operations if not _is_word(each)},
        verbs=verbs | {each.token for each in operations if each.kind == Misuse.UNKNOWN_SUBCOMMAND},
        prompting={each.tool for each in forms if each.kind == Misuse.NEEDS_TERMINAL},
        fixes={each.fix_id for each in fixes if each.fix_id and _has_changed(each.edits)},
    )


def wanted_names(groups: Iterable[Sequence[Failure]]) -> set[str]:
    """The missing things that recur, and the steps that may be mere habit."""
    names = set()
    for group in groups:
        if len(group) > 1:
            names.add(_missing_name(group[-1]))
            edits = (edit for each in group for edit in each.recovery.edits)
            names |= {e.new for e in edits if e.kind is EditKind.STEP and e.link is not Link.SURE}
    return names - {""}


def background_of(
    groups: Mapping[Cause, Sequence[Failure]],
    successes: Iterable[tuple[Operation, Success]],
    sightings: Sequence[Sighting],
    calls: int,
    answering_servers: Collection[str],
) -> Background:
    seen: dict[Operation | str, list[Success | Sighting]] = defaultdict(list)
    for operation, success in successes:
        seen[operation].append(success)
    needless = {sighting.name: sighting.calls for sighting in sightings}
    for sighting in sightings:
        seen[sighting.name].append(sighting)
    histories = {}
    for cause, group in groups.items():
        telling = (
            group if cause.type is CauseType.OPERATION or cause.kind == "no_script" else group[-1:]
        )
        keys = {_as_typed(each) or _missing_name(each) for each in telling}
        if found := [each for key in keys for each in seen.get(key, ())]:
            first, last = group[0].use.started_at, group[-1].use.started_at
            histories[cause] = History(
                worked_ever=True,
                worked_before=any(_is_earlier(each.first, first) for each in found),
                worked_since=any(_is_earlier(last, each.last) for each in found),
            )
        for edit in (edit for each in group for edit in each.recovery.edits):
            if edit.new in needless:
                needless[edit.new] -= 1
    shares = {name: max(count, 0) / calls for name, count in needless.items() if calls}
    return Background(histories, shares, answering_servers)


def in_the_same_form(
    forms: Forms, successes: Iterable[Success]
) -> Iterator[tuple[Operation, Success]]:
    """Where an operation succeeded in a form in which it has failed."""
    of_tool = defaultdict(list)
    for operation in forms:
        of_tool[operation.tool].append(operation)
    for success in successes:
        if asks_for_help(success.argv):
            continue
        words = {*_with_items(_words_in(success))}
        for operation in of_tool[success.tool_name]:
            if success.is_helped and operation.kind == Misuse.NEEDS_TERMINAL:
                continue
            if _is_word(operation):
                is_near = operation.token in words and _reaches(operation, success.subcommand)
            else:
                is_near = success.subcommand == operation.subcommand
            if is_near and (form := _form(operation, success)) and form in forms[operation]:
                yield operation, success


def _as_typed(failure: Failure) -> Operation | None:
    """With the very word that failed, where the operation stands for any."""
    operation = operation_of(failure)
    if operation and operation.token == VALUE:
        return operation._replace(token=failure.use.token or "")
    return operation


def _missing_name(failure: Failure) -> str:
    cause, recovery = failure.recovery.cause, failure.recovery
    if cause.kind in ("no_script", "no_program") and recovery.subject:
        return recovery.job if cause.kind == "no_script" else recovery.subject
    if cause.type is CauseType.MESSAGE:
        return cause.sent
    return cause.subject if cause.type is CauseType.PATH and not cause.kind else ""


def _has_changed(edits: Iterable[Edit]) -> bool:
    return any(edit.kind is not EditKind.REPEAT for edit in edits)


def _is_earlier(one: datetime | None, other: datetime | None) -> bool:
    return one is not None and other is not None and one < other


def _is_word(operation: Operation) -> bool:
    return operation.kind in REJECTIONS and operation.token not in SHAPES


def _words_in(use: Use | Success) -> list[str]:
    if use.tool_type.has_parameters:
        return [use.subcommand, *use.parameters]
    return words_of(use.argv)


def _with_items(words: Sequence[str]) -> list[str]:
    return [*words, *",".join(words).split(",")]


def _reaches(operation: Operation, subcommand: str) -> bool:
    if operation.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return f"{subcommand} ".startswith(f"{operation.subcommand} ".lstrip())
    return subcommand == operation.subcommand


def _form(operation: Operation, use: Use | Success) -> str:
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
        if is_flag(flag) and token in map(shape_of, _with_items([value])):
            # That `--limit 5` works says nothing about `--limit 5000`.
            return f"{flag} {'9' * len(value) if token == NUMBER else '<token>'}"
    return ""
