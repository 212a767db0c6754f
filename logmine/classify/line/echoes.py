"""Use what `echo` printed to see which commands ran, and whose output lies where."""

from __future__ import annotations

import re
from itertools import pairwise

from msgspec import Struct

from logmine.classify.line.commands import Command, Line
from logmine.shell.flow import BACKGROUND, DIVERTED, PIPED, REPEATED

CLOSED_PIPE_EXITS = (141, -13)  # SIGPIPE: the reader of a pipe had read enough
_CUT = b" characters cut "
_TRUNCATED = b"truncated"
_EXPANSION = re.compile(r"[$`\\*?~{]")


class Echoes(Struct, frozen=True, gc=False):
    seen: dict[int, tuple[int, int]]  # step -> the span of its line in the output
    absent: frozenset[int]  # the steps whose line would be there if they had run
    statuses: dict[int, int]  # step -> its exit status, where `echo "exit: $?"` printed it
    lines: frozenset[bytes]  # all that `echo` printed

    def regions(self, steps: int, size: int) -> list[range]:
        """For each step, the part of the output that lies between the echoed lines around it."""
        starts, ends = [0] * steps, [size] * steps
        for step, (_, end) in self.seen.items():
            starts[step + 1 :] = [end] * (steps - step - 1)
        for step, (start, _) in reversed(self.seen.items()):
            ends[:step] = [start] * step
        return list(map(range, starts, ends))


def find_echoes(line: Line, data: bytes) -> Echoes:
    seen: dict[int, tuple[int, int]] = {}
    absent = set()
    whole = _CUT not in data and _TRUNCATED not in data
    framed = b"\n" + data + b"\n"
    position = 0
    for command in line.commands:
        if text := _printed(command):
            start = framed.find(b"\n" + text + b"\n", position)
            if start >= 0:
                position = start + len(text) + 1
                seen[command.step] = start, position
            elif whole and text not in data:
                absent.add(command.step)
    lines = {data[start : end - 1] for start, end in seen.values()}
    statuses = _statuses(line, data, lines)
    return Echoes(seen, frozenset(absent), statuses, frozenset(lines))


def _statuses(line: Line, data: bytes, lines: set[bytes]) -> dict[int, int]:
    """The printed status of each step. The lines that hold them are added to `lines`."""
    if "echo" not in line.names:
        return {}
    reports: dict[bytes, list[Command]] = {}  # the text of an echo -> the commands before it
    for before, command in pairwise(line.commands):
        follows = line.flow.on_failure[before.step] == before.step + 1 == command.step
        if follows and b"$?" in (text := _printed(command, allowing="$?")) and text != b"$?":
            reports.setdefault(text, []).append(before)
    statuses: dict[int, int] = {}
    for text, commands in reports.items():
        start, _, end = text.partition(b"$?")
        pattern = b"(?m)^%b(\\d{1,3})%b$" % (re.escape(start), re.escape(end))
        codes = re.findall(pattern, data)
        lines.update(start + code + end for code in codes)
        if len(codes) == len(commands):
            statuses |= {
                command.step: int(code) for command, code in zip(commands, codes, strict=True)
            }
    return {step: code for step, code in statuses.items() if code not in CLOSED_PIPE_EXITS}


def _printed(command: Command, allowing: str = "") -> bytes:
    """The line that an `echo` prints, if it holds no expansion but the one allowed."""
    if command.program != "echo" or command.wrappers:
        return b""
    if command.setting & (PIPED | DIVERTED | REPEATED | BACKGROUND):
        return b""
    text = " ".join(command.argv[1:])
    if text.startswith(("-e", "-n")) or _EXPANSION.search(text.replace(allowing, "", 1)):
        return b""
    return text.encode(errors="replace")
