"""Name the difference between a rejected attempt and a later one that was accepted."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from logmine.analysis.advice.correction import Correction, Strength
from logmine.analysis.advice.parameter_corrections import parameter_correction
from logmine.analysis.retries.attempts import Attempt, Goal, runs_same_command
from logmine.grammar.vocabulary import (
    are_akin,
    differ_in_dashes,
    is_initial,
    is_known_verb,
    is_misspelling,
    is_noun,
    is_switch,
    is_usual_switch,
    names_other_data,
    parts_of,
    reads,
)
from logmine.grammar.words import (
    PATH,
    SHAPES,
    TEXT,
    VALUE,
    is_flag,
    items_of,
    positionals_of,
    shape_of,
    split_at_subcommand,
    value_after,
)
from logmine.records.remedy import Action
from logmine.records.verdict import Misuse


def correction_of(goal: Goal, later: Attempt) -> Correction | None:
    """None if the later attempt did without what was rejected, or changed too much to tell."""
    failed = goal.attempt
    if failed.use.tool_type.has_parameters:
        return parameter_correction(goal, later)
    if _is_reordered(goal, later):
        return Correction(Action.REORDER, None, Strength.STRONG)
    added = list((Counter(later.words) - Counter(failed.words)).elements())
    if len(added) == 1 and differ_in_dashes(goal.token, added[0]):
        return renaming(goal, added[0])
    if goal.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return _changed_verb(goal, later, added)
    if not runs_same_command(failed, later):
        return None
    if goal.kind == Misuse.MISSING_ARGUMENT:
        return _completed(goal, later, added)
    if goal.kind in (Misuse.UNKNOWN_FLAG, Misuse.UNEXPECTED_ARGUMENT) and is_flag(goal.token):
        return None if goal.token in later.flags else _changed_flag(goal, later, added)
    if goal.kind in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT) and goal.token:
        return _changed_value(goal, later, added)
    if goal.kind == Misuse.UNEXPECTED_ARGUMENT:
        return _given_a_flag(positionals_of(failed.arguments), later, added)
    return None


def renaming(goal: Goal, target: str) -> Correction:
    """The correction that replaces the rejected word by one that is akin to it."""
    is_other_verb = goal.kind == Misuse.UNKNOWN_SUBCOMMAND and not is_misspelling(
        goal.token, target
    )
    return Correction(Action.ALIAS if is_other_verb else Action.NORMALIZE, target, Strength.STRONG)


def _is_reordered(goal: Goal, later: Attempt) -> bool:
    failed = goal.attempt
    if sorted(failed.words) == sorted(later.words):
        return failed.words != later.words
    if goal.kind == Misuse.UNKNOWN_FLAG:  # a global flag, moved to the other side of the subcommand
        is_kept = goal.token in later.flags and failed.path == later.path
        return is_kept and _leads(goal.token, failed) != _leads(goal.token, later)
    before, after = positionals_of(failed.words), positionals_of(later.words)
    return before != after and sorted(before) == sorted(after) and failed.flags <= later.flags


def _leads(flag: str, attempt: Attempt) -> bool:
    leading, _ = split_at_subcommand(attempt.words, " ".join(attempt.path))
    return flag in leading


def _is_akin(goal: Goal, word: str) -> bool:
    return word == goal.attempt.use.did_you_mean or are_akin(goal.token, word)


def _changed_verb(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    failed = goal.attempt
    verbs = [word for word in added if word in later.path]
    target = " ".join(word for word in later.path if word not in failed.path)
    has_other_subject = not set(positionals_of(later.arguments)) <= set(failed.words)
    if not target or not goal.subjects <= set(later.words) or has_other_subject:
        return None
    if goal.token in later.operands:  # `T-1`, then `view T-1`
        is_thing = shape_of(goal.token) in SHAPES
        return Correction(Action.DEFAULT, target, Strength.FAIR) if is_thing else None
    if goal.token in later.path or not verbs:  # `list` for `issue list`, or the other way round
        return Correction(Action.ALIAS, " ".join(later.path), Strength.FAIR)
    if any(_is_akin(goal, verb) for verb in verbs):
        return renaming(goal, " ".join(verbs))
    # An agent that gives up often goes on to look at its subject.
    is_routine = any(map(reads, verbs))
    if later.flags != failed.flags:
        return None
    is_other_verb = is_known_verb(goal.token) and any(map(is_known_verb, verbs))
    is_doubtful = is_routine or is_other_verb or not goal.subjects
    return Correction(
        Action.ALIAS, " ".join(verbs), Strength.WEAK if is_doubtful else Strength.FAIR
    )


def _changed_flag(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    new_flags = [word for word in added if is_flag(word)]
    keeps_subjects = goal.subjects <= set(later.words)
    for flag in new_flags:
        value = value_after(flag, later.arguments)
        takes_value = value is not None and value not in goal.subjects
        is_akin = _is_akin(goal, flag) or (keeps_subjects and is_initial(goal.token, flag))
        if is_akin and takes_value == (goal.value is not None):
            return renaming(goal, flag)
        if goal.value is None and value in added and are_akin(goal.token, value):
            return renaming(goal, f"{flag} {value}")  # `--json`, then `--format json`
        if goal.value and not takes_value and parts_of(flag) == parts_of(goal.value):
            return renaming(goal, flag)  # and the other way round
    if goal.value is None:
        return _swapped_switch(goal, later, added)
    before = next((one for one, word in pairwise(["", *later.words]) if word == goal.value), None)
    if before is None:
        return None
    if before not in new_flags or (is_switch(before) and not is_switch(goal.token)):
        return _made_positional(goal, goal.value)
    if is_usual_switch(goal.token) and is_usual_switch(before):
        return None
    # One-letter flags may as well be switches before a positional, as in `grep -P PATTERN`.
    is_doubtful = len(goal.token) == len(before) == 2 or not keeps_subjects
    return Correction(Action.NORMALIZE, before, Strength.WEAK if is_doubtful else Strength.FAIR)


def _swapped_switch(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    if len(added) != 1 or not is_flag(added[0]) or len(later.words) != len(goal.attempt.words):
        return None
    # Two well-known switches are no synonyms: `--name-only` after `--stat` is a makeshift.
    is_makeshift = is_usual_switch(goal.token) and (is_usual_switch(added[0]) or len(added[0]) == 2)
    return None if is_makeshift else Correction(Action.NORMALIZE, added[0], Strength.WEAK)


def _made_positional(goal: Goal, value: str) -> Correction | None:
    """Tell a value made positional (`--title X` to `X`) from a dropped switch (`--fix X`)."""
    flag, failed = goal.token, goal.attempt
    names_it = any(are_akin(flag, word) for word in [*failed.path, *parts_of(value)[:1]])
    if is_noun(flag) or f"{flag}={value}" in failed.use.argv or (names_it and not is_switch(flag)):
        return Correction(Action.NAMED_FLAG, None, Strength.STRONG)
    ends_line = value == failed.arguments[-1]
    follows_subject = bool(positionals_of(failed.arguments[: failed.arguments.index(flag)]))
    if len(flag) == 2:
        could_take_it = ends_line and shape_of(value) == TEXT
    else:  # most flags of a command that only reads are switches: `view --thread T-1`
        is_likely_switch = is_switch(flag) or any(map(reads, failed.path))
        could_take_it = not is_usual_switch(flag) and (follows_subject or not is_likely_switch)
    is_doubtful = shape_of(value) == PATH and not follows_subject
    strength = Strength.WEAK if is_doubtful else Strength.STRONG
    return Correction(Action.NAMED_FLAG, None, strength) if could_take_it else None


def _changed_value(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    if goal.token in later.words:
        return _given_a_flag([goal.token], later, added)
    old = {item for word in goal.attempt.words for item in items_of(word)}
    new = [
        item for word in added if not is_flag(word) for item in items_of(word) if item not in old
    ]
    if shape_of(goal.token) in SHAPES:  # only another notation for the same thing is a correction
        fuller = next((item for item in new if goal.token.lower() in item.lower()), None)
        is_notation = fuller is not None and shape_of(fuller) != shape_of(goal.token)
        return renaming(goal, shape_of(fuller)) if fuller and is_notation else None
    akin = next((item for item in new if _is_akin(goal, item)), None)
    return _replaced_value(goal, later) if akin is None else renaming(goal, akin)


def _replaced_value(goal: Goal, later: Attempt) -> Correction | None:
    """Another value in the rejected one's place, which has nothing else in common with it."""
    before, after = (
        items_of(value_after(goal.flag, each.arguments) or "")
        if goal.flag
        else positionals_of(each.arguments)
        for each in (goal.attempt, later)
    )
    changes = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    if len(before) != len(after) or len(changes) != 1 or changes[0][0] != goal.token:
        return None
    target = changes[0][1]
    is_name = target[:1].isalpha() and shape_of(target) == target
    is_rank = target.isdigit() and len(target) == 1  # `high`, then `2`; but no date or duration
    if not (is_name or is_rank) or names_other_data(goal.token, target):
        return None
    if goal.flag and len(before) > 1:  # in a list, the agent may just have asked for something else
        is_likely = parts_of(goal.token)[:1] == parts_of(target)[:1]
    else:  # a change to something must be the nearest choice, while any format will do for a look
        is_change = bool(later.path) and not any(map(reads, later.path))
        is_likely = is_change and not goal.subjects.isdisjoint(later.words)
    return Correction(Action.NORMALIZE, target, Strength.FAIR if is_likely else Strength.WEAK)


def _given_a_flag(positionals: list[str], later: Attempt, added: list[str]) -> Correction | None:
    """`list open`, then `list --state open`."""
    for flag in filter(is_flag, added):
        value = value_after(flag, later.arguments)
        if value is not None and value in positionals and not is_usual_switch(flag):
            shape = shape_of(value) if shape_of(value) in SHAPES else VALUE
            return Correction(Action.NORMALIZE, f"{flag} {shape}", Strength.FAIR, shape)
    return None


def _completed(goal: Goal, later: Attempt, added: list[str]) -> Correction | None:
    failed = goal.attempt
    if goal.token in failed.flags:  # a flag without its value has no default
        return None
    if flagged := _given_a_flag(positionals_of(failed.arguments), later, added):
        return flagged
    new_flags = [word for word in added if is_flag(word)]
    operands = [word for word in positionals_of(later.arguments) if word in added]
    named = [flag for flag in new_flags if are_akin(goal.token, flag)]
    if not named and operands and not is_flag(goal.token):
        return Correction(Action.DEFAULT, operands[0], Strength.FAIR) if not operands[1:] else None
    named = named or [flag for flag in new_flags if not is_switch(flag)]
    named = [flag for flag in named if is_initial(goal.token, flag)] or named
    if len(named) != 1:
        return None
    token = goal.token if is_flag(goal.token) else named[0]
    return Correction(Action.DEFAULT, value_after(named[0], later.arguments), Strength.FAIR, token)
