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
    r"(?i)\b(?:invalid|bad|illegal|unsupported|unknown|unrecogni[sz]ed|malformed|expect(?:ed|s)"
    r"|must be|should be|takes an?|not (?:an? )?(?:valid|supported|allowed|understood))\b"
)
_DENIAL = re.compile(r"(?i)\b(?:no|not|cannot|unable to|missing)\b|n't\b")
# `a.py:3`, `line 3`: the fault is in a file's content, wherever the file is named.
_POSITION = re.compile(r"\.\w{1,8}[:(]\d|\bline \d")
_FILE = re.compile(r"/|\.[A-Za-z]\w{0,7}$")


class Reading(Struct, frozen=True, gc=False):
    category: Category
    kind: str
    rule: str  # its name in a verdict
    token: str | None = None


def read_complaint(line: str, argv: Argv, subcommand: str) -> Reading | None:
    if _POSITION.search(line):
        return None
    rejects, denies = _REJECTION.search(line), _DENIAL.search(line)
    flags, operands = _arguments(argv, subcommand)
    for flag, value in flags:
        if mentions(line, flag) and (rejects or (value and denies and mentions(line, value))):
            kind = "invalid_value" if value else "unknown_flag"
            return Reading(Category.INTERFACE, kind, "wording.flag", value or flag)
    word = next((word for word in operands if mentions(line, word)), None)
    if word and rejects and not _FILE.search(word):
        return Reading(Category.INTERFACE, "invalid_value", "wording.value", word)
    gives_another_reason = "': " in line  # as in `cannot remove 'a': I/O error`
    if word and (denies or rejects) and not gives_another_reason:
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
