"""Follow a rollout's records and pair each call with its result."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from logmine.readers.codex import results
from logmine.readers.codex.code_mode import CodeMode, Script
from logmine.readers.codex.commands import as_requested, local_path, unwrapped
from logmine.readers.codex.thread import CodexMessage, Thread
from logmine.readers.ending import UNSEEN, Ending, exited
from logmine.readers.loose import as_json, embedded, exit_code, mapping, text
from logmine.readers.reading import Reading, milliseconds
from logmine.records.call import Call, Reason, Status, is_mcp

_REQUESTS = ("function_call", "custom_tool_call", "local_shell_call")
# The provider runs these, and logs no outcome.
_HOSTED = ("web_search_call", "tool_search_call", "image_generation_call")
_NOT_THE_AGENTS = ("user_shell", "unified_exec_interaction")
_KILLED_EXITS = (130, 137, 143)
_MCP_FRAME = re.compile(r"Wall time.*\nOutput:\n?")


@dataclass
class _Request:
    call: Call
    message: CodexMessage
    polls: str | None = None  # the process that a `write_stdin` looks at
    script: Script | None = None  # the script that an `exec` starts, or a `wait` continues
    is_call: bool = False
    is_damaged: bool = False


@dataclass
class _Batch:
    """One message's requests under one call id. Only a blanked id is shared."""

    latest: _Request
    unanswered: deque[_Request] = field(default_factory=deque)


class Rollout:
    def __init__(self, reading: Reading) -> None:
        self._thread = Thread(reading)
        self._code_mode = CodeMode(self._thread)
        self._batches: dict[str, _Batch] = {}
        self._this_turn: list[_Batch] = []
        self._turn_is_over = False
        self._total_usage: object = None

    def take(self, record: dict[str, Any]) -> None:
        payload = mapping(record.get("payload"))
        at = milliseconds(record.get("timestamp"))
        if "ordinal" in record or payload.get("history_mode") == "paginated":
            self._code_mode.expects_items = True
        match record.get("type"):
            case "session_meta":
                self._thread.take_header(payload)
            case "turn_context":
                self._thread.take_context(payload)
            case "token_usage_record":
                self._thread.take_usage(mapping(payload.get("usage")))
            case "response_item":
                self._take_response_item(payload, at)
            case "event_msg":
                self._take_event(payload, at)
            # The layout before 0.34. In a later one, this is a piece of a torn line.
            case kind if kind in _REQUESTS and self._thread.version is None:
                self._thread.not_understood()

    def _take_response_item(self, item: dict[str, Any], at: int | None) -> None:
        kind = text(item.get("type"))
        if kind in _REQUESTS:
            self._take_request(item, at)
        elif kind.endswith("_call_output"):
            self._take_output(text(item.get("call_id")), results.blocks(item.get("output")), at)
        elif kind not in _HOSTED and kind.endswith("_call"):
            self._thread.not_understood()

    def _take_event(self, event: dict[str, Any], at: int | None) -> None:
        item = mapping(event.get("item"))
        started_at = milliseconds(event.get("started_at_ms")) or at
        match item.get("type") if event.get("type") == "item_completed" else event.get("type"):
            case "token_count":
                info = mapping(event.get("info"))
                total = info.get("total_token_usage")
                if info and (total is None or total != self._total_usage):
                    self._total_usage = total
                    self._thread.take_usage(mapping(info.get("last_token_usage")))
            case "task_started" | "turn_started":
                self._turn_is_over = False
                self._this_turn.clear()
                self._thread.end_turn()
            case "task_complete" | "turn_complete":
                self._turn_is_over = True
            case "turn_aborted":
                self._abort_turn(at)
            case "exec_command_end" | "CommandExecution":
                self._take_command_end(item or event, started_at, at)
            case "mcp_tool_call_end" | "McpToolCall":
                self._take_mcp_end(item or event, started_at, at)
            case "patch_apply_end" | "FileChange":
                self._take_patch_end(item or event, started_at, at)

    def _take_request(self, item: dict[str, Any], at: int | None) -> None:
        tool = _tool_name(item)
        if not tool:
            self._thread.not_understood()
            return
        given = item.get("arguments", item.get("input", item.get("action")))
        source = given if isinstance(given, str) else as_json(given)
        arguments = {"input": source} if "input" in item else mapping(embedded(source))
        call = self._thread.new_call(_logged_id(item), tool, source, at)
        request = _Request(call, self._thread.message(call.id))
        request.is_damaged = not arguments and _is_broken_json(source)
        if tool == "exec" and "input" in item:
            request.script = self._code_mode.start(call, request.message, source)
        elif tool == "wait" and "cell_id" in arguments:
            request.script = self._code_mode.waited_for(results.process_id(arguments["cell_id"]))
        elif tool == "write_stdin":
            request.polls = results.process_id(arguments.get("session_id"))
            self._thread.take_keys(request.polls, text(arguments.get("chars")))
        else:
            request.call = self._thread.issue(as_requested(call, arguments), request.message)
            request.is_call = True

        batch = self._batches.get(call.call_id)
        if batch is None or batch.latest.message is not request.message:
            batch = self._batches[call.call_id] = _Batch(request)
            self._this_turn.append(batch)
        batch.unanswered.append(request)
        self._turn_is_over = False

    def _take_output(self, call_id: str, blocks: list[str], at: int | None) -> None:
        result = "".join(blocks)
        chunk = results.chunk(result)
        batch = self._batches.get(call_id)
        if batch is None:
            if chunk:
                self._thread.take_orphan(call_id, chunk, at, len(result))
            return
        if not batch.unanswered:
            return
        request = batch.unanswered.popleft()
        request.message.answered = True
        call = request.call
        if request.script:
            self._code_mode.take_output(request.script, blocks, at)
        elif not request.is_call:
            if chunk:
                self._thread.take_poll(request.polls, chunk, at, len(result))
        elif chunk and not is_mcp(call):
            self._thread.take_first_chunk(call, chunk, at, len(result))
            if request.is_damaged:
                self._thread.damaged(call)
            elif call.command is None and call.tool != "apply_patch":
                self._thread.not_understood()
        else:
            ending = results.notice(result) or self._unmarked(call, result)
            self._thread.end(call, ending, at, len(result))

    def _unmarked(self, call: Call, result: str) -> Ending:
        """The ending of a result that has no frame and is no known notice."""
        if call.shell and _is_broken_json(result):
            self._thread.damaged(call)
        elif call.shell:
            self._thread.not_understood()
        if call.shell:
            return replace(UNSEEN, output=result)
        frame = _MCP_FRAME.match(result)
        if frame or call.tool == "apply_patch" or is_mcp(call):  # an event may tell more
            return Ending(Status.UNREPORTED, result[frame.end() :] if frame else result)
        return Ending(Status.SUCCEEDED, result)

    def _abort_turn(self, at: int | None) -> None:
        interrupted = Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
        for batch in self._this_turn:
            for request in batch.unanswered:
                if request.is_call:
                    self._thread.end(request.call, interrupted, at, 0)
        self._this_turn.clear()
        self._turn_is_over = True
        self._thread.end_turn()

    def _take_command_end(self, end: dict[str, Any], start: int | None, at: int | None) -> None:
        if end.get("source") in _NOT_THE_AGENTS:
            return
        code, output = exit_code(end.get("exit_code")), text(end.get("aggregated_output"))
        if end.get("status") == "declined":
            ending = Ending(Status.NOT_RUN, output, Reason.REJECTED)
        elif code == results.TIMEOUT_EXIT and not end.get("process_id"):
            ending = Ending(Status.TIMED_OUT, output)  # if `timeout` gave it, the result says so
        elif code is not None and (code < 0 or (self._turn_is_over and code in _KILLED_EXITS)):
            ending = Ending(Status.RUNNING, output, Reason.BACKGROUND)  # Codex killed it on leaving
        else:
            ending = exited(code, output)
        command = end.get("command")
        script = text(command) or unwrapped(command)[1]
        ran = {"command": command, "workdir": local_path(end.get("cwd"))}
        call = self._requested(end)
        if call is None:
            call = self._thread.new_call(_logged_id(end), "exec_command", script, start)
            call = self._code_mode.adopt(as_requested(call, ran), script)
        elif call.command and script != call.command:  # a hook rewrote it
            executed = as_requested(call, ran).command
            call = replace(call, executed_command=executed if executed != call.command else None)
        if process := results.process_id(end.get("process_id")):
            ending = self._thread.tasks.ending(process, ending)
        self._thread.end(call, ending, at, len(output))

    def _take_mcp_end(self, end: dict[str, Any], start: int | None, at: int | None) -> None:
        result = mapping(end.get("result"))
        error = text(result.get("Err")) or text(mapping(end.get("error")).get("message"))
        result = mapping(result.get("Ok", result))
        if end.get("status") == "failed":
            result = {**result, "isError": True}
        ending = results.mcp_ending(result, error)
        call = self._requested(end)
        if call is None:
            invocation = mapping(end.get("invocation")) or end
            tool = f"mcp__{text(invocation.get('server'))}__{text(invocation.get('tool'))}"
            arguments = mapping(invocation.get("arguments"))
            call = self._thread.new_call(_logged_id(end), tool, as_json(arguments), start)
            call = self._code_mode.adopt(as_requested(call, arguments))
        size = len(ending.output) or sum(map(len, results.blocks(result)))
        self._thread.end(call, ending, at, size)

    def _take_patch_end(self, end: dict[str, Any], start: int | None, at: int | None) -> None:
        error = text(end.get("stderr"))
        if end.get("status") == "declined":
            ending = Ending(Status.NOT_RUN, reason=Reason.REJECTED)
        elif end.get("success") is True or end.get("status") == "completed":
            ending = Ending(Status.SUCCEEDED)
        elif end.get("success") is False or end.get("status") == "failed":
            ending = Ending(Status.FAILED, error)
        else:
            ending = UNSEEN
        call = self._requested(end) or self._code_mode.adopt(
            replace(
                self._thread.new_call(_logged_id(end), "apply_patch", "", start),
                target=min(mapping(end.get("changes")), default=None),
            )
        )
        self._thread.end(call, ending, at, len(error))

    def _requested(self, end: dict[str, Any]) -> Call | None:
        """The call that a structured record ends, if the model made it directly."""
        batch = self._batches.get(_logged_id(end))
        if batch is None or not batch.latest.is_call:
            return None
        return (batch.unanswered[0] if batch.unanswered else batch.latest).call


def _is_broken_json(source: str) -> bool:
    return source.startswith("{") and embedded(source) is None


def _logged_id(item: dict[str, Any]) -> str:
    return text(item.get("call_id")) or text(item.get("id"))


def _tool_name(item: dict[str, Any]) -> str:
    if item.get("type") == "local_shell_call":
        return "local_shell"
    name, namespace = text(item.get("name")), text(item.get("namespace"))
    if namespace.startswith("mcp__"):
        return f"{namespace.rstrip('_')}__{name.lstrip('_')}"
    return f"mcp__{name}" if "__" in name and not name.startswith("mcp__") else name
