"""The only logged text that may stand in a sentence which an agent will obey."""

from __future__ import annotations

import re
from collections.abc import Iterable

from logmine.grammar.words import SHAPES, VALUE, words_of
from logmine.records.use import Use

_PLAIN = re.compile(r"(?:[\w.:+=@/~-]{1,80}|<\w+>|\||</dev/null)", re.ASCII)
_MOST_WORDS = 8


def is_plain(text: str) -> bool:
    """Whether it is a few short words, which can neither leave a code span nor be a sentence."""
    words = text.split(" ")
    return len(words) <= _MOST_WORDS and all(map(_PLAIN.fullmatch, words)) and "://" not in text


def were_typed(texts: Iterable[str | None], uses: Iterable[Use]) -> bool:
    """Whether the texts are plain, and each of their words is in one of these calls."""
    typed = {*SHAPES, VALUE}
    for use in uses:
        words = [*words_of(use.argv), *use.parameters, *use.subcommand.split(), use.tool_name]
        if use.command:  # a hook may have put in a program of its own
            words = [word for word in words if word in use.command or word in use.parameters]
        typed.update(words, ",".join(words).split(","))
    return all(is_plain(text) and typed.issuperset(text.split()) for text in texts if text)
