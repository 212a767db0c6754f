"""Rule patterns: RE2, which runs in linear time, with a few placeholders."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import re2
from msgspec import Struct

CAPTURES = ("token", "flag", "program", "word", "keep", "value")
_QUOTED = r""""(?P<NAME>[^"\n]*)"|['`](?P<NAME>[^'`\n]*)['`]"""
_PLACEHOLDERS = {
    # A quoted phrase, or one bare word.
    **{f"{{{name}}}": rf"(?:{_QUOTED}|(?P<NAME>\S+))".replace("NAME", name) for name in CAPTURES},
    "{quoted}": f"(?:{_QUOTED})".replace("NAME", "token"),
    "{q}": "['\"`]",
    # What comes before the number of an HTTP status.
    "{status}": r"(?:\bHTTP(?:/[\d.]+| error| status)?:? \(?|\bstatus(?:.?code)?\W{1,4}"
    r"|\b(?:returned|API|said) error:? \(?|^error: (?:[A-Z]{3,6} http\S+ - )?"
    r"|\b(?:server response|response code):? |\brequest failed\W{1,3}|\bcode E|\bresponded with )",
    # What comes before the kind of an error printed as JSON.
    "{typed}": r"""(?i)^\{(?:[^{}]*"error": ?\{(?:[^{}]|\{[^{}]*\})*|[^{}]*"error": ?"[^{}]*)"""
    r""""(?:kind|type|code|category)": ?"\b""",
    # What comes before the words of an error that a server sends as JSON.
    "{body}": r'^\{\s*"(?:errors?|message|detail)": ?(?:\[\s*)?(?:\{[^{}]*?)?"[^"\n]*?',
    # What bash, dash and zsh put before their own messages, after a task runner's label.
    "{shell}": r"^(?:\S+ \S+: )?"
    r"(?:\S*\b(?:ba|da|z|k)?sh(?:\.exe)?|\(eval\)|\S+\.sh):(?: eval:| -c:)?"
    r"(?: line \d+:| ?\d+:)? ",
}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _PLACEHOLDERS)))
_CAPTURE = re.compile(rf"\(\?P?<({'|'.join(CAPTURES)})>")

# For a pattern's automaton, which grows on demand. With RE2's own 8 MB, the longest pattern falls
# back on a slower search.
_MOST_BYTES = 64 * 2**20
# RE2 gives a filter a fixed amount of memory, and the words of more patterns overflow it.
_FILTERS = 3

PatternError: type[Exception] = re2.error


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MOST_BYTES
    return options


def alternatives_of(pattern: str) -> list[str]:
    return [line for line in pattern.splitlines() if line.strip()]


def _expand(pattern: str) -> bytes:
    """One expression for all the alternatives, with a number on each capture's name."""
    joined = "|".join(f"(?:{line})" for line in alternatives_of(pattern))
    joined = _PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[0]], joined)
    numbers = itertools.count()
    return b"(?m)" + _CAPTURE.sub(lambda name: f"(?P<{name[1]}_{next(numbers)}>", joined).encode()


class Match(Struct, frozen=True, gc=False):
    offset: int  # of the line that it starts in
    start: int
    end: int
    text: str
    captures: dict[str, str]


class Pattern:
    """A compiled pattern, whose captures go by their plain names."""

    def __init__(self, expression: Any) -> None:
        self._expression = expression
        self.search = expression.search

    @cached_property
    def captures(self) -> list[tuple[str, int]]:
        """The name and the group number of each capture."""
        numbered = self._expression.groupindex.items()
        groups = [(_as_text(name).rpartition("_")[0], number) for name, number in numbered]
        return [(name, number) for name, number in groups if name in CAPTURES]

    def occurs_in(self, data: bytes) -> bool:
        return self.search(data) is not None

    def matches(self, data: bytes) -> Iterator[Match]:
        return matches_from([(self, first)] if (first := self.search(data)) else [])


def matches_from(ahead: list[tuple[Pattern, Any]]) -> Iterator[Match]:
    """What several alternatives would match as one pattern, given the first match of each."""
    while ahead:
        pattern, match = min(ahead, key=lambda pair: pair[1].start()) if ahead[1:] else ahead[0]
        (start, end), data = match.span(), match.string
        captures = {name: _as_text(text) for name, n in pattern.captures if (text := match[n])}
        yield Match(
            data.rfind(b"\n", 0, start) + 1, start, end, _as_text(data[start:end]), captures
        )
        if (place := max(end, start + 1)) > len(data):
            return
        again = ((it, at if at.start() >= place else it.search(data, place)) for it, at in ahead)
        ahead = [pair for pair in again if pair[1]]


@cache
def compiled(pattern: str) -> Pattern:
    """Raises `PatternError`."""
    return Pattern(re2.compile(_expand(pattern), _options()))


class Prefilter:
    """Tells which alternatives of many patterns are worth trying on a text, by their literal words.

    Running all the patterns as one automaton (`re2.Set`) takes fifty times as long.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        lines = [(n, line) for n, each in enumerate(patterns) for line in alternatives_of(each)]
        size, options = math.ceil(len(lines) / _FILTERS), _options()
        self._filters: list[tuple[Any, list[tuple[int, Pattern]]]] = []
        for first in range(0, len(lines), size):
            each = re2.Filter()
            added = [(n, each.Add(_expand(line), options)) for n, line in lines[first:][:size]]
            each.Compile()
            self._filters.append((each, [(n, Pattern(each.re(place))) for n, place in added]))

    def candidates(self, texts: Sequence[bytes]) -> dict[int, list[tuple[Pattern, list[int]]]]:
        """By the index of a pattern: its alternatives, each with the texts that may hold it."""
        found = defaultdict(list)
        for each, alternatives in self._filters:  # one at a time, so that it stays in the CPU cache
            holders = defaultdict(list)
            for number, text in enumerate(texts):
                for place in each.Match(text, potential=True) or ():
                    holders[place].append(number)
            for place in sorted(holders):
                index, alternative = alternatives[place]
                found[index].append((alternative, holders[place]))
        return found


def _as_text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
