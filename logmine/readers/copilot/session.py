"""Follow a session's events, and join each completion to the start of its call.

A completion's `success` is true whatever a command's exit.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from logmine.readers.copilot import AGENT
from logmine.readers.ending import Ending, Notices, ended, exited
from logmine.readers.loose import as_json, embedded, exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.readers.reading import Reading, excerpt, milliseconds
from logmine.readers.request import is_unique, with_arguments, with_usage
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_SHELLS = {"bash": "bash", "powershell": "powershell"}
_POLLS = ("read_bash", "read_powershell", "write_bash", "write_powershell")
_STOPS = ("stop_bash", "stop_powershell")
_POLLED_CHARS = 10_000  # kept of each end of a running command's output

# The client's last line after a command's output. Only a note about its sandbox can follow.
_FOOTER = re.compile(
    r"(?m)^<(?:(?:(?:command with )?\w*[iI]d: .{1,200} )?(?:exited|completed) with exit code "
    r"(?P<exit>-?\d{1,10})"
    r"|(?:command (?P<launched>started in (?:detached )?background )?|waiting for command )with "
    r"\w+Id: (?P<shell>[^\s>]{1,200})(?P<busy> is already running)?.*"
    r"|command (?:with id: .*stopped|detached, .*)|exited with (?P<error>error: .*))>"
    r"(?:\s*^<(?:sandbox |[Tt]his ).*>)*\s*\Z"
)
_LONGEST_FOOTER = 3_000
_PREVIEW = re.compile(r"Output too large to read at once(?s:.{0,1000}?)\nPreview \(.*\):\n")
_SERVER_PREFIX = re.compile(r"MCP server '.{1,200}?': (?:McpError: )?")

_REFUSALS = Notices(
    (Reason.REJECTED, r"The user rejected|Denied by user"),
    (Reason.HOOK, r"Denied by \w+ hook"),
    (Reason.UNAPPROVED, r"Permission denied and could not request permission"),
    (Reason.DENIED, r"Permission to run this tool was denied|Command (?:not executed\.|blocked:)"),
    (Reason.INTERRUPTED, r"(?:The )?(?:[Oo]peration|[Tt]ool execution) (?:was )?"
                         r"(?:aborted|cancelled)"),
)  # fmt: skip
_REFUSAL_CODES = {"denied": Reason.DENIED, "rejected": Reason.REJECTED}
_PERMISSION_KINDS = {
    "cancelled": Reason.INTERRUPTED,
    "denied-interactively-by-user": Reason.REJECTED,
    "denied-by-permission-request-hook": Reason.HOOK,
    "denied-no-approval-rule-and-could-not-request-from-user": Reason.UNAPPROVED,
}
_MALFORMED = re.compile(
    r'"[\w.]{1,200}": (?:Required|Expected|Invalid)|Multiple validation errors'
    r"|Tool '.{1,200}' does not exist"
)


@dataclass
class _Request:
    """A call with no completion yet. It is added when it starts, which names its MCP server."""

    asked: dict[str, Any]
    event: dict[str, Any]  # the message that asked for it, or else its start
    usage: dict[str, Any] = field(default_factory=dict)
    call: Call | None = None
    shell_id: str = ""


class CopilotSession:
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
                if reason := _refusal(text(mapping(data.get("result")).get("kind"))):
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
        ending = _completion_ending(data, call)
        if call.shell and ending.reason is not Reason.NOT_STARTED:
            self._outputs.pop(request.shell_id, None)  # the shell has a new command
        if ending.task:
            self._tasks.start(ending.task, call)
            self._outputs[ending.task] = ending.output
        elif call.tool in _POLLS and (seen := _shell_ending(data)):
            self._advance(request.shell_id, seen, at)
        elif call.tool in _STOPS and ending.status is not Status.SUCCEEDED:
            self._tasks.withdraw_stop(request.shell_id)
        size = len(ending.output if ending.task else _result_text(data))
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
    written = usage.get("outputTokens") or message.get("outputTokens")
    return replace(
        with_usage(call, usage.get("inputTokens"), usage.get("cacheReadTokens"), written),
        message_id=text(message.get("messageId")) or None,
        model=text(request.asked.get("model") or message.get("model")) or call.model,
    )


def _is_ctrl_c(keys: str) -> bool:
    return "\x03" in keys or keys.lower().strip("{}") in ("ctrl+c", "ctrl-c", "^c")


def _result_text(completion: dict[str, Any]) -> str:
    error = completion.get("error")
    said = text(error) or text(mapping(error).get("message"))
    return said or message_of(mapping(completion.get("result")))


def _completion_ending(completion: dict[str, Any], request: Call) -> Ending:
    result, has_failed = _result_text(completion), completion.get("success") is False
    if request.shell and (ending := _shell_ending(completion)):
        return ending
    if request.shell or has_failed:
        code = text(mapping(completion.get("error")).get("code"))
        refused = _REFUSALS.ending(result)
        if reason := refused.reason if refused else _REFUSAL_CODES.get(code):
            return Ending(Status.NOT_RUN, reason=reason)  # the text can hold the user's own words
    if not has_failed:
        is_known = completion.get("success") is True and not request.shell
        return Ending(Status.SUCCEEDED if is_known else Status.UNREPORTED, _bare(result))
    if _MALFORMED.match(result):
        return Ending(Status.FAILED, result, Reason.MALFORMED)
    if request.shell:  # a hook's refusal has its own code, so the client itself failed
        return Ending(Status.FAILED, result, Reason.NOT_STARTED)
    prefix = _SERVER_PREFIX.match(result)
    return Ending(Status.FAILED, result[prefix.end() :] if prefix else result)


def _shell_ending(completion: dict[str, Any]) -> Ending | None:
    """What a command's result, or a later look at its shell, shows. None if it shows no state."""
    result = _result_text(completion)
    footer = _FOOTER.search(result, max(len(result) - _LONGEST_FOOTER, 0))
    output = _bare(result[: footer.start()].removesuffix("\n") if footer else result)
    parts = [
        completion.get("shellExecution"),
        *mappings(mapping(completion.get("result")).get("contents")),
    ]
    codes = (exit_code(mapping(part).get("exitCode")) for part in parts)
    if (code := next((code for code in codes if code is not None), None)) is not None:
        return exited(code, output)
    if footer is None:
        return None
    if footer["exit"]:
        return exited(exit_code(int(footer["exit"])), output)
    if footer["busy"] or footer["error"]:
        return Ending(Status.FAILED, footer[0].strip("<>\n"), Reason.NOT_STARTED)
    was_waited_for = footer["shell"] and not footer["launched"]
    reason = Reason.TIMEOUT if was_waited_for else Reason.BACKGROUND
    return Ending(Status.RUNNING, output, reason, task=footer["shell"])


def _refusal(permission_kind: str) -> Reason | None:
    default = Reason.DENIED if permission_kind.startswith("denied") else None
    return _PERMISSION_KINDS.get(permission_kind, default)


def _bare(output: str) -> str:
    preview = _PREVIEW.match(output)
    return output[preview.end() :] if preview else output
