"""How calls are counted, and which successes are believed."""

import re

import pytest

import logmine
from tests.verification.builds import home_made, statuses


@pytest.fixture(autouse=True)
def new_build(bench):
    bench.build(home_made({"list": ["--all", "--team TEAM"], "test": [], "view": []}))


def forecast(found):
    return found["errors"], found["forecast"]["fixed"], found["forecast"]["broken"]


def test_a_call_with_several_broken_forms_counts_once(bench):
    bench.worked("tix list --wide --stale && tix sync && tix sync", "tix list --wide")
    found = bench.verify()
    assert {form["token"]: form["calls"] for form in found["forms"]} == {
        "--wide": 2,
        "--stale": 1,
        "sync": 1,
    }
    assert forecast(found) == (0, 0, 2)
    assert found["forecast"]["error_rate"] == 1


@pytest.mark.parametrize("line", ["tix list --team a --wide", "tix list --team a && tix sync"])
def test_a_call_is_not_fixed_while_something_else_in_it_is_refused(bench, line):
    bench.lacked(line, "--team")
    bench.lacked("tix list --team a", "--team")
    found = bench.verify()
    assert statuses(found)["list --team"] == "fixed"
    assert forecast(found) == (2, 1, 0)


def test_a_call_that_failed_anyway_is_not_counted_again(bench):
    bench.log.bash("tix sync && tix view T-1", "Error: issue T-1 not found", 1)
    bench.worked("tix sync")
    assert forecast(bench.verify()) == (1, 0, 1)


def test_a_run_of_failing_tests_worked(bench):
    bench.log.bash("tix test --fast", "FAILED tests/test_a.py::test_b - assert 1 == 2", 1)
    assert forecast(bench.verify()) == (0, 0, 1)


def test_a_form_that_both_worked_and_failed_is_listed_once(bench):
    bench.worked("tix sync")
    bench.lacked("tix sync", "sync")
    found = bench.verify()
    assert [(form["status"], form["calls"]) for form in found["forms"]] == [("broken", 1)]
    assert found["forecast"]["errors"] == 2


def test_a_success_counts_only_if_a_failure_would_have_shown(bench):
    lines = {
        "tix list --by-status >/dev/null 2>&1": "broken",
        "cd app && tix list --piped | jq .": "broken",
        "tix list --start-kept 2>&1 | head -5": "broken",
        "tix list --followed; echo done": "broken",
        "tix list --excused 2>/dev/null || true": "undecided",
        "tix list --silenced 2>/dev/null | head": "undecided",
        "tix list --start-cut 2>&1 | tail -1": "undecided",
        "tix list --saved > out.txt 2>&1; echo done": "undecided",
        "x=$(tix list --captured 2>&1); echo done": "undecided",
    }
    bench.worked(*lines, "tix list --beside-help --help")
    expected = {re.search(r"list --[\w-]+", line)[0]: status for line, status in lines.items()}
    assert statuses(bench.verify()) == expected


def test_a_hidden_failure_of_a_rejected_form_is_no_success(bench):
    bench.lacked("tix list --wide", "--wide")
    bench.worked("tix list --wide 2>/dev/null | head", "tix list --wide; echo done")
    found = bench.verify()
    assert [(form["status"], form["calls"]) for form in found["forms"]] == [("still_rejected", 1)]


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("error: unknown option `all'", "fixed"),
        ("error: Found argument '--all' which wasn't expected, or isn't valid here", "fixed"),
        ("usage: git list [<options>] <commit>...", "undecided"),
        ("fatal: option '--all' must come before non-option arguments", "undecided"),
    ],
)
def test_a_form_is_fixed_only_if_the_message_rejected_that_word(bench, message, status):
    bench.log.bash("git list --all", message, 129)
    found = bench.verify("git")
    assert statuses(found) == {"list --all": status}
    assert found["forecast"]["fixed"] == (status == "fixed")


def test_a_flag_that_every_command_lost_is_one_form(bench):
    bench.worked("tix list --quiet && tix test --quiet", "tix view --quiet --all", "tix test --all")
    bench.worked("tix list --all --raw", "tix view --raw")
    found = bench.verify()
    assert (found["forms"][0]["token"], found["forms"][0]["calls"]) == ("--quiet", 2)
    assert found["forms"][0]["subcommands"] == ["list", "test", "view"]
    assert set(statuses(found)) == {
        "--quiet",
        "view --all",
        "test --all",
        "list --raw",
        "view --raw",
    }
    assert forecast(found) == (0, 0, 5)


def test_a_lone_dash_is_a_value(bench):
    bench.worked("(tix list --team - <<EOF\nops\nEOF\n)", "tix - private")
    assert statuses(bench.verify()) == {}
    assert "private" not in str(bench.notes("starts"))


def test_values_are_undecided_without_a_parser(bench):
    bench.log.bash("tix list --team x", "error: invalid value 'x' for '--team <TEAM>'", 2)
    found = bench.verify()
    assert statuses(found) == {"list x": "undecided"}
    assert forecast(found) == (1, 0, 0)


def test_an_export_gives_the_same_answer_as_its_store(bench):
    bench.worked("tix sync | jq .", "tix list --all")
    bench.lacked("tix list --team a", "--team")
    export = bench.folder / "tix.parquet"
    logmine.export(export, tool="tix", logs=bench.logs)
    found = logmine.verify("tix", build=bench.program, logs=export).to_dict()
    assert statuses(found) == {"sync": "broken", "list --team": "fixed"}
    assert found == bench.verify()
