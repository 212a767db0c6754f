"""A comparison names the causes that went, stayed or are new, for one tool or for all."""

import pytest

import logmine
from tests.advice.sessions import sessions, written

STALE = ("tix push", "error: the board is out of date", 1)
PANIC = ("tix list", "thread 'main' panicked at src/db.rs:10:5:\nindex out of bounds", 101)
NO_PYTHON = ("python a.py", "bash: python: command not found", 127)
RARE = ("tix close 7", "Error: issue is already closed", 1)
SPLIT = "2026-03-05"


def earlier():
    return sessions(5, STALE, NO_PYTHON, "tix list") + sessions(1, RARE, name="r")


def later(day=10):
    return sessions(6, STALE, PANIC, "python3 a.py", name="t", day=day)


def fates(comparison):
    return comparison.causes.select("status", "command", "before", "after").rows()


ALL = [
    ("new", "tix list", 0, 6),
    ("stayed", "tix push", 5, 6),
    ("gone", "python a.py", 5, 0),
    ("unseen", "tix close", 1, 0),
]


def test_every_cause_gets_its_fate(tmp_path):
    logs = written(tmp_path, earlier() + later())
    assert fates(logmine.compare(at=SPLIT, logs=logs)) == ALL
    assert fates(logmine.compare("tix", at=SPLIT, logs=logs)) == [*ALL[:2], ALL[3]]


def test_a_baseline_knows_its_causes_and_keeps_no_message(tmp_path):
    logs, file = written(tmp_path / "logs", earlier() + later()), tmp_path / "v1.json"
    logmine.save_baseline("v1", "tix", output=file, logs=logs, until=SPLIT)
    assert "out of date" not in file.read_text()
    assert fates(logmine.compare(baseline=file, logs=logs))[:2] == ALL[:2]


def test_two_sets_of_logs_are_compared_whatever_their_times(tmp_path):
    old, new = written(tmp_path / "old", earlier()), written(tmp_path / "new", later(day=0))
    assert fates(logmine.compare(before=old, after=new)) == ALL
    by_sets = logmine.compare("tix", before=old, after=new)
    by_time = logmine.compare("tix", at=SPLIT, logs=written(tmp_path / "all", earlier() + later()))
    assert (by_sets.difference, by_sets.interval) == (by_time.difference, by_time.interval)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"before": "a"}, "missing_argument"),
        ({"after": "a"}, "missing_argument"),
        ({"before": "a", "after": "b", "at": SPLIT}, "conflicting_flags"),
        ({"before": "a", "after": "b", "window": "2d"}, "conflicting_flags"),
    ],
)
def test_two_sets_need_each_other_and_no_time(options, reason):
    with pytest.raises(logmine.LogmineError) as caught:
        logmine.compare("tix", **options)
    assert caught.value.reason == reason
