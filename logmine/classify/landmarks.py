"""Use what `echo` printed to see which commands ran, and whose output lies where."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.plan import Actor, Plan
from logmine.shell.flow import BACKGROUND, DIVERTED, PIPED, REPEATED

_CUT = b" characters cut "
_TRUNCATED = b"truncated"


class Landmarks(Struct, frozen=True, gc=False):
    seen: dict[int, tuple[int, int]]  # step -> the span of its line in the output
    absent: frozenset[int]  # the steps whose line would be there if they had run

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
    return Landmarks(seen, frozenset(absent))


def _printed(actor: Actor) -> bytes:
    if actor.identity.program != "echo" or actor.wrappers:
        return b""
    text = " ".join(actor.argv[1:])
    if actor.command.setting & (PIPED | DIVERTED | REPEATED | BACKGROUND):
        return b""
    if text.startswith(("-e", "-n")) or any(sign in text for sign in "$`\\*?~{"):
        return b""
    return text.encode(errors="replace")
