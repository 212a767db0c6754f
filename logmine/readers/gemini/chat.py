"""Follow the messages of a chat, each of which holds its calls with their results."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from logmine.readers.ending import Ending, ended
from logmine.readers.gemini import AGENT
from logmine.readers.gemini.results import SHELL_TOOL, call_ending, listed_exits, unwrapped
from logmine.readers.loose import as_json, count, mapping, mappings, text
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import default_shell, folder, is_unique, with_arguments
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_POLLS = ("read_background_output", "list_background_processes")
_FINISHED = ("success", "error", "cancelled")
_UNFINISHED = ("validating", "scheduled", "awaiting_approval", "executing")
_MCP_DISPLAY_NAME = re.compile(r"(\S{1,200}) \((.{1,200}) MCP Server\)")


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
            self._take_poll(call, unwrapped("" if error else result), at)
            return
        request = self._request(message, call, occurrence)
        self._tasks.take_command(request.command)
        if status not in _FINISHED:
            self._reading.add(request)
            return
        ending = call_ending(
            call, request, unwrapped(result), failed=bool(error) or status == "error"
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
        for pid, ending in listed_exits(result):
            if request := self._tasks.launch_of(pid):
                self._reading.add(ended(request, self._tasks.ending(pid, ending), at, 0))

    def _request(self, message: dict[str, Any], call: dict[str, Any], occurrence: int) -> Call:
        call_id, tool, arguments = text(call.get("id")), _tool_name(call), mapping(call.get("args"))
        message_id = stable_id(
            AGENT, self._session_id, text(message.get("id")), text(message.get("timestamp"))
        )
        key = () if is_unique(call_id) else (message_id, str(occurrence))
        tokens = mapping(message.get("tokens"))
        cached = count(tokens.get("cached"))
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
            input_tokens=max(count(tokens.get("input")) - cached, 0),
            cached_tokens=cached,
            output_tokens=count(tokens.get("output")) + count(tokens.get("thoughts")),
        )
        return with_arguments(request, arguments)


def _place_of(path: Path) -> tuple[str, str | None]:
    """The parent session of a subagent's chat, and the project's folder."""
    above = path.absolute().parent
    if above.parent.name == "chats":
        return above.name, _project_root(above.parent)
    return "", _project_root(above)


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
