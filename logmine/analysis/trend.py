"""The rate over time, in calendar periods that suit the span of the calls."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.groups import samples_by
from logmine.analysis.rates import Rate, rate_of
from logmine.records.scope import Scope
from logmine.records.use import Use


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"  # from Monday
    MONTH = "month"
    YEAR = "year"


class Bucket(Rate, frozen=True, kw_only=True):
    start: date


class Trend(Struct, frozen=True, kw_only=True):
    period: Period = Period.DAY
    buckets: list[Bucket] = []  # oldest first, the empty ones too
    undated: int = 0  # calls that ran and are in no bucket


_LONGEST_SPAN_IN_DAYS = {Period.DAY: 14, Period.WEEK: 91, Period.MONTH: 731}
_MOST_DAYS_IN = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 31, Period.YEAR: 366}


def local_time(instant: datetime, scope: Scope) -> datetime:
    return instant.astimezone(UTC if scope.timezone == "UTC" else None)


def build_trend(uses: Sequence[Use], scope: Scope) -> Trend:
    ran = [use for use in uses if use.ran]
    dated = [use for use in ran if use.started_at]
    days = {
        use.started_at: local_time(use.started_at, scope).date() for use in ran if use.started_at
    }
    if not days:
        return Trend(undated=len(ran))
    first, last = min(days.values()), max(days.values())
    period = _period_for((last - first).days)
    starts = {day: _start_of(period, day) for day in set(days.values())}
    samples = samples_by(lambda use: use.started_at and starts[days[use.started_at]], dated)
    buckets = []
    start = starts[first]
    while start <= last:
        buckets.append(Bucket(start=start, **asdict(rate_of(samples.get(start, [])))))
        start = _start_of(period, start + timedelta(days=_MOST_DAYS_IN[period]))
    return Trend(period=period, buckets=buckets, undated=len(ran) - len(dated))


def _period_for(days: int) -> Period:
    fitting = (period for period, longest in _LONGEST_SPAN_IN_DAYS.items() if days < longest)
    return next(fitting, Period.YEAR)


def _start_of(period: Period, day: date) -> date:
    match period:
        case Period.DAY:
            return day
        case Period.WEEK:
            return day - timedelta(days=day.weekday())
        case Period.MONTH:
            return day.replace(day=1)
        case Period.YEAR:
            return day.replace(month=1, day=1)
