"""A small synthetic log for each agent, with most of what its reader handles."""

import json

from tests.builder import Log
from tests.readers import logs
from tests.readers.logs import OTHER_ID

THIRD_ID = "call_q1w2e3r4t5y6u7i8"
GROUP = "\nProcess Group PGID: 40"


def claude_code():
    """Calls whose results need no other call to be understood."""
    log = Log().bash("tool list", "fine", usage={"output_tokens": 4}).bash("tool get", "boom", 2)
    for tool, error in [
        ("Bash", "a hook's own words"),
        ("Bash", "spawn /bin/zsh ENOENT"),
        ("Bash", "<tool_use_error>Sibling tool call errored</tool_use_error>"),
        ("mcp__desk__get", "No ticket"),
    ]:
        call_id = log.next_id()
        log.request(call_id, tool, {"command": "a"}).result(call_id, error, error=True)
    log.request(call_id := log.next_id(), "Read", {"file_path": "a"}).result(call_id, "body")
    del log.records[-1]["message"]["content"][0]["is_error"]  # only a shell's success has it
    for record in Log("s1", agentId="a1").bash("ls", "a", call_id=OTHER_ID).records:
        log.add("progress", data={"agentId": "a1", "message": record})
    return log.request(log.next_id(), "Bash", {"command": "unanswered"}).records


def claude_code_background():
    log = Log().bash("tool watch", "Command running in background with ID: b7x.", call_id="call_0")
    log.request(OTHER_ID, "BashOutput", {"bash_id": "b7x"})
    log.result(OTHER_ID, "<status>running</status><stdout>a</stdout>", toolUseResult={})
    prompt = (
        "<task-notification><task-id>b7x</task-id><status>failed</status>"
        "<summary>Background command failed with exit code 1</summary>"
    )
    return log.add("attachment", attachment={"type": "queued_command", "prompt": prompt}).records


def codex():
    usage = {"last_token_usage": {"input_tokens": 9}, "total_token_usage": {"input_tokens": 9}}
    return [
        logs.codex_header(),
        logs.codex_line("turn_context", model="model-a"),
        logs.codex_request("shell", {"command": ["bash", "-lc", "tool run"]}),
        logs.codex_event("token_count", info=usage),
        logs.codex_chunk("running with session ID 7", "one"),
        logs.codex_request("write_stdin", {"session_id": 7}, OTHER_ID),
        logs.codex_chunk("exited with code 1", "two", OTHER_ID),
        logs.codex_request("get", {"n": 1}, "call_0", namespace="mcp__desk"),
        logs.codex_event("mcp_tool_call_end", call_id="call_0", result={"Ok": {"content": []}}),
        logs.codex_script('await tools.exec_command({cmd: "ls", yield_time_ms: 500})', THIRD_ID),
        logs.codex_output(
            ["Script completed\nOutput:\n", json.dumps({"exit_code": 0, "output": "a"})], THIRD_ID
        ),
        logs.codex_event("turn_aborted"),
    ]


def codex_paginated():
    return [
        logs.codex_header(history_mode="paginated"),
        logs.codex_script('await tools.exec_command({cmd: "tool run"})'),
        logs.codex_output(["Script completed\nWall time 10.0 seconds\nOutput:\n"]),
        logs.codex_item("tool run", 2, "boom"),
        logs.codex_event("item_completed", item={"type": "FileChange", "changes": {"a": {}}}),
        logs.codex_event("task_complete"),
    ]


def gemini():
    failure = logs.gemini_call(f"Output: boom\nExit Code: 2\nSignal: 0{GROUP}")
    return [
        logs.gemini_header(),
        logs.gemini_message({**failure, "status": "scheduled", "result": None}),
        logs.gemini_message(failure, tokens={"input": 9}),
        logs.gemini_message(logs.gemini_call("a", name="read_file", call_id="call_0"), id="m2"),
        {"$rewindTo": "m1"},
    ]


def opencode():
    return [
        logs.opencode_export(logs.opencode_part(status="running")),
        logs.opencode_export(logs.opencode_part("boom", 2), logs.opencode_part(call_id="REDACTED")),
        logs.opencode_export(logs.opencode_part(error="Tool execution aborted", call_id=OTHER_ID)),
    ]


def claude_code_stream():
    log = (
        Log().bash("tool get", "boom", 2).bash("ls", "Command running in background with ID: b7x.")
    )
    summary = "Background command failed with exit code 1"
    ending = {"subtype": "task_notification", "task_id": "b7x", "status": "failed"}
    log.add("system", **ending, summary=summary).add("result", permission_denials=[])
    return logs.as_stream(log.records)


def codex_stream():
    usage = {"input_tokens": 9, "cached_input_tokens": 4, "output_tokens": 2}
    mcp = {"server": "desk", "tool": "get", "arguments": {"n": 1}, "status": "completed"}
    return [
        logs.THREAD,
        logs.exec_command("tool run", None, event="item.started"),
        logs.exec_item(
            "mcp_tool_call", "item_1", **mcp, result={"content": [{"text": "Error: a"}]}
        ),
        logs.exec_command("tool run", 2, "boom"),
        logs.exec_item("file_change", "item_2", changes=[{"path": "a"}], status="failed"),
        {"type": "turn.completed", "usage": usage},
        logs.THREAD,
        logs.exec_command("tool run", 0),
    ]


def copilot():
    asked = {"toolCallId": THIRD_ID, "name": "edit", "arguments": {"path": "a"}}
    refusal = {"kind": "denied-interactively-by-user"}
    return [
        logs.COPILOT_START,
        *logs.copilot_call("<command started in background with shellId: 1>"),
        *logs.copilot_call(
            "a\n<exited with exit code 2>", tool="read_bash", call_id="call_0", shellId="1"
        ),
        logs.copilot_event("system.notification", kind={"shellId": "1", "exitCode": 2}),
        logs.copilot_event("assistant.message", toolRequests=[asked], outputTokens=4),
        logs.copilot_event("permission.completed", toolCallId=THIRD_ID, result=refusal),
        logs.copilot_event("abort"),
    ]


def pi():
    return [
        logs.PI_HEADER,
        logs.pi_request(),
        logs.pi_result("boom\n\nCommand exited with code 2"),
        logs.pi_request("call_0", stopReason="aborted"),
    ]


def atif():
    tagged = "<returncode>2</returncode>\n<output>\nboom</output>"
    typed = logs.atif_step([{"keystrokes": "ls\n"}], "root@box:/app# ls\na\nroot@box:/app# ")
    agents = ("claude-code", "codex", "copilot-cli", "gemini-cli", "opencode", "pi")
    step = logs.atif_step([{"command": "ls"}], "a", tool="bash")
    inner = [logs.trajectory(agent, step) for agent in agents]
    steps = [logs.atif_step([{"command": "tool run"}], tagged), typed]
    return [logs.trajectory("a", *steps, subagent_trajectories=inner)]


SAMPLES = (
    claude_code, claude_code_background, claude_code_stream, codex, codex_paginated, codex_stream,
    gemini, opencode, copilot, pi, atif,
)  # fmt: skip
