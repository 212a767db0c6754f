"""Turn the client's wording about how a call ended into a status and bare output.

A background command's ending or output comes later: in a notification, a poll or a file's text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from logmine.readers.claude_code.shapes import Record, ResultDetails
from logmine.readers.ending import Ending, Notices, is_guards_refusal, is_persons_remark, unstarted
from logmine.readers.loose import text
from logmine.readers.mcp import shows_failure
from logmine.records.call import Call, Reason, Status, is_mcp, version_numbers

_MARKER_CHARS = 600  # markers open a result; further on they are a program's own words
_EXIT_CODES_SINCE = (2, 0, 30)
_NO_DETAILS = ResultDetails()
_SUCCEEDED = Ending(Status.SUCCEEDED)

_STOPS = Notices(
    (Reason.PARALLEL, r"Sibling tool call errored|Cancelled: parallel tool call"),
    (Reason.REJECTED, r"The user doesn't want to |User (?:rejected|refused|denied|declined) "
        r"|User chose to stay in plan mode|The agent proposed a plan that was rejected"),
    (Reason.INTERRUPTED, r"\[Request interrupted by user|\[Tool call |Interrupted by user"
        r"|Streaming fallback - tool execution discarded|Tool execution was (?:aborted|cancelled)"
        r"|Tool use aborted"),
    (Reason.HOOK, r"PreToolUse:\S+ (?:hook|\[)|Hook PreToolUse:|.*(?i:blocked by (?:a )?hook)"
        r"|Execution stopped by PreToolUse hook"),
    (Reason.UNAPPROVED, r"Claude requested permissions? to|Tool permission (?:request|stream)"
        r"|This (?:\w+ )?command (?:requires approval|contains multiple operations)"
        r"|.*(?:requires?|needs) (?:manual |explicit )?approval[.:]"),
    (Reason.DENIED, r"Permission (?:to use \S+ (?:with|has) |for this (?:action|tool use) was)"
        r"|Permission to (?:use|read|edit|write) .* has been (?:auto-)?denied"
        r"|.*denied by your permission settings|.* was blocked\. For security"
        r"|.*auto mode cannot determine the safety|Auto mode could not evaluate|Blocked: "
        r"|This session is now isolated in|This background session hasn't isolated"),
)  # fmt: skip
_DENIAL_KINDS = {
    "user-rejected": Reason.UNAPPROVED,  # also written when no user was there
    "interrupted": Reason.INTERRUPTED,
    "cancelled": Reason.INTERRUPTED,
}
_EXIT_LINE = re.compile(r"Exit code (-?\d{1,10})[ \t\r]*(?:\n|$)")
_TIMEOUT_LINE = re.compile(r"Command timed out after[ \dhms.]*\n?")
_ABORTED = ("[Request interrupted by user", "<error>Command was aborted before completion")
_MALFORMED = re.compile(r"InputValidationError|(?:Error: )?No such tool available")
_SILENT_FAILURE = "Command failed with no output"
_BACKGROUND = re.compile(
    r"(?m)^Command (?:running in background with|was manually backgrounded by user with"
    r"|(?P<timeout>did not complete within|exceeded the).{0,200}background.{0,10}) ?ID: "
    r"(?P<task>[\w-]+)"
)
_NO_OUTPUT = re.compile(r"\(\w+ completed with no output\)")
_PREVIEW = re.compile(r"<persisted-output>\n.*\n\nPreview \(.*\):\n")
# What follows these is the harness speaking, or the body of an edit.
_SHELL_TRAILERS = ("<system-reminder>", "Shell cwd was reset to ")
_TOOL_TRAILERS = ("<system-reminder>", "\nString: ", "This tool's input schema was not in your")

_NOTIFICATION = "<task-notification>"
_EXIT_IN_SUMMARY = re.compile(r"(?:failed with|completed \()\s?exit code (-?\d{1,10})[^\"]{0,80}$")
_EXIT_CODE = re.compile(r"-?\d{1,10}")
_OUTPUT_FILE = re.compile(r"[/\\]tasks[/\\](b\w+)\.output$")  # an agent's task starts with `a`
_LINE_NUMBER = re.compile(r"(?m)^ {0,8}\d+[\t→]")


def failed_ending(text: str, record: Record, request: Call) -> Ending:
    """The ending of a result that is flagged as an error. Its request may be only a stand-in."""
    may_be_shell = request.shell is not None or request.tool is None
    tagged = text.startswith("<tool_use_error>")
    if tagged:
        text = text.removeprefix("<tool_use_error>").replace("</tool_use_error>", "")
    if may_be_shell and (exit_line := _EXIT_LINE.match(text)):
        return _exited(int(exit_line[1]), text[exit_line.end() :], record)
    if reason := _stop_reason(text, record):
        return Ending(Status.NOT_RUN, reason=reason)
    output = _before(text, _TOOL_TRAILERS)
    if _MALFORMED.match(text):
        return Ending(Status.FAILED, output, Reason.MALFORMED)
    if _TIMEOUT_LINE.match(text):
        return _exited(None, text, record)
    if text.startswith(_SILENT_FAILURE):
        return Ending(Status.FAILED)
    if tagged:
        return Ending(Status.FAILED, output)
    if _is_old(record.version):
        return _refusal(output, request) or Ending(Status.FAILED, output)
    if may_be_shell:  # a command that ran has an exit code
        ending = unstarted(output)
        if request.shell or ending.reason is Reason.NOT_STARTED:
            return ending
    return _refusal(output, request) or Ending(Status.FAILED, output, Reason.UNMARKED)


def tool_ending(text: str, request: Call) -> Ending:
    """The ending of a tool that is not a shell, whose result is not flagged as an error."""
    if is_mcp(request) and shows_failure(request, text):
        return Ending(Status.SUCCEEDED, _before(text, _TOOL_TRAILERS))
    return _SUCCEEDED


def shell_ending(text: str, record: Record) -> Ending:
    """The ending of a command whose result is not flagged as an error."""
    given = record.tool_use_result
    details = given if isinstance(given, ResultDetails) else _NO_DETAILS
    if details.interrupted:
        return Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
    if "ID: " in text and (notice := _BACKGROUND.search(text)):
        # A subagent's results have no details, and a program may print the same words.
        is_notice = details is _NO_DETAILS or notice.start() == 0 or details.background_task_id
        if is_notice and text.count("\n", notice.start()) < 4:
            timed_out = notice["timeout"] or details.timed_out_after_ms
            reason = Reason.TIMEOUT if timed_out else Reason.BACKGROUND
            output = text[: notice.start()].rstrip()
            return Ending(Status.RUNNING, output, reason, task=notice["task"])
    if task := details.background_task_id:
        return Ending(Status.RUNNING, reason=Reason.BACKGROUND, task=task)
    output = _shell_output(text)
    if details.return_code_interpretation:
        return Ending(Status.SUCCEEDED, output, Reason.PARDONED, exit_code=1)
    return Ending(Status.SUCCEEDED, output, exit_code=0)


def _exited(exit_code: int | None, text: str, record: Record) -> Ending:
    if timeout := _TIMEOUT_LINE.match(text):
        return Ending(Status.TIMED_OUT, _shell_output(text[timeout.end() :]), exit_code=exit_code)
    if text.startswith(_ABORTED) or record.tool_denial_kind:
        return Ending(Status.NOT_RUN, reason=Reason.INTERRUPTED)
    return Ending(Status.FAILED, _shell_output(text), exit_code=exit_code)


def _stop_reason(text: str, record: Record) -> Reason | None:
    if record.tool_call_ended == "stopped_during_run":
        return Reason.INTERRUPTED
    if stop := _STOPS.ending(text[:_MARKER_CHARS]):
        return stop.reason
    if kind := record.tool_denial_kind:
        return _DENIAL_KINDS.get(kind, Reason.DENIED)
    return None


def _refusal(text: str, request: Call) -> Ending | None:
    """An editor that hosts the client logs a user's reason for saying no as the bare error."""
    if request.tool is None or is_mcp(request):  # a server may word its errors in any way
        return None
    if is_guards_refusal(text):
        return Ending(Status.NOT_RUN, text, Reason.HOOK)
    return Ending(Status.NOT_RUN, reason=Reason.REJECTED) if is_persons_remark(text) else None


def _shell_output(text: str) -> str:
    if text.startswith(("(", "<")):
        if _NO_OUTPUT.fullmatch(text):
            return ""
        if preview := _PREVIEW.match(text):
            return text[preview.end() :].rpartition("</persisted-output>")[0].removesuffix("...\n")
    return _before(text, _SHELL_TRAILERS)


def _before(text: str, trailers: tuple[str, ...]) -> str:
    for trailer in trailers:
        position = text.find(trailer)
        if position == 0 or (position > 0 and "\n" in (trailer[0], text[position - 1])):
            text = text[:position].rstrip()
    return text


@lru_cache(maxsize=256)
def _is_old(version: str | None) -> bool:
    """Whether the client may have logged a failed command without its exit code."""
    return version_numbers(version) < _EXIT_CODES_SINCE


def notified_endings(result: str) -> Iterator[Ending]:
    if not result.lstrip().startswith((_NOTIFICATION, "<system-reminder>", "[SYSTEM NOTIFICATION")):
        return
    for notification in result.split(_NOTIFICATION)[1:]:
        task, summary = _tag(notification, "task-id"), _tag(notification, "summary")
        if ending := reported_ending(task, _tag(notification, "status"), summary):
            yield ending


def reported_ending(task: str | None, status: str | None, summary: str | None) -> Ending | None:
    """What a notification says, if it is about a command and not about a subagent."""
    if not (task and summary and summary.startswith("Background ")):
        return None
    exit_code = _EXIT_IN_SUMMARY.search(summary[-200:])
    return _ending(task, status or "", exit_code[1] if exit_code else "")


def polled_ending(result: str, task: str | None) -> Ending | None:
    """What a TaskOutput or BashOutput result says. The latter's task is named by its request."""
    header = result[:1000].partition("<output>")[0].partition("<stdout>")[0]
    task = _tag(header, "task_id") or task
    if not task or _tag(header, "task_type") not in ("", "local_bash"):
        return None
    streams = [_tag(result, "output")] if "<task_id>" in header else []
    streams = streams or [_tag(result, "stdout"), _tag(result, "stderr")]
    ending = _ending(task, _tag(header, "status"), _tag(header, "exit_code"))
    return replace(ending, output="\n".join(filter(None, streams)))


def task_named_by(arguments: dict[str, Any]) -> str:
    return text(arguments.get("task_id") or arguments.get("shell_id") or arguments.get("bash_id"))


def task_of_output_file(path: str | None) -> str | None:
    match = _OUTPUT_FILE.search(path) if path and path.endswith(".output") else None
    return match[1] if match else None


def read_output(result: str, task: str) -> Ending:
    """A task's output file, as the Read tool shows it. It says nothing of the ending."""
    output = _LINE_NUMBER.sub("", result.partition("<system-reminder>")[0]).rstrip()
    return Ending(Status.PENDING, output=output, task=task)


def _ending(task: str, status: str, exit_text: str) -> Ending:
    exit_code = int(exit_text) if _EXIT_CODE.fullmatch(exit_text) else None
    if status == "failed":
        return Ending(Status.FAILED, exit_code=exit_code, task=task)
    if status == "completed":
        reason = Reason.PARDONED if exit_code else None
        return Ending(Status.SUCCEEDED, reason=reason, exit_code=exit_code, task=task)
    return Ending(Status.PENDING, task=task)  # still running, or stopped by the agent


def _tag(result: str, name: str) -> str:
    return result.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()
