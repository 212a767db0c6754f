import os
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.api.values import BadValue, duration, instant, local_zone, one_of, share

FIX = datetime(2026, 4, 29, 17, 22, 30, tzinfo=UTC)


@pytest.fixture
def madrid():
    if os.name != "posix":
        pytest.skip("needs tzset")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    "typed",
    [
        "2026-04-29T19:22:30+02:00",
        "2026-04-29 19:22:30 +0200",
        "2026-04-29 19:22:30 UTC+2",
        "2026-04-29 12:22:30-05",
        "2026-04-29t17:22:30.000z",
        " 2026/4/29  17:22:30 UTC ",
        "2026-04-29 19:22:30 Europe/Madrid",
        "2026-04-29 19:22:30",
        "Wed Apr 29 19:22:30 2026 +0200",
        "Wed, 29 Apr 2026 17:22:30 GMT",
        "2026-04-29 7:22:30 PM",
        "2026-04-29, 07:22:30\u202fp.m.",
        "2026-04-29T5:22:30pm UTC",
        "2026-04-29 12:22:30 PM -05:00",
        "2026-04-30 12:22:30 AM +07:00",
        "April 29, 2026 at 7:22:30 PM",
        "Wednesday, 29th Apr 2026 19:22:30",
        "Wed Apr 29 7:22:30 PM 2026 +0200",
        FIX,
    ],
)
def test_a_time_as_people_type_it(madrid, typed):
    assert instant(typed, "--at") == instant(typed, "--until", end=True) == FIX


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("2026-04-29", "04-28 22", "04-29 22"),
        ("20260429", "04-28 22", "04-29 22"),
        (date(2026, 4, 29), "04-28 22", "04-29 22"),
        ("2026-03-29", "03-28 23", "03-29 22"),
        ("February 2026", "01-31 23", "02-28 23"),
        ("2026-02", "01-31 23", "02-28 23"),
    ],
)
def test_a_date_is_local_and_until_includes_it(madrid, typed, start, end):
    assert f"{instant(typed, '--since'):%m-%d %H}" == start
    assert f"{instant(typed, '--until', end=True):%m-%d %H}" == end
    assert local_zone() == "CET/CEST"


@pytest.mark.parametrize("typed", ["2026-04-29 7 PM", "2026-04-29 7:00 pm", "2026-04-29 7.00pm"])
def test_an_hour_of_the_afternoon(madrid, typed):
    assert instant(typed, "--at") == FIX.replace(minute=0, second=0)


@pytest.mark.parametrize("typed", ["2026-04-29 19:22 AM", "7:22 PM"])
def test_a_twelve_hour_time_that_cannot_be_is_refused(typed):
    with pytest.raises(BadValue):
        instant(typed, "--at")


@pytest.mark.parametrize("typed", ["7d", "7 days ago", "1w", "168H"])
def test_a_duration_is_that_long_ago(typed):
    earliest = datetime.now(UTC)
    assert earliest <= instant(typed, "--since") + timedelta(days=7) <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2026", "start with the year"),
        ("Wed 1 2 2026", "start with the year"),
        ("29 Apr 26", "give a date"),
        ("2026-04-29 +0200", "give a date"),
        ("2026-29-04", "month must be"),
        ("3m", "minutes or months"),
        ("2026-04-29 19:22 CST", "offset"),
        ("2026-10-25 02:30", "clocks changed"),
        ("2026-02-30", "out of range"),
        ("7", "a duration ago"),
        ("99999999999y", "too long"),
    ],
)
def test_an_ambiguous_or_impossible_time_is_refused_with_its_cause(madrid, typed, cause):
    with pytest.raises(BadValue, match=cause):
        instant(typed, "--since")


@pytest.mark.parametrize(
    ("typed", "hours"), [("2d", 48), ("1,5 d", 36), ("1h30m", 1.5), ("90min", 1.5), ("0", 0)]
)
def test_durations(typed, hours):
    assert duration(typed, "--grace") == timedelta(hours=hours)


@pytest.mark.parametrize("typed", ["10%", "10 %", "0.1", "10,0%", 0.1])
def test_shares(typed):
    assert share(typed, "--max-error-rate") == pytest.approx(0.1)


@pytest.mark.parametrize("typed", ["10", "1", "-1%", "101%", "nan", "ten"])
def test_a_share_that_may_mean_two_things_is_refused(typed):
    with pytest.raises(BadValue, match="with its sign"):
        share(typed, "--max-error-rate")


def test_a_misspelt_choice_gets_the_nearest():
    assert one_of(["agent", "model"], "Model", "--by") == "model"
    with pytest.raises(BadValue) as raised:
        one_of(["agent", "model"], "modle", "--by")
    assert raised.value.example == "model"


@given(st.text() | st.from_regex(r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}[T 0-9:+Z-]*", fullmatch=True))
def test_any_text_is_a_time_or_a_usage_error(typed):
    with suppress(BadValue):
        assert instant(typed, "--until", end=True).tzinfo is UTC
