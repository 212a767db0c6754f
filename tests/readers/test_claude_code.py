import json

import pytest

from logmine.readers.claude_code import transcript
from logmine.records.merge import merge
from tests.builder import START, Log
from tests.readers.logs import calls, ending, only_call, read_bytes, read_path, warnings

ID, OTHER_ID = "toolu_01AbCdEfGhIjKlMnOpQrStUv", "toolu_01ZyXwVuTsRqPoNmLkJiHgFe"
LAUNCHED = "Command running in background with ID: b7x. Output is being written to: /t/b7x.output"


def asked(tool="Bash", arguments=None, **envelope):
    return Log(**envelope).request(ID, tool, arguments or {"command": "tool run"})


def notification(status, summary):
    return (
        f"<task-notification>\n<task-id>b7x</task-id>\n<status>{status}</status>\n"
        f'<summary>Background command "check" {summary}</summary>\n</task-notification>'
    )


def test_a_request_and_its_result_make_one_call():
    usage = {"input_tokens": 3, "cache_creation_input_tokens": 4, "cache_read_input_tokens": 50}
    log = Log().bash("tool run", "boom", exit=2, call_id=ID, usage={**usage, "output_tokens": 6})
    call = only_call(log.records)
    assert (call.agent, call.call_id, call.session_id) == ("claude-code", ID, "s1")
    assert (call.tool, call.shell, call.command) == ("Bash", "bash", "tool run")
    assert (call.project, call.model, call.version) == ("/home/dev/app", "model-a", "2.1.100")
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == (7, 50, 6)
    assert call.started_at == START.timestamp() * 1000 + 1000 == call.finished_at - 1000
    assert ending(call) == ("failed", None, 2, "boom")


def test_the_id_of_a_call_never_changes():
    assert only_call(asked().records).id == "80cd343ed4c9e529e4a9"


def test_a_request_without_a_result_is_pending():
    assert only_call(asked().records).status == "pending"


def test_powershell_is_a_shell():
    assert only_call(asked("PowerShell").records).shell == "powershell"


def test_results_are_joined_by_id_and_not_by_order():
    log = asked().request(OTHER_ID, "Bash", {"command": "second"})
    log.result(OTHER_ID, "two").result(ID, [{"type": "text", "text": "one"}, {"type": "image"}])
    assert [(c.command, c.output) for c in calls(log.records)] == [
        ("tool run", "one"),
        ("second", "two"),
    ]


def test_the_bodies_of_edits_and_their_results_are_not_kept():
    log = asked("Write", {"file_path": "a.py", "content": "PRIVATE"}).result(ID, "PRIVATE")
    log.request(OTHER_ID, "Edit", {"file_path": "a.py", "old_string": "PRIVATE"})
    error = "<tool_use_error>String to replace not found in file.\nString: PRIVATE</tool_use_error>"
    write, edit = calls(log.result(OTHER_ID, error, error=True).records)
    assert (write.target, write.parameters) == ("a.py", ("content", "file_path"))
    assert edit.output == "String to replace not found in file."
    assert "PRIVATE" not in repr([write, edit])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", "parallel"),
        ("Cancelled: parallel tool call Bash(ls) errored", "parallel"),
        ("The user doesn't want to proceed with this tool use. They said: wait", "rejected"),
        ("The user doesn't want to take this action right now.", "rejected"),
        ("[Request interrupted by user for tool use]", "interrupted"),
        ("Exit code 137\n[Request interrupted by user for tool use]", "interrupted"),
        ("[Tool call skipped: the turn ended]", "interrupted"),
        ("Permission to use Bash with command rm a has been denied.", "denied"),
        ("Permission to use Bash has been auto-denied (prompts unavailable).", "denied"),
        ("File is in a directory that is denied by your permission settings.", "denied"),
        ("cd to '/etc' was blocked. For security, only child folders are allowed.", "denied"),
        ("Permission for this action was denied by the Claude Code auto mode classifier", "denied"),
        ("m is temporarily unavailable, so auto mode cannot determine the safety of it", "denied"),
        ("Auto mode could not evaluate this action", "denied"),
        ("Blocked: sleep 30", "denied"),
        ("Claude requested permissions to use Bash, but you haven't granted it yet.", "unapproved"),
        ("This command requires approval", "unapproved"),
        ("This Bash command contains multiple operations. The following parts", "unapproved"),
        ("Output redirection to 'a' needs approval.", "unapproved"),
        ("PreToolUse:Bash hook error: no", "hook"),
        ("Hook PreToolUse:Bash denied this tool", "hook"),
        ("Operation blocked by hook", "hook"),
    ],
)
@pytest.mark.parametrize("version", ["1.0.17", "2.1.100"])
def test_a_call_that_never_ran_is_set_apart(text, reason, version):
    call = only_call(asked(version=version).result(ID, text, error=True).records)
    assert ending(call) == ("not_run", reason, None, "")


@pytest.mark.parametrize(
    ("text", "fields", "expected"),
    [
        ("Exit code 1\nPermission to use Bash has been denied", {},
         ("failed", None, 1, "Permission to use Bash has been denied")),
        ("Exit code 143\nCommand timed out after 2m 0s\nstep 1", {},
         ("timed_out", None, 143, "step 1")),
        ("use the wrapper", {}, ("not_run", "hook", None, "use the wrapper")),
        ("new words", {"version": "1.0.17"}, ("failed", None, None, "new words")),
        ("new words", {"toolDenialKind": "automode-blocked"}, ("not_run", "denied", None, "")),
        ("new words", {"toolDenialKind": "cancelled"}, ("not_run", "interrupted", None, "")),
        ("spawn /bin/zsh ENOENT", {}, ("failed", "not_started", None, "spawn /bin/zsh ENOENT")),
        ("<tool_use_error>InputValidationError: no</tool_use_error>", {},
         ("failed", "malformed", None, "InputValidationError: no")),
        ("InputValidationError: no", {"toolDenialKind": "permission-rule"},
         ("not_run", "denied", None, "")),
    ],
)  # fmt: skip
def test_the_ending_of_a_flagged_command(text, fields, expected):
    assert ending(only_call(asked().result(ID, text, error=True, **fields).records)) == expected


@pytest.mark.parametrize(
    ("text", "details", "expected"),
    [
        ("Exit code 1", None, ("succeeded", None, 0, "Exit code 1")),
        ("(Bash completed with no output)", {}, ("succeeded", None, 0, "")),
        ("a\nShell cwd was reset to /app", "a string", ("succeeded", None, 0, "a")),
        ("", {"returnCodeInterpretation": "No matches found"}, ("succeeded", "pardoned", 1, "")),
        ("half", {"interrupted": True}, ("not_run", "interrupted", None, "")),
        ("<persisted-output>\nOutput too large\n\nPreview (first 2KB):\na\n...\n"
         "</persisted-output>", [], ("succeeded", None, 0, "a\n")),
        (LAUNCHED, None, ("running", "background", None, "")),
        (f"log:\n{LAUNCHED}", {"interrupted": False}, ("succeeded", None, 0, f"log:\n{LAUNCHED}")),
        ("a\nCommand did not complete within its 2s timeout and was moved to the background "
         "(ID: b7x).", {"backgroundTaskId": "b7x"}, ("running", "timeout", None, "a")),
    ],
)  # fmt: skip
def test_the_ending_of_an_unflagged_command(text, details, expected):
    assert ending(only_call(asked().result(ID, text, toolUseResult=details).records)) == expected


def test_an_mcp_error_without_an_exit_code_is_a_failure():
    call = only_call(asked("mcp__a__b", {"n": 1}).result(ID, "No ticket", error=True).records)
    assert (call.status, call.output) == ("failed", "No ticket")


@pytest.mark.parametrize(
    "carrier",
    [
        lambda text: {"type": "queue-operation", "content": text},
        lambda text: {"type": "user", "message": {"content": text}},
        lambda text: {
            "type": "attachment",
            "attachment": {"type": "queued_command", "prompt": text},
        },
    ],
)
@pytest.mark.parametrize(
    ("status", "summary", "expected"),
    [
        ("failed", "failed with exit code 3", ("failed", 3)),
        ("completed", "completed (exit code 0)", ("succeeded", 0)),
        ("killed", "was stopped", ("running", None)),
    ],
)
def test_a_notification_ends_a_background_command(carrier, status, summary, expected):
    log = asked().result(ID, LAUNCHED).add(**carrier(notification(status, summary)))
    call = only_call(log.records)
    assert (call.status, call.exit_code) == expected


@pytest.mark.parametrize(
    ("tool", "arguments", "text"),
    [
        ("BashOutput", {"bash_id": "b7x"}, "<status>failed</status>\n<stderr>\nboom\n</stderr>"),
        ("TaskOutput", {"task_id": "b7x"}, "<task_id>b7x</task_id><output>boom</output>"),
        ("Read", {"file_path": "/tmp/c/tasks/b7x.output"}, "     1\tboom"),
    ],
)
def test_a_poll_brings_a_background_commands_output(tool, arguments, text):
    log = asked().result(ID, LAUNCHED).request(OTHER_ID, tool, arguments).result(OTHER_ID, text)
    launch, poll = calls(log.records)
    assert (launch.output, poll.output, poll.status) == ("boom", "", "succeeded")


def test_an_ending_in_another_file_is_left_where_the_launch_points():
    launch = only_call(asked().result(ID, LAUNCHED).records)
    later = Log().add("queue-operation", content=notification("failed", "failed with exit code 3"))
    part = only_call(later.records)
    assert (part.id, part.tool, part.exit_code) == (launch.task_id, None, 3)


def test_a_command_that_a_hook_rewrote_is_kept_beside_the_original():
    decision = {"hookSpecificOutput": {"updatedInput": {"command": "proxy tool run"}}}
    attachment = {"type": "hook_success", "toolUseID": ID, "stdout": json.dumps(decision)}
    call = only_call(asked().add("attachment", attachment=attachment).result(ID, "ok").records)
    assert (call.command, call.executed_command, call.output) == (
        "tool run",
        "proxy tool run",
        "ok",
    )


def test_a_subagents_call_is_the_same_in_a_progress_record_and_in_its_own_file():
    own = Log(agentId="a1", isSidechain=True).bash("tool run", "boom", exit=1)
    parent = Log()
    for record in own.records:
        inner = {key: record[key] for key in ("type", "timestamp", "message")}
        history = Log("old").bash("earlier").records
        parent.add(
            "progress", data={"agentId": "a1", "message": inner, "normalizedMessages": history}
        )
    assert only_call(parent.records) == only_call(own.records)
    assert only_call(own.records).subagent_id == "a1"


def test_a_request_blob_repeats_results_and_is_not_read():
    blob = {**asked().result(ID, "Exit code 1", error=True).records[1], "type": "api-request-blob"}
    assert only_call([*asked().records, blob]).status == "pending"


@pytest.mark.parametrize("mark", [{"requestSessionId": "s1"}, {"forkedFrom": {"sessionId": "s1"}}])
def test_a_forks_copy_belongs_to_the_original_session(mark):
    original = Log().bash("tool run", usage={"output_tokens": 9}, call_id=ID)
    fork = Log("a-fork", **mark).bash("tool run", usage={"output_tokens": 0}, call_id=ID)
    assert merge(only_call(fork.records), only_call(original.records)) == only_call(
        original.records
    )


def test_a_worktree_belongs_to_its_parent_project():
    assert only_call(asked(cwd="/w/app/.claude/worktrees/fix/src").records).project == "/w/app"


@pytest.mark.parametrize(
    "call_id", ["call_0", "REDACTED", "functions.AskUserQuestion:0", "toolu_1"]
)
def test_ids_that_are_not_unique_do_not_collide(call_id):
    log = Log().bash("first", "1", call_id=call_id).bash("first", "2", call_id=call_id)
    copy = [{**record, "sessionId": "s2"} for record in log.records]
    assert [call.output for call in calls(log.records + copy)] == ["1", "2"]


def test_a_field_of_an_unusual_type_costs_only_that_field():
    log = Log(version=2, agentId=[]).request(
        ID, "Bash", {"command": "ls"}, usage={"output_tokens": "8"}
    )
    call = only_call(log.result(ID, [7, {"text": "a"}], toolUseResult=1.5, data=[]).records)
    assert (call.command, call.output, call.version, call.output_tokens) == ("ls", "a", None, 0)


@pytest.mark.parametrize(
    "block",
    [
        {"type": "tool_call", "function": "Bash"},
        {"type": "function_call", "id": ID, "name": "Bash"},
        {"type": "tool_use", "call": ID, "name": "Bash"},
    ],
)
def test_an_unknown_form_of_call_warns_with_the_version(block):
    log = Log(version="9.0.0").add("assistant", message={"content": [block]})
    assert warnings(log.records) == ["holds calls that logmine cannot read (claude-code 9.0.0)"]


def test_a_command_that_ran_under_an_unknown_argument_name_warns():
    assert warnings(asked("Bash", {"script": "ls"}).result(ID, "a").records)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_log_saved_as_one_array_is_read(indent):
    records = Log().bash("tool run").records
    _, reading = read_bytes(json.dumps(records, indent=indent).encode())
    assert list(reading.calls.values()) == calls(records)


def test_a_commands_saved_output_is_no_log_even_if_it_shows_one(tmp_path):
    agent, reading = read_path(Log().bash("ls").write(tmp_path / "tool-results" / "b1.txt"))
    assert (agent, reading.calls) == (None, {})


def test_a_result_still_finds_a_request_that_is_no_longer_held(monkeypatch):
    log = Log()
    ids = [f"{ID}{number}" for number in range(9)]
    for call_id in ids:
        log.request(call_id, "Bash", {"command": "tool run"})
    for call_id in ids:
        log.result(call_id, f"Exit code 1\n{call_id}", error=True)
    expected = calls(log.records)
    monkeypatch.setattr(transcript, "_MOST_HELD", 2)
    assert calls(log.records) == expected


def test_a_request_to_leave_the_sandbox_is_kept():
    sent = {"command": "ls", "description": "PRIVATE", "dangerouslyDisableSandbox": True}
    call = only_call(Log().request("toolu_1", "Bash", sent).records)
    assert call.arguments == '{"dangerouslyDisableSandbox":true}'


def test_a_request_for_permission_that_got_no_answer_did_not_run():
    log = Log().request("toolu_1", "mcp__desk__close", {"id": 3})
    log.result("toolu_1", "Tool permission stream closed before response received", error=True)
    assert only_call(log.records).reason == "unapproved"
