"""A call's output, and the lines in it that rules match."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from logmine.classify.patterns import Match, compiled
from logmine.classify.schema import RANKS, Rule, Tier

if TYPE_CHECKING:
    from logmine.classify.rulebook import RuleBook

MAX_OUTPUT = 64_000
MAX_MATCHES = 24  # of one rule; of these, the first and the last few count
KEPT_AT_EACH_END = 3
MAX_HITS = 60
MAX_EVIDENCE = 300

_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+\x07?|[()][0-9A-B]|\\)")
_CURLY_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
# What a login shell prints while it starts has nothing to do with the command.
_STARTUP = re.compile(rb"\S{0,200}(?:shell-snapshots/|/\.(?:bash|zsh|z?profile))[^\n]*+\n?")
_ASIDE = re.compile(
    r"(?i)(?:[\d /:-]{20})?\W{0,4}(?:npm )?(?:warn|warning|hint|note|notice|info|debug|tip)\b"
    r"(?!.*is not (?:an?|to|from) )"  # some parsers word a refusal as a warning
    r"|npm error A complete log|\(node:\d+\) |\(Use `node --trace|\S{1,300}:\d+: \w*Warning: "
    r"|fatal: failed to (?:store|get): "  # git's credential helper, after which git goes on
)
# A flag in a help text, or a linter's finding: their words say nothing about the call.
_DESCRIPTION = re.compile(rb" {1,12}+--?\w[^\n]{0,60}?(?:  +|\t)\w|[\w./-]{1,300}+:\d++:\d++: ")
_AFTER_A_HUNK = re.compile(rb"\n[^ +\\\n-]")
_LOOSE = (Tier.CAUSE, Tier.GENERAL)
_FRAME = " \t│┃|\u203a"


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


def clean(output: str) -> bytes:
    """The output as rules see it: no colours, plain quotes and plain line ends."""
    if len(output) > MAX_OUTPUT:
        output = f"{output[: MAX_OUTPUT // 2]}\n{output[-MAX_OUTPUT // 2 :]}"
    if "\x1b" in output:
        output = _ESCAPES.sub("", output)
    if "\r" in output:
        output = output.replace("\r\n", "\n").replace("\r", "\n")
    if not output.isascii():
        for curly, plain in _CURLY_QUOTES.items():
            output = output.replace(curly, plain)
    if output.startswith(("{", "time=", "level=")):  # a message inside JSON or logfmt
        output = output.replace('\\"', "'")
    data = output.encode(errors="replace")
    start = 0
    while data.startswith(b"/", start) and (noise := _STARTUP.match(data, start)):
        start = noise.end()
    return data[start:]


def find_hits(searches: Sequence[Search | None], book: RuleBook) -> list[list[Hit]]:
    """The hits of each search. One rule at a time, so that its automaton stays in the cache."""
    worth_trying: defaultdict[int, list[tuple[bytes, list[Hit]]]] = defaultdict(list)
    found: list[list[Hit]] = [[] for _ in searches]
    for search, hits in zip(searches, found, strict=True):
        if search:
            for index in book.sieve.candidates(search.data):
                programs = book.rules[index].programs
                if not programs or not search.names.isdisjoint(programs):
                    worth_trying[index].append((search.data, hits))
    for index in sorted(worth_trying):
        rule, pattern = book.rules[index], book.sieve.patterns[index]
        for data, hits in worth_trying[index]:
            if matches := list(islice(pattern.matches(data), MAX_MATCHES)):
                hits += _hits(rule, matches, data)
    return [
        hits if len(hits) <= MAX_HITS else sorted(hits, key=attrgetter("rank"))[:MAX_HITS]
        for hits in found
    ]


def _hits(rule: Rule, matches: list[Match], data: bytes) -> Iterator[Hit]:
    if rule.unless and compiled(rule.unless).occurs_in(data):
        return
    del matches[KEPT_AT_EACH_END:-KEPT_AT_EACH_END]
    for match in matches:
        offset = data.rfind(b"\n", 0, match.start) + 1
        if rule.tier in _LOOSE and (_DESCRIPTION.match(data, offset) or _is_diff(data, offset)):
            continue
        line = _excerpt(data, offset, match.start)
        # Maven announces even a failed build under `[INFO]`.
        if rule.programs or rule.tier in (Tier.USER, Tier.VERDICT) or not is_aside(line):
            column = match.start - offset
            yield Hit(rule, RANKS[rule.tier], offset, line, column, match.text, match.captures)


def _is_diff(data: bytes, offset: int) -> bool:
    """Whether the line lies in a hunk."""
    hunk = data.rfind(b"\n@@ -", 0, offset)
    return hunk >= 0 and not _AFTER_A_HUNK.search(data, hunk + 1, offset + 1)


def is_aside(line: str) -> bool:
    """Whether a line is a warning or a hint, which does not tell why a command failed."""
    return bool(_ASIDE.match(line))


def _excerpt(data: bytes, offset: int, match: int) -> str:
    """The line with its start, which says who speaks, and its match, however far apart."""
    third = MAX_EVIDENCE // 3
    if match - offset <= 2 * third:
        return line_at(data, offset)
    return f"{line_at(data, offset)[:third]} … {line_at(data, match - third // 2)}"[:MAX_EVIDENCE]


def line_at(data: bytes, offset: int) -> str:
    line = data[offset : offset + MAX_EVIDENCE].partition(b"\n")[0]
    return line.decode(errors="ignore").strip(_FRAME)
