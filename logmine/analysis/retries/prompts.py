"""The ways in which a command line keeps a program from prompting, other than its flags."""

from __future__ import annotations

import re
from collections.abc import Sequence

from logmine.records.use import Use

_REACH = 200  # characters on either side of the program's name
# Only values that switch something, so that no user's data becomes part of a suggestion.
_SETTING = re.compile(r"\b[A-Z][A-Z_]+=(?:true|false|yes|cat|noninteractive|[01:])(?=[\s;])")
_PIPED = re.compile(r"\b((?:yes|echo|printf)\b[^|;&]*)\|\s*[^\s|;&]*\Z")
_CONSENT = re.compile(r"""(?i)yes|\w+ ["']?y(?:es)?(?:\\n)?["']?""")
_STEP_END = re.compile(r"&&|\|\||[;\n]")
_REDIRECTED = re.compile(r"[^|;&\n]*?(?:<\s*/dev/null|(<<<))")


def bypass_in(use: Use, words: Sequence[str]) -> str | None:
    """Such as `EDITOR=true`, `yes |` or `</dev/null`, around the command with these words."""
    before, after = _around(use, words)
    piped, redirected = _PIPED.search(before), _REDIRECTED.match(after)
    if piped and _CONSENT.fullmatch(piped[1].strip()):
        return "yes |"
    if piped or (redirected and redirected[1]):
        return "<answers> |"
    return "</dev/null" if redirected else " ".join(_SETTING.findall(before)) or None


def bypassed_command(use: Use, words: Sequence[str]) -> str:
    """The command as it was typed with its bypass, without the line's other steps."""
    before, after = _around(use, words)
    return (_STEP_END.split(before)[-1] + _STEP_END.split(after)[0]).strip()


def _around(use: Use, words: Sequence[str]) -> tuple[str, str]:
    line, program = use.command or "", use.program or ""
    at = max(line.rfind(" ".join([program, *words[:1]])), line.find(program), 0)
    return line[max(0, at - _REACH) : at], line[at : at + _REACH]
