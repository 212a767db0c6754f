import json

import pytest

from logmine.readers.ending import is_guards_refusal, is_persons_remark
from tests.builder import Log
from tests.readers import logs
from tests.readers.logs import ID, ending, only_call
from tests.running import ROOT


def claude(error, version, tool="Bash"):
    log = Log(version=version).request(ID, tool, {"command": "tool run"})
    return only_call(log.result(ID, error, error=True).records)


@pytest.mark.parametrize(
    "remark",
    [
        "please update the changelog too",
        "Please run the tests first.",
        "Wait, we need the other branch",
        "no, use pnpm",
        "Don’t push yet",
        "run the linter first",
        "why not rebase?",
        "User refused permission to run tool",
    ],
)
@pytest.mark.parametrize("tool", ["Bash", "Edit"])
def test_a_users_words_in_an_old_claude_code_log_are_a_rejection_and_are_not_kept(remark, tool):
    assert ending(claude(remark, "2.0.5", tool)) == ("not_run", "rejected", None, "")


@pytest.mark.parametrize(
    "error",
    [
        "No such file or directory",
        "No tests were run",
        "Please specify a file",
        "Please commit your changes or stash them before you merge.",
        "Use '-f' if you want to overwrite it.",
        "tix: please log in first",
        "We need a newer compiler\nbuild stopped",
    ],
)
def test_a_programs_words_in_an_old_claude_code_log_are_a_failure(error):
    assert claude(error, "2.0.5").status == "failed"


def test_no_recorded_error_of_a_real_program_is_taken_for_a_refusal():
    with (ROOT / "training" / "recorded.jsonl").open(encoding="utf-8") as file:
        outputs = [json.loads(line)["output"] for line in file]
    assert len(outputs) > 1000
    assert [text for text in outputs if is_persons_remark(text) or is_guards_refusal(text)] == []


@pytest.mark.parametrize(("version", "status"), [("2.0.29", "failed"), ("2.0.30", "not_run")])
def test_a_command_that_ran_has_an_exit_code_from_2_0_30(version, status):
    assert claude("the staging database", version).status == status


def test_an_mcp_server_may_speak_like_a_person():
    assert claude("Sorry, I need an id", "2.0.5", "mcp__desk__get").status == "failed"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ('Command "a\nb" is not in the list of allowed tools for non-interactive mode.',
         ("not_run", "denied")),
        ("Command(s) not on the global or session allowlist.", ("not_run", "denied")),
        ("Command(s) not in the allowed commands list.", ("not_run", "denied")),
        ("Command is not allowed: ls", ("not_run", "denied")),
        ("Shell tool is globally disabled in configuration", ("not_run", "denied")),
        ('Path not in workspace: Attempted path "/etc" is outside', ("not_run", "denied")),
        ("Ask a person first", ("not_run", "hook")),
        ("spawn /usr/bin/bash ENOENT", ("failed", "not_started")),
        ("Command cannot be empty.", ("failed", "malformed")),
    ],
)  # fmt: skip
def test_a_gemini_command_with_an_error_in_place_of_output_never_ran(error, expected):
    records = [logs.gemini_header(), logs.gemini_message(logs.gemini_call(error=error))]
    assert ending(only_call(records))[:2] == expected


@pytest.mark.parametrize(
    ("tool", "error", "status"),
    [
        ("read", "Error: Blocked by the env guard plugin", "not_run"),
        ("edit", "[policy] BLOCKED: generated file", "not_run"),
        ("read", "File not found: blocked.txt", "failed"),
        ("desk_get", "BLOCKED: the ticket waits for another", "failed"),
    ],
)
def test_an_opencode_plugin_that_stops_another_tool_is_known_by_its_words(tool, error, status):
    assert (
        only_call([logs.opencode_export(logs.opencode_part(tool=tool, error=error))]).status
        == status
    )
