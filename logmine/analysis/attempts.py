"""One try at a goal, and how alike the goals of two tries are."""

from __future__ import annotations

import shlex
from enum import IntEnum

from msgspec import Struct

from logmine.analysis.vocabulary import are_akin, are_opposed, is_switch, parts_of
from logmine.analysis.words import (
    ID,
    NUMBER,
    TEXT,
    URL,
    is_flag,
    items_of,
    positionals_of,
    shape_of,
    split_at_subcommand,
    value_after,
    words_of,
)
from logmine.records.use import Use
from logmine.records.verdict import Category, Invocation, Outcome

_MOST_WORDS = 60  # comparing two commands takes time in the square of this


class Attempt(Struct, frozen=True, kw_only=True, gc=False):
    """One invocation of the tool, or one call of a tool that is not run from a shell."""

    use: Use
    argv: tuple[str, ...]
    worked: bool
    path: list[str]  # the words of its subcommand
    words: list[str]  # all but the program
    arguments: list[str]  # `words` without `path`
    flags: frozenset[str]
    operands: frozenset[str]  # the other arguments

    @property
    def text(self) -> str:
        if self.argv:
            return shlex.join(self.argv)
        return self.use.command or f"{self.use.tool}({', '.join(self.use.parameters)})"


class Goal(Struct, frozen=True, kw_only=True, gc=False):
    """What a failed attempt was about."""

    attempt: Attempt
    kind: str  # of the interface error; empty for any other failure
    token: str
    value: str | None  # what a rejected flag was given
    subjects: frozenset[str]  # the operands that were not at fault
    anchors: frozenset[str]  # those that name one thing, so that a retry must repeat them


class Likeness(IntEnum):
    """How surely a later attempt has the goal of a failed one."""

    NONE = 0
    LOOSE = 1  # nothing speaks against it
    SIMILAR = 2  # it keeps the other arguments
    CLOSE = 3  # it also keeps what was rejected, in some form
    SAME = 4  # it is the same command


def attempt_of(use: Use, run: Use | Invocation) -> Attempt:
    words = words_of(run.argv[:_MOST_WORDS])
    leading, rest = split_at_subcommand(words, run.subcommand)
    arguments = leading + rest
    flags = frozenset(filter(is_flag, arguments))
    return Attempt(
        use=use,
        argv=run.argv,
        worked=run.outcome is Outcome.OK or run.category is Category.WORKLOAD,
        path=run.subcommand.split(),
        words=words,
        arguments=arguments,
        flags=flags,
        operands=frozenset(arguments) - flags,
    )


def goal_of(failure: Use) -> Goal:
    attempt = attempt_of(failure, failure)
    is_interface = failure.category is Category.INTERFACE
    token = (failure.token or "") if is_interface else ""
    value = _value_given(token, attempt) if is_flag(token) else None
    subjects = frozenset(
        word
        for word in attempt.operands
        if word not in (token, value) and token not in items_of(word)
    )
    positionals = subjects.intersection(positionals_of(attempt.arguments))
    return Goal(
        attempt=attempt,
        kind=(failure.kind or "") if is_interface else "",
        token=token,
        value=value,
        subjects=subjects,
        anchors=frozenset(word for word in positionals if shape_of(word) in (ID, NUMBER, URL)),
    )


def _value_given(flag: str, attempt: Attempt) -> str | None:
    """In `view --comments T-1` the word after the flag is not its value; in `--id T-1` it is."""
    value = value_after(flag, attempt.arguments)
    if value is None or f"{flag}={value}" in attempt.argv or not is_switch(flag):
        return value
    before = attempt.arguments[: attempt.arguments.index(flag)]
    has_subject = bool(positionals_of(before))
    is_named_thing = shape_of(value) not in (value, TEXT)
    return value if has_subject or not is_named_thing else None


def runs_same_command(one: Attempt, other: Attempt) -> bool:
    """Compare by words, since a rejected call shows less of its subcommand than a good one."""
    return one.path == other.path or (
        set(one.path) <= set(other.words) and set(other.path) <= set(one.words)
    )


def likeness(goal: Goal, later: Attempt) -> Likeness:
    failed = goal.attempt
    if not failed.argv or not later.argv:
        return _likeness_by_target(goal, later)
    if failed.words == later.words:
        return Likeness.SAME
    kept = goal.subjects.intersection(later.words)
    if not goal.anchors <= kept or 2 * len(kept) < len(goal.subjects):
        return Likeness.NONE
    if goal.kind and sorted(failed.words) == sorted(later.words):
        return Likeness.CLOSE
    fresh = later.operands.difference(failed.words)
    if goal.kind == "unknown_subcommand":
        return _likeness_of_verb(goal, later, fresh)
    if goal.kind in ("unknown_flag", "unexpected_argument") and is_flag(goal.token):
        return _likeness_of_flag(goal, later, fresh)
    if not runs_same_command(failed, later):
        return Likeness.NONE
    if goal.kind in ("invalid_value", "unexpected_argument") and goal.token:
        return _likeness_of_value(goal, later, fresh)
    if goal.kind == "missing_argument" and kept != goal.subjects:
        return Likeness.NONE
    return Likeness.SIMILAR if kept or goal.token in later.flags else Likeness.LOOSE


def _likeness_by_target(goal: Goal, later: Attempt) -> Likeness:
    failed = goal.attempt.use
    if goal.attempt.path != later.path:
        is_renamed = goal.kind == "unknown_subcommand" and failed.parameters == later.use.parameters
        verbs = [parts_of(use.subcommand)[:1] for use in (failed, later.use)]
        is_akin = all(verbs) and are_akin(verbs[0][0], verbs[1][0])
        return Likeness.SIMILAR if is_renamed and is_akin else Likeness.NONE
    if failed.target is None:
        return Likeness.LOOSE
    return Likeness.CLOSE if failed.target == later.use.target else Likeness.NONE


def _likeness_of_verb(goal: Goal, later: Attempt, fresh: frozenset[str]) -> Likeness:
    if goal.token in later.words:
        return Likeness.NONE if fresh else Likeness.CLOSE
    if not set(goal.attempt.path) <= set(later.words):
        return Likeness.NONE
    verbs = [word for word in later.path if word not in goal.attempt.words]
    if any(are_akin(goal.token, verb) for verb in verbs):
        return Likeness.LOOSE if fresh else Likeness.CLOSE
    if goal.subjects and any(are_akin(goal.token, word) for word in fresh):
        return Likeness.CLOSE  # `close T-1`, then `update T-1 --state closed`
    if fresh or any(are_opposed(goal.token, verb) for verb in verbs):
        return Likeness.NONE
    return Likeness.SIMILAR if goal.subjects else Likeness.LOOSE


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
    if keeps_name or goal.token in later.flags:
        return Likeness.SIMILAR
    return Likeness.NONE if fresh else Likeness.LOOSE


def _likeness_of_value(goal: Goal, later: Attempt, fresh: frozenset[str]) -> Likeness:
    if goal.token in later.words:
        return Likeness.CLOSE
    if any(are_akin(goal.token, item) for word in fresh for item in items_of(word)):
        return Likeness.CLOSE
    if later.flags == goal.attempt.flags and len(later.words) == len(goal.attempt.words):
        return Likeness.SIMILAR
    return Likeness.LOOSE if not fresh or later.flags <= goal.attempt.flags else Likeness.NONE
