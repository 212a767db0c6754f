"""Find the lines of an output that rules match."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import MAX_EVIDENCE, line_at
from logmine.classify.rules.patterns import Match, compiled
from logmine.classify.rules.schema import RANKS, Rule, Tier

MAX_MATCHES = 24  # for one rule, of which only the first and the last few are kept
KEPT_AT_EACH_END = 3
MAX_HITS = 60

# A flag in a help text, or a linter's finding: their words say nothing about the call.
_DESCRIPTION = re.compile(rb" {1,12}+--?\w[^\n]{0,60}?(?:  +|\t)\w|[\w./-]{1,300}+:\d++:\d++: ")
_AFTER_A_HUNK = re.compile(rb"\n[^ +\\\n-]")
_IN_ANY_OUTPUT = (Tier.CAUSE, Tier.GENERAL)


class Search(Struct, frozen=True, gc=False):
    """An output in which to try the rules that hold for every program, or for one of `names`."""

    data: bytes
    names: frozenset[str]


class Hit(Struct, frozen=True, gc=False):
    """A line that a rule matched."""

    rule: Rule
    rank: int  # of its tier
    offset: int  # of the line
    line: str
    column: int  # of the match
    matched: str
    captures: dict[str, str]


def find_hits(searches: Sequence[Search | None], book: RuleBook) -> list[list[Hit]]:
    """The hits of each search. One rule at a time, so that its automaton stays in the cache."""
    worth_trying: defaultdict[int, list[tuple[bytes, list[Hit]]]] = defaultdict(list)
    found: list[list[Hit]] = [[] for _ in searches]
    for search, hits in zip(searches, found, strict=True):
        if search:
            for index in book.prefilter.candidates(search.data):
                programs = book.rules[index].programs
                if not programs or not search.names.isdisjoint(programs):
                    worth_trying[index].append((search.data, hits))
    for index in sorted(worth_trying):
        rule, pattern = book.rules[index], book.prefilter.patterns[index]
        for data, hits in worth_trying[index]:
            if matches := list(islice(pattern.matches(data), MAX_MATCHES)):
                hits += _hits(rule, matches, data, book)
    return [
        hits if len(hits) <= MAX_HITS else sorted(hits, key=attrgetter("rank"))[:MAX_HITS]
        for hits in found
    ]


def _hits(rule: Rule, matches: list[Match], data: bytes, book: RuleBook) -> Iterator[Hit]:
    if rule.unless and compiled(rule.unless).occurs_in(data):
        return
    del matches[KEPT_AT_EACH_END:-KEPT_AT_EACH_END]
    for match in matches:
        offset = data.rfind(b"\n", 0, match.start) + 1
        if rule.tier in _IN_ANY_OUTPUT and (
            _DESCRIPTION.match(data, offset) or _is_diff(data, offset)
        ):
            continue
        line = _excerpt(data, offset, match.start)
        # Maven announces even a failed build under `[INFO]`.
        if rule.programs or rule.tier in (Tier.USER, Tier.VERDICT) or not book.is_aside(line):
            column = match.start - offset
            yield Hit(rule, RANKS[rule.tier], offset, line, column, match.text, match.captures)


def _is_diff(data: bytes, offset: int) -> bool:
    """Whether the line is part of a diff."""
    hunk = data.rfind(b"\n@@ -", 0, offset)
    return hunk >= 0 and not _AFTER_A_HUNK.search(data, hunk + 1, offset + 1)


def _excerpt(data: bytes, offset: int, match: int) -> str:
    """Shorten a long line, keeping its start (which names the program) and its match."""
    third = MAX_EVIDENCE // 3
    if match - offset <= 2 * third:
        return line_at(data, offset)
    return f"{line_at(data, offset)[:third]} … {line_at(data, match - third // 2)}"[:MAX_EVIDENCE]
