"""Times, durations, rates and choices, as people type them. What is ambiguous is refused."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import TypeVar

from logmine.failure import ErrorKind, LogmineError
from logmine.nearest import nearest

Time = str | date | datetime
Duration = str | timedelta
Choice = TypeVar("Choice", bound=str)

_UNITS = {
    timedelta(seconds=1): ("s", "sec", "secs", "second", "seconds"),
    timedelta(minutes=1): ("min", "mins", "minute", "minutes"),
    timedelta(hours=1): ("h", "hr", "hrs", "hour", "hours"),
    timedelta(days=1): ("d", "day", "days"),
    timedelta(weeks=1): ("w", "wk", "week", "weeks"),
    timedelta(days=30): ("mo", "month", "months"),
    timedelta(days=365): ("y", "year", "years"),
}
_UNIT_NAMED = {name: unit for unit, names in _UNITS.items() for name in names}
_AMOUNT = re.compile(r"(\d+(?:[.,]\d{1,2})?) ?([a-z]+) ?")
_TIME = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?)"
    r"(?:(?:[Tt]|,? (?:at )?)"
    r"(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?P<zone>\S+)?)?)?"
)
_OFFSET = re.compile(r"(?:UTC|GMT|Z|)(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?")
_FROM_GIT_LOG = re.compile(r"[A-Z][a-z]{2},? [\w :]+ (?:[+-]\d{4}|GMT)")
_TWELVE_HOURS = re.compile(
    r"(?i)(?<![\d:.+-])(?P<hour>\d\d?)(?P<rest>(?:[:.]\d\d){0,2}) ?(?P<half>[ap])\.?m\b\.?"
)
_MONTHS = "january february march april may june july august september october november december"
_DATE_IN_WORDS = re.compile(
    r"(?i)(?:[a-z]{3,9},? )??(?:(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?"
    r"|(?P<day_first>\d\d?)(?:st|nd|rd|th)? (?P<month_second>[a-z]{3,9})\.?),? (?P<year>\d{4})\b"
)
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}\b")
_SHORT_FORMS = {"md": "markdown", "jsonl": "cases"}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_TIME_FORMS = "a date (2026-04-29), a time (2026-04-29T19:22:30+02:00) or a duration ago (7d)"


class BadValue(LogmineError):
    """It keeps what was typed and a value that works, so that a command line can be mended."""

    def __init__(self, flag: str, typed: object, cause: str, example: str) -> None:
        message = f"{flag} cannot be {str(typed)!r}: {cause}."
        super().__init__(ErrorKind.USAGE, "invalid_value", message, "logmine schema")
        self.flag = flag
        self.typed = str(typed)
        self.example = example


def instant(value: Time, flag: str, *, end: bool = False) -> datetime:
    """In UTC. A date or month stands for its start or, with `end`, for the start of the next."""
    try:
        start, days = _read_time(value, flag) if isinstance(value, str) else (value, 1)
        if not isinstance(start, datetime):
            day = start + timedelta(days=days if end else 0)
            return datetime(day.year, day.month, day.day).astimezone(UTC)
        if start.tzinfo is None and start.timestamp() != start.replace(fold=1).timestamp():
            raise ValueError("the clocks changed then, so add its offset, such as +02:00")
        return start.astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise BadValue(flag, value, str(error), "2026-04-29") from error


def duration(value: Duration, flag: str) -> timedelta:
    span = _read_duration(value, flag) if isinstance(value, str) else value
    if span is None or span < timedelta(0):
        cause = "give a number and a unit: s, min, h, d, w, mo or y"
        raise BadValue(flag, value, cause, _as_days(str(value)))
    return span


def share(value: str | float, flag: str) -> float:
    """`10%` or `0.1`."""
    text = str(value).strip().replace(",", ".")
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if text.endswith("%") and 0 <= number <= 100:
        return number / 100
    if 0 <= number < 1:
        return number
    example = f"{number:g}%" if 0 <= number <= 100 else "10%"
    raise BadValue(flag, value, "give a percentage with its sign, or a share below 1", example)


def at_least_one(value: int, flag: str) -> int:
    if value < 1:
        raise BadValue(flag, value, "give a whole number from 1 up", "4")
    return value


def one_of(choices: Sequence[Choice], value: str, flag: str) -> Choice:
    for choice in choices:
        if choice == value.strip().lower():
            return choice
    near = nearest(_SHORT_FORMS.get(value.lower(), value), choices, limit=1)
    cause = f"it takes {', '.join(choices)}" + (f", and {near[0]} is nearest" if near else "")
    raise BadValue(flag, value, cause, (near or choices)[0])


def local_zone() -> str:
    return "/".join(dict.fromkeys(time.tzname))


def _read_time(value: str, flag: str) -> tuple[date, int]:
    """A moment or a date, and the number of days that a date stands for."""
    text = _TWELVE_HOURS.sub(_on_24_hours, " ".join(value.split()))
    now = datetime.now(UTC)
    if text.lower() == "now":
        return now, 0
    if text.lower() in _DAYS_AGO:
        return now.astimezone().date() - timedelta(days=_DAYS_AGO[text.lower()]), 1
    if parts := _TIME.fullmatch(_with_year_first(text)):
        day = date(int(parts["year"]), int(parts["month"]), int(parts["day"] or 1))
        if parts["hour"]:
            clock = datetime.fromisoformat(f"{day}T{parts['hour']:0>2}{parts['rest']}")
            return clock.replace(tzinfo=_zone(parts["zone"])), 0
        next_month = (day + timedelta(days=31)).replace(day=1)
        return day, 1 if parts["day"] else (next_month - day).days
    if (span := _read_duration(text.lower().removesuffix("ago"), flag)) is not None:
        return now - span, 0
    if _FROM_GIT_LOG.fullmatch(text):
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text.replace("-0000", "+0000")), 0
    if _YEAR_LAST.match(text):
        cause = "the day or the month may come first, so start with the year"
        raise BadValue(flag, value, cause, "2026-04-29")
    if re.fullmatch(r"\d{8}", text):
        return date.fromisoformat(text), 1
    raise BadValue(flag, value, f"give {_TIME_FORMS}", _as_days(text))


def _on_24_hours(clock: re.Match[str]) -> str:
    if not 1 <= int(clock["hour"]) <= 12:
        raise ValueError("an hour with AM or PM is from 1 to 12")
    hour = int(clock["hour"]) % 12 + (12 if clock["half"] in "pP" else 0)
    return f"{hour}{clock['rest'].replace('.', ':') or ':00'}"


def _with_year_first(text: str) -> str:
    """`April 29, 2026` and `Wed, 29 Apr 2026` become `2026-4-29`."""
    if words := _DATE_IN_WORDS.match(text):
        name = (words["month"] or words["month_second"]).lower()
        for number, month in enumerate(_MONTHS.split(), start=1):
            if month.startswith(name):
                day = words["day"] or words["day_first"]
                return f"{words['year']}-{number}-{day}{text[words.end() :]}"
    return text


def _as_days(typed: str) -> str:
    """An example of a duration, which keeps a number that only lacked its unit."""
    return f"{typed}d" if re.fullmatch(r"[1-9]\d{0,2}", typed) else "7d"


def _zone(name: str | None) -> tzinfo | None:
    """None for the local zone. Abbreviations are refused: CST and IST each name three zones."""
    if name is None:
        return None
    if offset := _OFFSET.fullmatch(name.upper()):
        span = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        return timezone(-span if offset["sign"] == "-" else span)
    from zoneinfo import ZoneInfo, available_timezones

    if "/" in name and name in available_timezones():
        return ZoneInfo(name)
    raise ValueError("name the zone by its offset (+02:00), as UTC, or by its city (Europe/Madrid)")


def _read_duration(value: str, flag: str) -> timedelta | None:
    text = " ".join(value.lower().split())
    if text == "0":
        return timedelta(0)
    if not text or _AMOUNT.sub("", text):
        return None
    amounts = _AMOUNT.findall(text)
    total = timedelta(0)
    for number, unit in amounts:
        if unit == "m" and not any(_UNIT_NAMED.get(other) for _, other in amounts):
            raise BadValue(
                flag, value, "m may be minutes or months, so write min or mo", f"{number}min"
            )
        if (length := _UNIT_NAMED.get("min" if unit == "m" else unit)) is None:
            return None
        try:
            total += length * float(number.replace(",", "."))
        except OverflowError:
            raise BadValue(flag, value, "that is too long", "7d") from None
    return total
