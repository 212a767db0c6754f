"""Read a complaint that no rule knows, by which of the command's own words it repeats.

One that names a flag is about the shape of the call. One that denies something of an operand is
about the user's data. Patterns cannot say this, as they do not see the arguments.
"""

from __future__ import annotations

import re
from itertools import pairwise

from msgspec import Struct

from logmine.classify.signs import mentions
from logmine.records.verdict import Category
from logmine.shell.wrappers import Argv

_MAX_WORDS = 40
_REJECTION = re.compile(
    r"(?i)\b(?:invalid|bad|illegal|unsupported|unrecogni[sz]ed|malformed|expect(?:ed|s)"
    r"|must be|should be|takes an?)\b"
    r"|(?:\bnot|n't) (?:an? )?(?:valid|supported|allowed|understood|number|numeric|integer)\b"
)
_DENIAL = re.compile(r"(?i)\b(?:no|not|cannot|unable to|missing|unknown)\b|n't\b")
_A_FLAG = re.compile(r"(?i)\b(?:option|flag|switch)\b")
_WANTED_FLAG = re.compile(r"(?i)\b(?:wants|expects|expected|missing)(?: \w+){0,2} \W?(--\w[\w-]*+)")
# `a.py:3`, `line 3`: the fault is in a file's content, wherever the file is named.
_POSITION = re.compile(r"\.\w{1,8}[:(]\d|file:\d|\bline \d")
_NAMES_DATA = re.compile(r"[/ ]|\.[A-Za-z]\w{0,7}$")  # a path or a title, not a keyword


class Reading(Struct, frozen=True, gc=False):
    category: Category
    kind: str
    rule: str  # its name in a verdict
    token: str | None = None


def read_complaint(line: str, argv: Argv, subcommand: str) -> Reading | None:
    if _POSITION.search(line):
        return None
    flags, operands = _arguments(argv, subcommand)
    return _about_a_flag(line, flags) or _about_an_operand(line, operands)


def _about_a_flag(line: str, flags: list[tuple[str, str]]) -> Reading | None:
    named = [(flag, value) for flag, value in flags if mentions(line, flag)]
    rejects = _REJECTION.search(line)
    if named and (rejects or _DENIAL.search(line) or _A_FLAG.search(line)):
        flag, value = named[0]
        if len(named) > 1:
            return Reading(Category.INTERFACE, "conflicting_flags", "wording.flag", flag)
        if value and (mentions(line, value) or (rejects and not _A_FLAG.search(line))):
            return Reading(Category.INTERFACE, "invalid_value", "wording.flag", value)
        return Reading(Category.INTERFACE, "unknown_flag", "wording.flag", flag)
    if not named and (wanted := _WANTED_FLAG.search(line)):
        return Reading(Category.INTERFACE, "missing_argument", "wording.flag", wanted[1])
    return None


def _about_an_operand(line: str, operands: list[str]) -> Reading | None:
    word = next((word for word in operands if mentions(line, word)), None)
    if word is None:
        return None
    rejects = _REJECTION.search(line)
    if rejects and not _NAMES_DATA.search(word):
        return Reading(Category.INTERFACE, "invalid_value", "wording.value", word)
    gives_another_reason = "': " in line  # as in `cannot remove 'a': I/O error`
    if (rejects or _DENIAL.search(line)) and not gives_another_reason:
        return Reading(Category.LOGIC, "wrong_state", "wording.operand")
    return None


def _arguments(argv: Argv, subcommand: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Each flag with what may be its value, and every word that is neither flag nor subcommand."""
    flags, operands = [], []
    for word, following in pairwise((*argv[1:_MAX_WORDS], "")):
        if word.startswith("-") and word.strip("-"):
            flag, _, value = word.partition("=")
            if value:
                operands.append(value)
            flags.append((flag, value or ("" if following.startswith("-") else following)))
        elif word not in subcommand.split():
            operands.append(word)
    return flags, operands
