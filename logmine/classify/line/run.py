"""One run of a line, and which part of its output each command printed.

What `echo` printed shows which commands ran, and whose output lies where.
"""

from __future__ import annotations

import re
from itertools import pairwise

from msgspec import Struct

from logmine.classify.line.commands import Command, Line
from logmine.shell.flow import BACKGROUND, DIVERTED, FED, PIPED, REPEATED

CLOSED_PIPE_EXITS = (141, -13)  # SIGPIPE: the reader of a pipe had read enough
_CUT = b" characters cut "
_TRUNCATED = b"truncated"
_EXPANSION = re.compile(r"[$`\\*?~{]")

_LINES_OF_A_COMPLAINT = 2
_LINES_AFTER_CONTENT = 3
_QUOTED = re.compile(rb"\t|  |\d+[:\t-]|\S+:\d+[:-]|.*[{};]$")  # indented, numbered, or source code
_VERBOSE = re.compile(r"-|-\w*[vx]\w*|--verbose|xtrace")
_PRINTS_ON_NO = re.compile(r"-[a-zA-Z]*[cL]|--(?:count|files-without|stats|json|passthr)")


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


class Run(Struct, frozen=True, gc=False):
    line: Line
    data: bytes  # the cleaned output
    echoes: Echoes
    suspects: frozenset[int]  # the steps that may have given the line a failing status
    may_fail: frozenset[int]  # the steps whose failure fits the line's status
    regions: list[range]  # by step, the offsets at which its output can lie

    def just_before(self, command: Command) -> list[Command]:
        """The earlier commands whose output no echoed line separates from this one's."""
        after = max((step for step in self.echoes.seen if step < command.step), default=-1)
        return [other for other in self.line.commands if after < other.step < command.step]

    def content_end(self, command: Command) -> int:
        """How far a file that an earlier command showed may reach: to all but the last lines."""
        if not any(other.displays and other.shows_content for other in self.just_before(command)):
            return 0
        end = len(self.data[: self.regions[command.step].stop].rstrip())
        for line in self.data[:end].split(b"\n")[: -_LINES_AFTER_CONTENT - 1 : -1]:
            if _QUOTED.match(line):
                break
            end -= len(line) + 1
        return end + 1

    def own_output(self, command: Command) -> str:
        """A command's part of the output, or nothing if another command may have printed it."""
        region = self.regions[command.step]
        others = (other for other in self.line.commands if self.regions[other.step] == region)
        if not all(other is command or _prints_nothing_new(other) for other in others):
            return ""
        text = self.data[region.start : region.stop].decode(errors="ignore").strip("\n")
        rest, _, last = text.rpartition("\n")
        status = self.echoes.statuses.get(command.step)
        return rest if status is not None and str(status) in last else text  # `echo "exit: $?"`

    def printed(self, command: Command | None = None, holding: str | None = "") -> bytes:
        """The output without echoed lines: at the command's place, if `holding` is there."""
        region = self.regions[command.step] if command else range(0)
        own = self.data[region.start : region.stop]
        data = own if holding and holding[:80].encode() in own else self.data
        return b"\n".join([line for line in data.split(b"\n") if line not in self.echoes.lines])

    def output_around(self, evidence: str, command: Command) -> str:
        """The command's own output, or else the evidence with the line after it."""
        text = self.own_output(command)
        if evidence in text:
            return text
        start = self.data.find(evidence.encode())
        lines = self.data[start:].split(b"\n", _LINES_OF_A_COMPLAINT)[:_LINES_OF_A_COMPLAINT]
        return evidence if start < 0 else b"\n".join(lines).decode(errors="ignore")


def _prints_nothing_new(command: Command) -> bool:
    if command.setting & DIVERTED or (command.setting & FED and command.has("@filter")):
        return True
    is_echo = command.program in ("echo", "printf") and not command.setting & PIPED
    has_variable = any("$" in word.replace("$?", "") for word in command.argv)
    return command.has("@plumbing") and not (is_echo and has_variable)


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
