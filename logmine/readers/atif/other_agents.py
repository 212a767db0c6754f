"""The calls of an agent that logmine has no reader for, judged by the usual forms of a result."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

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

_PROMPT = re.compile(
    r"(?m)(?:\([\w.-]{1,60}\) )?(?:[\w.-]{1,60}@[\w.-]{1,80}:(?P<cwd>[~/][^\n#$]{0,200})"
    r"|^(?:ba)?sh-[\d.]{1,10})[#$](?: |$)"
)
_BARE_PROMPT = re.compile(r"(?m)^[#$](?P<cwd>)(?: |$)")
_HEADING = re.compile(r"(?m)^(?:New Terminal Output|Current Terminal Screen):\n")
_KEY = re.compile(r"[CM]-\S|\^\w|Enter|Escape|Tab|Space|Up|Down|Left|Right|[^w]|:(?:q!?|wq|x)")
_WAIT = "; tmux wait -S done"  # what the agent adds to a command that it waits for
_CLOSING_REMARK = "\n\nAre you sure you want to mark the task as complete?"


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
    typed = [each for each in typed if _is_command(text(each.arguments["keystrokes"]))]
    commands = [each.arguments["keystrokes"].strip() for each in typed]
    for each, command, shown in zip(typed, commands, _outputs_on(screen, commands), strict=True):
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


@dataclass
class Shown:
    output: str = ""
    cwd: str | None = None
    is_over: bool = False  # a prompt follows it


def _is_command(keystrokes: str) -> bool:
    """Whether this is more than a wait, or a single key for a program that is running."""
    return bool(keystrokes.strip()) and not _KEY.fullmatch(keystrokes.strip())


def _outputs_on(screen: str, commands: list[str]) -> list[Shown]:
    """What stands between each command's echo and the next prompt. Empty if it is not in sight."""
    screen = _HEADING.split(screen.partition(_CLOSING_REMARK)[0], maxsplit=1)[-1].lstrip("\n")
    pattern = _PROMPT if _PROMPT.search(screen) else _BARE_PROMPT
    top, *pieces = pattern.split(screen.replace(_WAIT, ""))
    sections = [(None, top), *zip(pieces[::2], pieces[1::2], strict=True)]
    typed = [
        (n, line.strip()) for n, command in enumerate(commands) for line in command.split("\n")
    ]
    shown = [Shown() for _ in commands]
    is_over: dict[int, bool] = {}  # by the last of a command's lines that is in sight
    # From the bottom, since the top of a screen can show an earlier run of the same command.
    for below, (cwd, section) in enumerate(reversed(sections)):
        echo, _, rest = section.partition("\n")
        place = _last_place(echo.strip(), typed)
        if place is not None:
            number, line = typed[place]
            del typed[place:]
            output = _without_echo(rest, line[len(echo.strip()) :]) + shown[number].output
            shown[number] = Shown(output, cwd or None, is_over.setdefault(number, below > 0))
    if len(commands) == 1 and shown[0] == Shown() and typed and len(sections) <= 2:
        return [Shown(_without_echo(top, ""), None, bool(pieces))]  # its echo has scrolled away
    return shown


def _last_place(echo: str, typed: list[tuple[int, str]]) -> int | None:
    """A line that is wider than the screen wraps, so its echo is only its start."""
    places = reversed(range(len(typed))) if echo else ()
    return next((place for place in places if typed[place][1].startswith(echo)), None)


def _without_echo(text: str, wrapped: str) -> str:
    """The output after the rest of a wrapped line, and after the lines of a heredoc."""
    lines = text.rstrip().splitlines()
    skipped = 0
    for line in lines:
        if line.strip() and wrapped.lstrip().startswith(line.strip()):
            wrapped = wrapped.lstrip()[len(line.strip()) :]
        elif not line.startswith("> ") and line != ">":
            break
        skipped += 1
    return "".join(line + "\n" for line in lines[skipped:])
