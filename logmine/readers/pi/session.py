"""Follow a session's messages. Those on an abandoned branch ran too, so every line counts.

An extension can refuse a call, or reword its result.
"""

import re
from collections import deque
from typing import Any

from msgspec.structs import replace

from logmine.readers.ending import (
    Ending,
    Notices,
    ended,
    exited,
    is_guards_refusal,
    is_programs_output,
    unstarted,
)
from logmine.readers.loose import as_json, count, exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.readers.pi import AGENT
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import is_unique, nested_request, with_arguments
from logmine.records.call import Call, Origin, Reason, Status, is_mcp, stable_id

_SHELLS = {"bash": "bash", "powershell": "powershell"}
_SESSION_IN_FILE_NAME = re.compile(r"_([0-9a-f-]{36})\.jsonl\Z")
_NESTED_ERROR_CHARS = 500  # pi keeps only the start, so a command's exit line may be lost

_LAST_LINE = re.compile(
    r"(?:\A|\n\n?)Command (?:exited with code (?P<exit>-?\d{1,10})|(?P<aborted>aborted)"
    r"|timed out after [\d.]{1,20} seconds.*|(?P<killed>terminated without an exit code))\s*\Z"
)
_TRAILER = re.compile(r"\n\n(?:\[Showing (?:lines|last) .*\]|Wall time: [\d.]+ seconds)\Z")
_TIMEOUT_BANNER = re.compile(r"\A\[Command timed out after .*\]\n?")
_LONGEST_NOTE = 500
_NOTICES = Notices(
    (Reason.INTERRUPTED, r"Skipped due to queued user message|Operation aborted"
                         r"|Tool execution was aborted|Tool call .{1,200} was not executed"),
    (Reason.HOOK, r"Tool execution was blocked|Extension failed, blocking"),
    (Reason.REJECTED, r"Blocked by user"),
    (Reason.MALFORMED, r'Validation failed for tool "|Tool \S{1,200} not found|Invalid timeout'
                       r"|Edit tool input is invalid"),
)  # fmt: skip
# These tools have few errors of their own. Any other words are an extension's refusal.
_FILE_TOOLS = ("edit", "write", "read")
_FILE_ERROR = re.compile(
    r"(?:Error: )?(?:E[A-Z]{3,12}: |Could not (?:find|edit file)|Found \d+ (?:occurrences|matches)"
    r"|(?:edits\[\d+\]\.)?oldText |edits\[\d+\] and|No changes made|Replacement range is"
    r"|Cannot (?:preserve unchanged|read propert)|(?:Offset|Line) \d+ (?:is beyond|does not exist)"
    r"|(?:File|Path)\b.{0,300} not found|Failed to (?:find|read|write|apply|parse|fetch)"
    r"|The \"\w+\" argument|\d+ lines? ha\w+ changed since)"
)


class PiSession:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._header: dict[str, Any] = {}
        self._awaiting: dict[str, deque[Call]] = {}  # a made-up id can recur in one message

    def take(self, entry: dict[str, Any]) -> None:
        message = mapping(entry.get("message"))
        at = milliseconds(entry.get("timestamp")) or milliseconds(message.get("timestamp"))
        kind = entry.get("type")
        if kind == "session":
            self._header = entry
        elif kind in ("message", "message_end") and message.get("role") == "assistant":
            self._take_requests(message, at, Origin.LOG if kind == "message" else Origin.COPY)
        elif kind in ("message", "message_end") and message.get("role") == "toolResult":
            self._take_result(message, at)

    def _take_requests(self, message: dict[str, Any], at: int | None, origin: Origin) -> None:
        asked: dict[str, deque[Call]] = {}
        for position, block in enumerate(mappings(message.get("content"))):
            if block.get("type") != "toolCall":
                continue
            request = self._request(message, block, position, at)
            if not request.tool or not request.call_id:
                if message.get("stopReason") not in ("aborted", "error"):
                    self._reading.not_understood(AGENT, None)
                continue
            request = self._reading.add(replace(request, origin=origin))
            asked.setdefault(request.call_id, deque()).append(request)
            if message.get("stopReason") in ("aborted", "error"):  # then it runs none of them
                interrupted = Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
                self._reading.add(ended(request, interrupted, at, 0))
        self._awaiting |= asked

    def _request(
        self, message: dict[str, Any], block: dict[str, Any], position: int, at: int | None
    ) -> Call:
        call_id, tool = text(block.get("id")), text(block.get("name"))
        arguments, usage = mapping(block.get("arguments")), mapping(message.get("usage"))
        # A fork copies a message with its time. An entry's own id is too short to be a key.
        message_id = stable_id(
            AGENT, as_json([message.get("timestamp") or at, message.get("content")])
        )
        cwd = text(self._header.get("cwd")) or None
        request = Call(
            id=stable_id(
                AGENT, call_id, *(() if is_unique(call_id) else (message_id, str(position)))
            ),
            agent=AGENT,
            call_id=call_id,
            session_id=self._session_at(at),
            tool=tool,
            shell=_SHELLS.get(tool),
            started_at=at,
            message_id=message_id,
            project=cwd,
            cwd=cwd,
            model=text(message.get("model")) or None,
            input_chars=len(as_json(arguments)),
            input_tokens=count(usage.get("input")) + count(usage.get("cacheWrite")),
            cached_tokens=count(usage.get("cacheRead")),
            output_tokens=count(usage.get("output")),
        )
        if tool == "exec" and "command" in arguments:  # OpenClaw's shell, with results of its own
            self._reading.not_understood(AGENT, None)
        return with_arguments(request, arguments)

    def _session_at(self, at: int | None) -> str:
        """What is older than a fork was copied from the session that its header names."""
        header = self._header
        parent = text(header.get("parentSession") or header.get("branchedFrom"))
        is_copied = at is not None and at < (milliseconds(header.get("timestamp")) or 0)
        named = _SESSION_IN_FILE_NAME.search(parent[-100:]) if is_copied else None
        return named[1] if named else text(header.get("id"))

    def _take_result(self, message: dict[str, Any], at: int | None) -> None:
        if waiting := self._awaiting.get(text(message.get("toolCallId"))):
            request, result = waiting.popleft(), message_of(message)
            details, failed = mapping(message.get("details")), bool(message.get("isError"))
            ending = result_ending(result, request, details, failed=failed)
            self._reading.add(ended(request, ending, at, len(result)))
            for position, entry in enumerate(
                mappings(mapping(message.get("nestedCalls")).get("calls"))
            ):
                self._take_nested(request, position, entry, at)

    def _take_nested(
        self, script: Call, position: int, entry: dict[str, Any], at: int | None
    ) -> None:
        """A call that a `codemode` script made. Of its result, only an error is logged."""
        tool, error = text(entry.get("name")), text(entry.get("error"))
        request = nested_request(script, position, tool, _SHELLS.get(tool), entry.get("arguments"))
        if tool and entry.get("status") in ("ok", "error"):
            details = {"cut": True} if len(error) >= _NESTED_ERROR_CHARS and request.shell else {}
            ending = result_ending(error, request, details, failed=entry["status"] == "error")
            self._reading.add(ended(request, ending, at, len(error)))
        elif tool:
            self._reading.add(request)


def result_ending(result: str, request: Call, details: dict[str, Any], *, failed: bool) -> Ending:
    if not failed:
        return exited(0, _bare(result)) if request.shell else Ending(Status.SUCCEEDED, result)
    if request.shell and (ending := _command_ending(result, details)):
        return ending
    if notice := _NOTICES.ending(result.partition("\n\nReceived arguments:")[0]):
        return notice
    refused = Ending(Status.NOT_RUN, result, Reason.HOOK)
    if details.get("executed") is False or (is_guards_refusal(result) and not is_mcp(request)):
        return refused
    # A call that was refused has no details.
    if request.shell:
        ending = unstarted(result)
        has_run = details or (ending == refused and is_programs_output(result))
        return Ending(Status.FAILED, _bare(result)) if has_run else ending
    if request.tool not in _FILE_TOOLS or details:
        return Ending(Status.FAILED, result)
    is_own = _FILE_ERROR.match(result)  # its next lines may quote the file
    return Ending(Status.FAILED, result.partition("\n")[0]) if is_own else refused


def _command_ending(error: str, details: dict[str, Any]) -> Ending | None:
    last = _LAST_LINE.search(error, max(len(error) - _LONGEST_NOTE, 0))
    output = _bare(error[: last.start()] if last else error)
    if details.get("timedOut") is True or _TIMEOUT_BANNER.match(error):
        return Ending(Status.TIMED_OUT, _TIMEOUT_BANNER.sub("", output))
    if code := exit_code(last and last["exit"]) or exit_code(details.get("exitCode")):
        return exited(code, output)
    if last is None:
        return None
    if last["aborted"]:
        return Ending(Status.NOT_RUN, output, Reason.INTERRUPTED)
    return Ending(Status.FAILED if last["killed"] or last["exit"] else Status.TIMED_OUT, output)


def _bare(output: str) -> str:
    trailer = _TRAILER.search(output, max(len(output) - _LONGEST_NOTE, 0))
    output = output[: trailer.start()] if trailer else output
    return "" if output == "(no output)" else output
