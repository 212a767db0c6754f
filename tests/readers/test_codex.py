import json

import pytest

from tests.readers.logs import (
    ID,
    NOON_MS,
    OTHER_ID,
    calls,
    codex_chunk,
    codex_event,
    codex_header,
    codex_item,
    codex_line,
    codex_output,
    codex_request,
    codex_script,
    ending,
    jsonl,
    only_call,
    read_bytes,
    warnings,
)

HEADER = codex_header()
PAGINATED = codex_header(history_mode="paginated")
RUN = codex_request("exec_command", {"cmd": "tool run"})
SCRIPT = codex_script('const r = await tools.exec_command({cmd: "tool run"}); text(r);')
COMPLETED = "Script completed\nWall time 0.1 seconds\nOutput:\n"
PATCH = "*** Begin Patch\n*** Update File: a.py\n+PRIVATE\n*** End Patch"


def test_a_call_has_its_threads_context():
    context = codex_line("turn_context", model="model-a", cwd="/work/app/src")
    call = only_call([HEADER, context, RUN])
    assert (call.agent, call.call_id, call.session_id) == ("codex", ID, "t1")
    assert (call.project, call.model, call.version) == ("/work/app", "model-a", "0.120.0")
    assert (call.started_at, call.status) == (NOON_MS, "pending")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("shell", {"command": ["bash", "-lc", "a | b"]}, ("bash", "a | b")),
        ("container.exec", {"command": ["echo", "a b"]}, ("bash", "echo 'a b'")),
        ("shell", {"command": ["C:\\pwsh.exe", "-NoLogo", "-Command", "ls"]}, ("powershell", "ls")),
        ("shell_command", {"command": "a | b"}, ("bash", "a | b")),
        ("exec_command", {"cmd": "ls", "shell": "powershell"}, ("powershell", "ls")),
    ],
)  # fmt: skip
def test_every_shell_tool_gives_a_command_line(tool, arguments, expected):
    call = only_call([HEADER, codex_request(tool, arguments)])
    assert (call.shell, call.command) == expected


def test_a_local_shell_call_holds_its_command_in_an_action():
    fields = {"type": "local_shell_call", "call_id": ID, "action": {"command": ["ls"]}}
    assert only_call([HEADER, codex_line("response_item", **fields)]).command == "ls"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (json.dumps({"output": "boom", "metadata": {"exit_code": 2}}), ("failed", None, 2, "boom")),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nboom", ("failed", None, 2, "boom")),
        (["Exit code: 0\nOutput:\n", "Exit code: 1"], ("succeeded", None, 0, "Exit code: 1")),
        ("Exit code: 3221225477\nOutput:\n", ("failed", None, -1073741819, "")),
        ("Exit code: 124\nOutput:\ncommand timed out after 9 milliseconds\na",
         ("timed_out", None, None, "a")),
        ("failed in sandbox Landlock with execution error: sandbox denied exec error, "
         "exit code: 1, stdout: 1 test failed, stderr: ", ("failed", None, 1, "1 test failed")),
        ("exec_command failed: SandboxDenied { output: ExecToolCallOutput { exit_code: 128, "
         'aggregated_output: StreamOutput { text: "no\\n" } } }', ("failed", None, 128, "no\n")),
    ],
)  # fmt: skip
def test_the_exit_is_read_from_the_frame_around_the_output(output, expected):
    assert ending(only_call([HEADER, RUN, codex_output(output)])) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("exec command rejected by user", ("not_run", "rejected")),
        ("aborted", ("not_run", "interrupted")),
        ("Wall time: 3 seconds\naborted by user", ("not_run", "interrupted")),
        ('exec_command failed: CreateProcess { message: "Rejected(no)" }', ("not_run", "denied")),
        ("execution error: Io(NotFound)", ("failed", "not_started")),
        ("failed to parse function arguments: missing field", ("failed", "malformed")),
    ],
)
def test_the_harness_speaks_in_place_of_a_result(output, expected):
    assert ending(only_call([HEADER, RUN, codex_output(output)]))[:2] == expected


def test_an_aborted_turn_interrupts_what_has_no_result():
    assert only_call([HEADER, RUN, codex_event("turn_aborted")]).reason == "interrupted"


def test_an_exit_in_a_later_poll_belongs_to_the_command():
    launch = [HEADER, RUN, codex_chunk("running with session ID 7", "one ")]
    poll = codex_request("write_stdin", {"session_id": 7, "chars": "PRIVATE"}, OTHER_ID)
    assert only_call(launch).status == "running"
    call = only_call([*launch, poll, codex_chunk("exited with code 3", "two", OTHER_ID)])
    assert ending(call) == ("failed", None, 3, "one two")


@pytest.mark.parametrize(
    "record",
    [
        codex_event("exec_command_end", call_id=ID, exit_code=2, aggregated_output="boom"),
        codex_item("tool run", 2, "boom", item_id=ID),
    ],
)
def test_a_structured_ending_is_not_a_second_call(record):
    call = only_call([HEADER, RUN, record, codex_chunk("running with session ID 7")])
    assert (call.status, call.exit_code, call.output) == ("failed", 2, "boom")


def test_a_declined_command_did_not_run():
    declined = codex_event("exec_command_end", call_id=ID, exit_code=-1, status="declined")
    assert only_call([HEADER, RUN, declined]).status == "not_run"


@pytest.mark.parametrize("code", [-1, 137])
def test_a_process_killed_when_codex_leaves_has_not_failed(code):
    records = [PAGINATED, RUN, codex_event("task_complete"), codex_item("a", code, item_id=ID)]
    assert only_call(records).status == "running"


def test_what_the_user_typed_and_what_compaction_restates_are_not_calls():
    compacted = codex_line("compacted", replacement_history=[RUN["payload"]])
    assert calls([PAGINATED, codex_item("ls", 0, source="user_shell"), compacted]) == []


@pytest.mark.parametrize(
    "asked",
    [
        codex_script(PATCH, name="apply_patch"),
        codex_request("shell", {"command": ["bash", "-lc", f"apply_patch <<'E'\n{PATCH}\nE"]}),
    ],
)
def test_a_patch_is_an_edit_whose_body_is_not_kept(asked):
    error = codex_output("error: Failed to find expected lines in a.py:\nPRIVATE")
    call = only_call([HEADER, asked, error])
    assert (call.tool, call.shell, call.target, call.status) == (
        "apply_patch",
        None,
        "a.py",
        "failed",
    )
    assert "PRIVATE" not in repr(call)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"Ok": {"content": [{"text": "PRIVATE"}]}}, ("succeeded", "")),
        ({"Ok": {"content": [{"text": "No ticket"}], "isError": True}}, ("failed", "No ticket")),
        ({"Err": "Connection closed"}, ("failed", "Connection closed")),
    ],
)
def test_an_mcp_calls_outcome_is_in_its_event(result, expected):
    asked = codex_request("get", {"n": 1}, namespace="mcp__desk")
    end = codex_event("mcp_tool_call_end", call_id=ID, result=result)
    call = only_call([HEADER, asked, end, codex_output("PRIVATE")])
    assert (call.tool, call.status, call.output) == ("mcp__desk__get", *expected)


def test_repeated_and_empty_token_counts_are_ignored():
    def tokens(total):
        usage = {"input_tokens": total, "cached_input_tokens": 10, "output_tokens": 5}
        info = {"last_token_usage": usage, "total_token_usage": {"total_tokens": total}}
        return codex_event("token_count", info=info)

    first = [HEADER, RUN, tokens(100), codex_chunk("exited with code 0")]
    second = [codex_request("exec_command", {"cmd": "b"}, OTHER_ID), tokens(100)]
    found = calls([*first, *second, codex_event("token_count", info=None), tokens(300)])
    assert [(c.input_tokens, c.cached_tokens, c.output_tokens) for c in found] == [
        (90, 10, 5),
        (290, 10, 5),
    ]


def test_a_replay_with_new_times_has_the_same_id():
    replay = {**RUN, "timestamp": "2026-04-01T00:00:00Z"}
    assert only_call([codex_header("t2"), replay]).id == only_call([HEADER, RUN]).id


def test_counted_ids_differ_between_turns_and_threads_but_not_in_a_fork():
    turn = [
        codex_request("exec_command", {"cmd": "ls"}, "call_0"),
        codex_chunk("exited with code 0", call_id="call_0"),
    ]
    own, other, fork = (
        {call.id for call in calls([*headers, *turn, *turn])}
        for headers in ([HEADER], [codex_header("t2")], [codex_header("t3"), HEADER])
    )
    assert len(own | other) == 4
    assert fork == own


def test_a_subagent_belongs_to_its_parents_session():
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "t1"}}}
    call = only_call([codex_header("t2", source=source), RUN])
    assert (call.session_id, call.subagent_id) == ("t1", "t2")


@pytest.mark.parametrize(
    "records",
    [
        [codex_line("response_item", type="terminal_call", call_id=ID)],
        [RUN, codex_output("finished with status 1")],
        [codex_request("exec_command", {"line": "ls"}), codex_chunk("exited with code 0")],
    ],
)
def test_an_unknown_form_of_call_warns_with_the_version(records):
    found = warnings([codex_header(version="9.0.0"), *records])
    assert found == ["holds calls that logmine cannot read (codex 9.0.0)"]


def test_in_code_mode_the_items_are_the_calls():
    items = [codex_item("tool run", 2, "boom"), codex_item("ls", 0, item_id="exec-9f8e7d6c5b4a")]
    found = calls([PAGINATED, SCRIPT, *items, codex_output([COMPLETED, "boom"])])
    assert [(call.call_id, call.command, call.exit_code) for call in found] == [
        ("exec-0a1b2c3d4e5f", "tool run", 2),
        ("exec-9f8e7d6c5b4a", "ls", 0),
    ]


def test_a_script_whose_item_is_still_to_come_is_not_yet_a_call():
    running = json.dumps({"session_id": 7, "output": ""})
    output = codex_output(["Script completed\nWall time 10.0 seconds\nOutput:\n", running])
    assert calls([PAGINATED, SCRIPT, output]) == []
    assert only_call([PAGINATED, SCRIPT, output, codex_item("tool run", 1)]).exit_code == 1


@pytest.mark.parametrize("header", [HEADER, PAGINATED])
@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (json.dumps({"exit_code": 2, "output": "boom"}), ("failed", None, 2, "boom")),
        ("boom", ("unreported", None, None, "boom")),
    ],
)
def test_without_items_a_completed_script_proves_no_success(header, printed, expected):
    assert ending(only_call([header, SCRIPT, codex_output([COMPLETED, printed])])) == expected


def test_a_script_that_yields_ends_in_a_wait():
    yielded = codex_output("Script running with cell ID 4\nWall time 1.0 seconds\nOutput:\n")
    wait = codex_request("wait", {"cell_id": "4"}, OTHER_ID)
    end = codex_output([COMPLETED, json.dumps({"exit_code": 1, "output": ""})], OTHER_ID)
    assert only_call([HEADER, SCRIPT, yielded, wait, end]).exit_code == 1


def test_a_command_denied_inside_a_script_has_no_item_but_is_kept():
    error = 'Script error:\nexec_command failed: CreateProcess { message: "Rejected(policy)" }'
    call = only_call([PAGINATED, SCRIPT, codex_output(["Script failed\nOutput:\n", error])])
    assert (call.command, call.status, call.reason) == ("tool run", "not_run", "denied")


def test_only_literal_commands_are_taken_from_a_scripts_source():
    source = r"""
        // tools.exec_command({cmd: "in a comment"})
        const cmd = 'echo \u00e9\n';
        await tools.exec_command({cmd, workdir: "/a"});
        await tools.exec_command({"cmd": `echo "}"`});
    """
    found = calls([HEADER, codex_script(source), codex_output(COMPLETED)])
    assert [call.command for call in found] == ["echo é\n", 'echo "}"']
    computed = codex_script("await tools.exec_command({cmd: `cat ${name}`})")
    assert warnings([HEADER, computed, codex_output(COMPLETED)])


def test_a_command_that_a_hook_rewrote_is_kept_beside_the_original():
    call = only_call([HEADER, RUN, codex_item("proxy tool run", 0, item_id=ID)])
    assert (call.command, call.executed_command) == ("tool run", "proxy tool run")
    assert only_call([HEADER, RUN, codex_item("tool run", 0, item_id=ID)]).executed_command is None


def test_a_result_with_a_broken_escape_keeps_its_exit():
    result = codex_output('{"output":"a\\d\\n","metadata":{"exit_code":2}}')
    assert ending(only_call([HEADER, RUN, result])) == ("failed", None, 2, "ad\n")


@pytest.mark.parametrize(
    "records",
    [
        [RUN, codex_output('{"output":"cut he')],
        [{**RUN, "payload": {**RUN["payload"], "arguments": '{"cmd": "\\d"}'}},
         codex_chunk("exited with code 0")],
    ],
)  # fmt: skip
def test_damage_inside_a_line_is_not_blamed_on_the_version(records):
    found = warnings([codex_header(version="0.34.0"), *records])
    assert found == [f"has a damaged line: part of call {ID} is not valid JSON"]


def test_a_torn_line_is_not_taken_for_the_layout_of_an_older_version():
    _, reading = read_bytes(jsonl([codex_header(version="0.34.0"), RUN])[:-2] + b"\n")
    assert (reading.skipped_lines, reading.warnings) == ([2], [])


@pytest.mark.parametrize("command", ["rg " + "a" * 300, "cat <<E\nExit code: 0\nOutput:\nE"])
def test_a_frame_may_restate_a_command_of_any_size(command):
    frame = "Chunk ID: 1f\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nboom"
    result = codex_output(f"Command: /bin/zsh -lc '{command}'\n{frame}")
    assert ending(only_call([HEADER, RUN, result])) == ("failed", None, 2, "boom")


def run_script(rest, *printed, seconds=0.1, commands="a"):
    uses = ",".join(f'tools.exec_command({{cmd: "{command}"}})' for command in commands)
    script = codex_script(f"const all = await Promise.all([{uses}]); const [r, s] = all; {rest}")
    header = f"Script completed\nWall time {seconds} seconds\nOutput:\n"
    return [HEADER, script, codex_output([header, *printed])]


UNSEEN = ("unreported", "unseen", None, "")


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (run_script("text(r.output)", ""), [("unreported", None, None, "")]),
        (run_script("text('done')", "done"), [UNSEEN]),
        (run_script("text(r.output)", "exit:1"), [("unreported", None, None, "exit:1")]),
        (run_script("text(r.output); text(`exit:${r.exit_code}`)", "x", "exit:-1"),
         [("failed", None, -1, "x")]),
        (run_script("text(r.output)", "x", seconds=10.1), [("running", "background", None, "x")]),
        (run_script("all.forEach(r => text(r.output))", "x", "y", commands="ab"),
         [("unreported", None, None, "x"), ("unreported", None, None, "y")]),
        (run_script("all.forEach(r => text(r.output))", "x\ny", commands="ab"), [UNSEEN, UNSEEN]),
        (run_script("all.forEach((r, i) => {text(`== ${i}`); text(r.output)})",
                    "== 0", "x", "== 1", "y", commands="ab"),
         [("unreported", None, None, "x"), ("unreported", None, None, "y")]),
        (run_script(r'text("ONE exit=" + r.exit_code + "\n" + r.output + "\nTWO\n" + s.output)',
                    "ONE exit=2\nx\nTWO\ny", commands="ab"),
         [("failed", None, 2, "x"), ("unreported", None, None, "y")]),
    ],
)  # fmt: skip
def test_each_command_gets_its_own_part_of_what_a_script_printed(records, expected):
    assert list(map(ending, calls(records))) == expected


def test_a_command_whose_process_a_script_names_ends_in_a_later_script():
    rest = "text(r.output); if (r.session_id) text(`SESSION_ID=${r.session_id}`)"
    launch = run_script(rest, "one ", "SESSION_ID=7")
    poll = codex_script(f"const r = await tools.write_stdin({{session_id: 7}}); {rest}", OTHER_ID)
    assert only_call(launch).status == "running"
    call = only_call([*launch, poll, codex_output([COMPLETED, "two"], OTHER_ID)])
    assert ending(call) == ("unreported", None, None, "one two")


def test_neither_a_scripts_own_error_nor_its_hosts_is_the_commands():
    thrown = codex_output(["Script failed\nOutput:\n", "Script error:\nError: failed to parse"])
    assert ending(only_call([HEADER, SCRIPT, thrown])) == UNSEEN
    no_host = codex_output("failed to spawn the helper")
    assert ending(only_call([HEADER, SCRIPT, no_host]))[:2] == ("failed", "not_started")


@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        ({"sandbox_permissions": "require_escalated"},
         '{"sandbox_permissions":"require_escalated"}'),
        ({"with_escalated_permissions": True}, '{"with_escalated_permissions":true}'),
        ({"with_escalated_permissions": False}, None),
        ({"sandbox_permissions": "use_default"}, None),
    ],
)  # fmt: skip
def test_a_request_to_leave_the_sandbox_is_kept_without_its_reason(asked, kept):
    sent = {"cmd": "tool run", "workdir": "/a", "justification": "PRIVATE", **asked}
    script = codex_script(f"text(await tools.exec_command({json.dumps(sent)}))")
    for records in (
        [HEADER, codex_request("exec_command", sent)],
        [HEADER, script, codex_output(COMPLETED)],
        [PAGINATED, script, codex_item("tool run", 0, cwd="file:///a")],
    ):
        call = only_call(records)
        assert (call.arguments, call.cwd, call.parameters) == (kept, "/a", ())
        assert "PRIVATE" not in repr(call)
