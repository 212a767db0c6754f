import time
from datetime import date, datetime

import pytest

from logmine.records.scope import Scope
from tests.analysis.stored import report_of
from tests.builder import use


def trend(*times, zone="UTC"):
    uses = [use(started_at=each and datetime.fromisoformat(f"{each}Z")) for each in times]
    return report_of(uses, Scope(timezone=zone)).trend


def calls_by_start(found):
    return {str(bucket.start): bucket.calls for bucket in found.buckets}


@pytest.fixture
def _central_europe():
    if not hasattr(time, "tzset"):
        pytest.skip("the local zone cannot be changed here")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("last", "period", "first_start", "buckets"),
    [
        ("2026-01-14", "day", date(2026, 1, 14), 1),
        ("2026-01-27", "day", date(2026, 1, 14), 14),
        ("2026-01-28", "week", date(2026, 1, 12), 3),
        ("2026-06-30", "month", date(2026, 1, 1), 6),
        ("2029-01-01", "year", date(2026, 1, 1), 4),
    ],
)
def test_the_period_suits_the_span(last, period, first_start, buckets):
    found = trend("2026-01-14T12:00", f"{last}T12:00")
    assert (found.period, found.buckets[0].start) == (period, first_start)
    assert len(found.buckets) == buckets


def test_a_period_without_calls_is_kept_and_has_no_rate():
    found = trend("2026-02-27T23:59:59", "2026-03-01T00:00")
    assert calls_by_start(found) == {"2026-02-27": 1, "2026-02-28": 0, "2026-03-01": 1}
    assert found.buckets[1].error_rate is None


@pytest.mark.usefixtures("_central_europe")
def test_days_are_local_even_when_the_clocks_change():
    times = "2026-03-28T22:59", "2026-03-28T23:00", "2026-03-29T21:59", "2026-03-29T22:00"
    found = trend(*times, zone="CET/CEST")
    assert calls_by_start(found) == {"2026-03-28": 1, "2026-03-29": 2, "2026-03-30": 1}


def test_calls_without_a_time_are_counted_apart():
    found = trend(None, "2026-03-01T10:00", None)
    assert (found.undated, calls_by_start(found)) == (2, {"2026-03-01": 1})
    assert (trend(None).undated, trend(None).buckets) == (1, [])
