"""Replace the secrets in a text, and leave the words and shell syntax around them as they are."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

import re2

from logmine.redact import keys, names, places, private_keys
from logmine.redact.finder import Span, byte_options

REDACTED = "[REDACTED]"
_FINDERS = (*keys.FINDERS, *places.FINDERS, *names.FINDERS, *private_keys.FINDERS)


def redact(text: str) -> str:
    return split_secrets(text)[0]


def may_hold_secrets(text: str) -> bool:
    return bool(_hint_matcher()(text.encode(errors="surrogatepass")))


def split_secrets(text: str) -> tuple[str, list[str]]:
    """The text with its secrets replaced, and those secrets."""
    data = text.encode(errors="surrogatepass")
    hinted = _hint_matcher()(data)
    if not hinted:
        return text, []
    kept, secrets, position = [], [], 0
    for start, end in _merged(span for index in hinted for span in _FINDERS[index].find(data)):
        kept.append(data[position:start].decode(errors="surrogatepass"))
        secrets.append(data[start:end].decode(errors="surrogatepass"))
        position = end
    if not secrets:
        return text, []
    return REDACTED.join([*kept, data[position:].decode(errors="surrogatepass")]), secrets


@cache
def _hint_matcher() -> Callable[[bytes], list[int] | None]:
    """One pass that names the finders worth running. For most texts there are none."""
    hints = re2.Set.SearchSet(byte_options())
    for finder in _FINDERS:
        hints.Add(finder.hint.encode())
    hints.Compile()
    return hints.Match  # type: ignore[no-any-return]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
