"""The typed word that a failure's message is about."""

from __future__ import annotations

import re
from typing import NamedTuple

from logmine.analysis.retries.threads import Step
from logmine.grammar.mentions import mentions
from logmine.grammar.words import PATH, is_flag, shape_of
from logmine.records.verdict import Category, Kind

_ABOUT_FILES = re.compile(r"(?i)\b(?:file|director|path|folder|ENOENT)")
_LAST_NAME = re.compile(r""": ['"`]?([A-Za-z][\w:-]*)['"`]?\.?$""")
_MOST_WORDS = 60


class Subject(NamedTuple):
    word: str = ""
    is_path: bool = False


def subject_of(failure: Step) -> Subject:
    run, evidence = failure.lead, failure.lead.evidence or ""
    if not failure.argv:
        named, target = _LAST_NAME.search(evidence), failure.call.target or ""
        if "/" in target.replace("\\", "/") and "://" not in target:
            return Subject(target, is_path=True)
        return Subject(named[1] if named else target)
    typed = failure.argv[1:_MOST_WORDS]
    if run.kind == Kind.COMMAND_NOT_FOUND:
        # A launcher names itself too, but the thing that it misses comes later in its message.
        named_words = [word for word in (failure.argv[0], *typed) if _is_set_off(word, evidence)]
        return Subject(max(named_words, key=evidence.rfind, default=""))
    if run.category is Category.SHELL:  # zsh quotes `===` without its first sign
        return Subject(max((w for w in typed if w[2:] and w[1:] in evidence), key=len, default=""))
    named_words = [word for word in typed if not is_flag(word) and _is_set_off(word, evidence)]
    word = max(named_words, key=len, default=run.token or "")
    is_path = _ABOUT_FILES.search(evidence) or (shape_of(word) == PATH and "." in word[-6:])
    return Subject(word, bool(word and is_path))


def _is_set_off(word: str, evidence: str) -> bool:
    """Whether the message cites the word, and does not merely use it in a sentence."""
    word = word.removeprefix("./")
    if not mentions(evidence, word):
        return False
    is_cited = any(f"{word}{mark}" in evidence for mark in "'\"`:") or evidence.endswith(word)
    return is_cited or not word.isalpha()
