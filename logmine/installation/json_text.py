"""Add a value to JSON text, or remove one, and leave every other character as it is.

People lay their settings out by hand and keep them in git, so loading and dumping would not do.
A place is the keys and indexes that lead to a value. The text must be valid JSON.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Place = Sequence[str | int]

_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"\n([ \t]+)")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def with_added(text: str, place: Place, value: object, *, key: str | None = None) -> str:
    """Put a value last in the list at `place` or, with a key, in the object there."""
    opening = _start_of(text, place)
    members = _members(text, opening)
    step = found[1] if (found := _INDENT.search(text)) else "  "
    newline = "\r\n" if "\r\n" in text else "\n"
    label = "" if key is None else f"{json.dumps(key)}: "
    added = f"\n{label}{json.dumps(value, indent=step)}"
    added = added.replace("\n", newline + step * (len(place) + 1))
    if members:
        return f"{text[: members[-1].end]},{added}{text[members[-1].end :]}"
    closing = newline + step * len(place)
    return text[: opening + 1] + added + closing + text[_after(_SPACE, text, opening + 1) :]


def without(text: str, place: Place) -> str:
    """The reverse of `with_added`, except that an emptied list or object holds no space."""
    opening = _start_of(text, place[:-1])
    members = _members(text, opening)
    index = _index_of(place[-1], members)
    if index:
        start, end = members[index - 1].end, members[index].end
    elif len(members) > 1:
        start, end = members[0].start, members[1].start
    else:
        start, end = opening + 1, _after(_SPACE, text, members[0].end)
    return text[:start] + text[end:]


def _start_of(text: str, place: Place) -> int:
    start = _after(_SPACE, text, 0)
    for key in place:
        members = _members(text, start)
        start = members[_index_of(key, members)].value_start
    return start


def _index_of(key: str | int, members: Sequence[_Member]) -> int:
    """Of two equal keys the last counts, as for any parser."""
    return max(index for index, member in enumerate(members) if member.key == key)


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    end = opening + 1
    while text[start := _after(_SEPARATOR, text, end)] not in "]}":
        key, key_end = _decode(text, start) if text[opening] == "{" else (len(members), start)
        value_start = _after(_SEPARATOR, text, key_end)
        end = _decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
    return members


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    return found.end() if (found := pattern.match(text, position)) else position
