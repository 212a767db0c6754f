import json

import pytest

from tests.readers.logs import (
    NOON_MS,
    OTHER_ID,
    calls,
    ending,
    gemini_call,
    gemini_header,
    gemini_message,
    jsonl,
    only_call,
    read_bytes,
    read_path,
    warnings,
)

HEADER = gemini_header()
GROUP = "\nProcess Group PGID: 40"
FAILURE = gemini_call(f"Output: boom\nExit Code: 2{GROUP}")


def read(tool_call):
    return only_call([HEADER, gemini_message(tool_call)])


def test_a_call_has_its_messages_context():
    tokens = {"input": 100, "cached": 60, "output": 5, "thoughts": 2}
    call = only_call([HEADER, gemini_message(FAILURE, model="model-a", tokens=tokens)])
    assert (call.agent, call.session_id, call.project) == ("gemini", "g1", "f00d")
    assert (call.shell, call.command, call.model) == ("bash", "tool run", "model-a")
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == (40, 60, 7)
    assert (call.started_at, call.finished_at) == (NOON_MS, NOON_MS + 2000)


@pytest.mark.parametrize("indent", [None, 2])
def test_the_json_form_gives_the_same_call_as_the_lines(indent):
    chat = {**HEADER, "messages": [gemini_message(FAILURE)]}
    _, reading = read_bytes(json.dumps(chat, indent=indent).encode())
    assert list(reading.calls.values()) == [read(FAILURE)]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (f"Output: boom\nExit Code: 2{GROUP}", ("failed", None, 2, "boom")),
        (f"Output: (empty){GROUP}", ("succeeded", None, 0, "")),
        (f"Output: Exit Code: 1\nlater{GROUP}", ("succeeded", None, 0, "Exit Code: 1\nlater")),
        (f"Output: a\nSignal: 9{GROUP}", ("failed", None, 137, "a")),
        (f'<untrusted_context source="x">\nOutput: a\nExit Code: 6{GROUP}\n</untrusted_context>',
         ("failed", None, 6, "a")),
        ("Command: a\nDirectory: (root)\nOutput: b\nError: (none)\nExit Code: 0\nSignal: (none)\n"
         f"Background PIDs: (none){GROUP}", ("succeeded", None, 0, "b")),
        ("Command: a\nDirectory: (root)\nStdout: b\nStderr: c\nError: (none)\nExit Code: 1\n"
         f"Signal: (none)\nBackground PIDs: (none){GROUP}", ("failed", None, 1, "b\nc")),
        ("Command was automatically cancelled because it exceeded the timeout of 1 minute.\na",
         ("timed_out", None, None, "a")),
        ("The tests passed, in a model's summary.", ("unreported", "unseen", None, "")),
        ("<tool_output_masked>\nOutput: a\n</tool_output_masked>", ("unreported", None, None, "a")),
    ],
)  # fmt: skip
def test_a_successful_status_hides_the_exit(output, expected):
    assert ending(read(gemini_call(output))) == expected


def test_an_exit_line_that_the_command_printed_last_is_not_its_exit():
    printed = "a\nExit Code: 1"
    assert read(gemini_call(f"Output: {printed}{GROUP}", resultDisplay=printed)).exit_code == 0


@pytest.mark.parametrize(
    ("error", "status", "expected"),
    [
        ("[Operation Cancelled] Reason: User denied execution.", "cancelled", "rejected"),
        ("[Operation Cancelled] Reason: the turn ended", "cancelled", "interrupted"),
        ("Command was cancelled by user", "success", "interrupted"),
        ("Tool execution denied by policy.", "error", "denied"),
        ("Sandbox expansion required", "error", "unapproved"),
    ],
)
def test_a_call_that_never_ran_is_set_apart(error, status, expected):
    assert ending(read(gemini_call(error=error, status=status)))[:2] == ("not_run", expected)


@pytest.mark.parametrize("call_id", [OTHER_ID, "call_0"])
def test_a_message_written_three_times_is_one_call(call_id):
    finished = gemini_call(f"Output: a\nExit Code: 2{GROUP}", call_id=call_id)
    scheduled = {**finished, "status": "scheduled", "result": None}
    copies = [HEADER, gemini_message(), gemini_message(scheduled)]
    assert only_call(copies).status == "pending"
    assert only_call([*copies, gemini_message(finished)]).exit_code == 2


def test_counted_ids_differ_between_messages_and_sessions():
    call = gemini_call(f"Output: a{GROUP}", call_id="call_0")
    messages = [gemini_message(call, call), gemini_message(call, id="m2")]
    found = calls([HEADER, *messages]) + calls([gemini_header("g2"), *messages])
    assert len({call.id for call in found}) == 6


@pytest.mark.parametrize(
    "edit", [{"$rewindTo": "m1"}, {"$set": {"messages": []}}, {"$patch": {"removeIds": ["m1"]}}]
)
def test_a_call_dropped_from_the_history_still_ran(edit):
    assert only_call([HEADER, gemini_message(FAILURE), edit]) == read(FAILURE)


def test_a_siblings_response_is_not_taken_for_the_calls_own():
    sibling = gemini_call(f"Output: fine{GROUP}", call_id=OTHER_ID)
    assert read({**FAILURE, "result": sibling["result"] + FAILURE["result"]}).exit_code == 2


def test_polls_bring_the_output_and_exit_of_a_background_command():
    launch = gemini_call("Command moved to background (PID: 19). Output hidden.")
    output = gemini_call("Full Log Output:\nboom", name="read_background_output", args={"pid": 19})
    listing = "- [PID 19] EXITED: `tool run` (Exit Code: 3)\n- [PID 20] RUNNING: `b`"
    polls = gemini_message(output, gemini_call(listing, name="list_background_processes"), id="m2")
    assert read(launch).status == "running"
    assert ending(only_call([HEADER, gemini_message(launch), polls])) == ("failed", None, 3, "boom")


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "mcp_desk_get_ticket"},
        {"name": "desk__get_ticket"},
        {"name": "get_ticket", "displayName": "get_ticket (desk MCP Server)"},
    ],
)
def test_an_mcp_tool_gets_the_common_name_and_its_result_is_not_kept(fields):
    call = read(gemini_call("PRIVATE", **fields))
    assert (call.tool, call.status, call.output) == ("mcp__desk__get_ticket", "succeeded", "")


def test_a_subagent_takes_its_session_and_project_from_the_folders(tmp_path):
    log = tmp_path / "chats" / "parent" / "g1.jsonl"
    log.parent.mkdir(parents=True)
    log.write_bytes(jsonl([HEADER, gemini_message(FAILURE)]))
    (tmp_path / ".project_root").write_text("C:\\work\\app\n")
    (call,) = read_path(log)[1].calls.values()
    assert (call.session_id, call.subagent_id) == ("parent", "g1")
    assert (call.project, call.shell) == ("C:\\work\\app", "powershell")


@pytest.mark.parametrize("change", [{"status": "done"}, {"name": None}, {"args": {"line": "ls"}}])
def test_an_unknown_form_of_call_warns(change):
    found = warnings([HEADER, gemini_message(FAILURE | change)])
    assert found == ["holds calls that logmine cannot read (gemini version unknown)"]


@pytest.mark.parametrize(
    "note",
    [
        "[System] Tool input parameters were modified by a hook before execution.",
        "<hook_context>Mind the style guide</hook_context>",
    ],
)
def test_a_hooks_note_after_the_result_does_not_hide_the_exit(note):
    output = f"<untrusted_context>\nOutput: a\nExit Code: 2{GROUP}\n</untrusted_context>\n\n{note}"
    assert ending(read(gemini_call(output))) == ("failed", None, 2, "a")
