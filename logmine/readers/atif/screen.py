"""Share a terminal's screen among the commands that were typed into it."""

from __future__ import annotations

import re
from dataclasses import dataclass

_PROMPT = re.compile(
    r"(?m)(?:\([\w.-]{1,60}\) )?(?:[\w.-]{1,60}@[\w.-]{1,80}:(?P<cwd>[~/][^\n#$]{0,200})"
    r"|^(?:ba)?sh-[\d.]{1,10})[#$](?: |$)"
)
_BARE_PROMPT = re.compile(r"(?m)^[#$](?P<cwd>)(?: |$)")
_HEADING = re.compile(r"(?m)^(?:New Terminal Output|Current Terminal Screen):\n")
_KEY = re.compile(r"[CM]-\S|\^\w|Enter|Escape|Tab|Space|Up|Down|Left|Right|[^w]|:(?:q!?|wq|x)")
_WAIT = "; tmux wait -S done"  # what the agent adds to a command that it waits for
_CLOSING_REMARK = "\n\nAre you sure you want to mark the task as complete?"


@dataclass
class Shown:
    output: str = ""
    cwd: str | None = None
    is_over: bool = False  # a prompt follows it


def is_command(keystrokes: str) -> bool:
    """Whether this is more than a wait, or a single key for a program that is running."""
    return bool(keystrokes.strip()) and not _KEY.fullmatch(keystrokes.strip())


def outputs_on(screen: str, commands: list[str]) -> list[Shown]:
    """What stands between each command's echo and the next prompt. Empty if it is not in sight."""
    screen = _HEADING.split(screen.partition(_CLOSING_REMARK)[0], maxsplit=1)[-1].lstrip("\n")
    pattern = _PROMPT if _PROMPT.search(screen) else _BARE_PROMPT
    top, *pieces = pattern.split(screen.replace(_WAIT, ""))
    sections = [(None, top), *zip(pieces[::2], pieces[1::2], strict=True)]
    typed = [
        (n, line.strip()) for n, command in enumerate(commands) for line in command.split("\n")
    ]
    shown = [Shown() for _ in commands]
    is_over: dict[int, bool] = {}  # by the last of a command's lines that is in sight
    # From the bottom, since the top of a screen can show an earlier run of the same command.
    for below, (cwd, section) in enumerate(reversed(sections)):
        echo, _, rest = section.partition("\n")
        place = _last_place(echo.strip(), typed)
        if place is not None:
            number, line = typed[place]
            del typed[place:]
            output = _without_echo(rest, line[len(echo.strip()) :]) + shown[number].output
            shown[number] = Shown(output, cwd or None, is_over.setdefault(number, below > 0))
    if len(commands) == 1 and shown[0] == Shown() and typed and len(sections) <= 2:
        return [Shown(_without_echo(top, ""), None, bool(pieces))]  # its echo has scrolled away
    return shown


def _last_place(echo: str, typed: list[tuple[int, str]]) -> int | None:
    """A line that is wider than the screen wraps, so its echo is only its start."""
    places = reversed(range(len(typed))) if echo else ()
    return next((place for place in places if typed[place][1].startswith(echo)), None)


def _without_echo(text: str, wrapped: str) -> str:
    """The output after the rest of a wrapped line, and after the lines of a heredoc."""
    lines = text.rstrip().splitlines()
    skipped = 0
    for line in lines:
        if line.strip() and wrapped.lstrip().startswith(line.strip()):
            wrapped = wrapped.lstrip()[len(line.strip()) :]
        elif not line.startswith("> ") and line != ">":
            break
        skipped += 1
    return "".join(line + "\n" for line in lines[skipped:])
