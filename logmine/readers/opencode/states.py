"""Make out an ending from a tool's state, whose status is `completed` whatever the exit."""

from __future__ import annotations

import re
from typing import Any

from logmine.readers.ending import Ending, exited
from logmine.readers.loose import exit_code, mapping, mappings, text
from logmine.readers.refusals import is_guards_refusal, unstarted
from logmine.records.call import Call, Reason, Status, is_mcp

_FOOTER = re.compile(r"<(bash|shell)_metadata>\n((?:(?!\n<).){0,1000}+)\n</\1_metadata>\s*\Z", re.S)
_OLD_STREAMS = re.compile(r"<stdout>\n(.*)</stdout>\n<stderr>\n", re.DOTALL)
_TRUNCATION_BANNER = re.compile(r"\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n")
_LONGEST_FOOTER = 1100

# What the client says of a call that it stopped or turned away. The first match wins.
_ERRORS = tuple(
    (re.compile(f"(?:Error: )?(?:{pattern})"), status, reason)
    for pattern, status, reason in (
        (r"The user (?:rejected permission|dismissed)|Permission rejected",
         Status.NOT_RUN, Reason.REJECTED),
        (r"The user has specified a rule|The user has specifically restricted"
         r"|Permission denied: \w+\Z|This command references paths outside"
         r"|The user has blocked you from reading", Status.NOT_RUN, Reason.DENIED),
        (r"Tool execution (?:aborted|interrupted)|Command cancelled|The operation was aborted",
         Status.NOT_RUN, Reason.INTERRUPTED),
        (r"The \S{1,200} tool was called with invalid arguments|Invalid (?:tool )?input"
         r"|Invalid arguments for tool|Unknown tool|Model tried to call unavailable tool"
         r"|Invalid timeout value",
         Status.FAILED, Reason.MALFORMED),
    )
)  # fmt: skip
_ERROR_TYPES = {"aborted": Reason.INTERRUPTED, "permission.rejected": Reason.REJECTED}


def result_text(state: dict[str, Any]) -> str:
    """The error or the output. In 2.x a notice about the exit follows it as a second item."""
    error = text(state.get("error")) or text(mapping(state.get("error")).get("message"))
    first = next((text(item.get("text")) for item in mappings(state.get("content"))), "")
    return error or text(state.get("output")) or first


def error_ending(error: str, request: Call, error_type: str = "") -> Ending:
    for pattern, status, reason in _ERRORS:
        if known := pattern.match(error):
            # A rejection goes on with the user's own words, and bad JSON with the whole input.
            kept = known[0] if status is Status.NOT_RUN else error.partition(" Text: ")[0]
            return Ending(status, kept, reason)
    if error_type in _ERROR_TYPES:
        return Ending(Status.NOT_RUN, reason=_ERROR_TYPES[error_type])
    if request.shell and error:  # a command that ran is `completed`, whatever its exit
        return unstarted(error)
    if not is_mcp(request) and is_guards_refusal(error):
        return Ending(Status.NOT_RUN, error, Reason.HOOK)
    return Ending(Status.FAILED, error)


def shell_ending(result: str, metadata: dict[str, Any]) -> Ending:
    if metadata.get("status") == "running":
        return Ending(Status.RUNNING, reason=Reason.BACKGROUND)
    code = exit_code(metadata.get("exit"))
    footer = _FOOTER.search(result, max(len(result) - _LONGEST_FOOTER, 0))
    # With exit 0, such a footer can only be text that the command printed.
    remark = footer[2] if footer and code != 0 else ""
    output = _bare(result[: footer.start()].removesuffix("\n\n") if footer and remark else result)
    if metadata.get("timeout") is True or "after exceeding timeout" in remark:
        return Ending(Status.TIMED_OUT, output)
    if "User aborted the command" in remark or metadata.get("state") == "cancelled":
        return Ending(Status.NOT_RUN, output, Reason.INTERRUPTED)
    if code is None and (metadata.get("signal") or metadata.get("state") == "error"):
        return Ending(Status.FAILED, output)
    return exited(code, output)


def notified_output(notification: str) -> str:
    """The output in the message with which 2.x reports the end of a background command."""
    return notification.partition("\nOutput:\n")[2].removesuffix("\n</background-result>")


def _bare(output: str) -> str:
    if streams := _OLD_STREAMS.match(output):
        return streams[1] + output[streams.end() :].removesuffix("</stderr>")
    if banner := _TRUNCATION_BANNER.match(output):
        return output[banner.end() :]
    return "" if output == "(no output)" else output
