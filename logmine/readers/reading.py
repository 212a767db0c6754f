"""What a reader collects from one file, and the field conversions that all readers need."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from msgspec.structs import replace

from logmine.records.call import Call, Status
from logmine.records.merge import merge

MAX_COMMAND_CHARS = 64_000
_FAILURE_EXCERPT = (5_000, 5_000)
_SUCCESS_EXCERPT = (2_000, 1_500)
_CUT_MARK_ROOM = 50
_SHORTEST_CUT = sum(_SUCCESS_EXCERPT) + _CUT_MARK_ROOM
_CALLS_HELD = 20_000
_LAST_MILLISECOND = 253_370_764_800_000  # the year 9999, where Python's datetime ends
_BOUNDARY = re.compile(r"[^\w+/=.~-]")


class NotALog(Exception):
    """The file looked like this reader's, but is something else. The message says what."""


class Unreadable(Exception):
    """The file is this reader's, but cannot be read. The message says why."""


@dataclass
class Reading:
    """The calls of one file, merged by id, and what could not be read.

    When there are many, they are passed to `overflow`, and later parts merge in the store.
    """

    calls: dict[str, Call] = field(default_factory=dict)
    skipped_lines: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    overflow: Callable[[Iterable[Call]], None] | None = None
    rows: range | None = None  # of an export, if others read the rest
    has_overflowed: bool = False
    passed_over: str | None = None  # why the file is not read at all
    modified_at: int = 0  # the file's time, in milliseconds
    _stand_in_times: dict[str, int] = field(default_factory=dict)

    def add(self, part: Call, request: Call | None = None) -> Call:
        """Merge a part into its call. Returns the part, cut to the limits.

        If the part completes a `request` that `add` returned, naming that saves most calls a merge.
        """
        if len(part.output) > _SHORTEST_CUT:
            sizes = _SUCCESS_EXCERPT if part.status is Status.SUCCEEDED else _FAILURE_EXCERPT
            part = replace(part, output=excerpt(part.output, *sizes))
        if part.executed_command or len(part.command or "") > MAX_COMMAND_CHARS:
            part = self._within_command_limit(part)
        known = self.calls.get(part.id)
        if known is None and self.overflow and len(self.calls) >= _CALLS_HELD:
            self.overflow(self.calls.values())
            self.calls, self.has_overflowed = {}, True
        self.calls[part.id] = part if known is None or known is request else merge(known, part)
        return part

    def dated(self, request: Call, start: int | None = None) -> Call:
        """Give a request that has no time the run's start, or else the file's time.

        Each is a millisecond after the one before, which keeps a retry after its failure.
        """
        if request.started_at is not None:
            return request
        times = self._stand_in_times
        at = times.setdefault(request.id, (start or self.modified_at) + len(times))
        return replace(request, started_at=at, undated=True)

    def skip(self, line: int, why: str | None = None) -> None:
        self.skipped_lines.append(line)
        if why:
            self.warn(f"has a line that {why}")

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def not_understood(self, agent: str, version: str | None) -> None:
        """Say that the log holds a call in a form that this reader does not know."""
        self.warn(f"holds calls that logmine cannot read ({agent} {version or 'version unknown'})")

    def _within_command_limit(self, part: Call) -> Call:
        if max(len(part.command or ""), len(part.executed_command or "")) <= MAX_COMMAND_CHARS:
            return part
        self.warn(f"has a command of over {MAX_COMMAND_CHARS:,} characters; its ends are kept")
        half = (MAX_COMMAND_CHARS - _CUT_MARK_ROOM) // 2
        return replace(
            part,
            command=part.command and excerpt(part.command, half, half),
            executed_command=part.executed_command and excerpt(part.executed_command, half, half),
        )


def excerpt(text: str, head: int, tail: int) -> str:
    """The start and end of a long text. No word is split: half a secret would evade redaction."""
    if len(text) <= head + tail + _CUT_MARK_ROOM:
        return text
    start = _up_to_boundary(text[:head])
    end = _up_to_boundary(text[-tail:][::-1])[::-1]
    return f"{start}\n[… {len(text) - len(start) - len(end)} characters cut …]\n{end}"


def _up_to_boundary(text: str) -> str:
    line_end = text.rfind("\n")
    if line_end > len(text) // 2:
        return text[:line_end]
    boundary = _BOUNDARY.search(text[::-1])
    return text[: len(text) - boundary.start()] if boundary else ""


def milliseconds(timestamp: object) -> int | None:
    """An ISO 8601 time, or milliseconds since 1970, as the latter. None for anything else."""
    if isinstance(timestamp, str):
        try:
            moment = datetime.fromisoformat(timestamp)
        except ValueError:
            return None
        timestamp = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000
    elif not isinstance(timestamp, int | float):
        return None
    return round(timestamp) if 0 <= timestamp < _LAST_MILLISECOND else None
