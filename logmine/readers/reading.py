"""What a reader collects from one file, and the field conversions that all readers need."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime

from logmine.records.call import Call
from logmine.records.merge import merge

_LAST_MILLISECOND = 253_370_764_800_000  # the year 9999, where Python's datetime ends


@dataclass
class Reading:
    """The calls of one file, merged by id, and what could not be read."""

    calls: dict[str, Call] = field(default_factory=dict)
    skipped_lines: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, part: Call) -> None:
        known = self.calls.get(part.id)
        self.calls[part.id] = part if known is None else merge(known, part)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def not_understood(self, agent: str, version: str | None) -> None:
        """Say that the log holds a call in a form that this reader does not know."""
        self.warn(
            f"holds calls that logmine cannot read ({agent} {version or 'of unknown version'})"
        )


def milliseconds(timestamp: object) -> int | None:
    """An ISO 8601 time, or milliseconds since 1970, as the latter. None for anything else."""
    if isinstance(timestamp, str):
        try:
            moment = datetime.fromisoformat(timestamp)
        except ValueError:
            return None
        timestamp = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000
    if isinstance(timestamp, int | float) and 0 <= timestamp < _LAST_MILLISECOND:
        return round(timestamp)
    return None
