"""The ways in which a command line keeps a program from prompting, other than its flags."""

from __future__ import annotations

import re

from logmine.records.use import Use

_REACH = 200  # characters on either side of the program's name
# Only values that switch something, so that no user's data becomes part of a suggestion.
_SETTING = re.compile(r"\b[A-Z][A-Z_]+=(?:true|false|yes|cat|noninteractive|[01:])(?=[\s;])")
_ANSWER = re.compile(r"\b(?:yes|echo|printf)\b[^|;&]*\|\s*[^\s|;&]*\Z")
_REDIRECTED = re.compile(r"[^|;&\n]*?(?:<\s*/dev/null|(<<<))")


def bypass_in(use: Use) -> str | None:
    """`EDITOR=true`, `yes |` or `</dev/null`, where the use's line has such a thing."""
    before, found, after = (use.command or "").rpartition(f"{use.program} ")
    if not found:
        before, _, after = (use.command or "").rpartition(use.program or " ")
    before = before[-_REACH:]
    redirected = _REDIRECTED.match(after[:_REACH])
    if _ANSWER.search(before) or (redirected and redirected[1]):
        return "yes |"
    return "</dev/null" if redirected else " ".join(_SETTING.findall(before)) or None
