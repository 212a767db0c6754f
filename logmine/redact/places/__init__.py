"""Secrets known by their place in a URL, header, command or sentence.

The places are data: this folder has a TOML file for each family, and `Place` lists the keys.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from logmine.redact.finder import (
    ARGUMENTS,
    Finder,
    Span,
    Value,
    compiled,
    is_literal,
    is_prose,
    line_before,
    looks_random,
    values_after,
)

# A pattern may use these as `{name}`.
_PIECES = {
    "quote": r"""\\*["']""",  # in JSON within a string, it comes with backslashes
    "header_is": r"""(?:\\*["'])?\]?[ \t]*[:=][ \t]*(?:\\*["'])?""",
    "credential": r"[\w+/=.~:-]",
    "cookie": r"""[\w.-]+=[^\s"'`\\;&|<>()]+""",
    "url_end": r"""\s/"'`\\""",  # for use in a character class
    "label_end": r"""(?: \([^()\n]{1,30}\)| for [\w.@-]+)?[*`]*(?: is| was)?(?: set to)?"""
    r"""(?: ?:\s*| (?:[=|-]|│)?)[ \t*`"']*""",
    "token_word": r"([\w+/=.~!@#%^&-]*[\w+/=])[.!]?(?:$|[^\w+/=(.-])",  # and no function's name
}
_PIECE = re.compile(r"\{([a-z_]+)\}")

_PRINTING = r"""\b(?:echo|printf|Write-Output)(?: +(?:-[neE]+|--|['"]?%[sb](?:\\n)?['"]?))* +"""
# The text may pass through a filter that only encodes or trims it.
_PIPE = r"""["']?\s*(?:\\\n\s*)?\|(?:\s*(?:base64|tr)\b[^\n|;&]*\|)*\s*(?:\\\n\s*)?[^\n|;&]*"""
_HEREDOC = r"""<<-? *["'\\]?(\w+)([^\n]*)\n"""
_LINE = re.compile(rb"[ \t]*+([^\r\n]++)")
_REACH = 400  # of a pipe, so that many looks at one long line stay cheap


class Place(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where a secret stands. A place has one of `pattern`, `after` and `fed_to`, in RE2's syntax.

    A variable, a path, a placeholder or a word such as `missing` is never a secret.
    """

    id: str
    pattern: str = ""  # the secret is its group
    after: str = ""  # the secret is the quoted string or shell word that follows it
    fed_to: str = ""  # the secret is what a command that matches it gets on stdin
    command: str = ""  # look only among the arguments of a command that starts like this
    part: str = ""  # the whole value must match this, and only its group is the secret
    quoted: bool = False  # the value that follows must be in quotes
    random: bool = False  # the secret must be unlike a word
    hint: str = ""  # a smaller pattern that matches wherever this place does, for speed
    examples: tuple[str, ...]  # `§` is the secret, and `«…»` surrounds it if more goes with it
    counter_examples: tuple[str, ...] = ()

    def find(self, data: bytes) -> Iterator[Span]:
        for value in self._values(data):
            if self.part:
                if not (part := compiled(_expanded(self.part)).fullmatch(value.text)):
                    continue
                value = Value(part[1], value.start + part.start(1))
            if not is_literal(value.text) or (not value.quoted and is_prose(value.text)):
                continue
            if not self.random or looks_random(value.text):
                yield value.start, value.end

    def _values(self, data: bytes) -> Iterator[Value]:
        if self.fed_to:
            return _values_fed_to(self.fed_to, data)
        regions = [(0, len(data))]
        if self.command:
            commands = compiled(rf"\b(?:{self.command})[ \t]{ARGUMENTS}").finditer(data)
            regions = [command.span() for command in commands]
        pattern = compiled(_expanded(self.pattern or self.after))
        matches = (match for region in regions for match in pattern.finditer(data, *region))
        if self.pattern:
            return (Value(match[1], match.start(1)) for match in matches)
        following = (value for _, value in values_after(matches, data))
        return (value for value in following if value.quoted or self._may_be_word(value))

    def _may_be_word(self, value: Value) -> bool:
        return not self.quoted and not value.text.startswith(b"-")


def load_places() -> list[Place]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    tables = [table for file in files for table in tomllib.loads(file.read_text("utf-8"))["place"]]
    return msgspec.convert(tables, list[Place])


@cache
def _expanded(pattern: str) -> str:
    return _PIECE.sub(lambda name: _PIECES[name[1]], pattern)


def _finder(place: Place) -> Finder:
    command = place.command and rf"(?:{place.command})[ \t]"
    hint = place.hint or command or place.pattern or place.after or place.fed_to
    return Finder(_expanded(hint), place.find)


FINDERS = tuple(map(_finder, load_places()))


def _values_fed_to(command: str, data: bytes) -> Iterator[Value]:
    piped = compiled(rf"{_PIPE}(?:{command})")
    for _, value in values_after(compiled(_PRINTING).finditer(data), data):
        if piped.match(data[value.end : value.end + _REACH]):
            yield value
    inline = compiled(rf"(?:{command}){ARGUMENTS}(?:<<< *|<\({_PRINTING})").finditer(data)
    yield from (value for _, value in values_after(inline, data))
    yield from _heredoc_lines(command, data)


def _heredoc_lines(command: str, data: bytes) -> Iterator[Value]:
    position = 0
    while opening := compiled(_HEREDOC).search(data, position):
        position = opening.end()
        before = line_before(data, opening.start())
        reads = compiled(rf"(?:{command})[^|;&<]*$").search(before)
        if reads or compiled(rf"{_PIPE}(?:{command})").match(opening[2]):
            for line in _LINE.finditer(data, position):
                position = line.end()
                if line[1] == opening[1]:
                    break
                yield Value(line[1], line.start(1))
