"""Name the difference between a rejected call of a built-in or MCP tool and the one that worked."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from logmine.analysis.advice.correction import Correction, Strength
from logmine.analysis.advice.episodes import Episode, count_fixes, count_sessions
from logmine.analysis.retries.attempts import Attempt, Goal
from logmine.grammar.parameters import (
    ValueType,
    conversion,
    keeps_values,
    path_named,
    says_the_same,
    type_of,
    values_of,
)
from logmine.grammar.vocabulary import (
    are_akin,
    are_interchangeable,
    are_opposed,
    is_initial,
    parts_of,
)
from logmine.grammar.words import TEXT, is_same_value, shape_of
from logmine.records.arguments import omitted
from logmine.records.remedy import Action
from logmine.records.use import Use
from logmine.records.verdict import Misuse

_UNSTORED = object()  # a value in a call that was stored with only its names
_SHORTEST_TEXT = 8  # characters, for one text inside another to be no chance
# These are required so that the caller stops to think.
_SAFEGUARDS = frozenset(("confirm", "confirmed", "confirmation", "force", "yes", "overwrite"))


def parameter_correction(goal: Goal, later: Attempt) -> Correction | None:
    failure = goal.attempt.use
    if failure.tool != later.use.tool:
        return _other_tool(failure, later.use)
    before, after = _values(failure), _values(later.use)
    path = path_named(goal.token, before | after) or goal.token
    if path in before and path in after:
        return (
            _other_value(before[path], after[path]) if goal.kind == Misuse.INVALID_VALUE else None
        )
    if renaming := _other_name(path, before, after):
        return renaming
    if path in after and goal.kind != Misuse.UNKNOWN_FLAG and before.keys() <= after.keys():
        return Correction(Action.DEFAULT, _as_default(path, after[path]), Strength.FAIR)
    return None


def value_at_fault(goal: Goal) -> Any:
    values = values_of(goal.attempt.use.arguments)
    return values.get(path_named(goal.token, values) or "")


def by_mistake(episodes: Sequence[Episode]) -> list[list[Episode]]:
    """One parameter can be got wrong in several ways, which each need a change of their own.

    Calls that sent the same thing stay together, so those that ended otherwise still count.
    """
    if not episodes[0].failure.tool_type.has_parameters:
        return [list(episodes)]
    votes: dict[str, Counter[object]] = defaultdict(Counter)
    for episode in episodes:
        found = episode.fix and parameter_correction(episode.goal, episode.fix)
        if found and found.action is Action.NORMALIZE:
            votes[_mistake(episode.goal)][found.target, found.token] += 1
    parts: dict[object, list[Episode]] = defaultdict(list)
    for episode in episodes:
        corrections = votes[_mistake(episode.goal)]
        parts[max(corrections, key=corrections.__getitem__, default=None)].append(episode)
    return list(parts.values())


def has_one_value(witnesses: Sequence[Episode]) -> bool:
    """Whether a missing parameter always got the same value, and too widely for chance."""
    found = (each.fix and parameter_correction(each.goal, each.fix) for each in witnesses)
    value, *others = {each.target if each else None for each in found}
    if others or value is None:
        return False
    # A few sessions may well be about the same ticket or file.
    least = 2 if shape_of(value) == value else 3
    return count_sessions(witnesses) >= least and count_fixes(witnesses) >= least


def _values(use: Use) -> dict[str, Any]:
    return dict.fromkeys(use.parameters, _UNSTORED) | values_of(use.arguments)


def _mistake(goal: Goal) -> str:
    value = value_at_fault(goal) if goal.kind == Misuse.INVALID_VALUE else None
    return " ".join(_values(goal.attempt.use)) if value is None else json.dumps(value)


def _other_tool(failure: Use, later: Use) -> Correction | None:
    if not keeps_values(failure.arguments, later.arguments):
        return None
    typed, meant = parts_of(failure.subcommand), parts_of(later.subcommand)
    # `get_issue_comments` is about something else than `get_issue`.
    is_narrower = 1 < len(typed) < len(meant) and not any(are_akin(p, meant[-1]) for p in typed)
    return Correction(
        Action.ALIAS, later.subcommand, Strength.WEAK if is_narrower else Strength.FAIR
    )


def _other_value(old: object, new: object) -> Correction | None:
    if new_type := conversion(old, new):
        return Correction(Action.NORMALIZE, new_type.value, Strength.STRONG)
    if not (isinstance(old, str) and isinstance(new, str) and _is_name(old) and _is_name(new)):
        return None
    if old == new or are_opposed(old, new):
        return None
    if are_interchangeable(old, new):
        return Correction(Action.NORMALIZE, new, Strength.STRONG)
    return Correction(Action.NORMALIZE, new, Strength.FAIR if are_akin(old, new) else Strength.WEAK)


def _is_name(value: str) -> bool:
    """Whether it could be one of an enum's values, as an id, a date or a sentence could not."""
    return value[:1].isalpha() and shape_of(value) == value and not value[-1].isdigit()


def _other_name(path: str, before: dict[str, Any], after: dict[str, Any]) -> Correction | None:
    """The value that was rejected under one name, or missed under another, has moved."""
    removed = sorted(before.keys() - after.keys(), key=lambda name: (name.count("."), name))
    added = sorted(after.keys() - before.keys(), key=lambda name: (name.count("."), name))
    pairs = [
        (old, new)
        for old in removed
        for new in added
        if not path or any(f"{name}.".startswith(f"{path}.") for name in (old, new))
    ]
    for old, new in pairs:
        is_akin = are_akin(old, new) or is_initial(old, new)
        if is_akin and _may_be_the_same(before[old], after[new]):
            return Correction(Action.NORMALIZE, new, Strength.STRONG, old)
    moved = [(old, new) for old, new in pairs if _is_moved(before[old], after[new])]
    if not moved and len(removed) == len(added) == 1:
        moved = [(old, new) for old, new in pairs if _may_be_the_same(before[old], after[new])]
    for old, new in moved:
        is_sure = path == new or _is_moved(before[old], after[new])
        return Correction(Action.NORMALIZE, new, Strength.FAIR if is_sure else Strength.WEAK, old)
    return None


def _is_moved(old: object, new: object) -> bool:
    """Two switches are often equal by chance."""
    return type_of(old) not in (None, ValueType.BOOLEAN) and says_the_same(old, new)


def _may_be_the_same(old: object, new: object) -> bool:
    """A text may have been reworded. A name that became an id is another value."""
    if _UNSTORED in (old, new) or says_the_same(old, new):
        return True
    if not (isinstance(old, str) and isinstance(new, str)):
        return False
    short, long = sorted((old, new), key=len)
    if omitted(old) or omitted(new):
        return all(omitted(text) or " " in text for text in (old, new))
    is_file = "/" in long and long.endswith(f"/{short.removeprefix('./')}")
    return is_same_value(old, new) or is_file or (len(short) >= _SHORTEST_TEXT and short in long)


def _as_default(path: str, value: object) -> str | None:
    if not _SAFEGUARDS.isdisjoint(parts_of(path)) or omitted(value):
        return None
    if isinstance(value, str):
        return value if value and shape_of(value) != TEXT else None
    return json.dumps(value) if isinstance(value, int | float) else None
