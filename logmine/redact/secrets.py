"""Replace the secrets in a text, and leave the words and shell syntax around them as they are."""

import json
import re
from collections.abc import Iterable

from logmine.records.arguments import omitted
from logmine.redact import keys, names, places
from logmine.redact.finder import Span, matcher

REDACTED = "[REDACTED]"
_COLOUR = re.compile(rb"\x1b\[[\d;]*+[mK]")
_FINDERS = (*keys.FINDERS, *places.FINDERS, *names.FINDERS)
# One pass names the finders that are worth running. For most texts there are none.
_hinted = matcher(*(finder.hint for finder in _FINDERS))

_SHORTEST_ECHO = 4
_SHORTEST_UNMISTAKABLE = 12
_LONGER_THAN_A_MESSAGE = 120
_OPENING, _CLOSING = "'\"`\N{LEFT SINGLE QUOTATION MARK}", "'\"`\N{RIGHT SINGLE QUOTATION MARK}"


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


def without_echoes(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(set(secrets), key=lambda secret: (-len(secret), secret)):
        if note := omitted(secret):
            text = _without_any_of_size(text, note.size) if note.type == "string" else text
            continue
        quoted = (repr(secret), json.dumps(secret), json.dumps(secret, ensure_ascii=False))
        for form in dict.fromkeys([secret, *(each[1:-1] for each in quoted)]):
            if len(secret) >= _SHORTEST_UNMISTAKABLE:
                text = _without_ends(text.replace(form, REDACTED), form)
            elif len(secret) >= _SHORTEST_ECHO and form in text and form not in REDACTED:
                text = _without_short(text, form)
    return text


def _without_short(text: str, secret: str) -> str:
    literal = re.escape(secret)
    if secret.isalpha() or secret.isdigit():
        # A password such as `test` or `postgres` is an ordinary word too: it goes only where it
        # is set off the way a rejected argument is.
        pattern = rf"(?<=[{_OPENING}]){literal}(?=[{_CLOSING}])|(?:(?<=: )|\A){literal}$"
    else:
        pattern = rf"(?:(?<=-\w)|(?<!\w)){literal}(?!\w)"
    return re.sub(pattern, REDACTED, text, flags=re.MULTILINE)


def _without_ends(text: str, secret: str) -> str:
    """Validators shorten a long value to `'its start...its end'`."""

    def cut(shown: re.Match[str]) -> str:
        return REDACTED if secret.startswith(shown[1]) and secret.endswith(shown[2]) else shown[0]

    start = re.escape(secret[: _SHORTEST_UNMISTAKABLE // 2])
    return re.sub(
        rf"({start}.{{0,200}}?)(?:\.\.\.|…)([^\n{_CLOSING}]*(?=[{_CLOSING}])|)", cut, text
    )


def _without_any_of_size(text: str, size: int) -> str:
    """For a secret of which only the size was kept: any line or quotation that could hold it."""
    if size > _LONGER_THAN_A_MESSAGE:
        return re.sub(rf"(?m)^(\w+: )?.{{{min(size, len(text) + 1)},}}", rf"\1{REDACTED}", text)
    return re.sub(rf"(?<=\W[{_OPENING}])[^\n{_CLOSING}]{{{size}}}(?=[{_CLOSING}])", REDACTED, text)
