"""Times in results that have no scope to name the zone."""

from __future__ import annotations

from datetime import datetime


def zoned_time(instant: datetime | None) -> str:
    return f"{instant.astimezone():%Y-%m-%d %H:%M %Z}" if instant else "an unknown time"


def span_of_days(first: datetime | None, last: datetime | None) -> str:
    days = [f"{instant.astimezone():%Y-%m-%d}" for instant in (first, last) if instant]
    return " to ".join(dict.fromkeys(days))
