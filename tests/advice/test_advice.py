import shlex
import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logmine.advice.operations import Tolerance
from tests.advice.stories import advise, in_sessions, ok, rejected, typed


def test_no_uses_give_empty_advice():
    advice = advise([])
    assert (advice.candidates, advice.suggestions, advice.cost.errors) == ((), (), 0)


def test_a_candidate_needs_more_than_three_attempts_masked_or_not():
    uses = [rejected(f"edit T-{n} --team A", "--team", masked=n > 1) for n in range(4)]
    assert advise(uses[:3]).candidates == ()
    (candidate,) = advise(uses).candidates
    assert (candidate.token, candidate.attempts, candidate.sessions) == ("--team", 4, 1)
    assert (candidate.first_seen, candidate.last_seen) == (uses[0].started_at, uses[3].started_at)
    assert candidate.example == "tix edit T-0 --team A"


def test_logic_errors_are_never_candidates():
    uses = [typed("tix add --label x", "logic", subcommand="add", token="x") for _ in range(9)]
    assert advise(uses).candidates == ()


def test_many_sessions_outrank_one_stuck_loop():
    loop = [rejected("stuck", "stuck") for _ in range(30)]
    spread = in_sessions(4, lambda n: [rejected("wanted", "wanted")])
    assert [each.token for each in advise([*loop, *spread]).candidates] == ["wanted", "stuck"]


def test_a_candidate_has_worked_since_only_after_its_last_failure():
    uses = [*(rejected("show T-1", "show") for _ in range(4)), ok("show T-2")]
    assert advise(uses).candidates[0].worked_since
    assert not advise([*uses, rejected("show T-3", "show")]).candidates[0].worked_since


def test_tolerance_could_remove_the_interface_errors():
    uses = [rejected("show T-1", "show"), typed("tix list", "api", subcommand="list")]
    uses += [ok("list"), ok("list"), ok("list", outcome="not_run")]
    assert advise(uses).tolerance == Tolerance(errors=1, share=0.5, remaining_rate=0.25)


WORDS = ["view", "show", "help", "--help", "--id", "--state=a", "-n", "T-1", "7", "a,b", "", "--"]
KINDS = ["unknown_subcommand", "unknown_flag", "invalid_value", "missing_argument"]
KINDS += ["unexpected_argument", "conflicting_flags", "needs_terminal", None]


@st.composite
def any_use(draw):
    words = draw(st.lists(st.sampled_from(WORDS), max_size=3))
    category = draw(st.sampled_from([None, "interface", "logic"]))
    return typed(
        shlex.join(["tix", *words]),
        category,
        subcommand=draw(st.sampled_from(["", "view"])),
        kind=draw(st.sampled_from(KINDS)),
        token=draw(st.sampled_from([*words, None])),
        message_id=draw(st.sampled_from([None, "m"])),
        output_tokens=10,
    )


@settings(max_examples=100)
@given(st.lists(any_use(), max_size=10))
def test_the_figures_add_up_for_any_uses(uses):
    advice = advise(uses, min_attempts=2)
    cost = advice.cost
    assert cost.errors == sum(each.failed for each in uses) >= cost.retries
    assert cost.tokens == sum(each.tokens for each in cost.months) <= 10 * len(uses)
    assert sum(each.errors for each in cost.operations) == advice.tolerance.errors
    assert all(each.confirmed <= each.attempts for each in advice.suggestions)
    assert bool(advice.cases) == any(each.category == "interface" for each in advice.suggestions)
    assert "T-1" not in advice.block + "".join(each.task for each in advice.suggestions)
    msgspec.json.encode(vars(advice))


def steps_to_advise(uses):
    steps = 0

    def count(frame, event, argument):
        nonlocal steps
        steps += 1

    sys.setprofile(count)
    try:
        advise(uses)
    finally:
        sys.setprofile(None)
    return steps


@pytest.mark.parametrize(
    "story",
    [
        lambda n: [rejected("show T-1", "show")],
        lambda n: [rejected(f"show T-{n}", "show", message_id="one batch")],
        lambda n: [rejected(f"list --flag{n}", f"--flag{n}"), ok("--help"), ok("list")],
        lambda n: [rejected(f"set T-{n} --to a", "a"), ok(f"set T-{n} --to {n}x")],
    ],
    ids=["a stuck loop", "one batch", "ever new flags", "ever new corrections"],
)
def test_the_work_is_linear_in_the_calls_of_one_session(story):
    small, large = ([each for n in range(size) for each in story(n)] for size in (100, 400))
    assert steps_to_advise(large) < 5 * steps_to_advise(small)
