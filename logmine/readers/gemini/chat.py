"""Follow the messages of a chat, each of which holds its calls with their results.

A call's status is `success` whatever a command's exit.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from logmine.readers.ending import UNSEEN, Ending, Notices, ended, exited, unstarted
from logmine.readers.gemini import AGENT
from logmine.readers.jsonl import side_file
from logmine.readers.loose import as_json, count, embedded, exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import default_shell, folder, is_unique, with_arguments, with_usage
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_POLLS = ("read_background_output", "list_background_processes")
_FINISHED = ("success", "error", "cancelled")
_UNFINISHED = ("validating", "scheduled", "awaiting_approval", "executing")
_MCP_DISPLAY_NAME = re.compile(r"(\S{1,200}) \((.{1,200}) MCP Server\)")

SHELL_TOOL = "run_shell_command"

_WRAPPER = re.compile(r"<(untrusted_context|tool_output_masked)\b[^>]{0,500}>\n?")
_MASK_FOOTER = "\n\nOutput too large. Full output available at"
_OUTPUT_LABEL = re.compile(
    r"(?:Output too large\..*\n)?(?:Command: (?s:.*?)\nDirectory: .*\n)?(?:Output|Stdout): "
)
_TRAILER = re.compile(
    r"(?:\nError: \(none\))?(?P<exit_line>\nExit Code: (?:(?P<exit>-?\d{1,10})|\(none\)))?"
    r"(?:\nSignal: (?P<signal>\S{1,20}))?(?:\nBackground PIDs: .*)?"
    r"(?P<group>\nProcess Group PGID: \S{1,20})?\Z"
)
_LONGEST_TRAILER = 500
_NO_SIGNAL = (None, "0", "(none)")
_BACKGROUND = re.compile(r"Command (?:moved to|is running in) background\W{1,3}PID: (\d{1,20})")
_TIMEOUT = re.compile(r"Command was automatically cancelled because it exceeded the timeout.*\n?")
_LISTED_EXIT = re.compile(r"^- \[PID (\d{1,20})\] EXITED: ", re.MULTILINE)
_LISTED_CODE = re.compile(r"` \(Exit Code: (-?\d{1,10})\)\s*\Z")

_REWRITE_NOTE = re.compile(r"\n\n\[System\] Tool input parameters .{0,200}\Z")
_OUTSIDE_WORKSPACE = re.compile(r"Path not in workspace|Directory .{1,500} not .{0,50}workspace")
_MCP_WRAPPER = re.compile(r"MCP tool '.{1,200}?' reported tool error for function call: ")
_MCP_RESPONSE = re.compile(r' with response: (?=\[\{"functionResponse")')

_NOTICES = Notices(
    (Reason.REJECTED, r"\[Operation Cancelled\] Reason: User (?:denied|did not allow)"),
    (Reason.INTERRUPTED, r"\[Operation Cancelled\]|Command was cancelled by user"),
    (Reason.DENIED, r"Tool execution (?:for .{1,200} )?denied by policy|Command injection detected"
                    r"|Command (?:rejected|substitution|is not allowed)"
                    r"|Shell tool is globally disabled|(?:Command[ (]|Tool \W)(?s:.*?)"
                    r"(?:is blocked|not (?:in|on) the [\w ]{0,30}allow)"),
    (Reason.HOOK, r"Tool execution (?:blocked|stopped)|Agent execution stopped by hook"),
    (Reason.UNAPPROVED, r"Tool execution for .{1,200} requires user confirmation"
                        r"|Sandbox expansion required"),
    (Reason.MALFORMED, r'params\S{0,200} must |Tool ".{1,200}" not found|Invalid parameters'
                       r"|Command cannot be empty|Could not identify command root"
                       r"|Directory (?:cannot be|must be an) absolute"),
)  # fmt: skip


class Chat:
    """Every copy of a message adds its calls, and the merge keeps the most complete.

    Records that rewind or patch the history are not applied: the calls that they drop still ran.
    """

    def __init__(self, path: Path | None, reading: Reading) -> None:
        self._reading = reading
        self._parent_session, self._project = _place_of(path) if path else ("", None)
        self._project_hash: str | None = None
        self._session_id = ""
        self._tasks = Tasks()  # by the id of the process

    def take(self, record: dict[str, Any]) -> None:
        if session_id := text(record.get("sessionId")):
            self._session_id = session_id
            self._project_hash = text(record.get("projectHash")) or None
        history = mapping(record.get("$set")) or record
        for message in (record, *mappings(history.get("messages"))):
            calls = message.get("toolCalls")
            if calls and not mappings(calls):
                self._reading.not_understood(AGENT, None)
            occurrences: Counter[str] = Counter()
            for call in mappings(calls):
                occurrences[text(call.get("id"))] += 1
                self._take_call(message, call, occurrences[text(call.get("id"))])

    def _take_call(self, message: dict[str, Any], call: dict[str, Any], occurrence: int) -> None:
        status, name = call.get("status"), text(call.get("name"))
        if not name or status not in _FINISHED + _UNFINISHED:
            self._reading.not_understood(AGENT, None)
        if not name:
            return
        response = _response(call)
        error = text(response.get("error"))
        result = error or text(response.get("output"))
        at = milliseconds(call.get("timestamp"))
        if name in _POLLS:
            self._take_poll(call, _unwrapped("" if error else result), at)
            return
        request = self._request(message, call, occurrence)
        self._tasks.take_command(request.command)
        if status not in _FINISHED:
            self._reading.add(request)
            return
        ending = _call_ending(
            call, request, _unwrapped(result), failed=bool(error) or status == "error"
        )
        self._reading.add(ended(request, ending, at, len(result)))
        if ending.task:
            self._tasks.start(ending.task, request)
        if name == SHELL_TOOL and request.command is None and status == "success":
            self._reading.not_understood(AGENT, None)

    def _take_poll(self, call: dict[str, Any], result: str, at: int | None) -> None:
        if call["name"] == "read_background_output":
            if request := self._tasks.launch_of(as_json(mapping(call.get("args")).get("pid"))):
                ending = Ending(Status.RUNNING, result.partition("\n")[2], Reason.BACKGROUND)
                self._reading.add(ended(request, ending, at, len(result)))
            return
        for pid, ending in _listed_exits(result):
            if request := self._tasks.launch_of(pid):
                self._reading.add(ended(request, self._tasks.ending(pid, ending), at, 0))

    def _request(self, message: dict[str, Any], call: dict[str, Any], occurrence: int) -> Call:
        call_id, tool, arguments = text(call.get("id")), _tool_name(call), mapping(call.get("args"))
        message_id = stable_id(
            AGENT, self._session_id, text(message.get("id")), text(message.get("timestamp"))
        )
        key = () if is_unique(call_id) else (message_id, str(occurrence))
        tokens = mapping(message.get("tokens"))
        written = count(tokens.get("output")) + count(tokens.get("thoughts"))
        asked_for = arguments.get("dir_path") or arguments.get("directory")
        request = Call(
            id=stable_id(AGENT, call_id, *key),
            agent=AGENT,
            call_id=call_id,
            session_id=self._parent_session or self._session_id,
            subagent_id=self._session_id if self._parent_session else "",
            tool=tool,
            shell=default_shell(self._project) if tool == SHELL_TOOL else None,
            started_at=milliseconds(message.get("timestamp")),
            message_id=message_id,
            project=self._project or self._project_hash,
            cwd=folder(self._project, asked_for if tool == SHELL_TOOL else None),
            model=text(message.get("model")) or None,
            input_chars=len(as_json(arguments)),
        )
        request = with_usage(request, tokens.get("input"), tokens.get("cached"), written)
        return with_arguments(request, arguments)


def _place_of(path: Path) -> tuple[str, str | None]:
    """The parent session of a subagent's chat, and the project's folder."""
    chats, parent_session = path.absolute().parent, ""
    if chats.parent.name == "chats":
        chats, parent_session = chats.parent, chats.name
    return parent_session, side_file(chats.parent / ".project_root").strip() or None


def _tool_name(call: dict[str, Any]) -> str:
    name = text(call.get("name"))
    if display := _MCP_DISPLAY_NAME.fullmatch(text(call.get("displayName"))):
        return f"mcp__{display[2]}__{display[1]}"
    if "__" in name:
        return name if name.startswith("mcp__") else f"mcp__{name}"
    return name.replace("_", "__", 2) if name.startswith("mcp_") else name


def _response(call: dict[str, Any]) -> dict[str, Any]:
    """The call's own response: its result can hold those of its siblings too."""
    for part in mappings(call.get("result")):
        response = mapping(part.get("functionResponse"))
        if response and response.get("id") in (call.get("id"), None):
            return mapping(response.get("response"))
    return {}


def _listed_exits(listing: str) -> Iterator[tuple[str, Ending]]:
    """The process id and ending of each background command that a listing shows as over."""
    _, *listed = _LISTED_EXIT.split(listing)
    for pid, entry in zip(listed[::2], listed[1::2], strict=True):
        if code := _LISTED_CODE.search(entry.partition("\n- [PID ")[0][-_LONGEST_TRAILER:]):
            yield pid, exited(exit_code(int(code[1])), "")


def _unwrapped(result: str) -> str:
    if result.endswith("</hook_context>"):
        result = result.rpartition("\n\n<hook_context>")[0] or result
    if note := _REWRITE_NOTE.search(result, max(len(result) - _LONGEST_TRAILER, 0)):
        result = result[: note.start()]
    for _ in range(2):  # a mask can surround the other wrapper
        if wrapper := _WRAPPER.match(result):
            result = result[wrapper.end() :].rstrip().removesuffix(f"</{wrapper[1]}>")
            result = result.partition(_MASK_FOOTER)[0].removesuffix("\n")
    return result


def _call_ending(call: dict[str, Any], request: Call, result: str, *, failed: bool) -> Ending:
    displayed = text(call.get("resultDisplay"))
    if call["status"] == "cancelled":
        return _NOTICES.ending(result) or Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
    if request.shell and (ending := _shell_ending(result, displayed) or _NOTICES.ending(result)):
        return ending
    if failed:  # some versions give the model a hook's bare words, and show whose they are
        shown = _NOTICES.ending(displayed)
        is_hooks = shown and shown.reason is Reason.HOOK
        return _error_ending(displayed if is_hooks else result or displayed, request)
    # A summary that replaced a command's output is a model's prose, and shows no exit.
    return UNSEEN if request.shell else Ending(Status.SUCCEEDED, result)


def _error_ending(error: str, request: Call) -> Ending:
    """The ending of a call whose result is an error, and not a command's output."""
    if _MCP_WRAPPER.match(error):
        return Ending(Status.FAILED, _servers_message(error))
    if known := _NOTICES.ending(error):
        return known
    if not (request.shell and error):
        return Ending(Status.FAILED, error)
    if _OUTSIDE_WORKSPACE.match(error):
        return Ending(Status.NOT_RUN, error, Reason.DENIED)
    return unstarted(error)


def _servers_message(error: str) -> str:
    """The client's wrapper quotes the whole call, with its arguments, before the response."""
    _, *quoted = _MCP_RESPONSE.split(error)
    parts = mappings(embedded(quoted[-1])) if quoted else []
    if not parts:  # cut or damaged
        return quoted[-1] if quoted else ""
    response = mapping(mapping(parts[0].get("functionResponse")).get("response"))
    inner = mapping(response.get("error"))
    return message_of(response) or message_of(inner) or text(inner.get("message"))


def _shell_ending(result: str, displayed: str) -> Ending | None:
    """Only the last lines of the text show the exit."""
    if timeout := _TIMEOUT.match(result):
        return Ending(Status.TIMED_OUT, result[timeout.end() :])
    if launch := _BACKGROUND.match(result):
        return Ending(Status.RUNNING, reason=Reason.BACKGROUND, task=launch[1])
    label = _OUTPUT_LABEL.match(result)
    start = label.end() if label else 0
    trailer = _TRAILER.search(result, max(start, len(result) - _LONGEST_TRAILER))
    if trailer is None or not (trailer["group"] or (label and trailer[0])):
        return Ending(Status.UNREPORTED, result[start:]) if label else None
    output = result[start : trailer.start()].removesuffix("\nStderr: (empty)")
    if trailer["exit_line"] and displayed.strip() == (output + trailer["exit_line"]).strip():
        return exited(0, displayed)  # the command itself printed that line last
    if result.endswith("Stdout: ", 0, start):
        output = output.replace("\nStderr: ", "\n", 1)
    output = output.removeprefix("(empty)")
    code = exit_code(int(trailer["exit"])) if trailer["exit"] else None
    if trailer["signal"] not in _NO_SIGNAL and not code:
        killed = 128 + int(trailer["signal"][:2]) if trailer["signal"].isdecimal() else None
        return Ending(Status.FAILED, output, exit_code=killed)
    return exited(code if trailer["exit_line"] else 0, output)
