"""Read the value that follows a secret's name, and tell a literal from a stand-in for one.

These patterns are the standard library's. Each is matched at one position and reads on once.
"""

from __future__ import annotations

import re

from msgspec import Struct

_OPENING_QUOTE = re.compile(rb"""\\{0,7}["']""")
_BARE = re.compile(rb"""(?:[^\s"'`\\;&|<>()]|\\[ !#$&()*;<>?|])*+""")
_CLOSED = {
    b'"': re.compile(rb'(?:[^"\\\n]|\\.)*+(?=")'),
    b"'": re.compile(rb"[^'\n]*+(?=')"),
}
_UNTIL_ESCAPED_QUOTE = re.compile(rb"""(?:[^"'\\\n]|\\++[^"'\\\n])*+(?=\\)""")
_STAND_IN = re.compile(
    rb"""
      \$[A-Za-z_][\w:.]*+(?:[^\w$].*+|\$[A-Z_].*+)? | \\?\$[\d@*]? | \\\$.++ | %\w++%?  # a variable
    | \{\{.*+ | [$#]?\{[\w.]*+\}? | <[^>]*+> | \[[A-Za-z_ ]*+\]?  # a template's slot
    | (?:~|\.\.?|[A-Z]:)[/\\].*+ | op://.*+  # where the secret is kept
    | /(?:[a-z_.-]++|Users|Library|Volumes)/.*+
    | [*xX.\W]*+  # masked already, or punctuation
    | (?i:true|false|null|nil|none|undefined|yes|no|on|off|[01])
    """,
    re.VERBOSE,
)
_SUBSTITUTION = re.compile(rb"\$[({]")
_RANDOM = re.compile(rb"(?=.*\d)(?=.*[A-Za-z])[\w+/=.~!@#$%^&*-]{8,}+|[A-Za-z]{32,}+")
_FILE_NAME = re.compile(rb"[\w./-]{1,200}\.(?:json|ya?ml|toml|txt|env|pem|key|[jt]sx?|py|go|rs|md)")


class Value(Struct, frozen=True):
    text: bytes
    start: int
    quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_value(data: bytes, start: int) -> Value:
    """The quoted string or the shell word at `start`, without its quotes."""
    opening = _OPENING_QUOTE.match(data, start)
    if opening:
        start = opening.end()
        if _closes_a_string(data, start):
            return Value(b"", start)
        if closed := _CLOSED.get(opening[0], _UNTIL_ESCAPED_QUOTE).match(data, start):
            return Value(closed[0], start, quoted=True)
    word = _BARE.match(data, start)
    assert word
    text = word[0].rstrip(b",")
    if b"{" not in text:
        text = text.rstrip(b"},")
    return Value(text if b"[" in text else text.rstrip(b"]"), start)


def is_literal(text: bytes) -> bool:
    """Whether this could be a secret itself, not a variable, path, placeholder or switch."""
    return not (
        _STAND_IN.fullmatch(text) or _SUBSTITUTION.search(text) or _FILE_NAME.fullmatch(text)
    )


def looks_random(text: bytes) -> bool:
    """Whether this is unlike a word, so that it is a secret even in the middle of a sentence."""
    return bool(_RANDOM.fullmatch(text))


def line_before(data: bytes, position: int) -> bytes:
    """The line up to `position`, cut short so that many looks at one long line stay cheap."""
    return data[max(0, position - 200) : position].rpartition(b"\n")[2]


def _closes_a_string(data: bytes, after_quote: int) -> bool:
    """Whether the quote ends a string, as the second one in `grep "TOKEN=" .env` does."""
    quote, following = data[after_quote - 1 : after_quote], data[after_quote : after_quote + 1]
    return following in b" \t\n;|&),]" and line_before(data, after_quote).count(quote) % 2 == 0
