"""Follow a session's events, and join each completion to the start of its call."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from logmine.readers.copilot import AGENT, results
from logmine.readers.ending import Ending, ended, exited
from logmine.readers.loose import as_json, count, embedded, exit_code, mapping, mappings, text
from logmine.readers.reading import Reading, excerpt, milliseconds
from logmine.readers.request import is_unique, with_arguments
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_SHELLS = {"bash": "bash", "powershell": "powershell"}
_POLLS = ("read_bash", "read_powershell", "write_bash", "write_powershell")
_STOPS = ("stop_bash", "stop_powershell")
_POLLED_CHARS = 10_000  # kept of each end of a running command's output


@dataclass
class _Request:
    """A call with no completion yet. It is added when it starts, which names its MCP server."""

    asked: dict[str, Any]
    event: dict[str, Any]  # the message that asked for it, or else its start
    usage: dict[str, Any] = field(default_factory=dict)
    call: Call | None = None
    shell_id: str = ""


class Session:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._context = Call(id="", agent=AGENT)  # what every call from here on shares
        self._usage: dict[str, Any] = {}  # logged just before its message
        self._open: dict[str, _Request] = {}
        self._typed_by_user: set[str] = set()
        self._without_session: list[Call] = []
        self._tasks = Tasks()
        self._outputs: dict[str, str] = {}  # of the commands in the background, by shell

    def take(self, event: dict[str, Any]) -> None:
        data, at = mapping(event.get("data")), milliseconds(event.get("timestamp"))
        call_id = text(data.get("toolCallId"))
        match event.get("type"):
            case "session.start" | "session.resume":
                self._take_context(data | mapping(data.get("context")))
                self._tasks, self._outputs = Tasks(), {}  # shells are numbered afresh
            case "session.context_changed" | "session.model_change":
                self._take_context(data)
            case "session.usage_record":
                self._usage = mapping(data.get("usage"))
            case "assistant.message":
                for asked in mappings(data.get("toolRequests")):
                    self._open[text(asked.get("toolCallId"))] = _Request(asked, event, self._usage)
                self._usage = {}
            case "tool.user_requested":
                self._typed_by_user.add(call_id)
            case "tool.execution_start" if call_id not in self._typed_by_user:
                request = self._open.setdefault(call_id, _Request({}, event))
                request.asked |= data
                self._started(request, event)
            case "tool.execution_complete" if call_id in self._open:
                self._complete(self._open.pop(call_id), event, data)
            case "permission.completed" if call_id in self._open:
                if reason := results.refusal(text(mapping(data.get("result")).get("kind"))):
                    self._refuse(self._open[call_id], event, reason)
                    del self._open[call_id]
            case "abort":
                for request in self._open.values():
                    self._refuse(request, event, Reason.INTERRUPTED)
            case "system.notification":
                notice = mapping(data.get("kind"))
                if (code := exit_code(notice.get("exitCode"))) is not None:
                    self._advance(text(notice.get("shellId")), exited(code, ""), at)
            case "result":  # a headless run names its session only in its last line
                for call in self._without_session:
                    self._reading.add(replace(call, session_id=text(event.get("sessionId"))))
                self._without_session.clear()

    def _take_context(self, data: dict[str, Any]) -> None:
        known, cwd = self._context, text(data.get("cwd")) or None
        version = text(data.get("copilotVersion"))
        self._context = replace(
            known,
            session_id=text(data.get("sessionId")) or known.session_id,
            project=known.project or cwd,
            cwd=cwd or known.cwd,
            model=text(data.get("newModel") or data.get("selectedModel")) or known.model,
            version=version if version not in ("", "unknown") else known.version,
        )

    def _started(self, request: _Request, event: dict[str, Any]) -> Call | None:
        if request.call:
            return request.call
        asked = request.asked
        call_id, tool = text(asked.get("toolCallId")), _tool_name(asked)
        if not call_id or not tool:
            self._reading.not_understood(AGENT, self._context.version)
            return None
        given = asked.get("arguments")
        arguments = mapping(given) or mapping(embedded(given))
        if not arguments and text(given):  # a patch is sent as bare text
            arguments = {"patchText": given}
        marks = [request.event.get("id"), request.event.get("timestamp"), tool, arguments]
        call = replace(
            self._context,
            id=stable_id(AGENT, call_id, *(() if is_unique(call_id) else (as_json(marks),))),
            call_id=call_id,
            tool=tool,
            shell=_SHELLS.get(tool),
            started_at=milliseconds(event.get("timestamp")),
            subagent_id=text(asked.get("parentToolCallId") or event.get("agentId")),
            input_chars=len(as_json(arguments)),
        )
        call = request.call = self._reading.add(
            with_arguments(_with_message(call, request), arguments)
        )
        if not call.session_id:
            self._without_session.append(call)
        request.shell_id = text(arguments.get("shellId") or arguments.get("sessionId"))
        self._tasks.take_command(call.command)
        if tool in _STOPS or (tool in _POLLS and _is_ctrl_c(text(arguments.get("input")))):
            self._tasks.stop(request.shell_id)
        return call

    def _refuse(self, request: _Request, event: dict[str, Any], reason: Reason) -> None:
        if call := self._started(request, event):
            at = milliseconds(event.get("timestamp"))
            self._reading.add(ended(call, Ending(Status.NOT_RUN, reason=reason), at, 0))

    def _complete(self, request: _Request, event: dict[str, Any], data: dict[str, Any]) -> None:
        call, at = self._started(request, event), milliseconds(event.get("timestamp"))
        if call is None:
            return
        if data.get("isUserRequested"):  # the start does not say so
            self._reading.calls.pop(call.id, None)
            return
        ending = results.completion_ending(data, call)
        if call.shell and ending.reason is not Reason.NOT_STARTED:
            self._outputs.pop(request.shell_id, None)  # the shell has a new command
        if ending.task:
            self._tasks.start(ending.task, call)
            self._outputs[ending.task] = ending.output
        elif call.tool in _POLLS and (seen := results.shell_ending(data)):
            self._advance(request.shell_id, seen, at)
        elif call.tool in _STOPS and ending.status is not Status.SUCCEEDED:
            self._tasks.withdraw_stop(request.shell_id)
        size = len(ending.output if ending.task else results.result_text(data))
        call = replace(call, model=call.model or text(data.get("model")) or None)
        self._reading.add(ended(call, ending, at, size))

    def _advance(self, shell_id: str, seen: Ending, at: int | None) -> None:
        """Give new output, or an exit, to the command that runs in a shell."""
        launch = self._tasks.launch_of(shell_id)
        if launch is None or shell_id not in self._outputs:
            return
        before = self._outputs[shell_id]
        # Some versions show all the output at each look, and others only what is new.
        output = seen.output if seen.output.startswith(before) else f"{before}\n{seen.output}"
        output = output.removesuffix("\n")
        self._outputs[shell_id] = excerpt(output, _POLLED_CHARS, _POLLED_CHARS)
        reason = Reason.BACKGROUND if seen.status is Status.RUNNING else seen.reason
        ending = self._tasks.ending(shell_id, replace(seen, output=output, reason=reason))
        self._reading.add(ended(launch, ending, at, len(output)))


def _tool_name(asked: dict[str, Any]) -> str:
    server, tool = text(asked.get("mcpServerName")), text(asked.get("mcpToolName"))
    if server and tool:
        return f"mcp__{server}__{tool}"
    return text(asked.get("toolName") or asked.get("name"))


def _with_message(call: Call, request: _Request) -> Call:
    message, usage = mapping(request.event.get("data")), request.usage
    cached = count(usage.get("cacheReadTokens"))
    return replace(
        call,
        message_id=text(message.get("messageId")) or None,
        model=text(request.asked.get("model") or message.get("model")) or call.model,
        input_tokens=max(count(usage.get("inputTokens")) - cached, 0),
        cached_tokens=cached,
        output_tokens=count(usage.get("outputTokens") or message.get("outputTokens")),
    )


def _is_ctrl_c(keys: str) -> bool:
    return "\x03" in keys or keys.lower().strip("{}") in ("ctrl+c", "ctrl-c", "^c")
