"""Find the lines of an output that rules match."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct, field

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import MAX_EVIDENCE, clean, line_at
from logmine.classify.rules.patterns import Match, compiled, matches_from
from logmine.classify.rules.schema import RANKS, Rule, Tier
from logmine.grammar.words import mentions
from logmine.shell.syntax import unquote

MAX_MATCHES = 24  # for one rule, of which only the first and the last few are kept
KEPT_AT_EACH_END = 3
MAX_HITS = 60

# A flag in a help text, or a linter's finding: their words say nothing about the call.
_DESCRIPTION = re.compile(rb" {1,12}+--?\w[^\n]{0,60}?(?:  +|\t)\w|[\w./-]{1,300}+:\d++:\d++: ")
_AFTER_A_HUNK = re.compile(rb"\n[^ +\\\n-]")
_IN_ANY_OUTPUT = (Tier.CAUSE, Tier.GENERAL)


class Hit(Struct, frozen=True, gc=False):
    """A line that a rule matched."""

    rule: Rule
    rank: int  # of its tier
    offset: int  # of the line
    line: str
    column: int  # of the match
    matched: str
    captures: dict[str, str]


class Output(Struct, gc=False):
    """A call's output. `find_hits` cuts the noise out of `data`, and fills the two lists."""

    data: bytes
    command: str = ""
    names: frozenset[str] = frozenset()  # rules for other programs than these are not tried
    is_flagged: bool = True  # a status shows a failure; if not, a bare finding would prove none
    hits: list[Hit] = field(default_factory=list)
    noise: list[Hit] = field(default_factory=list)


def find_hits(outputs: Sequence[Output], book: RuleBook) -> None:
    """Try one alternative at a time on all outputs, so that it stays in the CPU cache."""
    candidates = book.prefilter.candidates([output.data for output in outputs])
    for index in sorted(candidates, key=lambda index: book.rules[index].tier is not Tier.NOISE):
        rule, firsts = book.rules[index], defaultdict(list)
        programs, needs_a_flag = rule.programs, rule.is_bare_finding
        for alternative, numbers in candidates[index]:
            for number in numbers:
                output = outputs[number]
                is_for_it = not programs or not output.names.isdisjoint(programs)
                is_worth_it = is_for_it and (output.is_flagged or not needs_a_flag)
                if is_worth_it and (first := alternative.search(output.data)):
                    firsts[number].append((alternative, first))
        for number, ahead in firsts.items():
            output = outputs[number]
            if not _applies(rule, output):
                continue
            if rule.tier is Tier.NOISE:
                _cut_noise(output, rule, matches_from(ahead))
                continue
            output.hits += _hits(rule, list(islice(matches_from(ahead), MAX_MATCHES)), output, book)
            if len(output.hits) > MAX_HITS:
                output.hits = sorted(output.hits, key=attrgetter("rank"))[:MAX_HITS]


def _cut_noise(output: Output, rule: Rule, matches: Iterator[Match]) -> None:
    """Cut whole lines, except what is captured as `keep`. A typed `word` shows it is no noise."""
    data, position = output.data, 0
    kept: list[bytes] = []
    for match in matches:
        if match.offset < position or match.captures.get("word") in output.names:
            continue
        if not kept:
            output.noise.append(_hit(rule, match, data))
        kept += [data[position : match.offset], match.captures.get("keep", "").encode()]
        position = data.find(b"\n", match.end) + 1 or len(data)
    if kept:
        output.data = b"".join([*kept, data[position:]]).lstrip(b"\n")


def _applies(rule: Rule, output: Output) -> bool:
    if rule.unless and compiled(rule.unless).occurs_in(output.data):
        return False
    return not rule.command or compiled(rule.command).occurs_in(clean(output.command))


def _hits(rule: Rule, matches: list[Match], output: Output, book: RuleBook) -> Iterator[Hit]:
    data, typed = output.data, _typed_words(rule, output.command)
    del matches[KEPT_AT_EACH_END:-KEPT_AT_EACH_END]
    for match in matches:
        if rule.tier in _IN_ANY_OUTPUT and _is_content(data, match.offset):
            continue
        hit = _hit(rule, match, data)
        if typed:
            word = next((word for word in typed if mentions(hit.line, word)), None)
            if word is None:
                continue
            hit.captures["word"] = word
        # Maven announces even a failed build under `[INFO]`.
        if rule.programs or rule.tier in (Tier.USER, Tier.VERDICT) or not book.is_aside(hit.line):
            yield hit


def _typed_words(rule: Rule, command: str) -> list[str]:
    """What the rule's `command` captures as `word`, as the shell passes it on."""
    matches = compiled(rule.command).matches(clean(command)) if rule.command else ()
    return [unquote(match.captures["word"]) for match in matches if "word" in match.captures]


def _hit(rule: Rule, match: Match, data: bytes) -> Hit:
    """A long line is shortened to its start, which names the program, and its match."""
    line, column, third = line_at(data, match.offset), match.start - match.offset, MAX_EVIDENCE // 3
    if column > 2 * third:
        line = f"{line[:third]} … {line_at(data, match.start - third // 2)}"[:MAX_EVIDENCE]
    return Hit(rule, RANKS[rule.tier], match.offset, line, column, match.text, match.captures)


def _is_content(data: bytes, offset: int) -> bool:
    """Whether the line is a description, or part of a diff."""
    hunk = data.rfind(b"\n@@ -", 0, offset)
    is_diff = hunk >= 0 and not _AFTER_A_HUNK.search(data, hunk + 1, offset + 1)
    return is_diff or bool(_DESCRIPTION.match(data, offset))
