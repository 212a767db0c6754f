"""Make out an ending from a completion, whose `success` is true whatever a command's exit."""

from __future__ import annotations

import re
from typing import Any

from logmine.readers.ending import Ending, exited
from logmine.readers.loose import exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.records.call import Call, Reason, Status

# The client's last line after a command's output. Only a note about its sandbox can follow.
_FOOTER = re.compile(
    r"(?m)^<(?:(?:(?:command with )?\w*[iI]d: .{1,200} )?(?:exited|completed) with exit code "
    r"(?P<exit>-?\d{1,10})"
    r"|(?:command (?P<launched>started in (?:detached )?background )?|waiting for command )with "
    r"\w+Id: (?P<shell>[^\s>]{1,200})(?P<busy> is already running)?.*"
    r"|command (?:with id: .*stopped|detached, .*)|exited with (?P<error>error: .*))>"
    r"(?:\s*^<(?:sandbox |[Tt]his ).*>)*\s*\Z"
)
_LONGEST_FOOTER = 3_000
_PREVIEW = re.compile(r"Output too large to read at once(?s:.{0,1000}?)\nPreview \(.*\):\n")
_SERVER_PREFIX = re.compile(r"MCP server '.{1,200}?': (?:McpError: )?")

# What the client says in place of a result. Each is matched at the start, and the first wins.
_REFUSALS = tuple(
    (re.compile(pattern), reason)
    for pattern, reason in (
        (r"The user rejected|Denied by user", Reason.REJECTED),
        (r"Denied by \w+ hook", Reason.HOOK),
        (r"Permission denied and could not request permission", Reason.UNAPPROVED),
        (r"Permission to run this tool was denied|Command (?:not executed\.|blocked:)",
         Reason.DENIED),
        (r"(?:The )?(?:[Oo]peration|[Tt]ool execution) (?:was )?(?:aborted|cancelled)",
         Reason.INTERRUPTED),
    )
)  # fmt: skip
_REFUSAL_CODES = {"denied": Reason.DENIED, "rejected": Reason.REJECTED}
_PERMISSION_KINDS = {
    "cancelled": Reason.INTERRUPTED,
    "denied-interactively-by-user": Reason.REJECTED,
    "denied-by-permission-request-hook": Reason.HOOK,
    "denied-no-approval-rule-and-could-not-request-from-user": Reason.UNAPPROVED,
}
_MALFORMED = re.compile(
    r'"[\w.]{1,200}": (?:Required|Expected|Invalid)|Multiple validation errors'
    r"|Tool '.{1,200}' does not exist"
)


def result_text(completion: dict[str, Any]) -> str:
    error = completion.get("error")
    said = text(error) or text(mapping(error).get("message"))
    return said or message_of(mapping(completion.get("result")))


def completion_ending(completion: dict[str, Any], request: Call) -> Ending:
    result, has_failed = result_text(completion), completion.get("success") is False
    if request.shell and (ending := shell_ending(completion)):
        return ending
    if request.shell or has_failed:
        code = text(mapping(completion.get("error")).get("code"))
        reasons = (reason for pattern, reason in _REFUSALS if pattern.match(result))
        if reason := next(reasons, _REFUSAL_CODES.get(code)):
            return Ending(Status.NOT_RUN, reason=reason)  # the text can hold the user's own words
    if not has_failed:
        is_known = completion.get("success") is True and not request.shell
        return Ending(Status.SUCCEEDED if is_known else Status.UNREPORTED, _bare(result))
    if _MALFORMED.match(result):
        return Ending(Status.FAILED, result, Reason.MALFORMED)
    if request.shell:  # a hook's refusal has its own code, so the client itself failed
        return Ending(Status.FAILED, result, Reason.NOT_STARTED)
    prefix = _SERVER_PREFIX.match(result)
    return Ending(Status.FAILED, result[prefix.end() :] if prefix else result)


def shell_ending(completion: dict[str, Any]) -> Ending | None:
    """What a command's result, or a later look at its shell, shows. None if it shows no state."""
    result = result_text(completion)
    footer = _FOOTER.search(result, max(len(result) - _LONGEST_FOOTER, 0))
    output = _bare(result[: footer.start()].removesuffix("\n") if footer else result)
    parts = [
        completion.get("shellExecution"),
        *mappings(mapping(completion.get("result")).get("contents")),
    ]
    codes = (exit_code(mapping(part).get("exitCode")) for part in parts)
    if (code := next((code for code in codes if code is not None), None)) is not None:
        return exited(code, output)
    if footer is None:
        return None
    if footer["exit"]:
        return exited(exit_code(int(footer["exit"])), output)
    if footer["busy"] or footer["error"]:
        return Ending(Status.FAILED, footer[0].strip("<>\n"), Reason.NOT_STARTED)
    was_waited_for = footer["shell"] and not footer["launched"]
    reason = Reason.TIMEOUT if was_waited_for else Reason.BACKGROUND
    return Ending(Status.RUNNING, output, reason, task=footer["shell"])


def refusal(permission_kind: str) -> Reason | None:
    default = Reason.DENIED if permission_kind.startswith("denied") else None
    return _PERMISSION_KINDS.get(permission_kind, default)


def _bare(output: str) -> str:
    preview = _PREVIEW.match(output)
    return output[preview.end() :] if preview else output
