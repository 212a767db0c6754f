import pytest

from tests.readers.logs import PI_HEADER, calls, ending, only_call, pi_request, pi_result

PARENT = "0199a213-81c0-7800-8aa1-bbab2a035a53"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("boom\n\nCommand exited with code 2", ("failed", None, 2, "boom")),
        ("a\n\nCommand aborted", ("not_run", "interrupted", None, "a")),
        ("Command timed out after 5 seconds", ("timed_out", None, None, "")),
        ("Skipped due to queued user message.", ("not_run", "interrupted")),
        ("Tool execution was blocked", ("not_run", "hook")),
        ("Working directory does not exist: /a", ("failed", "not_started")),
    ],
)
def test_the_ending_of_a_flagged_command(error, expected):
    found = ending(only_call([PI_HEADER, pi_request(), pi_result(error)]))
    assert found[: len(expected)] == expected


def test_an_exit_line_that_a_successful_command_printed_is_only_output():
    printed = pi_result("Command exited with code 1", is_error=False)
    assert only_call([PI_HEADER, pi_request(), printed]).exit_code == 0


@pytest.mark.parametrize(
    ("reason", "status"), [("aborted", "not_run"), ("error", "not_run"), ("toolUse", "pending")]
)
def test_the_calls_of_a_message_that_was_cut_off_never_ran(reason, status):
    assert only_call([PI_HEADER, pi_request(stopReason=reason)]).status == status


def test_what_the_user_typed_is_not_a_call():
    typed = {"type": "message", "message": {"role": "bashExecution", "command": "toolCall"}}
    assert calls([PI_HEADER, typed]) == []


def test_a_forks_copy_is_the_same_call_of_the_same_session():
    fork = {
        "id": "p2",
        "timestamp": "2026-03-03T00:00:00Z",
        "parentSession": f"/s/t_{PARENT}.jsonl",
    }
    later = pi_request("call_0", at="2026-03-04T00:00:00Z")
    original = only_call([PI_HEADER | {"id": PARENT}, pi_request("call_0")])
    copy, own = calls([PI_HEADER | fork, pi_request("call_0"), later])
    assert copy == original
    assert own.session_id == "p2"


@pytest.mark.parametrize(
    ("tool", "error", "details", "expected"),
    [
        ("bash", "[Command timed out after 9 seconds]\na\n\nWall time: 9.01 seconds",
         {"timedOut": True}, ("timed_out", None, None, "a")),
        ("bash", "a", {"exitCode": 3}, ("failed", None, 3, "a")),
        ("bash", "It went badly", {"shortened": True}, ("failed", None)),
        ("bash", "Tests: 3 passed, 1 failed", {}, ("failed", None)),
        ("bash", "src/a.ts(3,1): error TS2304: Cannot find name 'b'.", {}, ("failed", None)),
        ("bash", "Pushing is for people. Ask first.", {}, ("not_run", "hook")),
        ("bash", "Later", {"executed": False}, ("not_run", "hook")),
        ("edit", "Write a failing test before you touch this file.", {}, ("not_run", "hook")),
        ("write", "Cannot write while a plan is open", {}, ("not_run", "hook")),
        ("edit", "Found 2 occurrences in a.py:\nPRIVATE", {},
         ("failed", None, None, "Found 2 occurrences in a.py:")),
        ("write", "EACCES: permission denied, open 'a'", {}, ("failed", None)),
        ("mcp__desk__get", "That ticket is closed.", {}, ("failed", None)),
    ],
)  # fmt: skip
def test_a_tools_failure_is_told_from_an_extensions_refusal(tool, error, details, expected):
    call = only_call([PI_HEADER, pi_request(tool=tool), pi_result(error, details=details)])
    assert ending(call)[: len(expected)] == expected


def test_the_calls_that_a_script_made_are_calls():
    bash = {"name": "bash", "arguments": {"command": "tix list"}, "status": "error"}
    nested = [
        {"name": "mcp__desk__get", "arguments": {"id": 9}, "status": "error", "error": "No ticket"},
        {"name": "mcp__desk__get", "arguments": {"id": 1}, "status": "ok"},
        {"name": "mcp__desk__get", "status": "unfinished"},
        bash | {"error": "boom\n\nCommand exited with code 2"},
        bash | {"error": "word " * 100},
    ]
    result = pi_result("Script completed", is_error=False, nestedCalls={"calls": nested})
    _, *made = calls([PI_HEADER, pi_request(tool="codemode"), result])
    assert [(call.arguments or call.command, call.status, call.exit_code) for call in made] == [
        ('{"id":9}', "failed", None),
        ('{"id":1}', "succeeded", None),
        (None, "pending", None),
        ("tix list", "failed", 2),
        ("tix list", "failed", None),
    ]
