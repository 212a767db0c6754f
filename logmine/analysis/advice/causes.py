"""Group failures by their cause, which may be narrower or wider than one message."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from logmine.analysis.advice.votes import best_vote, count_votes
from logmine.records.follow_up import Failure
from logmine.records.remedy import Action
from logmine.records.verdict import Category, Kind

T = TypeVar("T")

_WORD = re.compile(r"[a-z]{3,}")
_FILLERS = {"error", "fatal", "the", "not", "failed"}
_MOST_WORDINGS = 50  # of one rule that are compared with each other


def group_by_cause(failures: Iterable[Failure]) -> Iterator[list[Failure]]:
    """Each group is in order of time."""
    known = [each for each in failures if each.follow_up.cause]
    place = {id(each): number for number, each in enumerate(known)}
    by_cause = _split(known, lambda each: each.follow_up.cause)
    for rules_groups in _split(by_cause, lambda g: (g[0].use.tool_name, g[0].use.rule)):
        for group in _join_wordings(rules_groups):
            yield from _by_subject(sorted(group, key=lambda each: place[id(each)]))


def _join_wordings(groups: list[list[Failure]]) -> list[list[Failure]]:
    """Versions of a tool, and its subcommands, word one complaint in several ways."""
    joined: list[tuple[set[str], list[Failure]]] = []
    for group in sorted(groups, key=len, reverse=True):
        use, cause = group[0].use, group[0].follow_up.cause
        is_message = cause.startswith(f"{use.program}: ") and use.category is not Category.INTERFACE
        words = (
            set(_WORD.findall(cause.partition(": ")[2].lower())) - _FILLERS if is_message else set()
        )
        alike = (g for w, g in joined[:_MOST_WORDINGS] if _are_alike(words, w))
        if (target := next(alike, None)) is None:
            joined.append((words, list(group)))
        else:
            target += group
    return [group for _, group in joined]


def _are_alike(one: set[str], other: set[str]) -> bool:
    shared = len(one & other)
    return shared >= 4 and 4 * shared >= 3 * min(len(one), len(other))


def _by_subject(group: list[Failure]) -> Iterator[list[Failure]]:
    """A missing script or skill that has a substitute of its own is a cause of its own."""
    rest: list[Failure] = []
    for part in _split(group, lambda each: each.follow_up.subject):
        is_named = part[0].use.kind == Kind.NOT_FOUND and 1 < len(part) < len(group)
        vote = best_vote(count_votes(part), part) if is_named else None
        if vote and vote.remedy.action in (Action.SUBSTITUTE, Action.CORRECT_PATH):
            yield part
        else:
            rest += part
    kept = set(map(id, rest))
    yield from [[each for each in group if id(each) in kept]] if rest else []


def _split(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return list(parts.values())
