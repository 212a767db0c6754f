"""Show two commands so that their difference stays in sight."""

import re
from itertools import groupby

from logmine.render.text import one_line

_LONGEST_COMMAND = 70
_LONGEST_WORD = 40
_LEADING_WORDS = 3
_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|\S)++""")


def abridged(line: str, other: str) -> str:
    """Shorten a long command by what it shares with another, so that the difference shows."""
    if len(line) <= _LONGEST_COMMAND:
        return one_line(line, _LONGEST_COMMAND)
    words, shared = _WORD.findall(line), set(_WORD.findall(other))
    kept = [one_line(word, _LONGEST_WORD) for word in words[:_LEADING_WORDS]]
    for is_shared, run in groupby(words[_LEADING_WORDS:], key=shared.__contains__):
        kept += ["…"] if is_shared else [one_line(word, _LONGEST_WORD) for word in run]
    return one_line(" ".join(kept), 2 * _LONGEST_COMMAND)
