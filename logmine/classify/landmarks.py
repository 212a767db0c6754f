"""Use what `echo` printed to see which commands ran, and whose output lies where."""

from __future__ import annotations

import re
from itertools import pairwise

from msgspec import Struct

from logmine.classify.plan import Actor, Plan
from logmine.shell.flow import BACKGROUND, DIVERTED, PIPED, REPEATED

_CUT = b" characters cut "
_TRUNCATED = b"truncated"
_EXPANSION = re.compile(r"[$`\\*?~{]")


class Landmarks(Struct, frozen=True, gc=False):
    seen: dict[int, tuple[int, int]]  # step -> the span of its line in the output
    absent: frozenset[int]  # the steps whose line would be there if they had run
    statuses: dict[int, int]  # step -> its exit status, where `echo "exit: $?"` printed it

    def regions(self, steps: int, size: int) -> list[range]:
        """For each step, the part of the output that lies between the landmarks around it."""
        starts, ends = [0] * steps, [size] * steps
        for step, (_, end) in self.seen.items():
            starts[step + 1 :] = [end] * (steps - step - 1)
        for step, (start, _) in reversed(self.seen.items()):
            ends[:step] = [start] * step
        return list(map(range, starts, ends))


def find_landmarks(plan: Plan, data: bytes) -> Landmarks:
    seen: dict[int, tuple[int, int]] = {}
    absent = set()
    whole = _CUT not in data and _TRUNCATED not in data
    framed = b"\n" + data + b"\n"
    position = 0
    for actor in plan.actors:
        if text := _printed(actor):
            start = framed.find(b"\n" + text + b"\n", position)
            if start >= 0:
                position = start + len(text) + 1
                seen[actor.step] = start, position
            elif whole and text not in data:
                absent.add(actor.step)
    return Landmarks(seen, frozenset(absent), _statuses(plan, data))


def _statuses(plan: Plan, data: bytes) -> dict[int, int]:
    if "echo" not in plan.names:
        return {}
    reports: dict[bytes, list[Actor]] = {}  # the text of an echo -> the commands before it
    for before, actor in pairwise(plan.actors):
        follows = plan.flow.on_failure[before.step] == before.step + 1 == actor.step
        if follows and b"$?" in (text := _printed(actor, allowing="$?")) and text != b"$?":
            reports.setdefault(text, []).append(before)
    statuses: dict[int, int] = {}
    for text, actors in reports.items():
        start, _, end = text.partition(b"$?")
        line = b"(?m)^%b(\\d{1,3})%b$" % (re.escape(start), re.escape(end))
        codes = re.findall(line, data)
        if len(codes) == len(actors):
            statuses |= {actor.step: int(code) for actor, code in zip(actors, codes, strict=True)}
    return statuses


def _printed(actor: Actor, allowing: str = "") -> bytes:
    """The line that an `echo` prints, if it holds no expansion but the one allowed."""
    if actor.identity.program != "echo" or actor.wrappers:
        return b""
    if actor.command.setting & (PIPED | DIVERTED | REPEATED | BACKGROUND):
        return b""
    text = " ".join(actor.argv[1:])
    if text.startswith(("-e", "-n")) or _EXPANSION.search(text.replace(allowing, "", 1)):
        return b""
    return text.encode(errors="replace")
