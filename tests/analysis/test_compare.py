from datetime import timedelta

import pytest
from hypothesis import given, settings

from logmine.failure import ErrorKind, LogmineError
from logmine.records.scope import Scope
from tests.analysis.crowds import SPLIT, any_uses, compared, crowd, on_day
from tests.builder import use

DAY = timedelta(days=1)


@pytest.mark.parametrize(
    ("errors", "verdict"), [(0, "improved"), (2, "inconclusive"), (5, "worse")]
)
def test_the_difference_is_after_minus_before(errors, verdict):
    found = compared(crowd(-1, 30, 10, 2), crowd(1, 30, 10, errors))
    assert (found.verdict, found.warnings) == (verdict, [])
    assert found.difference == pytest.approx((errors - 2) / 10)


def test_an_inconclusive_comparison_says_how_many_calls_would_settle_it():
    found = compared(crowd(-1, 100, 10, 2), crowd(1, 5, 10, 1))
    assert (found.verdict, found.more_calls.before) == ("inconclusive", 0)
    assert 50 <= found.more_calls.after <= 300


def test_a_call_at_the_very_instant_is_after_it():
    found = compared([use(started_at=SPLIT - timedelta(milliseconds=1)), use(started_at=SPLIT)])
    assert (found.before.calls, found.after.calls) == (1, 1)


def test_grace_is_on_neither_side_and_the_later_window_starts_when_it_ends():
    days = [crowd(day, 1, 1, 0) for day in range(-10, 10)]
    found = compared(*days, grace=2 * DAY, window=3 * DAY)
    assert (found.before.calls, found.in_grace, found.after.calls) == (3, 2, 3)
    assert (found.before.first_call, found.after.last_call) == (SPLIT - 3 * DAY, SPLIT + 4 * DAY)


def test_a_window_narrows_the_filters_and_never_widens_them():
    days = [crowd(day, 1, 1, 0) for day in range(-5, 5)]
    found = compared(*days, scope=Scope(since=SPLIT - DAY), window=3 * DAY)
    assert (found.before.calls, found.after.calls) == (1, 3)


def test_a_window_longer_than_the_calendar_limits_nothing():
    assert compared(crowd(-9, 1, 4, 0), crowd(9, 1, 4, 0), window=timedelta.max).after.calls == 4


@pytest.mark.parametrize(
    ("days", "options", "reason", "remedy"),
    [
        ([1], {}, "no_calls_before", "split later"),
        ([-1], {}, "no_calls_after", "ingest their logs"),
        ([-5, 0], {"window": DAY}, "no_calls_before", "--window left out all 4"),
        ([-1, 1], {"grace": 2 * DAY}, "no_calls_after", "--grace left out all 4"),
        ([-1, 1], {"grace": timedelta.max}, "no_calls_after", "--grace left out all 4"),
        ([], {}, "no_calls_before", "filters"),
    ],
)
def test_an_empty_side_names_its_cause_and_remedy(days, options, reason, remedy):
    never_ran = on_day(-0.5, use(outcome="not_run")) + on_day(9, use(outcome="unknown"))
    with pytest.raises(LogmineError, match=remedy) as raised:
        compared(*(crowd(day, 2, 2, 0) for day in days), never_ran, **options)
    assert (raised.value.kind, raised.value.reason) == (ErrorKind.NO_DATA, reason)


def test_a_session_that_spans_the_split_gives_each_side_its_own_calls():
    found = compared(on_day(-1, use("tix a", "logic"), use()), on_day(1, use(), use(), use()))
    assert [(s.errors, s.calls, s.sessions) for s in (found.before, found.after)] == [
        (1, 2, 1),
        (0, 3, 1),
    ]
    assert found.verdict == "inconclusive"
    assert found.warnings[0].startswith("100% of the later calls are in sessions that span")


@pytest.mark.parametrize(
    ("later", "warning"),
    [
        (crowd(1, 4, 10, 1), "Only 4 sessions after the split"),
        (crowd(1, 9, 10, 1) + crowd(1, 1, 40, 40), "One session has 40 of the 49 errors after"),
        (
            [*crowd(1, 9, 10, 1), use(started_at=None)],
            "Left out of both sides: 1 call with no time",
        ),
    ],
)
def test_weak_data_gets_a_warning(later, warning):
    [found] = compared(crowd(-1, 9, 10, 1), later).warnings
    assert found.startswith(warning)


@settings(max_examples=25)
@given(any_uses)
def test_every_call_with_a_time_is_on_one_side_or_in_the_grace_period(uses):
    uses = [*uses, *crowd(-1, 1, 1, 0), *crowd(200, 1, 1, 0)]
    found = compared(uses, grace=100 * DAY)
    dated = sum(each.ran and each.started_at is not None for each in uses)
    assert found.before.calls + found.in_grace + found.after.calls == dated
    assert sum(each.before for each in found.changes) == found.before.categories.get("interface", 0)
