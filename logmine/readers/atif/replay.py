"""Turn a trajectory back into its agent's own records, and let that agent's reader judge them.

The reader knows the client's wording and follows its background commands, and it gives a call the
id that the call has in the client's own log.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from logmine.readers.atif.steps import Exchange, Step
from logmine.readers.claude_code.shapes import Record
from logmine.readers.claude_code.transcript import follow
from logmine.readers.codex.rollout import Rollout
from logmine.readers.copilot.session import CopilotSession
from logmine.readers.gemini.chat import Chat
from logmine.readers.loose import as_json, conforming, embedded, exit_code, mapping, text
from logmine.readers.opencode.session import OpenCodeSession
from logmine.readers.pi.session import PiSession
from logmine.readers.reading import Reading
from logmine.records.call import Call

_ERROR_NOTE = "[error] tool reported failure"
_JSON_LINE = re.compile(r'\n\{"(?:detailedContent|contents)".*\}\n')
_RESTATED = re.compile(r"(?:\A|\n\n)\[(?:stdout\]\n|stderr\]\n|metadata\] \{|interrupted\] True)")


def _claude_code(steps: list[Step], run: Call, reading: Reading) -> None:
    envelope = {"sessionId": run.session_id, "version": run.version}
    records = (record for each in _exchanges(steps) for record in _claude_code_records(each))
    follow((conforming(record | envelope, Record) for record in records), reading)


def _claude_code_records(each: Exchange) -> Iterator[dict[str, Any]]:
    use = {"type": "tool_use", "id": each.id, "name": each.tool, "input": each.arguments}
    yield {"type": "assistant", "message": {"content": [use]}}
    if each.result is None and "tool_result_is_error" not in each.extra:
        return
    result = each.result or ""
    kept = mapping(each.extra.get("tool_result_metadata") or each.extra.get("metadata"))
    block = {
        "type": "tool_result",
        "tool_use_id": each.id,
        "is_error": bool(each.extra.get("tool_result_is_error")) or result.endswith(_ERROR_NOTE),
        "content": mapping(kept.get("raw_tool_result")).get("content") or _as_sent(result),
    }
    details = kept.get("tool_use_result")
    yield {"type": "user", "message": {"content": [block]}, "toolUseResult": details}


def _as_sent(result: str) -> str:
    """The converter adds the result's details to its text, and writes a text block as JSON."""
    result = _RESTATED.split(result.removesuffix(_ERROR_NOTE).rstrip(), maxsplit=1)[0]
    block = mapping(embedded(result)) if result.startswith('{"type": "text"') else {}
    return text(block.get("text")) or result


def _codex(steps: list[Step], run: Call, reading: Reading) -> None:
    rollout = Rollout(reading)
    header = {"id": run.session_id, "cli_version": run.version, "cwd": run.cwd}
    rollout.take({"type": "session_meta", "payload": header})
    for each in _exchanges(steps):
        source = each.arguments.get("input") if each.tool in ("exec", "apply_patch") else None
        given = {"input": source} if source else {"arguments": each.arguments}
        item = {"type": "function_call", "call_id": each.id, "name": each.tool, **given}
        rollout.take({"type": "response_item", "payload": item})
        metadata = mapping(each.extra.get("tool_metadata") or each.extra.get("metadata"))
        output = each.result
        if exit_code(metadata.get("exit_code")) is not None:  # the converter took the two apart
            output = as_json({"output": output, "metadata": metadata})
        if output is not None:
            item = {"type": "function_call_output", "call_id": each.id, "output": output}
            rollout.take({"type": "response_item", "payload": item})


def _copilot(steps: list[Step], run: Call, reading: Reading) -> None:
    session = CopilotSession(reading)
    for each in _exchanges(steps):
        start = {"toolCallId": each.id, "toolName": each.tool, "arguments": each.arguments}
        session.take({"type": "tool.execution_start", "data": start})
        if each.result is None:
            continue
        # The converter appends the other fields of a result or an error as a line of JSON.
        body, _, last = each.result.rpartition("\n")
        rest = mapping(embedded(last))
        if not rest.keys() & {"code", "detailedContent", "contents", "structuredContent"}:
            body, rest = each.result, {}
        if each.extra.get("success") is False:
            outcome = {"error": rest | {"message": _JSON_LINE.split(body)[-1]}}  # after any result
        else:
            outcome = {"result": rest | {"content": body}}
        end = each.extra | outcome | {"toolCallId": each.id}
        session.take({"type": "tool.execution_complete", "data": end})


def _gemini(steps: list[Step], run: Call, reading: Reading) -> None:
    chat = Chat(None, reading)
    for each in _exchanges(steps):
        call = {
            "id": each.id,
            "name": each.tool,
            "args": each.arguments,
            "status": "executing" if each.result is None else "success",  # errors are left out
            "result": [{"functionResponse": {"response": {"output": each.result}}}],
        }
        chat.take({"toolCalls": [call]})


def _opencode(steps: list[Step], run: Call, reading: Reading) -> None:
    session = OpenCodeSession({}, reading)
    for each in _exchanges(steps):
        error = each.extra.get("error")
        status = "error" if error else "running" if each.result is None else "completed"
        state = {"status": status, "input": each.arguments, "output": each.result, "error": error}
        session.take_part(
            {}, {"type": "tool", "tool": each.tool, "callID": each.id, "state": state}
        )


def _pi(steps: list[Step], run: Call, reading: Reading) -> None:
    session = PiSession(reading)
    for each in _exchanges(steps):
        block = {"type": "toolCall", "id": each.id, "name": each.tool, "arguments": each.arguments}
        session.take({"type": "message", "message": {"role": "assistant", "content": [block]}})
        if "is_error" in each.extra:
            result = {"content": each.result, "isError": each.extra["is_error"]}
            message = {"role": "toolResult", "toolCallId": each.id, **result}
            session.take({"type": "message", "message": message})


def _exchanges(steps: list[Step]) -> Iterator[Exchange]:
    return (each for step in steps for each in step.exchanges)


# By the agent's name in a trajectory. `run` holds what all of the trajectory's calls share.
REPLAYS: dict[str, Callable[[list[Step], Call, Reading], None]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "copilot-cli": _copilot,
    "gemini-cli": _gemini,
    "opencode": _opencode,
    "pi": _pi,
}
