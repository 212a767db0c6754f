"""Replace the secrets in a text, and leave the words and shell syntax around them as they are."""

from __future__ import annotations

import re
from collections.abc import Iterable

from logmine.redact import keys, names, places, private_keys
from logmine.redact.finder import Span, matcher

REDACTED = "[REDACTED]"
_COLOUR = re.compile(rb"\x1b\[[\d;]*+[mK]")
_FINDERS = (*keys.FINDERS, *places.FINDERS, *names.FINDERS, *private_keys.FINDERS)
# One pass names the finders that are worth running. For most texts there are none.
_hinted = matcher(*(finder.hint for finder in _FINDERS))


def redact(text: str) -> str:
    return split_secrets(text)[0]


def may_hold_secrets(text: str) -> bool:
    return bool(_hinted(text.encode(errors="surrogatepass")))


def split_secrets(text: str) -> tuple[str, list[str]]:
    """The text with its secrets replaced, and those secrets."""
    data = text.encode(errors="surrogatepass")
    spans = _find(data)
    if "\x1b" in text:
        spans += _find_without_colours(data)
    if not spans:
        return text, []
    kept, secrets, position = [], [], 0
    for start, end in _merged(spans):
        kept.append(data[position:start].decode(errors="surrogatepass"))
        secrets.append(data[start:end].decode(errors="surrogatepass"))
        position = end
    return REDACTED.join([*kept, data[position:].decode(errors="surrogatepass")]), secrets


def _find(data: bytes) -> list[Span]:
    hinted = _hinted(data)
    return [span for index in hinted for span in _FINDERS[index].find(data)] if hinted else []


def _find_without_colours(data: bytes) -> list[Span]:
    """A colour code may part a secret from its name."""
    if not (spans := _find(_COLOUR.sub(b"", data))):
        return []
    hidden = {place for code in _COLOUR.finditer(data) for place in range(*code.span())}
    places = [place for place in range(len(data)) if place not in hidden]
    return [(places[start], places[end - 1] + 1) for start, end in spans]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
