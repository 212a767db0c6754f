"""Whether a later attempt has the goal of a failed one."""

from __future__ import annotations

from enum import IntEnum

from logmine.analysis.retries.attempts import Attempt, Goal, runs_same_command
from logmine.grammar.parameters import keeps_values
from logmine.grammar.vocabulary import (
    are_akin,
    are_opposed,
    differ_in_dashes,
    is_initial,
    parts_of,
    reads,
)
from logmine.grammar.words import asks_for_help, is_flag, items_of, positionals_of
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Misuse

_LONGEST_LINE = 2000


class Likeness(IntEnum):
    """How surely a later attempt has the goal of a failed one."""

    NONE = 0
    LOOSE = 1  # nothing speaks against it
    SIMILAR = 2  # it keeps the other arguments
    CLOSE = 3  # it also keeps what was rejected, in some form
    SAME = 4  # it is the same command


def likeness(goal: Goal, later: Attempt) -> Likeness:
    """`later` must have been `aligned` with the goal."""
    failed = goal.attempt
    if failed.use.tool_type is ToolType.SHELL:
        return _likeness_of_lines(failed.use, later.use)
    if failed.use.tool_type.has_parameters:
        return _likeness_of_tool_calls(goal, later)
    alike = _likeness_of_commands(goal, later)
    if alike is Likeness.LOOSE and not failed.path:
        # A program without subcommands, such as `cat`, turns up in lines about anything.
        return min(alike, _likeness_of_lines(failed.use, later.use, share=0.25))
    return min(alike, Likeness.SIMILAR) if later.is_reworded else alike


def _likeness_of_lines(failed: Use, later: Use, share: float = 0.6) -> Likeness:
    if failed.command == later.command:
        return Likeness.SAME
    one, other = (set((use.command or "")[:_LONGEST_LINE].split()) for use in (failed, later))
    return Likeness.SIMILAR if len(one & other) >= share * len(one | other) else Likeness.NONE


def _likeness_of_tool_calls(goal: Goal, later: Attempt) -> Likeness:
    failed = goal.attempt.use
    is_renamed = goal.kind == Misuse.UNKNOWN_SUBCOMMAND and _are_one_tool(failed, later.use)
    if failed.tool != later.use.tool and not is_renamed:
        return Likeness.NONE
    has_values = bool(goal.kind and failed.parameters and failed.arguments)
    if has_values and keeps_values(failed.arguments, later.use.arguments):
        return Likeness.CLOSE
    if failed.tool != later.use.tool:
        return Likeness.SIMILAR
    if failed.target is not None and failed.target == later.use.target:
        return Likeness.CLOSE
    new_names = set(later.use.parameters).difference(failed.parameters)
    if goal.token and any(are_akin(goal.token, name) for name in new_names):
        return Likeness.SIMILAR
    return Likeness.LOOSE if failed.target is None else Likeness.NONE


def _are_one_tool(one: Use, other: Use) -> bool:
    """`show_user` and `get_user`, but not `show_user` and `get_issue`."""
    typed, meant = set(parts_of(one.subcommand)), set(parts_of(other.subcommand))
    return bool(typed) and all(any(are_akin(part, each) for each in meant) for part in typed)


def _likeness_of_commands(goal: Goal, later: Attempt) -> Likeness:
    failed = goal.attempt
    if failed.words == later.words:
        return Likeness.SAME
    kept = goal.subjects.intersection(later.words)
    keeps_value = goal.value in later.words
    if not goal.anchors <= kept or 2 * len(kept) + keeps_value < len(goal.subjects):
        return Likeness.NONE
    if goal.kind and sorted(failed.words) == sorted(later.words):
        return Likeness.CLOSE
    fresh = later.operands.difference(failed.words)
    new = set(later.words).difference(failed.words)
    if (
        len(new) == 1
        and differ_in_dashes(goal.token, *new)
        and set(failed.path) <= set(later.words)
    ):
        return Likeness.CLOSE
    if asks_for_help(failed.use.argv):  # whatever is done next, it is not a look at the help
        return Likeness.NONE
    if goal.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return _likeness_of_verb(goal, later, fresh)
    if goal.kind in (Misuse.UNKNOWN_FLAG, Misuse.UNEXPECTED_ARGUMENT) and is_flag(goal.token):
        return _likeness_of_flag(goal, later, fresh)
    if not runs_same_command(failed, later):
        return Likeness.NONE
    if goal.kind in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT) and goal.token:
        return _likeness_of_value(goal, later, fresh)
    if goal.kind == Misuse.MISSING_ARGUMENT and kept != goal.subjects:
        return Likeness.NONE
    return Likeness.SIMILAR if kept or goal.token in later.flags else Likeness.LOOSE


def _likeness_of_verb(goal: Goal, later: Attempt, fresh: frozenset[str]) -> Likeness:
    if goal.token in later.words:
        return Likeness.NONE if fresh else Likeness.CLOSE
    if not set(goal.attempt.path) <= set(later.words):
        return Likeness.NONE
    verbs = [word for word in later.path if word not in goal.attempt.words]
    if any(are_akin(goal.token, verb) for verb in verbs):
        has_other_subject = not fresh.isdisjoint(positionals_of(later.arguments))
        return Likeness.LOOSE if has_other_subject else Likeness.CLOSE
    if goal.subjects and any(are_akin(goal.token, word) for word in fresh):
        return Likeness.CLOSE  # `close T-1`, then `update T-1 --state closed`
    if fresh or any(are_opposed(goal.token, verb) for verb in verbs):
        return Likeness.NONE
    if goal.subjects:
        return Likeness.SIMILAR
    # An agent that gives up goes on to list or show something, so that proves nothing.
    return Likeness.NONE if any(map(reads, verbs)) else Likeness.LOOSE


def _likeness_of_flag(goal: Goal, later: Attempt, fresh: frozenset[str]) -> Likeness:
    failed = goal.attempt
    keeps_value = goal.value is not None and any(
        word.removeprefix("--").casefold() == goal.value.casefold() for word in later.arguments
    )
    added = [word for word in later.words if word not in failed.words]
    keeps_name = any(are_akin(goal.token, item) for word in added for item in items_of(word))
    if not runs_same_command(failed, later):  # `view T-1 --comments`, then `comments T-1`
        is_detour = goal.subjects and not fresh and (keeps_value if goal.value else keeps_name)
        return Likeness.SIMILAR if is_detour else Likeness.NONE
    if not keeps_name and not fresh.isdisjoint(positionals_of(later.arguments)):
        return Likeness.NONE
    if keeps_value or (keeps_name and goal.value is None):
        return Likeness.CLOSE
    if keeps_name or goal.token in later.flags or any(is_initial(goal.token, new) for new in added):
        return Likeness.SIMILAR
    return Likeness.NONE if fresh else Likeness.LOOSE


def _likeness_of_value(goal: Goal, later: Attempt, fresh: frozenset[str]) -> Likeness:
    if goal.token in later.words:
        return Likeness.CLOSE
    if any(are_akin(goal.token, item) for word in fresh for item in items_of(word)):
        return Likeness.CLOSE
    has_same_form = later.flags == goal.attempt.flags and len(later.words) == len(
        goal.attempt.words
    )
    if has_same_form or goal.flag in later.flags:
        return Likeness.SIMILAR
    return Likeness.LOOSE if not fresh or later.flags <= goal.attempt.flags else Likeness.NONE
