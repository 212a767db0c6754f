"""Make out an ending from a call's result. Its status is `success` whatever the exit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from logmine.readers.ending import UNSEEN, Ending, Notices, exited
from logmine.readers.loose import embedded, exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.readers.refusals import unstarted
from logmine.records.call import Call, Reason, Status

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
    (r"\[Operation Cancelled\] Reason: User (?:denied|did not allow)",
     Status.NOT_RUN, Reason.REJECTED),
    (r"\[Operation Cancelled\]|Command was cancelled by user",
     Status.NOT_RUN, Reason.INTERRUPTED),
    (r"Tool execution (?:for .{1,200} )?denied by policy|Command injection detected"
     r"|Command (?:rejected|substitution|is not allowed)|Shell tool is globally disabled"
     r"|(?:Command[ (]|Tool \W)(?s:.*?)(?:is blocked|not (?:in|on) the [\w ]{0,30}allow)",
     Status.NOT_RUN, Reason.DENIED),
    (r"Tool execution (?:blocked|stopped)|Agent execution stopped by hook",
     Status.NOT_RUN, Reason.HOOK),
    (r"Tool execution for .{1,200} requires user confirmation|Sandbox expansion required",
     Status.NOT_RUN, Reason.UNAPPROVED),
    (r'params\S{0,200} must |Tool ".{1,200}" not found|Invalid parameters'
     r"|Command cannot be empty|Could not identify command root"
     r"|Directory (?:cannot be|must be an) absolute",
     Status.FAILED, Reason.MALFORMED),
)  # fmt: skip


def listed_exits(listing: str) -> Iterator[tuple[str, Ending]]:
    """The process id and ending of each background command that a listing shows as over."""
    _, *listed = _LISTED_EXIT.split(listing)
    for pid, entry in zip(listed[::2], listed[1::2], strict=True):
        if code := _LISTED_CODE.search(entry.partition("\n- [PID ")[0][-_LONGEST_TRAILER:]):
            yield pid, exited(exit_code(int(code[1])), "")


def unwrapped(result: str) -> str:
    if result.endswith("</hook_context>"):
        result = result.rpartition("\n\n<hook_context>")[0] or result
    if note := _REWRITE_NOTE.search(result, max(len(result) - _LONGEST_TRAILER, 0)):
        result = result[: note.start()]
    for _ in range(2):  # a mask can surround the other wrapper
        if wrapper := _WRAPPER.match(result):
            result = result[wrapper.end() :].rstrip().removesuffix(f"</{wrapper[1]}>")
            result = result.partition(_MASK_FOOTER)[0].removesuffix("\n")
    return result


def call_ending(call: dict[str, Any], request: Call, result: str, *, failed: bool) -> Ending:
    displayed = text(call.get("resultDisplay"))
    if call["status"] == "cancelled":
        return _NOTICES.ending(result) or Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
    if request.shell and (ending := _shell_ending(result, displayed) or _NOTICES.ending(result)):
        return ending
    if failed:  # some versions give the model a hook's bare words, and show whose they are
        shown = _NOTICES.ending(displayed)
        is_hooks = shown and shown.reason is Reason.HOOK
        return error_ending(displayed if is_hooks else result or displayed, request)
    # A summary that replaced a command's output is a model's prose, and shows no exit.
    return UNSEEN if request.shell else Ending(Status.SUCCEEDED, result)


def error_ending(error: str, request: Call) -> Ending:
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
