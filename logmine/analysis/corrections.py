"""Name the difference between a rejected attempt and a later one that was accepted."""

from __future__ import annotations

from collections import Counter
from enum import IntEnum, StrEnum
from itertools import pairwise

from msgspec import Struct

from logmine.analysis.attempts import Attempt, Goal, runs_same_command
from logmine.analysis.vocabulary import are_akin, is_misspelling, is_switch, parts_of
from logmine.analysis.words import (
    SHAPES,
    TEXT,
    is_flag,
    items_of,
    positionals_of,
    shape_of,
    value_after,
)


class Action(StrEnum):
    ALIAS = "alias"
    NAMED_FLAG = "named_flag"
    REORDER = "reorder"
    NORMALIZE = "normalize"
    IMPLEMENT = "implement"
    DEFAULT = "default"
    NON_INTERACTIVE = "non_interactive"


class Strength(IntEnum):
    """How much one sighting of a correction proves."""

    WEAK = 1  # it may be chance, unless most agents do the same
    FAIR = 2  # the arguments agree, but the two names have nothing in common
    STRONG = 3


class Correction(Struct, frozen=True, gc=False):
    action: Action
    target: str | None
    strength: Strength
    token: str | None = None  # where the error's message did not name the word at fault


def correction_of(goal: Goal, later: Attempt) -> Correction | None:
    """None if the later attempt did without what was rejected, or changed too much to tell."""
    failed = goal.attempt
    if not failed.argv or not later.argv:
        return _changed_parameters(goal, later)
    if _is_reordered(failed, later):
        return Correction(Action.REORDER, None, Strength.STRONG)
    added = list((Counter(later.words) - Counter(failed.words)).elements())
    if goal.kind == "unknown_subcommand":
        return _changed_verb(goal, later, added)
    if not runs_same_command(failed, later):
        return None
    if goal.kind == "missing_argument":
        return _completed(goal, later, added)
    if goal.kind in ("unknown_flag", "unexpected_argument") and is_flag(goal.token):
        return None if goal.token in later.flags else _changed_flag(goal, later, added)
    if goal.kind in ("invalid_value", "unexpected_argument") and goal.token:
        return _changed_value(goal, later, added)
    return None


def renaming(goal: Goal, target: str) -> Correction:
    """The correction that replaces the rejected word by one that is akin to it."""
    is_other_verb = goal.kind == "unknown_subcommand" and not is_misspelling(goal.token, target)
    return Correction(Action.ALIAS if is_other_verb else Action.NORMALIZE, target, Strength.STRONG)


def _is_reordered(failed: Attempt, later: Attempt) -> bool:
    if sorted(failed.words) == sorted(later.words):
        return failed.words != later.words
    before, after = positionals_of(failed.words), positionals_of(later.words)
    return before != after and sorted(before) == sorted(after) and failed.flags <= later.flags


def _is_akin(goal: Goal, word: str) -> bool:
    return word == goal.attempt.use.did_you_mean or are_akin(goal.token, word)


def _changed_verb(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    failed = goal.attempt
    verbs = [word for word in added if word in later.path]
    target = " ".join(word for word in later.path if word not in failed.path)
    if not target or not goal.subjects <= set(later.words) or later.operands - set(failed.words):
        return None
    if goal.token in later.operands:  # `T-1`, then `view T-1`
        is_thing = shape_of(goal.token) in SHAPES
        return Correction(Action.DEFAULT, target, Strength.FAIR) if is_thing else None
    if goal.token in later.path or not verbs:  # `list` for `issue list`, or the other way round
        return Correction(Action.ALIAS, " ".join(later.path), Strength.FAIR)
    if any(_is_akin(goal, verb) for verb in verbs):
        return renaming(goal, " ".join(verbs))
    if later.flags != failed.flags:
        return None
    strength = Strength.FAIR if goal.subjects else Strength.WEAK
    return Correction(Action.ALIAS, " ".join(verbs), strength)


def _changed_flag(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    new_flags = [word for word in added if is_flag(word)]
    for flag in new_flags:
        value = value_after(flag, later.arguments)
        takes_value = value is not None and value not in goal.subjects
        if _is_akin(goal, flag) and takes_value == (goal.value is not None):
            return renaming(goal, flag)
        if goal.value is None and value in added and are_akin(goal.token, value):
            return renaming(goal, f"{flag} {value}")  # `--json`, then `--format json`
        if goal.value and not takes_value and parts_of(flag) == parts_of(goal.value):
            return renaming(goal, flag)  # and the other way round
    if goal.value is None:
        is_swap = len(added) == len(new_flags) == 1 and len(later.words) == len(goal.attempt.words)
        return Correction(Action.NORMALIZE, added[0], Strength.WEAK) if is_swap else None
    # A one-letter flag may as well be a switch before a positional, as in `grep -P PATTERN`.
    is_short = len(goal.token) == 2
    for before, word in pairwise(["", *later.arguments]):
        if word.casefold() != goal.value.casefold():
            continue
        if before in new_flags and not is_switch(before):
            strength = Strength.WEAK if is_short and len(before) == 2 else Strength.FAIR
            return Correction(Action.NORMALIZE, before, strength)
        if is_short and not (shape_of(word) == TEXT and word == goal.attempt.arguments[-1]):
            return None
        return Correction(Action.NAMED_FLAG, None, Strength.STRONG)
    return None


def _changed_value(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    failed = goal.attempt
    if goal.token in later.words:
        return _given_a_flag(goal, later, added)
    old = {item for word in failed.words for item in items_of(word)}
    new = [item for word in added for item in items_of(word) if item not in old]
    if shape_of(goal.token) in SHAPES:  # only another notation for the same thing is a correction
        fuller = next((item for item in new if goal.token.lower() in item.lower()), None)
        is_notation = fuller is not None and shape_of(fuller) != shape_of(goal.token)
        return renaming(goal, shape_of(fuller)) if fuller and is_notation else None
    akin = next((item for item in new if _is_akin(goal, item)), None)
    if akin is not None:
        return renaming(goal, akin)
    if len(failed.words) != len(later.words) or len(new) != 1:
        return None
    changes = [pair for pair in zip(failed.words, later.words, strict=True) if pair[0] != pair[1]]
    if len(changes) != 1 or goal.token not in items_of(changes[0][0]):
        return None
    # In a list of fields, the agent may just have asked for something else.
    strength = Strength.FAIR if changes[0][0] == goal.token else Strength.WEAK
    return Correction(Action.NORMALIZE, new[0], strength)


def _given_a_flag(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    """`list open`, then `list --state open`."""
    for flag in filter(is_flag, added):
        if value_after(flag, later.arguments) == goal.token:
            return Correction(Action.NORMALIZE, f"{flag} {shape_of(goal.token)}", Strength.FAIR)
    return None


def _completed(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    failed = goal.attempt
    new_flags = [word for word in added if is_flag(word)]
    if not added or goal.token in failed.flags:  # a flag without its value has no default
        return None
    if goal.token in new_flags or (len(new_flags) == 1 and not is_switch(new_flags[0])):
        flag = goal.token if goal.token in new_flags else new_flags[0]
        value = value_after(flag, later.arguments)
        if value in failed.operands:
            return Correction(Action.NORMALIZE, f"{flag} <value>", Strength.FAIR, "<value>")
        return Correction(Action.DEFAULT, value, Strength.FAIR, flag)
    operands = [word for word in positionals_of(later.arguments) if word in added]
    if len(operands) != 1 or is_flag(goal.token) or added[0] in later.path:
        return None
    return Correction(Action.DEFAULT, operands[0], Strength.FAIR)


def _changed_parameters(goal: Goal, later: Attempt) -> Correction | None:
    """For a built-in or MCP tool, of whose arguments only the names are stored."""
    if goal.attempt.path != later.path:
        return Correction(Action.ALIAS, later.use.subcommand, Strength.FAIR)
    before, after = set(goal.attempt.use.parameters), set(later.use.parameters)
    removed, added = sorted(before - after), sorted(after - before)
    if goal.token in removed:
        akin = next((name for name in added if are_akin(goal.token, name)), None)
        if akin is not None:
            return renaming(goal, akin)
    if len(removed) == len(added) == 1 and goal.token in (*removed, *added):
        is_required = goal.token == added[0]
        strength = Strength.FAIR if is_required else Strength.WEAK
        return Correction(Action.NORMALIZE, added[0], strength, removed[0])
    if goal.kind == "missing_argument" and goal.token in added and before and not removed:
        return Correction(Action.DEFAULT, None, Strength.FAIR)
    return None
