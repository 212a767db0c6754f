"""Tell when `grep`, `test` and their like cannot be what stopped a line."""

from __future__ import annotations

import re

from logmine.classify.line.commands import Command
from logmine.classify.line.run import Run
from logmine.shell.flow import BACKGROUND, REPEATED

_VERBOSE = re.compile(r"-|-\w*[vx]\w*|--verbose|xtrace")
_PRINTS_ON_NO = re.compile(r"-[a-zA-Z]*[cL]|--(?:count|files-without|stats|json|passthr)")


def has_said_yes(command: Command, run: Run) -> bool:
    """It prints nothing when it finds nothing, so output that is its own means a match."""
    earlier = run.just_before(command)
    has_jobs = any(other.setting & BACKGROUND for other in run.line.commands)
    if has_jobs or command.setting & REPEATED or not all(map(_is_silent, earlier)):
        return False
    text = run.data[run.regions[command.step].start :].strip()
    if command.has("@locator"):
        return text.startswith(b"/") and sum(word[:1] != "-" for word in command.argv[1:]) == 1
    if not command.has("@matcher") or any(map(_PRINTS_ON_NO.match, command.argv[1:])):
        return False
    return bool(text) and not text.startswith(
        (f"{command.program}: ".encode(), b"bash: ", b"zsh: ")
    )


def _is_silent(command: Command) -> bool:
    return command.has("@silent") and not any(map(_VERBOSE.fullmatch, command.argv))
