"""Make out an ending from a result. An extension can refuse a call, or reword its result."""

from __future__ import annotations

import re
from typing import Any

from logmine.readers.ending import Ending, Notices, exited
from logmine.readers.loose import exit_code
from logmine.readers.refusals import is_guards_refusal, is_programs_output, unstarted
from logmine.records.call import Call, Reason, Status, is_mcp

_LAST_LINE = re.compile(
    r"(?:\A|\n\n?)Command (?:exited with code (?P<exit>-?\d{1,10})|(?P<aborted>aborted)"
    r"|timed out after [\d.]{1,20} seconds.*|(?P<killed>terminated without an exit code))\s*\Z"
)
_TRAILER = re.compile(r"\n\n(?:\[Showing (?:lines|last) .*\]|Wall time: [\d.]+ seconds)\Z")
_TIMEOUT_BANNER = re.compile(r"\A\[Command timed out after .*\]\n?")
_LONGEST_NOTE = 500
_NOTICES = Notices(
    (r"Skipped due to queued user message|Operation aborted|Tool execution was aborted"
     r"|Tool call .{1,200} was not executed",
     Status.NOT_RUN, Reason.INTERRUPTED),
    (r"Tool execution was blocked|Extension failed, blocking", Status.NOT_RUN, Reason.HOOK),
    (r"Blocked by user", Status.NOT_RUN, Reason.REJECTED),
    (r'Validation failed for tool "|Tool \S{1,200} not found|Invalid timeout'
     r"|Edit tool input is invalid",
     Status.FAILED, Reason.MALFORMED),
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
