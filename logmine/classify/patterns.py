"""Rule patterns: RE2, which runs in linear time, with a few placeholders."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import re2
from msgspec import Struct

CAPTURES = ("token", "flag", "program", "word")
_QUOTED = r""""(?P<NAME>[^"\n]*)"|['`](?P<NAME>[^'`\n]*)['`]"""
_PLACEHOLDERS = {
    # A quoted phrase, or one bare word.
    **{f"{{{name}}}": rf"(?:{_QUOTED}|(?P<NAME>\S+))".replace("NAME", name) for name in CAPTURES},
    "{quoted}": f"(?:{_QUOTED})".replace("NAME", "token"),
    "{q}": "['\"`]",
    # What comes before the number of an HTTP status.
    "{status}": r"(?:\bHTTP(?:/[\d.]+| error| status)?:? \(?|\bstatus(?:.?code)?\W{1,4}"
    r"|\b(?:returned|API) error:? \(?|^error: "
    r"|\brequest failed\W{1,3}|\bcode E|\bresponded with )",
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


@cache
def compiled(pattern: str) -> tuple[Any, tuple[tuple[str, int], ...]]:
    """The expression, and the name and number of each capture. Raises `PatternError`."""
    expression = re2.compile(_expand(pattern), _options())
    groups = [(_as_text(name).rpartition("_")[0], n) for name, n in expression.groupindex.items()]
    return expression, tuple(group for group in groups if group[0] in CAPTURES)


class Match(Struct, frozen=True, gc=False):
    start: int
    text: str
    captures: dict[str, str]


def matches(pattern: str, data: bytes) -> Iterator[Match]:
    expression, groups = compiled(pattern)
    for match in expression.finditer(data):
        captures = {name: _as_text(text) for name, n in groups if (text := match[n])}
        yield Match(match.start(), _as_text(match[0]), captures)


def sieve(patterns: Iterable[str]) -> Any:
    """An object whose `Match` gives the indexes of the patterns that occur in a text.

    It looks for the patterns' literal words first. One automaton for all the patterns in full
    (`re2.Set`) has so many states that building them takes fifty times as long.
    """
    options = _options()
    options.never_capture = True
    result = re2.Filter()
    for pattern in patterns:
        result.Add(_expand(pattern), options)
    result.Compile()
    return result


def _as_text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode(errors="replace")
