from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.advice.pure import failures_of
from tests.advice.stories import ok, rejected, typed
from tests.analysis.stored import threads


def recoveries(*uses):
    return [each.recovery for each in failures_of(threads(uses))]


def fixes(*uses):
    return [each.fix or None for each in recoveries(*uses)]


def test_a_failure_is_followed_through_help_and_retries_to_its_fix():
    uses = rejected("show T-1", "show"), ok("--help"), rejected("get T-1", "get"), ok("view T-1")
    first, second = recoveries(*uses)
    assert (first.retry_id, first.fix_id, second.retry_id) == (uses[2].id, uses[3].id, uses[3].id)
    assert (first.help_lookups, second.help_lookups) == (1, 0)


@pytest.mark.parametrize(
    "apart",
    [
        {"session_id": "other"},
        {"subagent_id": "a1"},
        {"message_id": "batch"},
        {"outcome": "not_run"},
        {"outcome": "unknown"},
    ],
)
def test_a_fix_comes_from_the_same_agent_in_a_later_turn_and_ran(apart):
    failure = rejected("show T-1", "show", message_id="batch")
    assert fixes(failure, ok("view T-1", **apart)) == [None]


def test_a_success_hours_later_is_no_fix():
    failure = rejected("show T-1", "show")
    later = ok("view T-1", started_at=failure.started_at + timedelta(hours=2))
    assert fixes(failure, later) == [None]


def test_a_cancelled_call_is_no_failure():
    assert fixes(ok("show T-1", outcome="not_run"), ok("view T-1")) == []


def test_each_failure_of_a_batch_finds_its_own_fix():
    failures = [rejected(f"show T-{n}", "show", message_id="one") for n in range(8)]
    retries = [ok(f"view T-{n}", message_id="two") for n in reversed(range(8))]
    assert fixes(*failures, *retries) == [f"tix view T-{n}" for n in range(8)]


def test_unrelated_calls_in_between_are_passed_over():
    assert fixes(
        rejected("list --status open", "--status"),
        ok("list"),
        ok("view T-3"),
        ok("list --team ENG"),
        ok("list --state open"),
    ) == ["tix list --state open"]


def test_the_fix_can_be_one_of_several_commands_in_a_call():
    failure, first, second = rejected("show T-1", "show"), ok("list"), ok("view T-1")
    both = replace(first, invocations=first.invocations + second.invocations)
    assert fixes(failure, both) == ["tix view T-1"]


def test_a_retry_whose_workload_fails_was_still_accepted():
    failure = rejected("test --grep a", "--grep")
    failing_tests = typed("tix test --only a", "workload", subcommand="test")
    assert fixes(failure, failing_tests) == ["tix test --only a", None]


@pytest.mark.parametrize(
    ("looked", "expected"),
    [("edit --help", True), ("help edit", True), ("list --help", False), ("--help", False)],
)
def test_help_read_before_failing_must_be_that_of_the_subcommand(looked, expected):
    (recovery,) = recoveries(ok(looked), rejected("edit T-1 --team A", "--team"))
    assert recovery.after_help is expected


def test_a_filter_in_a_line_about_something_else_is_no_retry():
    def piped(line, use):
        return replace(use, command=line)

    failure = piped("head -3 notes.txt | tix -A", rejected("-A", "-A", subcommand=""))
    assert fixes(failure, piped("head -3 notes.txt | tix -v", ok("-v"))) == ["tix -v"]
    assert fixes(failure, piped("git log --oneline; date; tix -v", ok("-v"))) == [None]


def test_a_merely_similar_command_is_no_retry_ten_minutes_later():
    failure = typed("tix diff --check", "other", subcommand="diff")
    later = failure.started_at + timedelta(minutes=10)
    assert fixes(failure, ok("diff --stat", started_at=later)) == [None]
    assert fixes(failure, ok("diff --check", started_at=later)) == ["tix diff --check"]
