"""The rate over time, in calendar periods that suit the span of the calls."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta, tzinfo
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import asdict

from logmine.analysis.stats.rates import Rate, rate_of
from logmine.records.scope import Scope
from logmine.records.tally import Sample, Totals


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


def plan_trend(totals: Totals, scope: Scope) -> tuple[Period, list[date], list[datetime]]:
    """The period that suits the calls, the day on which each starts, and the times between them."""
    if not (totals.first_call and totals.last_call):
        return Period.DAY, [], []
    first, last = (local_time(t, scope).date() for t in (totals.first_call, totals.last_call))
    period = _period_for((last - first).days)
    starts = [period.start_of(first)]
    while starts[-1] < period.start_of(last):
        starts.append(period.start_after(starts[-1]))
    return period, starts, [_midnight(start, scope) for start in starts[1:]]


def buckets_of(starts: Sequence[date], samples: Mapping[str, Sample]) -> list[Bucket]:
    """`samples` are by the number of the period."""
    return [
        Bucket(start=start, **asdict(rate_of(samples.get(str(number), []))))
        for number, start in enumerate(starts)
    ]


def _midnight(day: date, scope: Scope) -> datetime:
    start = datetime(day.year, day.month, day.day, tzinfo=_zone(scope))
    return datetime.fromtimestamp(start.timestamp(), UTC)


def _zone(scope: Scope) -> tzinfo | None:
    """None stands for the machine's own zone."""
    return UTC if scope.timezone == "UTC" else None


def _period_for(days: int) -> Period:
    fitting = (period for period, longest in _LONGEST_SPAN_IN_DAYS.items() if days < longest)
    return next(fitting, Period.YEAR)
