"""One run of a line, and which part of its output each command printed.

What `echo` printed shows which commands ran, and whose output lies where.
"""

import re
from itertools import pairwise

from msgspec import Struct

from logmine.classify.line.commands import Command, Line
from logmine.shell.flow import BACKGROUND, DIVERTED, FED, PIPED, REPEATED

CLOSED_PIPE_EXITS = (141, -13)  # SIGPIPE: the reader of a pipe had read enough
_CUT_MARKS = (b" characters cut ", b"truncated")
_EXPANSION = re.compile(r"[$`\\*?~{]")

_LINES_OF_A_COMPLAINT = 2
_LINES_AFTER_CONTENT = 3
_QUOTED = re.compile(rb"\t|  |\d+[:\t-]|\S+:\d+[:-]|.*[{};]$")  # indented, numbered, or source code
_VERBOSE = re.compile(r"-|-\w*[vx]\w*|--verbose|xtrace")
_PRINTS_ON_NO = re.compile(r"-[a-zA-Z]*[cL]|--(?:count|files-without|stats|json|passthr)")


class Run(Struct, frozen=True, gc=False):
    line: Line
    data: bytes  # the cleaned output
    regions: list[range]  # by step, the offsets at which its output can lie
    echoed: dict[int, int]  # the step of an `echo` whose line is there -> the offset after that
    not_echoed: set[int]  # the steps whose line would be there if they had run
    statuses: dict[int, int]  # step -> its exit status, where `echo "exit: $?"` printed it
    echoed_lines: set[bytes]
    suspects: frozenset[int] = frozenset()  # the steps that may have given the line its failure
    may_fail: frozenset[int] = frozenset()  # the steps whose failure fits the line's status

    def placed_at(self, offset: int) -> list[Command]:
        """The commands whose output can lie there."""
        return [command for command in self.line.commands if offset in self.regions[command.step]]

    def just_before(self, command: Command) -> list[Command]:
        """The earlier commands whose output no echoed line separates from this one's."""
        after = max((step for step in self.echoed if step < command.step), default=-1)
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
        status = self.statuses.get(command.step)
        return rest if status is not None and str(status) in last else text  # `echo "exit: $?"`

    def printed(self, command: Command | None = None, holding: str | None = "") -> bytes:
        """The output without echoed lines: at the command's place, if `holding` is there."""
        region = self.regions[command.step] if command else range(0)
        own = self.data[region.start : region.stop]
        data = own if holding and holding[:80].encode() in own else self.data
        return b"\n".join([line for line in data.split(b"\n") if line not in self.echoed_lines])

    def output_around(self, evidence: str, command: Command) -> str:
        """The command's own output, or else the evidence with the line after it."""
        text = self.own_output(command)
        if evidence in text:
            return text
        start = self.data.find(evidence.encode())
        lines = self.data[start:].split(b"\n", _LINES_OF_A_COMPLAINT)[:_LINES_OF_A_COMPLAINT]
        return evidence if start < 0 else b"\n".join(lines).decode(errors="ignore")


def run_of(line: Line, data: bytes) -> Run:
    steps = len(line.flow.commands)
    starts, ends = [0] * steps, [len(data)] * steps
    seen: dict[int, int] = {}
    absent, lines = set(), set()
    framed, end, last = b"\n%b\n" % data, 0, 0
    for command in line.commands:
        step, text = command.step, _printed(command)
        if text and (start := framed.find(b"\n%b\n" % text, end)) >= 0:
            seen[step] = end = start + len(text) + 1
            ends[last:step] = [start] * (step - last)
            starts[step + 1 :] = [end] * (steps - step - 1)
            lines.add(text)
            last = step
        elif text and not any(map(data.__contains__, (text, *_CUT_MARKS))):
            absent.add(step)
    statuses = _statuses(line, data, lines)
    return Run(line, data, list(map(range, starts, ends)), seen, absent, statuses, lines)


def _statuses(line: Line, data: bytes, lines: set[bytes]) -> dict[int, int]:
    """The printed status of each step. The lines that hold them are added to `lines`."""
    reports: dict[bytes, list[int]] = {}  # the text of an echo -> the steps before it
    for before, command in pairwise(line.commands):
        text = _printed(command, allowing="$?") if "$?" in command.source.text else b""
        follows = line.flow.on_failure[before.step] == before.step + 1 == command.step
        if follows and b"$?" in text and text != b"$?":
            reports.setdefault(text, []).append(before.step)
    statuses: dict[int, int] = {}
    for text, steps in reports.items():
        start, _, end = text.partition(b"$?")
        pattern = b"(?m)^%b(\\d{1,3})%b$" % (re.escape(start), re.escape(end))
        codes = re.findall(pattern, data)
        lines.update(start + code + end for code in codes)
        if len(codes) == len(steps):
            statuses.update(zip(steps, map(int, codes), strict=True))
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
