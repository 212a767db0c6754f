"""Private keys in PEM or PGP armour. The BEGIN and END lines stay, to show what was there."""

from __future__ import annotations

from collections.abc import Iterator

from logmine.redact.finder import Finder, Span, compiled

_BEGIN = r"-----BEGIN[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)?-----"
_END = _BEGIN.replace("BEGIN", "END")
# A line break: real, escaped in JSON or flattened to a space, with any diff mark or line number.
_BREAK = r"(?:(?:[ \t]*(?:\r?\n|(?:\\+r)?\\+n)[ \t]*(?:[+-]|\d+[\t:-])?)+| )"
_BASE64 = r"[A-Za-z0-9+/=]"
_HEADER = rf"(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]*{_BREAK}"
_LINES = rf"{_BASE64}{{16,}}(?:{_BREAK}{_BASE64}{{16,}})*"

_BLOCK = rf"(?s){_BEGIN}{_BREAK}?(.*?){_BREAK}?{_END}"
_ONLY_KEY = r"[\w+/=][\w+/=\s:,.\\-]*"
# Shortened output keeps one end of a key only.
_HEAD = rf"{_BEGIN}{_BREAK}?(?:{_HEADER})*({_LINES}(?:{_BREAK}{_BASE64}+$)?)"
_TAIL = rf"(?:\\+n)?({_LINES}(?:{_BREAK}{_BASE64}+){{0,2}}?){_BREAK}?{_END}"


def _find(data: bytes) -> Iterator[Span]:
    for block in compiled(_BLOCK).finditer(data):
        if compiled(_ONLY_KEY).fullmatch(block[1]):
            yield block.span(1)
        else:  # quotes or code stand between the lines, and must stay
            yield from (lines.span() for lines in compiled(_LINES).finditer(data, *block.span(1)))
    for pattern in (_HEAD, _TAIL):
        yield from (part.span(1) for part in compiled(pattern).finditer(data))


FINDERS = (Finder("PRIVATE KEY", _find),)
