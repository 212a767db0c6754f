"""Gemini CLI: a chat as one JSON object, or as JSON lines that repeat each changed message."""

from __future__ import annotations

import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from logmine.readers.arguments import default_shell, is_unique, target
from logmine.readers.ending import Ending, ended, exited
from logmine.readers.loose import as_json, count, exit_code, mapping, mappings, outlines, text
from logmine.readers.objects import objects
from logmine.readers.reading import Reading, milliseconds
from logmine.records.call import Call, Reason, Status, stable_id

AGENT = "gemini"

_SHELL = "run_shell_command"
_POLLS = ("read_background_output", "list_background_processes")
_FINISHED = ("success", "error", "cancelled")
_UNFINISHED = ("validating", "scheduled", "awaiting_approval", "executing")
_MCP_DISPLAY_NAME = re.compile(r"(\S{1,200}) \((.{1,200}) MCP Server\)")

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

# What the client says in place of a result. Each is matched at the start, and the first wins.
_NOTICES = tuple(
    (re.compile(pattern), status, reason)
    for pattern, status, reason in (
        (r"\[Operation Cancelled\] Reason: User (?:denied|did not allow)",
         Status.NOT_RUN, Reason.REJECTED),
        (r"\[Operation Cancelled\]|Command was cancelled by user",
         Status.NOT_RUN, Reason.INTERRUPTED),
        (r"Tool execution (?:for .{1,200} )?denied by policy|Command injection detected"
         r"|Command (?:rejected|substitution)|Command.{1,500} (?:is blocked|not in the allowed)",
         Status.NOT_RUN, Reason.DENIED),
        (r"Tool execution (?:blocked|stopped)|Agent execution stopped by hook",
         Status.NOT_RUN, Reason.HOOK),
        (r"Tool execution for .{1,200} requires user confirmation|Sandbox expansion required",
         Status.NOT_RUN, Reason.UNAPPROVED),
        (r'params\S{0,200} must |Tool ".{1,200}" not found|Invalid parameters',
         Status.FAILED, Reason.MALFORMED),
    )
)  # fmt: skip


def roots() -> list[Path]:
    home = Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser()
    return sorted((home / ".gemini" / "tmp").glob("*/chats"))


def recognises(head: bytes) -> bool:
    if not any(word in head for word in (b'"projectHash"', b'"lastUpdated"', b'"gemini"')):
        return False
    return any(
        (b"sessionId" in record and (b"projectHash" in record or b"messages" in record))
        or (b"lastUpdated" in record and b"messages" in record)
        or (b"id" in record and b"timestamp" in record and record.get(b"type") == b"gemini")
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    chat = _Chat(path, reading)
    for record in objects(path, reading, (b'"toolCalls"', b'"sessionId"')):
        chat.take(record)


class _Chat:
    """Every copy of a message adds its calls, and the merge keeps the most complete.

    Records that rewind or patch the history are not applied: the calls that they drop still ran.
    """

    def __init__(self, path: Path, reading: Reading) -> None:
        self._reading = reading
        folder = path.absolute().parent
        is_subagent = folder.parent.name == "chats"
        self._parent_session = folder.name if is_subagent else ""
        self._project = _project_root(folder.parent if is_subagent else folder)
        self._project_hash: str | None = None
        self._session_id = ""
        self._background: dict[str, Call] = {}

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
        self._reading.make_room()
        request = self._request(message, call, occurrence)
        if status not in _FINISHED:
            self._reading.add(request)
            return
        ending = _ending(call, _unwrapped(result), failed=bool(error) or status == "error")
        self._reading.add(ended(request, ending, at, len(result)))
        if ending.status is Status.RUNNING and (launch := _BACKGROUND.search(result)):
            self._background[launch[1]] = request
        if name == _SHELL and request.command is None and status == "success":
            self._reading.not_understood(AGENT, None)

    def _take_poll(self, call: dict[str, Any], result: str, at: int | None) -> None:
        if call["name"] == "read_background_output":
            if request := self._background.get(as_json(mapping(call.get("args")).get("pid"))):
                ending = Ending(Status.RUNNING, result.partition("\n")[2], Reason.BACKGROUND)
                self._reading.add(ended(request, ending, at, len(result)))
            return
        _, *listed = _LISTED_EXIT.split(result)
        for pid, entry in zip(listed[::2], listed[1::2], strict=True):
            code = _LISTED_CODE.search(entry.partition("\n- [PID ")[0][-_LONGEST_TRAILER:])
            if code and (request := self._background.get(pid)):
                self._reading.add(ended(request, exited(exit_code(int(code[1])), ""), at, 0))

    def _request(self, message: dict[str, Any], call: dict[str, Any], occurrence: int) -> Call:
        call_id, arguments = text(call.get("id")), mapping(call.get("args"))
        message_id = stable_id(
            AGENT, self._session_id, text(message.get("id")), text(message.get("timestamp"))
        )
        key = () if is_unique(call_id) else (message_id, str(occurrence))
        tokens = mapping(message.get("tokens"))
        cached = count(tokens.get("cached"))
        request = Call(
            id=stable_id(AGENT, call_id, *key),
            agent=AGENT,
            call_id=call_id,
            session_id=self._parent_session or self._session_id,
            subagent_id=self._session_id if self._parent_session else "",
            tool=_tool_name(call),
            started_at=milliseconds(message.get("timestamp")),
            message_id=message_id,
            project=self._project or self._project_hash,
            model=text(message.get("model")) or None,
            input_chars=len(as_json(arguments)),
            input_tokens=max(count(tokens.get("input")) - cached, 0),
            cached_tokens=cached,
            output_tokens=count(tokens.get("output")) + count(tokens.get("thoughts")),
        )
        if request.tool == _SHELL:
            command = text(arguments.get("command")) or None
            return replace(request, shell=default_shell(self._project), command=command)
        return replace(request, parameters=tuple(sorted(arguments)), target=target(arguments))


def _project_root(chats: Path) -> str | None:
    marker = chats.parent / ".project_root"
    with suppress(OSError):
        if marker.is_file():
            return marker.read_text(encoding="utf-8-sig", errors="replace").strip() or None
    return None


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


def _unwrapped(result: str) -> str:
    for _ in range(2):  # a mask can surround the other wrapper
        if wrapper := _WRAPPER.match(result):
            result = result[wrapper.end() :].rstrip().removesuffix(f"</{wrapper[1]}>")
            result = result.partition(_MASK_FOOTER)[0].removesuffix("\n")
    return result


def _ending(call: dict[str, Any], result: str, *, failed: bool) -> Ending:
    is_shell, cancelled = call["name"] == _SHELL, call["status"] == "cancelled"
    if is_shell or failed or cancelled:
        for pattern, status, reason in _NOTICES:
            if pattern.match(result):
                return Ending(status, result, reason)
    if cancelled:
        return Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
    if is_shell and (ending := _shell_ending(result, text(call.get("resultDisplay")))):
        return ending
    if failed:
        return Ending(Status.FAILED, result or text(call.get("resultDisplay")))
    # A summary that replaced a command's output is a model's prose, and shows no exit.
    return Ending(Status.UNREPORTED if is_shell else Status.SUCCEEDED)


def _shell_ending(result: str, displayed: str) -> Ending | None:
    """The status stays `success` whatever the exit, which only the last lines of the text show."""
    if timeout := _TIMEOUT.match(result):
        return Ending(Status.TIMED_OUT, result[timeout.end() :])
    if _BACKGROUND.match(result):
        return Ending(Status.RUNNING, reason=Reason.BACKGROUND)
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
