"""Report any failure in one form, with a hint that can be run as it stands."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from logmine.failure import LogmineError
from logmine.render.data import to_json
from logmine.render.text import clean


class Failure(Struct, frozen=True, kw_only=True):
    kind: str
    code: int  # the exit status
    reason: str
    message: str
    hint: str


class Envelope(Struct, frozen=True):
    error: Failure


def report_failure(error: LogmineError, hint: str, words: Sequence[str]) -> None:
    if wants_json(words):
        failure = Failure(
            kind=error.kind.name.lower(),
            code=error.kind.value,
            reason=error.reason,
            message=error.message,
            hint=hint,
        )
        print(to_json(Envelope(failure)))
    else:
        with suppress(BrokenPipeError):
            sys.stdout.flush()  # a gate's report comes first
        print(clean(f"Error: {error.message}\nTry: {hint}"), file=sys.stderr)


def wants_json(words: Sequence[str]) -> bool:
    """Told from the raw words, since they may be the very thing that could not be parsed."""
    formats = values_of("--format", words) or [os.environ.get("LOGMINE_FORMAT", "")]
    return "--json" in words or formats[-1].strip().lower() == "json"


def values_of(flag: str, words: Sequence[str]) -> list[str]:
    return [
        word.partition("=")[2] if word != flag else following
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word.partition("=")[0] == flag
    ]
