from statistics import mean, quantiles

import pytest
from hypothesis import given

from logmine.analysis.stats.rates import (
    Estimate,
    clustering_of,
    rate_of,
)
from tests.analysis.crowds import any_sessions
from tests.analysis.simulation import RATE_CASES, coverage, measurements, sample_of_counts
from tests.analysis.stored import report_of
from tests.builder import use


def interval(*sessions):
    return rate_of(sample_of_counts(sessions)).interval


def width(*sessions):
    low, high = interval(*sessions)
    return high - low


@pytest.mark.parametrize(
    ("errors", "calls", "published"),
    [(81, 263, (0.2535, 0.3682)), (0, 20, (0, 0.2005)), (1, 29, (0.0018, 0.1963))],
)
def test_independent_calls_get_wilsons_interval(errors, calls, published):
    """The examples are those of Newcombe (1998), with the continuity correction."""
    assert Estimate(errors / calls, calls).interval == pytest.approx(published, abs=1e-4)
    sessions = [(1, 1)] * errors + [(1, 0)] * (calls - errors)
    assert interval(*sessions) == pytest.approx(published, abs=0.01)


@pytest.mark.parametrize(("sessions", "sizes", "rate"), RATE_CASES)
def test_the_interval_holds_the_true_rate_of_clustered_errors(sessions, sizes, rate):
    assert coverage(measurements(sessions, sizes, rate, 0.3, trials=400), rate) >= 0.92


def test_the_interval_is_no_wider_than_the_rate_really_scatters():
    measured = measurements(200, "1 to 12", 0.16, 0.1, trials=1000)
    cuts = quantiles([each.error_rate for each in measured], n=40)
    widths = [each.interval[1] - each.interval[0] for each in measured]
    assert mean(widths) == pytest.approx(cuts[-1] - cuts[0], rel=0.12)


def test_errors_in_a_few_sessions_say_less_than_as_many_spread_over_all():
    assert width(*[(10, 10)] * 10, *[(10, 0)] * 90) > 2.5 * width(*[(10, 1)] * 100)


def test_one_session_shows_nothing_of_how_sessions_differ():
    assert interval((500, 50)) == (0, 1)


def test_no_errors_is_no_certainty_and_more_sessions_narrow_it():
    (low, few), (_, many) = interval(*[(10, 0)] * 5), interval(*[(10, 0)] * 500)
    assert low == 0
    assert 0 < many < 0.005 < 0.2 < few


def test_clustering_runs_from_independent_calls_to_all_or_nothing():
    assert clustering_of(sample_of_counts([(10, 1)] * 50)) == 0
    assert clustering_of(sample_of_counts([(10, 10), (10, 0)] * 25)) == 1


def test_no_calls_have_no_rate():
    rate = report_of([use(outcome="not_run")])
    assert (rate.calls, rate.sessions, rate.error_rate, rate.interval) == (0, 0, None, None)


def test_two_agents_never_share_a_session():
    assert report_of([use(), use(), use(agent="codex")]).sessions == 2


@given(any_sessions)
def test_the_interval_surrounds_the_rate_and_treats_errors_and_successes_alike(sessions):
    rate = rate_of(sample_of_counts(sessions))
    low, high = rate.interval
    assert 0 <= low <= rate.error_rate <= high <= 1
    mirrored = interval(*((calls, calls - errors) for calls, errors in sessions))
    assert mirrored == pytest.approx((1 - high, 1 - low))
