"""The rate over time, in calendar periods that suit the span of the calls."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, tzinfo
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

    def start_of(self, day: date) -> date:
        match self:
            case Period.DAY:
                return day
            case Period.WEEK:
                return day - timedelta(days=day.weekday())
            case Period.MONTH:
                return day.replace(day=1)
            case Period.YEAR:
                return day.replace(month=1, day=1)

    def start_after(self, start: date) -> date:
        return self.start_of(start + timedelta(days=_MOST_DAYS_IN[self]))


class Bucket(Rate, frozen=True, kw_only=True):
    start: date


class Trend(Struct, frozen=True, kw_only=True):
    period: Period = Period.DAY
    buckets: list[Bucket] = []  # oldest first, the empty ones too
    undated: int = 0  # calls that ran and are in no bucket


_LONGEST_SPAN_IN_DAYS = {Period.DAY: 14, Period.WEEK: 91, Period.MONTH: 731}
_MOST_DAYS_IN = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 31, Period.YEAR: 366}


def local_time(instant: datetime, scope: Scope) -> datetime:
    return instant.astimezone(_zone(scope))


def build_trend(uses: Sequence[Use], scope: Scope) -> Trend:
    ran = [use for use in uses if use.ran]
    times = [use.started_at for use in ran if use.started_at]
    if not times:
        return Trend(undated=len(ran))
    first, last = (local_time(time, scope).date() for time in (min(times), max(times)))
    period = _period_for((last - first).days)
    starts = [period.start_of(first)]
    while starts[-1] < period.start_of(last):
        starts.append(period.start_after(starts[-1]))
    # Finding each call's place among these is several times quicker than converting its time.
    borders = [_midnight(start, scope) for start in starts[1:]]
    samples = samples_by(lambda use: use.started_at and bisect(borders, use.started_at), ran)
    buckets = [
        Bucket(start=start, **asdict(rate_of(samples.get(place, []))))
        for place, start in enumerate(starts)
    ]
    return Trend(period=period, buckets=buckets, undated=len(ran) - len(times))


def _midnight(day: date, scope: Scope) -> datetime:
    start = datetime(day.year, day.month, day.day, tzinfo=_zone(scope))
    return datetime.fromtimestamp(start.timestamp(), UTC)


def _zone(scope: Scope) -> tzinfo | None:
    """None stands for the machine's own zone."""
    return UTC if scope.timezone == "UTC" else None


def _period_for(days: int) -> Period:
    fitting = (period for period, longest in _LONGEST_SPAN_IN_DAYS.items() if days < longest)
    return next(fitting, Period.YEAR)
