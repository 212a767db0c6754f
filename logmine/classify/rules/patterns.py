"""Rule patterns: RE2, which runs in linear time, with a few placeholders."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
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
    # What bash, dash and zsh put before their own messages, after a task runner's label.
    "{shell}": r"^(?:\S+ \S+: )?"
    r"(?:\S*\b(?:ba|da|z|k)?sh(?:\.exe)?|\(eval\)|\S+\.sh):(?: eval:| -c:)?"
    r"(?: line \d+:| ?\d+:)? ",
}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _PLACEHOLDERS)))
_CAPTURE = re.compile(rf"\(\?P?<({'|'.join(CAPTURES)})>")

PatternError: type[Exception] = re2.error


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


def _expand(pattern: str) -> bytes:
    """One expression for all the alternatives, with a number on each capture's name."""
    joined = "|".join(f"(?:{line})" for line in pattern.splitlines() if line.strip())
    joined = _PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[0]], joined)
    numbers = itertools.count()
    return b"(?m)" + _CAPTURE.sub(lambda name: f"(?P<{name[1]}_{next(numbers)}>", joined).encode()


class Match(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    captures: dict[str, str]


class Pattern:
    """A compiled pattern, whose captures go by their plain names."""

    def __init__(self, expression: Any) -> None:
        self._expression = expression

    @cached_property
    def captures(self) -> list[tuple[str, int]]:
        """The name and the group number of each capture."""
        numbered = self._expression.groupindex.items()
        groups = [(_as_text(name).rpartition("_")[0], number) for name, number in numbered]
        return [(name, number) for name, number in groups if name in CAPTURES]

    def occurs_in(self, data: bytes) -> bool:
        return self._expression.search(data) is not None

    def matches(self, data: bytes) -> Iterator[Match]:
        for match in self._expression.finditer(data):
            captures = {name: _as_text(text) for name, n in self.captures if (text := match[n])}
            yield Match(match.start(), match.end(), _as_text(match[0]), captures)


@cache
def compiled(pattern: str) -> Pattern:
    """Raises `PatternError`."""
    return Pattern(re2.compile(_expand(pattern), _options()))


class Prefilter:
    """Tells which of many patterns are worth trying on a text, by their literal words.

    Running all the patterns as one automaton (`re2.Set`) takes fifty times as long.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self._filter = re2.Filter()
        options = _options()
        indexes = [self._filter.Add(_expand(pattern), options) for pattern in patterns]
        self._filter.Compile()
        self.patterns = [Pattern(self._filter.re(index)) for index in indexes]

    def candidates(self, data: bytes) -> list[int]:
        """The indexes of the patterns that may occur in the text. No other does."""
        return sorted(self._filter.Match(data, potential=True) or ())


def _as_text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
