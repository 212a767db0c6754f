"""One try at a goal, in the terms in which two tries are compared."""

from __future__ import annotations

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from logmine.grammar.parameters import call_text
from logmine.grammar.vocabulary import is_switch
from logmine.grammar.words import (
    ID,
    NUMBER,
    TEXT,
    URL,
    command_line,
    is_flag,
    is_same_value,
    items_of,
    positionals_of,
    shape_of,
    split_at_subcommand,
    value_after,
    words_of,
)
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Category, Misuse

_MOST_WORDS = 60  # comparing two commands takes time in the square of this


class Attempt(Struct, frozen=True, kw_only=True, gc=False):
    """The words of a use, sorted by the part that each plays."""

    use: Use
    path: list[str]  # the words of its subcommand
    words: list[str]  # all but the program
    arguments: list[str]  # `words` without `path`
    flags: frozenset[str]
    operands: frozenset[str]  # the other arguments
    is_reworded: bool = False  # `words` has an earlier attempt's wording instead of its own

    @property
    def command(self) -> tuple[str, ...]:
        """The use's argv, with the program's name for the path or version by which it was run."""
        return (self.use.program or self.use.argv[0], *self.use.argv[1:])

    @property
    def text(self) -> str:
        if self.use.argv:
            return command_line(self.command)
        return self.use.command or call_text(self.use.tool, self.use.parameters, self.use.arguments)


class Goal(Struct, frozen=True, kw_only=True, gc=False):
    """What a failed attempt was about."""

    attempt: Attempt
    kind: str  # of the interface error; empty for any other failure
    token: str
    value: str | None  # what a rejected flag was given
    flag: str | None  # what a rejected value was given to
    subjects: frozenset[str]  # the operands that were not at fault
    anchors: frozenset[str]  # those that name one thing, so that a retry must repeat them


def attempt_of(use: Use) -> Attempt:
    return _attempt(use, words_of(use.argv[:_MOST_WORDS]), use.subcommand.split())


def _attempt(use: Use, words: list[str], path: list[str]) -> Attempt:
    leading, rest = split_at_subcommand(words, " ".join(path))
    arguments = leading + rest
    flags = frozenset(filter(is_flag, arguments))
    return Attempt(
        use=use,
        path=path,
        words=words,
        arguments=arguments,
        flags=flags,
        operands=frozenset(arguments) - flags,
    )


def goal_of(failure: Use) -> Goal:
    attempt = attempt_of(failure)
    is_interface = failure.category is Category.INTERFACE
    kind, token = (failure.kind or "", failure.token or "") if is_interface else ("", "")
    value = _value_given(token, attempt) if is_flag(token) else None
    positionals = frozenset(positionals_of(attempt.arguments))
    subjects = frozenset(
        word
        for word in (positionals if kind == Misuse.CONFLICTING_FLAGS else attempt.operands)
        if word not in (token, value) and token not in items_of(word)
    )
    return Goal(
        attempt=attempt,
        kind=kind,
        token=token,
        value=value,
        flag=_flag_given(token, attempt) if kind == Misuse.INVALID_VALUE else None,
        subjects=subjects,
        anchors=frozenset(
            word for word in subjects & positionals if shape_of(word) in (ID, NUMBER, URL)
        ),
    )


def aligned(later: Attempt, goal: Goal) -> Attempt:
    """Rewrite a later attempt to match the failed one's form, so that only real changes differ."""
    if later.use.tool_type is not ToolType.PROGRAM:
        return later
    dropped = goal.attempt.operands.difference(later.words, [goal.token])
    fresh = later.operands.difference(goal.attempt.words)
    earlier = {new: old for old in sorted(dropped) for new in fresh if is_same_value(old, new)}
    path = _path_beside(goal, later)
    if not earlier and path == later.path:
        return later
    words = [earlier.get(word, word) for word in later.words]
    attempt = _attempt(later.use, words, path)
    return replace(attempt, is_reworded=bool(earlier))


def _path_beside(goal: Goal, later: Attempt) -> list[str]:
    """A subcommand is guessed from one line, so correct the guess by the failure's own path."""
    failed, path = goal.attempt, later.path
    if goal.kind == Misuse.UNKNOWN_SUBCOMMAND and path == failed.path:
        verb = next(iter(positionals_of(later.arguments)), "")
        is_new_name = verb[:1].isalpha() and shape_of(verb) == verb and verb not in failed.words
        return [*path, verb] if is_new_name else path
    lacks_operand = goal.kind == Misuse.MISSING_ARGUMENT and goal.token[:1].isalpha()
    if lacks_operand and "command" not in goal.token.lower() and path[:-1] == failed.path != []:
        return failed.path
    while len(path) > 1 and path[-1] != goal.token and path[-1] in failed.operands:
        path = path[:-1]
    return path


def _flag_given(value: str, attempt: Attempt) -> str | None:
    for flag, word in pairwise(attempt.arguments):
        if is_flag(flag) and value in items_of(word):
            is_named = flag in (attempt.use.evidence or "") or f"{flag}={word}" in attempt.use.argv
            return flag if is_named or word != value or not is_switch(flag) else None
    return None


def _value_given(flag: str, attempt: Attempt) -> str | None:
    """In `view --comments T-1` the word after the flag is not its value; in `--id T-1` it is."""
    value = value_after(flag, attempt.arguments)
    if value is None or f"{flag}={value}" in attempt.use.argv or not is_switch(flag):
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
