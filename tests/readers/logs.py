"""Build synthetic records of each agent, and read any log back."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from logmine.readers.detect import read_log
from logmine.readers.reading import Reading

NOON = "2026-03-02T12:00:00Z"
NOON_MS = 1_772_452_800_000
ID, OTHER_ID = "call_a1b2c3d4e5f6g7h8", "call_z9y8x7w6v5u4t3s2"


def jsonl(records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def read_path(path):
    reading = Reading()
    return read_log(path, reading), reading


def read_bytes(data):
    with TemporaryDirectory() as folder:
        path = Path(folder, "full.jsonl")  # a name that gives nothing away
        path.write_bytes(data)
        os.utime(path, (NOON_MS / 1000, NOON_MS / 1000))
        return read_path(path)


def calls(records):
    """The calls of an undamaged log that draws no warning."""
    _, reading = read_bytes(jsonl(records))
    assert (reading.skipped_lines, reading.warnings) == ([], [])
    return list(reading.calls.values())


def only_call(records):
    (call,) = calls(records)
    return call


def warnings(records):
    return read_bytes(jsonl(records))[1].warnings


def ending(call):
    return call.status, call.reason, call.exit_code, call.output


def codex_line(kind, at=NOON, **payload):
    return {"timestamp": at, "type": kind, "payload": payload}


def codex_header(thread="t1", version="0.120.0", **fields):
    return codex_line("session_meta", id=thread, cwd="/work/app", cli_version=version, **fields)


def codex_event(kind, **fields):
    return {"timestamp": NOON, "type": "event_msg", "payload": {"type": kind, **fields}}


def codex_request(name, arguments, call_id=ID, **fields):
    fields |= {"name": name, "arguments": json.dumps(arguments), "call_id": call_id}
    return codex_line("response_item", type="function_call", **fields)


def codex_script(source, call_id=ID, name="exec"):
    fields = {"name": name, "input": source, "call_id": call_id}
    return codex_line("response_item", type="custom_tool_call", **fields)


def codex_output(output, call_id=ID):
    if isinstance(output, list):
        output = [{"type": "input_text", "text": text} for text in output]
    return codex_line("response_item", type="function_call_output", call_id=call_id, output=output)


def codex_chunk(state, output="", call_id=ID):
    header = f"Chunk ID: 1f\nWall time: 0.1 seconds\nProcess {state}\nOutput:\n"
    return codex_output(header + output, call_id)


def codex_item(command, code, output="", item_id="exec-0a1b2c3d4e5f", **fields):
    item = {
        "type": "CommandExecution",
        "id": item_id,
        "process_id": "7",
        "command": ["/bin/bash", "-lc", command],
        "exit_code": code,
        "aggregated_output": output,
    }
    return codex_event("item_completed", item=item | fields)


def gemini_header(session="g1"):
    return {"sessionId": session, "projectHash": "f00d", "lastUpdated": NOON}


def gemini_call(output=None, *, error=None, call_id=ID, name="run_shell_command", **fields):
    response = {"error": error} if error else {"output": output}
    return {
        "id": call_id,
        "name": name,
        "args": {"command": "tool run"},
        "status": "error" if error else "success",
        "timestamp": "2026-03-02T12:00:02Z",
        "result": [{"functionResponse": {"id": call_id, "response": response}}],
        **fields,
    }


def gemini_message(*tool_calls, id="m1", **fields):
    return {"id": id, "timestamp": NOON, "type": "gemini", "toolCalls": list(tool_calls), **fields}


def opencode_part(output="", exit=0, *, call_id=ID, tool="bash", **state):
    defaults = {
        "status": "error" if "error" in state else "completed",
        "input": {"command": "tool run"},
        "output": output,
        "metadata": {"exit": exit},
        "time": {"start": NOON_MS, "end": NOON_MS + 40},
    }
    return {"type": "tool", "tool": tool, "callID": call_id, "state": defaults | state}


def opencode_export(*parts, session="ses_1", **info):
    message = {"info": {"id": f"msg_{session}", "modelID": "model-a"}, "parts": list(parts)}
    info = {"id": session, "directory": "/work/app", "version": "1.2.0", **info}
    return {"info": info, "messages": [message]}


def as_stream(records):
    """A Claude Code transcript's records as an undated headless run prints them."""
    init = {
        "type": "system",
        "subtype": "init",
        "cwd": "/work/app",
        "claude_code_version": "2.1.41",
    }
    own = ("sessionId", "cwd", "version", "timestamp")
    bare = [{key: value for key, value in each.items() if key not in own} for each in records]
    return [{**record, "session_id": "s1"} for record in (init, *bare)]


THREAD = {"type": "thread.started", "thread_id": "t1"}


def exec_item(kind, item_id, event="item.completed", **fields):
    return {"type": event, "item": {"id": item_id, "type": kind, **fields}}


def exec_command(script, code, output="", item_id="item_0", **fields):
    ran = {"command": f"/bin/zsh -lc '{script}'", "exit_code": code, "aggregated_output": output}
    return exec_item("command_execution", item_id, **ran | fields)


def copilot_event(name, **data):
    return {"type": name, "data": data, "id": "e1", "timestamp": NOON}


COPILOT_START = copilot_event("session.start", sessionId="c1", context={"cwd": "/work/app"})


def copilot_call(content, *, tool="bash", call_id=ID, end=None, **arguments):
    arguments = {"command": "tool run", **arguments} if tool == "bash" else arguments
    end = {"success": True, "result": {"content": content}} | (end or {})
    return [
        copilot_event(
            "tool.execution_start", toolCallId=call_id, toolName=tool, arguments=arguments
        ),
        copilot_event("tool.execution_complete", toolCallId=call_id, **end),
    ]


PI_HEADER = {"type": "session", "id": "p1", "timestamp": NOON, "cwd": "/work/app"}


def pi_request(call_id=ID, at=NOON, tool="bash", **fields):
    block = {"type": "toolCall", "id": call_id, "name": tool, "arguments": {"command": "tool run"}}
    message = {"role": "assistant", "content": [block], **fields}
    return {"type": "message", "timestamp": at, "message": message}


def pi_result(text, call_id=ID, is_error=True, **fields):
    fields |= {"toolCallId": call_id, "content": [{"text": text}], "isError": is_error}
    return {"type": "message", "timestamp": NOON, "message": {"role": "toolResult", **fields}}


def atif_step(arguments, *results, tool="bash_command", **fields):
    tool_calls = [
        {"tool_call_id": f"call_1_{number}", "function_name": tool, "arguments": each}
        for number, each in enumerate(arguments, start=1)
    ]
    observation = {"results": [{"content": result} for result in results]}
    return {"step_id": 1, "tool_calls": tool_calls, "observation": observation, **fields}


def trajectory(agent, *steps, **fields):
    return {"schema_version": "ATIF-v1.6", "agent": {"name": agent}, "steps": list(steps), **fields}
