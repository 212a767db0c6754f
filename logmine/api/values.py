"""Times, durations, rates and choices, as people type them. What is ambiguous is refused."""

import re
import time
from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import TypeVar

from logmine.failure import OWN_HELP, ErrorKind, LogmineError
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
# The zone is read apart, since dateutil takes `UTC+2` for two hours west and knows no cities.
_WITH_CLOCK = re.compile(
    r"(?i)(?P<local>.*?[T ]\d\d?(?:(?::\d\d){1,2}(?:[.,]\d+)?|(?= ?[ap]\.?m\b))"
    r"(?: ?[ap]\.?m\b\.?)?(?: \d{4})?) ?(?P<zone>[a-z+-]\S*)?"
)
_DOTTED_CLOCK = re.compile(r"(?i)([ T]\d\d?)\.(?=\d\d ?[ap])")  # 7.30pm
_OFFSET = re.compile(r"(?:UTC|GMT|Z|)(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?")
_YEAR_LAST = re.compile(r"(?<!\S)\d\d?[-/. ]\d\d?[-/. ]\d{2,4}\b")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2000, 3, 20, 1))  # noqa: DTZ001
_SHORT_FORMS = {"md": "markdown", "jsonl": "cases"}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_TIME_FORMS = "a date (2026-04-29), a time (2026-04-29T19:22:30+02:00) or a duration ago (7d)"


class BadValue(LogmineError):
    """It keeps what was typed and a value that works, so that a command line can be mended."""

    def __init__(self, flag: str, typed: object, cause: str, example: str) -> None:
        message = f"{flag} cannot be {str(typed)!r}: {cause}."
        super().__init__(ErrorKind.USAGE, "invalid_value", message, OWN_HELP)
        self.flag = flag
        self.typed = str(typed)
        self.example = example


def flag_of(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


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
    text = _DOTTED_CLOCK.sub(r"\1:", " ".join(value.split()))
    now = datetime.now(UTC)
    if text.lower() == "now":
        return now, 0
    if text.lower() in _DAYS_AGO:
        return now.astimezone().date() - timedelta(days=_DAYS_AGO[text.lower()]), 1
    if (span := _read_duration(text.lower().removesuffix("ago"), flag)) is not None:
        return now - span, 0
    if _YEAR_LAST.search(text):
        cause = "the day or the month may come first, so start with the year"
        raise BadValue(flag, value, cause, "2026-04-29")
    clock = _WITH_CLOCK.fullmatch(text)
    local = clock["local"] if clock else text
    if re.search(r"\d{4}(?!-?W)", local) and (parsed := _parsed(local, has_clock=bool(clock))):
        start, days = parsed
        if clock and isinstance(start, datetime):
            start = start.replace(tzinfo=_zone(clock["zone"]))
        return start, days
    raise BadValue(flag, value, f"give {_TIME_FORMS}", _as_days(text))


def _parsed(text: str, *, has_clock: bool) -> tuple[date, int] | None:
    """None unless it names all from the year to the month, day or clock, and nothing else."""
    with suppress(ValueError):  # the usual forms, which need no library
        return (datetime.fromisoformat(text), 0) if has_clock else (date.fromisoformat(text), 1)
    from dateutil.parser import ParserError, parse

    try:  # what the text leaves out differs between the two readings
        first, second = (parse(text, default=each, ignoretz=True) for each in _DEFAULTS)
    except ParserError as error:
        if error.__cause__:  # such as a day that its month has not
            raise
        return None
    if first.month != second.month or (first.hour == second.hour) != has_clock:
        return None
    if first.day == second.day:
        return (first, 0) if has_clock else (first.date(), 1)
    month = first.date().replace(day=1)
    return None if has_clock else (month, monthrange(month.year, month.month)[1])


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
