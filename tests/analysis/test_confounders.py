import pytest

from tests.advice.stories import in_sessions, ok, rejected
from tests.analysis.crowds import compared, crowd, on_day


def shifted(field, errors_before, errors_after):
    """Four fifths of the calls have the value `old` before the split, and `new` after it."""
    return compared(
        crowd(-1, 40, 10, errors_before[0], **{field: "old"}),
        crowd(-1, 10, 10, errors_before[1], **{field: "new"}),
        crowd(1, 10, 10, errors_after[0], **{field: "old"}),
        crowd(1, 40, 10, errors_after[1], **{field: "new"}),
    )


@pytest.mark.parametrize("field", ["model", "agent", "version", "project", "subcommand"])
def test_a_fall_that_a_change_of_mix_explains_is_not_there_like_for_like(field):
    found = shifted(field, (4, 1), (4, 1))
    [confounder], [warning] = found.confounders, found.warnings
    assert (found.verdict, confounder.factor) == ("improved", field)
    assert confounder.shift == pytest.approx(0.6)
    assert confounder.like_for_like.difference == pytest.approx(0)
    assert "old from 80% to 20%" in warning
    assert "Like for like, 25.0% became 25.0%" in warning
    assert warning.endswith(": inconclusive.")


def test_a_real_fall_survives_a_change_of_mix():
    [warning] = shifted("model", (6, 4), (2, 0)).warnings
    assert "50.0% became 10.0%" in warning
    assert warning.endswith("still improved.")


def test_a_change_of_mix_can_hide_a_rise_in_every_part():
    found = shifted("model", (5, 0), (8, 3))
    assert (found.verdict, found.confounders[0].like_for_like.verdict) == ("inconclusive", "worse")


def test_sides_with_nothing_in_common_have_no_like_for_like_figure():
    found = compared(crowd(-1, 30, 10, 4, model="old"), crowd(1, 30, 10, 1, model="new"))
    assert found.confounders[0].like_for_like is None
    assert "share too little" in found.warnings[0]


def test_a_modest_shift_that_explains_nothing_gets_no_warning():
    later = crowd(1, 20, 10, 1, model="other") + crowd(1, 40, 10, 1)
    assert compared(crowd(-1, 60, 10, 4), later).warnings == []


def test_another_agent_is_not_also_reported_as_another_version():
    later = crowd(1, 30, 10, 1, agent="codex", version="0.9")
    found = compared(crowd(-1, 30, 10, 4, version="2.1"), later)
    assert [each.factor for each in found.confounders] == ["agent"]


def test_checkouts_on_two_machines_are_one_project():
    later = crowd(1, 30, 10, 1, project="C:\\code\\app\\")
    assert compared(crowd(-1, 30, 10, 4, project="/home/dev/app"), later).warnings == []


def test_adding_a_subcommand_that_agents_tried_is_no_change_of_mix():
    earlier = in_sessions(20, lambda n: [rejected("show T-1", "show")])
    later = in_sessions(20, lambda n: [ok("show T-1")])
    assert compared(on_day(-1, *earlier), on_day(1, *later)).confounders == []
