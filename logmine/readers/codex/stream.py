"""The events that `codex exec --json` prints. They name no time, folder, model or version."""

import re
import shlex
from collections import Counter
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from logmine.readers.codex import AGENT, results
from logmine.readers.codex.commands import as_requested, unwrapped
from logmine.readers.codex.thread import USAGE
from logmine.readers.ending import Ending, ended
from logmine.readers.loose import as_json, count, exit_code, mapping, mappings, text
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import with_arguments, with_usage
from logmine.readers.stopping import shows_ctrl_c, stopped
from logmine.records.call import Call, Origin, Reason, Status, stable_id

_CALLS = ("command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search")
_UUID_7 = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7[0-9a-f]{3}-")
_UNQUOTED_SCRIPT = re.compile(r"(\S*sh) (-l?c) (.+)", re.DOTALL)
_ENDINGS = {
    "completed": Ending(Status.SUCCEEDED),
    "failed": Ending(Status.FAILED),
    "declined": Ending(Status.NOT_RUN, reason=Reason.REJECTED),
}


class Stream:
    """Every run of a thread counts its items from `item_0`, and nothing names the run.

    So a call is keyed by all that its run printed before it. That tells two runs apart even in
    separate files, and does not change when a file is moved or grows. Runs often open alike, so
    the first calls get their keys only when one of them has a result, or the turn ends.
    """

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._thread_id = ""
        self._history = ""  # a digest of the run so far
        self._occurrences: Counter[str] = Counter()
        self._requests: dict[str, Call] = {}  # by the id of the item
        self._unkeyed: list[dict[str, Any]] | None = []  # None once the run has a result
        self._this_turn: list[str] = []
        self._totals: dict[str, list[int]] = {}  # of tokens, by thread

    def take(self, event: dict[str, Any]) -> None:
        item = mapping(event.get("item"))
        match event.get("type"):
            case "thread.started" | "session.created":
                self._key_first_calls()
                self._thread_id = text(event.get("thread_id") or event.get("session_id"))
                self._history = self._thread_id
                self._requests, self._unkeyed, self._this_turn = {}, [], []
            case "item.started" | "item.updated" if self._is_call(item):
                if self._unkeyed is None:
                    self._request(item)
                else:
                    self._unkeyed.append(item)
            case "item.completed":
                self._history = stable_id(self._history, as_json(item))
                if self._is_call(item):
                    self._key_first_calls()
                    request, ending = self._request(item), _ending(item)
                    del self._requests[request.call_id]
                    self._reading.add(ended(request, ending, None, len(ending.output)))
            case "turn.completed" | "turn.failed":
                self._key_first_calls()
                if usage := mapping(event.get("usage")):
                    self._share_usage(usage)

    def _is_call(self, item: dict[str, Any]) -> bool:
        kind = _kind(item)
        if kind not in _CALLS and kind.endswith(("_call", "_execution")):
            self._reading.not_understood(AGENT, None)
        return kind in _CALLS

    def _key_first_calls(self) -> None:
        for item in self._unkeyed or ():
            self._request(item)
        self._unkeyed = None

    def _request(self, item: dict[str, Any]) -> Call:
        item_id = text(item.get("id"))
        if known := self._requests.get(item_id):
            return known
        call = _asked(item)
        key = stable_id(AGENT, self._history, item_id, as_json([call.tool, call.command]))
        self._occurrences[key] += 1
        key = stable_id(AGENT, key, str(self._occurrences[key]))
        call = replace(
            call,
            id=key,
            call_id=item_id,
            session_id=self._thread_id,
            message_id=key,
            origin=Origin.STREAM,
        )
        request = self._reading.add(self._reading.dated(call, _creation_time(self._thread_id)))
        self._requests[item_id] = request
        self._this_turn.append(key)
        return request

    def _share_usage(self, usage: dict[str, Any]) -> None:
        """Only the thread's running total is printed, so a turn's calls get equal shares."""
        total = [count(usage.get(name)) for name in USAGE]
        before = self._totals.get(self._thread_id, [0, 0, 0])
        self._totals[self._thread_id] = total
        if total[0] < before[0]:  # this version counts each run by itself
            before = [0, 0, 0]
        calls, self._this_turn = self._this_turn, []
        shares = [
            max(now - then, 0) // max(len(calls), 1)
            for now, then in zip(total, before, strict=True)
        ]
        for key in calls:
            self._reading.add(with_usage(Call(id=key, agent=AGENT, origin=Origin.STREAM), *shares))


def _kind(item: dict[str, Any]) -> str:
    return text(item.get("type") or item.get("item_type"))


def _asked(item: dict[str, Any]) -> Call:
    kind = _kind(item)
    if kind == "command_execution":
        line = text(item.get("command"))
        call = Call(id="", agent=AGENT, tool="exec_command", input_chars=len(line))
        shell, script = _shell_and_script(line)
        return as_requested(call, {"command": script, "shell": shell})
    if kind == "file_change":
        paths = (text(change.get("path")) for change in mappings(item.get("changes")))
        return Call(id="", agent=AGENT, tool="apply_patch", target=min(paths, default=None))
    tool, arguments = text(item.get("tool")) or kind, mapping(item.get("arguments"))
    if kind == "mcp_tool_call":
        tool = f"mcp__{text(item.get('server'))}__{tool}"
    call = Call(id="", agent=AGENT, tool=tool, input_chars=len(as_json(arguments)))
    return with_arguments(call, arguments) if "arguments" in item else call


def _shell_and_script(line: str) -> tuple[str, str]:
    """The line is the whole argv, quoted for a POSIX shell. The first versions did not quote it."""
    with suppress(ValueError):
        argv = shlex.split(line)
        if (found := unwrapped(argv))[1] != shlex.join(argv):
            return found
    unquoted = _UNQUOTED_SCRIPT.fullmatch(line)
    return unwrapped(list(unquoted.groups())) if unquoted else ("bash", line)


def _ending(item: dict[str, Any]) -> Ending:
    kind, status = _kind(item), text(item.get("status"))
    if kind == "mcp_tool_call" and (item.get("result") or item.get("error")):
        result = {**mapping(item.get("result")), "isError": status == "failed"}
        return results.mcp_ending(result, text(mapping(item.get("error")).get("message")))
    if kind != "command_execution" or status == "declined":
        return _ENDINGS.get(status, Ending(Status.UNREPORTED))
    code, output = exit_code(item.get("exit_code")), text(item.get("aggregated_output"))
    if code == -1 or (code is None and status == "failed"):  # no exit of the command's own
        unexplained = Ending(Status.RUNNING, output, Reason.BACKGROUND)
        return results.notice(output) or (unexplained if code else Ending(Status.FAILED, output))
    ending = results.Chunk(output, code).ending(output)
    return stopped(ending) if ending.status is Status.FAILED and shows_ctrl_c(output) else ending


def _creation_time(thread_id: str) -> int | None:
    """A UUID of version 7 opens with the millisecond in which it was made."""
    uuid = _UUID_7.match(thread_id)
    return milliseconds(int(uuid[1] + uuid[2], 16)) if uuid else None
