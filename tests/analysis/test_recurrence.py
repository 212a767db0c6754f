"""A line is applied because its cause was frequent. That alone must not make it look cured."""

import random

import pytest

from logmine.analysis.stats.recurrence import Met, chance_of_fall, state_of

RATES = {
    "a few common causes among many": lambda rng: [rng.betavariate(0.5, 6) for _ in range(30)],
    "a hundred rare ones": lambda rng: [0.05] * 100,
    "thirty common ones": lambda rng: [0.2] * 30,
}
SESSIONS = [(10, 10), (30, 30), (30, 100), (100, 30), (20, 200)]


def false_claims(rates, before, after, lines, trials):
    """The share of the top causes that are called stopped or fewer, though nothing changed."""
    rng, states = random.Random(1), []

    def met(sessions, rate):
        return Met(sessions, sum(rng.random() < rate for _ in range(sessions)))

    for _ in range(trials):
        causes = sorted(
            ((met(before, rate), rate) for rate in rates(rng)), key=lambda c: -c[0].failed
        )
        rivals = [was.failed for was, _ in causes]
        chosen = [(was, rate) for was, rate in causes[:lines] if was.failed > 1]
        states += [state_of(was, met(after, rate), rivals) for was, rate in chosen]
    return sum(state in ("stopped", "fewer") for state in states) / len(states)


@pytest.mark.parametrize("name", RATES)
@pytest.mark.parametrize("sessions", SESSIONS)
def test_under_one_line_in_twenty_falls_by_chance(name, sessions):
    assert false_claims(RATES[name], *sessions, lines=3, trials=150) < 0.05


def test_that_holds_for_the_commonest_of_many_causes_too():
    assert false_claims(RATES["thirty common ones"], 30, 100, lines=1, trials=1500) < 0.05


@pytest.mark.parametrize(
    ("before", "after", "state"),
    [
        ((14, 9), (11, 0), "stopped"),
        ((10, 5), (10, 0), "stopped"),
        ((20, 14), (20, 4), "fewer"),
        ((14, 9), (2, 0), "too_early"),
        ((2, 2), (500, 0), "too_early"),
        ((14, 9), (11, 6), "continues"),
        ((0, 0), (0, 0), "too_early"),
    ],
)
def test_the_state(before, after, state):
    assert state_of(Met(*before), Met(*after)) == state


def test_the_chance_is_fishers_among_the_outcomes_that_would_have_been_noticed():
    assert chance_of_fall(Met(5, 3), Met(5, 0)) == pytest.approx(10 / (10 + 50))


if __name__ == "__main__":  # the figures of docs/measurements.md
    for lines in (1, 3, 12):
        shares = [false_claims(r, *each, lines, 2000) for r in RATES.values() for each in SESSIONS]
        print(f"{lines} lines: {min(shares):.1%} to {max(shares):.1%}")
