"""Code mode: the model writes JavaScript, and the calls are what that script does.

A script is not a call, and "Script completed" says nothing of its commands. Where the rollout
has an item for each command, the items are the calls. Where it has none, the calls are read from
the script's source and from what it printed. A command must never be counted both ways, even if
the log is read between its script and its item.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from logmine.readers.codex import AGENT, results
from logmine.readers.codex.commands import as_requested
from logmine.readers.codex.results import Chunk
from logmine.readers.codex.scripts import Printout, ToolUse, tool_uses
from logmine.readers.codex.thread import CodexMessage, Thread
from logmine.readers.ending import UNSEEN, Ending
from logmine.readers.request import escalation
from logmine.records.call import Call, Reason, Status, stable_id

_HEADER = re.compile(
    r"Script (?:running with cell ID (?P<cell>\S{1,40})|(?P<state>\w{1,20}))\n"
    r"(?:Wall time:? (?P<seconds>\d{1,9}(?:\.\d{1,9})?) seconds\n)?(?:Output:\n?)?"
)
_ERROR_START = "Script error:\n"
_DEFAULT_YIELD_MS = 10_000
_SHORTEST_YIELD_MS = 250
_ROUNDING_MS = 50


@dataclass
class Script:
    request: Call
    message: CodexMessage
    uses: list[ToolUse]
    printed: Printout
    error: str = ""
    milliseconds: float = 0
    has_yielded: bool = False
    has_begun: bool = True
    finished_at: int | None = None
    stopped: int | None = None  # the position of the use that the harness turned away
    itemised: set[str] = field(default_factory=set)  # its commands that have had an item


class CodeMode:
    def __init__(self, thread: Thread) -> None:
        self.expects_items = False
        self._thread = thread
        self._has_items = False
        self._lacks_items = False
        self._undecided: list[Script] = []
        self._latest: Script | None = None
        self._by_command: dict[str, Script] = {}
        self._cells: dict[str, Script] = {}

    def start(self, request: Call, message: CodexMessage, source: str) -> Script:
        script = self._latest = Script(request, message, tool_uses(source), Printout(source, []))
        for use in script.uses:
            if command := use.arguments.get("cmd"):
                self._by_command[command] = script
            elif use.tool == "write_stdin":
                keys = use.arguments.get("chars", "")
                self._thread.take_keys(use.arguments.get("session_id"), keys)
        return script

    def waited_for(self, cell: str | None) -> Script | None:
        return self._cells.get(cell or "")

    def adopt(self, request: Call, command: str | None = None) -> Call:
        """Issue a call that is known only from its item, which does not name its script."""
        self._has_items |= command is not None
        script = self._by_command.get(command or "")
        if script is None or (command in script.itemised and script is not self._latest):
            script = self._latest
        if script is None:
            return self._thread.issue(request, CodexMessage(request.id))
        script.itemised.add(command or "")
        for use in script.uses if command else ():
            if use.arguments.get("cmd", command) == command and use.tool == "exec_command":
                request = replace(request, arguments=escalation(use.arguments))
        if len(script.uses) == 1 and len(script.itemised) == 1:
            # An item's own clock starts when a quick command is already over.
            request = replace(request, started_at=script.request.started_at)
        return self._thread.issue(request, script.message)

    def take_output(self, script: Script, blocks: list[str], at: int | None) -> None:
        first = blocks[0] if blocks else ""
        header = _HEADER.match(first)
        if header is None:
            script.error, script.has_begun = first, False
            if results.notice(first) is None:
                self._thread.not_understood()
        else:
            script.milliseconds += float(header["seconds"] or "nan") * 1000
            rest = first[header.end() :]
            for block in [rest, *blocks[1:]] if rest else blocks[1:]:
                printed, failed, script.error = block.partition(_ERROR_START)
                if printed or not failed:
                    script.printed.blocks.append(printed)
            if header["state"] == "terminated":
                script.error = header[0]
            if header["cell"]:
                self._cells[header["cell"]] = script
                script.has_yielded = True
                return
        script.finished_at = at
        self._finish(script)

    def _finish(self, script: Script) -> None:
        self._issue_stopped(script)
        if self._has_items:
            return
        self._undecided.append(script)
        if not self.expects_items or _outlasted_its_commands(script):
            self._lacks_items = True
        if self._lacks_items:
            for waiting in self._undecided:
                self._issue_from_source(waiting)
            self._undecided.clear()

    def _issue_stopped(self, script: Script) -> None:
        """Issue the call that the harness turned away. It has no item, only the script's error."""
        ending = results.notice(script.error.removeprefix("Error: "))
        if ending is None:
            return
        tool = "apply_patch" if "patch" in script.error[:20] else "exec_command"
        is_unexplained = ending.status is Status.FAILED and not (ending.reason or ending.exit_code)
        if is_unexplained and tool == "exec_command":
            if script.has_begun:
                return  # the script itself threw
            ending = Ending(Status.FAILED, ending.output, Reason.NOT_STARTED)
        may_have_started = ending.exit_code is not None or ending.reason is Reason.INTERRUPTED
        if may_have_started and self.expects_items:
            return  # its item tells of it
        suspects = [
            (position, use)
            for position, use in enumerate(script.uses)
            if use.tool == tool and use.arguments.get("cmd") not in script.itemised
        ]
        named = [pair for pair in suspects if _is_named(pair[1], script.error)]
        if len(suspects) != 1 and not named:
            return
        position, use = max(named or suspects, key=lambda p: len(p[1].arguments.get("cmd", "")))
        script.stopped = position
        request = self._issue(script, position, use)
        self._thread.end(request, ending, script.finished_at, len(script.error))

    def _issue_from_source(self, script: Script) -> None:
        at = script.finished_at
        for position, (use, shown) in enumerate(zip(script.uses, _shown(script), strict=True)):
            if use.tool == "write_stdin" and shown:
                self._thread.take_poll(
                    use.arguments.get("session_id"), shown, at, len(shown.output)
                )
            elif use.tool == "exec_command" and "cmd" in use.arguments:
                request = self._issue(script, position, use)
                if shown and position != script.stopped:
                    self._thread.take_first_chunk(request, shown, at, len(shown.output))
                elif position != script.stopped:
                    self._thread.end(request, UNSEEN, at, 0)
            elif use.tool == "exec_command":
                self._thread.not_understood()

    def _issue(self, script: Script, position: int, use: ToolUse) -> Call:
        request = replace(
            script.request,
            id=stable_id(AGENT, script.request.id, str(position)),
            tool=use.tool,
            input_chars=sum(map(len, use.arguments.values())),
        )
        return self._thread.issue(as_requested(request, use.arguments), script.message)


def _is_named(use: ToolUse, error: str) -> bool:
    return "cmd" in use.arguments and use.arguments["cmd"] in error[:10_000]


def _outlasted_its_commands(script: Script) -> bool:
    """Whether the script ran a command to its end, so that any item would have been logged."""
    commands = [use for use in script.uses if use.tool == "exec_command"]
    if script.error or not commands:
        return False
    pairs = zip(script.uses, _shown(script), strict=True)
    if any(use in commands and shown and shown.exit_code is not None for use, shown in pairs):
        return True
    return script.milliseconds < min(map(_yield_ms, commands)) * 0.8  # the time is rounded


def _yield_ms(use: ToolUse) -> int:
    """How long a command may run before the script goes on without it."""
    given = use.arguments.get("yield_time_ms", "")[:9]
    return max(int(given), _SHORTEST_YIELD_MS) if given.isdecimal() else _DEFAULT_YIELD_MS


def _shown(script: Script) -> Sequence[Chunk | None]:
    """What the script printed for each tool that it used, if the two can be paired off."""
    is_cut_short = script.error and len(script.printed.blocks) < len(script.uses)
    chunks = None if is_cut_short else script.printed.chunks(len(script.uses))
    if chunks is None:
        return [None] * len(script.uses)
    return [
        replace(chunk, process=use.arguments.get("session_id", ""))
        if chunk.exit_code is None and chunk.process is None and _may_run_on(use, script)
        else chunk
        for use, chunk in zip(script.uses, chunks, strict=True)
    ]


def _may_run_on(use: ToolUse, script: Script) -> bool:
    """Whether the script waited so long that it may have gone on without the command's end."""
    if ".session_id" in script.printed.source:  # then it would have said so
        return False
    waited, start, end = script.milliseconds, script.request.started_at, script.finished_at
    if script.has_yielded:  # the time between two waits is in neither's result
        waited = end - start if start and end and end > start else math.inf
    return waited >= _yield_ms(use) - _ROUNDING_MS
