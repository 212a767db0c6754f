"""Seeded synthetic sessions whose errors cluster.

`python -m tests.analysis.simulation` prints the tables in docs/measurements.md.
"""

from collections import Counter
from random import Random
from statistics import mean

from logmine.analysis.stats.difference import difference_of, estimate_sides
from logmine.analysis.stats.rates import rate_of
from logmine.records.tally import Alike

# How many calls a session makes.
SIZES = {
    "1 to 12": lambda random: random.randint(1, 12),
    "with loops": lambda random: random.randint(1, 12),  # and 1 in 50 fails 60 times running
    "40": lambda random: 40,
    "1 to 400": lambda random: min(int(random.lognormvariate(1.5, 1.5)) + 1, 400),
}
CORRELATIONS = (0, 0.1, 0.3)  # between two calls of one session

# (sessions, sizes, rate)
RATE_CASES = [
    (3, "40", 0.16),
    (10, "1 to 12", 0.16),
    (30, "40", 0.16),
    (50, "1 to 400", 0.16),
    (50, "1 to 400", 0.02),
    (200, "1 to 12", 0.16),
    (200, "1 to 12", 0.002),
]
# (sessions on each side, sizes, rate, sessions that span the split)
UNCHANGED_CASES = [
    ((2, 2), "40", 0.16, 0),
    ((5, 5), "40", 0.16, 0),
    ((30, 30), "40", 0.16, 0),
    ((30, 30), "1 to 400", 0.16, 0),
    ((100, 4), "1 to 12", 0.16, 0),
    ((30, 30), "1 to 12", 0.16, 15),
    ((30, 30), "1 to 12", 0.005, 0),
    ((50, 50), "with loops", 0.16, 0),
    ((200, 200), "1 to 12", 0.16, 0),
]
# (sessions on each side, sizes) for about 1,300 calls a side
FALL_CASES = [(200, "1 to 12"), (100, "1 to 400"), (33, "40")]


def sample_of_counts(sessions):
    """The sample for each session's (calls, errors)."""
    alike = Counter((calls, errors) for calls, errors in sessions if calls)
    return [Alike(calls, errors, count) for (calls, errors), count in sorted(alike.items())]


def session_rates(random, sessions, rate, correlation):
    if not correlation:
        return [rate] * sessions
    weight = 1 / correlation - 1
    return [random.betavariate(rate * weight, (1 - rate) * weight) for _ in range(sessions)]


def draw(random, rates, sizes):
    counts = []
    for rate in rates:
        calls = SIZES[sizes](random)
        if sizes == "with loops" and random.random() < 0.02:
            counts.append((60, 60))
        else:
            counts.append((calls, len([1 for _ in range(calls) if random.random() < rate])))
    return sample_of_counts(counts)


def measurements(sessions, sizes, rate, correlation, trials):
    random = Random(1)
    return [
        rate_of(draw(random, session_rates(random, sessions, rate, correlation), sizes))
        for _ in range(trials)
    ]


def coverage(measured, rate):
    """The share of intervals that hold the true rate."""
    return mean(each.interval[0] <= rate <= each.interval[1] for each in measured)


def verdicts(sessions, sizes, rates, correlation, trials, spanning=0):
    """The share of each verdict. `spanning` sessions are on both sides, with one rate."""
    random = Random(2)
    found = Counter()
    for _ in range(trials):
        before, after = (
            session_rates(random, count, rate, correlation)
            for count, rate in zip(sessions, rates, strict=True)
        )
        after[:spanning] = before[:spanning]
        sides = estimate_sides(draw(random, before, sizes), draw(random, after, sizes))
        found[difference_of(*sides).verdict] += 1
    return Counter({verdict: count / trials for verdict, count in found.items()})


def print_tables(trials=4000):
    def row(labels, shares):
        print("|", " | ".join([*map(str, labels), *(f"{share:.1%}" for share in shares)]), "|")

    print("Coverage")
    for count, sizes, rate in RATE_CASES:
        runs = (measurements(count, sizes, rate, each, trials) for each in CORRELATIONS)
        row((count, sizes, f"{rate:.1%}"), [coverage(run, rate) for run in runs])
    print("Verdicts where nothing changed")
    for counts, sizes, rate, spanning in UNCHANGED_CASES:
        runs = (verdicts(counts, sizes, (rate, rate), c, trials, spanning) for c in CORRELATIONS)
        row((*counts, spanning, sizes, f"{rate:.1%}"), [1 - run["inconclusive"] for run in runs])
    print("Falls from 16% to 7% found")
    for count, sizes in FALL_CASES:
        runs = (verdicts((count, count), sizes, (0.16, 0.07), c, trials) for c in CORRELATIONS)
        row((count, sizes), [run["improved"] for run in runs])


if __name__ == "__main__":
    print_tables()
