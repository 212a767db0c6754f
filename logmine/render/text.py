"""Make logged text safe to show, and write figures one way everywhere."""

import os
import re
from datetime import datetime

from logmine.render.users import without_users

# Each alternative starts at its own character and never steps back, so the work is linear.
_ESCAPES = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]?"  # colours and cursor movement
    r"|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*+"  # titles and links, up to their terminator
    r"|\x1b[ -/]*+[0-~]?"
)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f"
    r"\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)

_NAME = r"[\w@+$-]{1,64}+(?:\.[\w-]{1,64}+){0,4}+"
_WINDOWS_USERS = r"(?:[A-Za-z]:|(?:/mnt|/cygdrive)?/[A-Za-z])[\\/]{1,4}[Uu]sers[\\/]{1,4}"
_HOME = re.compile(
    # Not the middle of a longer path or an address, though a short flag may come first: `-I/home`.
    r"(?:(?<![\w.~)}\]])|(?<=\s-[A-Za-z])|(?<=\\[nt]))"
    rf"(?:{_WINDOWS_USERS}{_NAME}(?:(?:[ '~]{_NAME}){{1,3}}(?=[\\/\"]|$))?"
    rf"|(?:/var|/usr|/export)?/(?:home|Users)/{_NAME}"
    r"|(?:/var)?/root(?![\w.-]))"
    # Agents name a project's folder after its path: `projects/-Users-ann-app`.
    r"|(?<=[\\/])(?:[A-Za-z]-)?-(?:home|Users)-\w{1,64}+"
)
_MAY_HAVE_HOME = re.compile("home|sers|root")  # far quicker to look for


def clean(text: str) -> str:
    """Without terminal escapes, controls other than newline and tab, or invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    return _INVISIBLE.sub("", _ESCAPES.sub("", text))


def shorten_home(text: str) -> str:
    """With `~` for anybody's home folder, since logs may come from other people's machines."""
    own = os.path.expanduser("~").rstrip("/\\")
    if len(own) > 1 and own in text:
        text = re.sub(rf"(?<![\w.~]){re.escape(own)}(?![\w.-])", "~", text)
    return _HOME.sub("~", text) if _MAY_HAVE_HOME.search(text) else text


def shareable(text: str) -> str:
    return without_users(shorten_home(clean(text)))


def one_line(text: str, limit: int) -> str:
    """The start of logged text, on one line of at most `limit` characters."""
    line = " ".join(shareable(text).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def percent(share: float) -> str:
    """`15.9%`. Rounding never turns some into none, or most into all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.1%}"


def percent_range(interval: tuple[float, float]) -> str:
    low, high = interval
    return f"{low * 100:.1f}\N{EN DASH}{high:.1%}"


def told_interval(interval: tuple[float, float] | None) -> str:
    """Empty if it reads as 0 to 100%, as that of a rate which rests on too few sessions does."""
    text = percent_range(interval or (0, 1))
    return "" if text == percent_range((0, 1)) else text


def points(difference: float) -> str:
    """A difference of two rates in percentage points, with its sign."""
    return f"{difference * 100:+.1f}" if difference else "0.0"


def rough(number: float) -> str:
    """An estimate, to the two digits that it can bear."""
    return f"{float(f'{number:.2g}'):,.0f}"


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60:,} h {minutes % 60} min"


def zoned_time(instant: datetime | None) -> str:
    """For a result that has no scope to name the zone."""
    return f"{instant.astimezone():%Y-%m-%d %H:%M %Z}" if instant else "an unknown time"


def span_of_days(first: datetime | None, last: datetime | None) -> str:
    days = [f"{instant.astimezone():%Y-%m-%d}" for instant in (first, last) if instant]
    return " to ".join(dict.fromkeys(days))


def around(line: str, command: str, longest: int) -> str:
    """The line from where `command` begins, such as `git rebase`. A short line stays whole."""
    if len(line) <= longest:
        return line
    words = [re.escape(word) for word in command.split()[:3]]
    # Flags can come between the words, as in `git -C app rebase`.
    patterns = [r"[^\n;|&]{0,120}? ".join(words[:count]) for count in range(len(words), 0, -1)]
    starts = (
        re.search(rf"{opening}({pattern})(?![\w-])", line)
        for pattern in patterns
        for opening in (r"(?:^|[\n;|&(] {0,20})", r"(?<![\w.-])")
    )
    start = next((found.start(1) for found in starts if found), 0)
    end = start + longest
    return ("… " if start else "") + line[start:end] + (" …" if end < len(line) else "")
