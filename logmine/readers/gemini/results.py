"""Make out an ending from a call's result. Its status is `success` whatever the exit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from logmine.readers.ending import Ending, exited
from logmine.readers.loose import exit_code, text
from logmine.records.call import Reason, Status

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


def listed_exits(listing: str) -> Iterator[tuple[str, Ending]]:
    """The process id and ending of each background command that a listing shows as over."""
    _, *listed = _LISTED_EXIT.split(listing)
    for pid, entry in zip(listed[::2], listed[1::2], strict=True):
        if code := _LISTED_CODE.search(entry.partition("\n- [PID ")[0][-_LONGEST_TRAILER:]):
            yield pid, exited(exit_code(int(code[1])), "")


def unwrapped(result: str) -> str:
    for _ in range(2):  # a mask can surround the other wrapper
        if wrapper := _WRAPPER.match(result):
            result = result[wrapper.end() :].rstrip().removesuffix(f"</{wrapper[1]}>")
            result = result.partition(_MASK_FOOTER)[0].removesuffix("\n")
    return result


def call_ending(call: dict[str, Any], result: str, *, failed: bool) -> Ending:
    is_shell, cancelled = call["name"] == SHELL_TOOL, call["status"] == "cancelled"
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
