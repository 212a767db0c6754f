"""What every way of finding secrets has in common: patterns, and the value that follows a name.

Finders work on UTF-8 bytes: RE2 does, and would otherwise encode the text again for each search.
The standard library's patterns here are each matched at one position, in linear time.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import re2
from msgspec import Struct

Span = tuple[int, int]

ARGUMENTS = r"""(?:\\\n|[^\n;&|"']|"[^"]*"|'[^']*')*"""  # the rest of a shell command

_OPENING_QUOTE = re.compile(rb"""[$bfrEN]?(\\{0,7}["'])""")
_WORD = re.compile(rb"""(?:[^\s"'`\\;&|<>()$]|\$(?![({])|\\[ !#&()*;<>?|])*+""")
_UNTIL_QUOTE = {b'"': rb'(?:[^"\\\n]|\\.)*+(?=")', b"'": rb"[^'\n]*+(?=')"}
_STAND_IN = re.compile(
    rb"""
      # a variable, or a slot in a template
      \$[A-Za-z_]\w*+(?:[:./\\$-].*+)? | \$[\d@*] | \\\$.++ | %\w++%? | .*?\$[({].*+
    | \{\{.*+ | \#?\{[\w.]*+\}? | <[^>]*+> | \[(?:[A-Za-z_ ]*+(?:\].*+)?|-.*+) | __\w++
      # where the secret is kept
    | (?:~|\.\.?|[A-Z]:)[/\\].*+ | /(?:[a-z_.-]++|Users|Library|Volumes)/.*+ | (?:op|fileb?)://.*+
    | [\w./-]{1,200}\.(?:json|ya?ml|toml|txt|env|pem|key|[jt]sx?|py|go|rs|md)
      # masked already, or a switch
    | [xX\W]*+ | [\w-]{0,12}\*{4,}+ | (?i:true|false|null|nil|none|undefined|yes|no|on|off|[01])
    """,
    re.VERBOSE,
)
_RANDOM = re.compile(rb"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~!@#$%^&*-]{8,}+|[A-Za-z_-]{32,}+")
# What follows a secret's name in messages, help text and type declarations.
_PROSE = frozenset(
    b"""a an and are argument arguments as async at available await be but by bool boolean can
    cannot command configured denied deprecated detected does empty error expected expects
    expired failed flag flags for found from given has if in instead int invalid is loaded may
    missing must needs new not number of ok only option options optional or parameter present
    provided read required requires revoked set should specified str string strings text that
    the to unauthorized unknown unset use used valid value via was when which will with without
    write""".split()
)
_LONGEST_REREAD = 200
_ON_BYTES = re2.Options()
_ON_BYTES.encoding = re2.Options.Encoding.LATIN1


class Finder(Struct, frozen=True):
    hint: str  # a small RE2 pattern that matches wherever `find` could find something
    find: Callable[[bytes], Iterator[Span]]


@cache
def compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode(), _ON_BYTES)


@cache
def matcher(*patterns: str) -> Callable[[bytes], list[int] | None]:
    """It tells in one pass which of the patterns match, by their positions."""
    found = re2.Set.SearchSet(_ON_BYTES)
    for pattern in patterns:
        found.Add(pattern.encode())
    found.Compile()
    return found.Match  # type: ignore[no-any-return]


class Value(Struct, frozen=True):
    text: bytes
    start: int
    quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def values_after(matches: Iterable[Any], data: bytes) -> Iterator[tuple[Any, Value]]:
    """Each match with the quoted string or shell word that follows it."""
    read_to = 0
    for match in matches:
        if match.end() >= read_to:
            value = _read_value(data, match.end())
            # A short value may hold another name; rereading long ones would take quadratic time.
            if len(value.text) > _LONGEST_REREAD:
                read_to = value.end
            yield match, value


def is_literal(text: bytes) -> bool:
    """Whether this could be a secret itself, not a variable, path, placeholder or switch."""
    return not _STAND_IN.fullmatch(text)


def is_prose(text: bytes) -> bool:
    return text.rstrip(b".:!?").lower() in _PROSE


def looks_random(text: bytes) -> bool:
    """Whether this is unlike a word, so that it is a secret even in the middle of a sentence."""
    return bool(_RANDOM.fullmatch(text))


def line_before(data: bytes, position: int) -> bytes:
    """The line up to `position`, cut short so that many looks at one long line stay cheap."""
    return data[max(0, position - _LONGEST_REREAD) : position].rpartition(b"\n")[2]


def _read_value(data: bytes, start: int) -> Value:
    if opening := _OPENING_QUOTE.match(data, start):
        start = opening.end()
        if _closes_a_string(data, start):
            return Value(b"", start)
        if closed := _until(opening[1]).match(data, start):
            return Value(closed[0], start, quoted=True)
    word = _WORD.match(data, start)
    assert word
    # Punctuation that closes something around the word is not part of it.
    closers = b"," + b"}" * (b"{" not in word[0]) + b"]" * (b"[" not in word[0])
    return Value(word[0].rstrip(closers), start)


def _until(quote: bytes) -> re.Pattern[bytes]:
    """The inside of a string. In JSON within a string, the quote comes with backslashes."""
    escaped = re.escape(quote)
    nested = rb"(?:(?!%b)(?:\\++.|[^\\\n%b]))*+(?=%b)" % (escaped, quote[-1:], escaped)
    return re.compile(_UNTIL_QUOTE.get(quote, nested))


def _closes_a_string(data: bytes, after_quote: int) -> bool:
    """Whether the quote ends a string, as the second one in `grep "TOKEN=" .env` does."""
    quote, following = data[after_quote - 1 : after_quote], data[after_quote : after_quote + 2]
    if following[:1].isspace() or following in (b", ", b"; ", b") "):
        return True
    return following[:1] in b";|&<>),]+" and line_before(data, after_quote).count(quote) % 2 == 0
