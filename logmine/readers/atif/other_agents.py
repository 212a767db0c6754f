"""The calls of an agent that logmine has no reader for, judged by the usual forms of a result."""

from __future__ import annotations

import re

from msgspec.structs import replace

from logmine.readers.atif.screen import is_command, outputs_on
from logmine.readers.atif.steps import Exchange, Step
from logmine.readers.ending import Ending, ended, exited
from logmine.readers.loose import as_json, embedded, exit_code, mapping, text
from logmine.readers.reading import Reading
from logmine.readers.request import with_arguments
from logmine.records.call import Call, Reason, Status, stable_id

_SHELL_TOOL = re.compile(
    r"(?i)(?:\w+(?:\.|__))?(?:(?:run|execute|exec)_?)?(?:bash|shell|terminal|exec|command)"
    r"(?:_?(?:command|cmd|ToolCall))?"
)
_NOT_CALLS = ("mark_task_complete",)
_EXIT_KEYS = ("returncode", "exit_code", "exitCode")
_OUTPUT_KEYS = ("output", "output_head", "output_tail", "stdout", "stderr")
# mini-swe-agent
_RETURN_CODE = re.compile(
    r"(?:<exception>(?P<exception>(?s:.*?))</exception>\s*)?<returncode>(?P<exit>-?\d{1,10})"
    r"</returncode>\s*"
)
_OUTPUT_TAGS = re.compile(r"<(output(?:_head|_tail)?)>\n?(.*?)(?:</\1>|\Z)", re.DOTALL)
_KILLED = re.compile(r"The last command <command>(?s:.*)</command> timed out")
# OpenHands and Qwen Code
_TRAILER = re.compile(
    r"(?:\[(?:The command completed|Command finished) with exit code (-?\d{1,10})\.?\]"
    r"(?:\n\[.*\])*|\nExit Code: (-?\d{1,10})\nSignal: .*(?:\n[\w ]+PG?IDs?: .*)+)\s*\Z"
)
_LONGEST_TRAILER = 1_000


def read_calls(steps: list[Step], run: Call, reading: Reading) -> None:
    for step in steps:
        typed = [each for each in step.exchanges if "keystrokes" in each.arguments]
        _take_keystrokes(typed, step, run, reading)
        for each in step.exchanges:
            if not each.tool:
                reading.not_understood(run.agent, run.version)
            elif "keystrokes" not in each.arguments and each.tool not in _NOT_CALLS:
                _take_call(each, run, reading)


def _take_keystrokes(typed: list[Exchange], step: Step, run: Call, reading: Reading) -> None:
    """Terminus types into a terminal and reads the screen, which shows no exit status."""
    screen = "\n".join(filter(None, [*(each.result for each in typed), step.shared_result]))
    typed = [each for each in typed if is_command(text(each.arguments["keystrokes"]))]
    commands = [each.arguments["keystrokes"].strip() for each in typed]
    for each, command, shown in zip(typed, commands, outputs_on(screen, commands), strict=True):
        request = replace(_request(each, run), shell="bash", command=command, cwd=shown.cwd)
        ending = Ending(Status.UNREPORTED, shown.output, None if shown.is_over else Reason.UNSEEN)
        reading.add(ended(request, ending, None, len(shown.output)) if screen else request)


def _take_call(each: Exchange, run: Call, reading: Reading) -> None:
    request, arguments = _request(each, run), each.arguments
    if _SHELL_TOOL.fullmatch(each.tool):
        if str(arguments.get("is_input")).lower() == "true" or arguments.get("command") == "":
            return  # it types into a running command, or waits for one
        if command := text(arguments.get("command") or arguments.get("cmd")):
            request, arguments = replace(request, shell="bash"), {"command": command}
    request = with_arguments(request, arguments)
    if each.result is not None:
        ending = (_command_ending(each) if request.shell else None) or _flagged_ending(
            each, request
        )
        request = ended(request, ending, None, len(each.result))
    reading.add(request)


def _request(each: Exchange, run: Call) -> Call:
    return Call(
        id=stable_id(run.agent, each.id),
        agent=run.agent,
        call_id=each.id,
        tool=each.tool or "bash",
        input_chars=len(as_json(each.arguments)),
    )


def _command_ending(each: Exchange) -> Ending | None:
    result = each.result or ""
    if tagged := _RETURN_CODE.match(result):
        output = "".join(body for _, body in _OUTPUT_TAGS.findall(result, tagged.end()))
        return _ending(exit_code(int(tagged["exit"])), output, tagged["exception"] or "")
    if _KILLED.match(result):
        return Ending(Status.TIMED_OUT, "".join(body for _, body in _OUTPUT_TAGS.findall(result)))
    if trailer := _TRAILER.search(result, max(len(result) - _LONGEST_TRAILER, 0)):
        return _ending(exit_code(int(trailer[1] or trailer[2])), result[: trailer.start()], "")
    body = mapping(embedded(result)) if result.startswith("{") else {}
    streams = [body[key] for key in _OUTPUT_KEYS if isinstance(body.get(key), str)]
    for fields in (body if streams else {}, each.extra, mapping(each.extra.get("metadata"))):
        for key in _EXIT_KEYS:
            if (code := exit_code(fields.get(key))) is not None:
                output = "\n".join(filter(None, streams)) if fields is body else result
                return _ending(code, output, text(body.get("exception_info")))
    return None


def _ending(code: int | None, output: str, exception: str) -> Ending:
    if "timed out" in exception:
        return Ending(Status.TIMED_OUT, output)
    if code == -1:  # the harness's own sign for a command with no exit
        if exception:
            return Ending(Status.FAILED, exception, Reason.NOT_STARTED)
        return Ending(Status.RUNNING, output, Reason.TIMEOUT)
    return exited(code, output)


def _flagged_ending(each: Exchange, request: Call) -> Ending:
    flag = next((each.extra[key] for key in ("is_error", "isError") if key in each.extra), None)
    if flag is True:
        return Ending(Status.FAILED, each.result or "")
    # Many clients leave a command's non-zero exit unflagged.
    is_success = flag is False and not request.shell
    return Ending(Status.SUCCEEDED if is_success else Status.UNREPORTED, each.result or "")
