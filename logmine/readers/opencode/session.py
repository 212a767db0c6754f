"""Turn an OpenCode session's tool parts into calls, from whichever storage they come."""

from __future__ import annotations

from collections import Counter
from typing import Any

from msgspec.structs import replace

from logmine.readers.ending import UNSEEN, Ending, ended
from logmine.readers.loose import as_json, count, mapping, mappings, text
from logmine.readers.opencode import AGENT, states
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import folder, is_unique, nested_request, with_arguments
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_SHELL_TOOLS = ("bash", "shell")
_FINISHED = ("completed", "error")
_UNFINISHED = ("pending", "streaming", "running")


class Session:
    def __init__(self, info: dict[str, Any], reading: Reading) -> None:
        self._reading = reading
        self._id = text(info.get("id"))
        self._parent_id = text(info.get("parentID"))
        directory = info.get("directory") or mapping(info.get("location")).get("directory")
        self._project = text(directory) or None
        self._version = text(info.get("version")) or None
        self._occurrences: Counter[str] = Counter()
        self._tasks = Tasks()

    def take_message(self, message: dict[str, Any]) -> None:
        """Take a message of 2.x, which holds its calls itself."""
        metadata = mapping(message.get("metadata"))
        shell_id = text(metadata.get("shellID"))
        launch = self._tasks.launch_of(shell_id)
        if launch and message.get("type") == "synthetic":
            result = text(message.get("text"))
            ending = states.shell_ending(states.notified_output(result), metadata)
            at = milliseconds(mapping(message.get("time")).get("created"))
            self._reading.add(ended(launch, self._tasks.ending(shell_id, ending), at, len(result)))
        for item in mappings(message.get("content")):
            time, state = mapping(item.get("time")), mapping(item.get("state"))
            span = {"start": time.get("created"), "end": time.get("completed")}
            metadata = {**mapping(state.get("structured")), **mapping(state.get("metadata"))}
            state = {**state, "time": span, "metadata": metadata}
            part = {"callID": item.get("id"), "tool": item.get("name"), "state": state}
            self.take_part(message, {"type": item.get("type"), **part})

    def take_part(self, message: dict[str, Any], part: dict[str, Any]) -> None:
        if not text(part.get("type")).startswith("tool"):
            return
        tool, state = text(part.get("tool")), mapping(part.get("state"))
        status = state.get("status")
        if not tool or status not in _FINISHED + _UNFINISHED:
            self._reading.not_understood(AGENT, self._version)
        key = self._key(part, state) if tool else None
        if key is None:
            return
        request = self._request(key, message, part, state)
        self._tasks.take_command(request.command)
        if status not in _FINISHED:
            self._reading.add(request)
            return
        result, metadata = states.result_text(state), mapping(state.get("metadata"))
        if tool == "invalid":  # what OpenCode runs in place of a call that it cannot parse
            error = text(mapping(state.get("input")).get("error")).partition(" Text: ")[0]
            ending = Ending(Status.FAILED, error, Reason.MALFORMED)
            request = replace(request, arguments=None)  # what was sent is not logged
        elif status == "error":
            ending = states.error_ending(
                result, request, text(mapping(state.get("error")).get("type"))
            )
            if ending.reason is Reason.HOOK and metadata.get("output"):  # then it did run
                ending = Ending(Status.FAILED, result)
        elif request.shell:
            ending = states.shell_ending(result, metadata)
            if request.command is None:
                self._reading.not_understood(AGENT, self._version)
        else:
            ending = Ending(Status.SUCCEEDED, result)
        if ending.status is Status.RUNNING and (shell_id := text(metadata.get("shellID"))):
            self._tasks.start(shell_id, request)
        at = milliseconds(mapping(state.get("time")).get("end"))
        self._reading.add(ended(request, ending, at, len(result)))
        if tool == "execute":
            has_thrown = status == "error" or metadata.get("error") is True
            self._take_nested(request, metadata, result if has_thrown else "", at)

    def _take_nested(
        self, script: Call, metadata: dict[str, Any], error: str, at: int | None
    ) -> None:
        """The calls that a script made. An error's text is logged only if it ended the script."""
        entries = [each for each in mappings(metadata.get("toolCalls")) if text(each.get("tool"))]
        failed = [each for each in entries if each.get("status") == "error"]
        for position, entry in enumerate(entries):
            server, dot, name = entry["tool"].partition(".")
            tool = f"mcp__{server}__{name}" if dot else server
            shell = "bash" if tool in _SHELL_TOOLS else None
            request = nested_request(script, position, tool, shell, entry.get("input", {}))
            if entry.get("status") == "error":
                said = error.partition("\n\nLogs:\n")[0] if len(failed) == 1 else ""
                request = ended(request, states.error_ending(said, request), at, len(said))
            elif entry.get("status") == "completed":  # as a command is, whatever its exit
                request = ended(request, UNSEEN if shell else Ending(Status.SUCCEEDED), at, 0)
            self._reading.add(request)

    def _key(self, part: dict[str, Any], state: dict[str, Any]) -> str | None:
        """The call's id, made of what a fork keeps: it renews session, message and part ids.

        Input and times change while a call runs, so one that needs them has no id until it ends.
        """
        call_id = text(part.get("callID"))
        if is_unique(call_id):
            return stable_id(AGENT, call_id)
        if state.get("status") not in _FINISHED:
            return None
        end = milliseconds(mapping(state.get("time")).get("end"))
        exit_status = mapping(state.get("metadata")).get("exit")
        key = stable_id(AGENT, call_id, as_json([end or self._id, state.get("input"), exit_status]))
        self._occurrences[key] += 1
        return stable_id(AGENT, key, str(self._occurrences[key]))

    def _request(
        self, key: str, message: dict[str, Any], part: dict[str, Any], state: dict[str, Any]
    ) -> Call:
        tool, arguments = text(part.get("tool")), mapping(state.get("input"))
        if tool == "invalid":
            tool, arguments = text(arguments.get("tool")) or tool, {}
        tokens = mapping(message.get("tokens"))
        cache = mapping(tokens.get("cache"))
        started_at = milliseconds(mapping(state.get("time")).get("start"))
        model = message.get("modelID") or mapping(message.get("model")).get("id")
        cwd = text(mapping(message.get("path")).get("cwd")) or self._project
        request = Call(
            id=key,
            agent=AGENT,
            call_id=text(part.get("callID")),
            session_id=self._parent_id or self._id or text(part.get("sessionID")),
            subagent_id=self._id if self._parent_id else "",
            tool=tool,
            shell="bash" if tool in _SHELL_TOOLS else None,
            started_at=started_at,
            message_id=text(message.get("id")) or text(part.get("messageID")) or None,
            project=self._project or cwd,
            cwd=folder(cwd, arguments.get("workdir") if tool in _SHELL_TOOLS else None),
            model=text(model) or None,
            version=self._version,
            input_chars=len(as_json(arguments)),
            input_tokens=count(tokens.get("input")) + count(cache.get("write")),
            cached_tokens=count(cache.get("read")),
            output_tokens=count(tokens.get("output")) + count(tokens.get("reasoning")),
        )
        return with_arguments(request, arguments)
