"""The three ways in which the ending or output of a background command reaches the log."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from logmine.readers.ending import Ending
from logmine.readers.loose import text
from logmine.records.call import Reason, Status

_NOTIFICATION = "<task-notification>"
_EXIT_IN_SUMMARY = re.compile(r"(?:failed with|completed \()\s?exit code (-?\d{1,10})[^\"]{0,80}$")
_EXIT_CODE = re.compile(r"-?\d{1,10}")
_OUTPUT_FILE = re.compile(r"[/\\]tasks[/\\](b\w+)\.output$")  # an agent's task starts with `a`
_LINE_NUMBER = re.compile(r"(?m)^ {0,8}\d+[\t→]")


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
