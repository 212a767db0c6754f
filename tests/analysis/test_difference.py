import pytest
from hypothesis import given

from logmine.analysis.stats.difference import difference_of, estimate_sides, more_calls_needed
from logmine.analysis.stats.rates import Estimate
from tests.analysis.crowds import any_sessions
from tests.analysis.simulation import UNCHANGED_CASES, sample_of_counts, verdicts


def difference(before, after):
    return difference_of(*estimate_sides(sample_of_counts(before), sample_of_counts(after)))


def needed(before, after):
    return more_calls_needed(sample_of_counts(before), sample_of_counts(after))


def test_independent_calls_get_newcombes_interval():
    """The example is from Newcombe (1998), with the continuity correction."""
    found = difference_of(Estimate(48 / 80, 80), Estimate(56 / 70, 70))
    assert found.interval == pytest.approx((0.0428, 0.3422), abs=1e-4)
    assert found.verdict == "worse"


@pytest.mark.parametrize(("sessions", "sizes", "rate", "spanning"), UNCHANGED_CASES)
def test_clustered_errors_that_did_not_change_seldom_get_a_verdict(sessions, sizes, rate, spanning):
    found = verdicts(sessions, sizes, (rate, rate), 0.1, trials=400, spanning=spanning)
    assert found["inconclusive"] >= 0.93  # 95%, less two standard errors of 400 trials


@pytest.mark.parametrize(("correlation", "least"), [(0.1, 0.99), (0.3, 0.93)])
def test_a_fall_from_16_to_7_percent_in_1300_calls_a_side_is_found(correlation, least):
    found = verdicts((200, 200), "1 to 12", (0.16, 0.07), correlation, trials=200)
    assert found["improved"] >= least
    assert not found["worse"]


def test_one_stuck_loop_decides_nothing():
    calm = [(10, 0)] * 30 + [(10, 1)] * 20
    assert difference([*calm, (200, 200)], calm).verdict == "inconclusive"


def test_one_session_on_a_side_decides_nothing():
    assert difference([(100, 100)], [(10, 0)] * 100).verdict == "inconclusive"


def test_a_fall_to_no_errors_is_a_verdict_only_with_enough_calls():
    before = [(6, 1)] * 100
    assert difference(before, [(6, 0)] * 3).verdict == "inconclusive"
    assert difference(before, [(6, 0)] * 20).verdict == "improved"


def test_no_errors_on_either_side_can_never_be_settled():
    clean = [(10, 0)] * 20
    found = difference(clean, clean)
    assert (found.difference, found.verdict) == (0, "inconclusive")
    assert found.interval[0] < 0 < found.interval[1]
    assert needed(clean, clean) is None


def test_the_calls_said_to_be_needed_are_about_enough():
    before, pattern = [(1, 1), *[(1, 0)] * 4] * 200, [(1, 1), *[(1, 0)] * 9]
    more = needed(before, pattern * 3)
    assert more.before == 0
    assert difference(before, pattern * (4 + more.after // 10)).verdict == "improved"
    assert difference(before, pattern * (3 + more.after // 20)).verdict == "inconclusive"


def test_too_few_earlier_calls_cannot_be_made_up_for_by_later_ones():
    assert needed([(5, 1)] * 3, [(10, 1), (10, 2)] * 500).before > 0


def test_a_verdict_needs_no_more_calls():
    assert needed([(6, 3)] * 50, [(6, 0)] * 50) is None


@given(any_sessions, any_sessions)
def test_swapping_the_sides_mirrors_the_result(before, after):
    forward, backward = difference(before, after), difference(after, before)
    low, high = forward.interval
    assert -1 - 1e-9 <= low <= forward.difference <= high <= 1 + 1e-9
    assert backward.interval == pytest.approx((-high, -low))
    assert {forward.verdict, backward.verdict} in ({"inconclusive"}, {"improved", "worse"})
