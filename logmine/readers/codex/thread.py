"""What is known of a Codex thread so far, and the one way that its calls reach the reading.

Parts are only ever added, never taken back. What a prefix of a rollout gives is therefore a
subset of what the whole gives, and a log read in steps ends up the same as one read at once.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from logmine.readers.codex import AGENT
from logmine.readers.codex.results import Chunk
from logmine.readers.ending import Ending, ended
from logmine.readers.loose import mapping, text
from logmine.readers.reading import Reading, excerpt
from logmine.readers.request import is_unique, with_usage
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, stable_id

USAGE = ("input_tokens", "cached_input_tokens", "output_tokens")
# Up to 0.5x, a response's usage is logged before its calls; later it follows them.
_USAGE_COMES_FIRST = re.compile(r"0\.[1-5]\d\.")
_CTRL_C = re.compile("[\x03\x1c]")  # or Ctrl-\
_POLLED_CHARS = 10_000  # kept of each end of a running process's output


@dataclass
class CodexMessage:
    """One response of the model: the calls issued together, and what they cost."""

    id: str
    usage: dict[str, Any] | None = None
    call_ids: list[str] = field(default_factory=list)
    answered: bool = False


@dataclass
class _Process:
    request: Call
    id: str = ""
    output: str = ""
    output_chars: int = 0


class Thread:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.session_id = ""
        self.subagent_id = ""
        self.project: str | None = None
        self.cwd: str | None = None
        self.model: str | None = None
        self.tasks = Tasks()  # by the id of the process
        self.version: str | None = None
        self._thread_ids: set[str] = set()
        self._latest_thread_id = ""
        self._has_calls = False
        self._occurrences: Counter[str] = Counter()
        self._message: CodexMessage | None = None
        self._early_usage: dict[str, Any] | None = None
        self._processes: dict[str, _Process] = {}

    def take_header(self, header: dict[str, Any]) -> None:
        thread_id = text(header.get("id"))
        # A fork opens with its own header and then replays its ancestors'.
        first = not self._thread_ids
        joined_on = thread_id not in self._thread_ids and self._has_calls
        if first or joined_on:
            spawn = mapping(mapping(header.get("source")).get("subagent")).get("thread_spawn")
            parent = text(mapping(spawn).get("parent_thread_id"))
            root = text(header.get("session_id"))
            self.session_id = (root if root != thread_id else "") or parent or thread_id
            self.subagent_id = thread_id if thread_id != self.session_id else ""
            self.project = self.cwd = text(header.get("cwd")) or None
        if thread_id == (self.subagent_id or self.session_id):
            self.version = text(header.get("cli_version")) or None
        self._thread_ids.add(thread_id)
        self._latest_thread_id = thread_id

    def take_context(self, context: dict[str, Any]) -> None:
        self.model = text(context.get("model")) or self.model
        self.cwd = text(context.get("cwd")) or self.cwd
        self.project = self.project or self.cwd

    def take_usage(self, usage: dict[str, Any]) -> None:
        if _USAGE_COMES_FIRST.match(self.version or ""):
            self._early_usage, self._message = usage, None
        elif self._message and self._message.usage is None and usage:
            self._message.usage = usage
            for key in self._message.call_ids:
                self._reading.add(_with_usage(Call(id=key, agent=AGENT), usage))

    def end_turn(self) -> None:
        self._message = self._early_usage = None

    def message(self, first_id: str) -> CodexMessage:
        """The message that a new call belongs to."""
        if self._message is None or self._message.answered:
            self._message = CodexMessage(first_id, self._early_usage)
            self._early_usage = None
        return self._message

    def new_call(self, call_id: str, tool: str, arguments: str, at: int | None) -> Call:
        key = stable_id(AGENT, call_id)
        if not is_unique(call_id):
            # Replayed records follow their own thread's header, so a fork's copy gets this key too.
            key = stable_id(AGENT, self._latest_thread_id or str(at), call_id, tool, arguments)
            self._occurrences[key] += 1
            key = stable_id(AGENT, key, str(self._occurrences[key]))
        return Call(
            id=key,
            agent=AGENT,
            call_id=call_id,
            session_id=self.session_id,
            subagent_id=self.subagent_id,
            tool=tool,
            started_at=at,
            project=self.project,
            cwd=self.cwd,
            model=self.model,
            version=self.version,
            input_chars=len(arguments),
        )

    def issue(self, request: Call, message: CodexMessage) -> Call:
        request = _with_usage(replace(request, message_id=message.id), message.usage or {})
        message.call_ids.append(request.id)
        self._has_calls = True
        self.tasks.take_command(request.command)
        return self._reading.add(request)

    def end(self, request: Call, ending: Ending, at: int | None, output_chars: int) -> None:
        self._reading.add(ended(request, ending, at, output_chars), request)

    def take_first_chunk(self, request: Call, chunk: Chunk, at: int | None, size: int) -> None:
        self._advance(_Process(request), chunk, at, size)

    def take_keys(self, process_id: str | None, keys: str) -> None:
        """Take what the agent types into a process. If it types on, Ctrl-C did not end that."""
        if process_id and _CTRL_C.search(keys):
            self.tasks.stop(process_id)
        elif process_id and keys:
            self.tasks.withdraw_stop(process_id)

    def take_poll(self, process_id: str | None, chunk: Chunk, at: int | None, size: int) -> None:
        """Give a poll's output and exit to the command that it polls."""
        if process := self._processes.pop(process_id or "", None):
            self._advance(process, chunk, at, size)

    def take_orphan(self, call_id: str, chunk: Chunk, at: int | None, size: int) -> None:
        """Take a result whose request may be in another piece of the log."""
        if is_unique(call_id):
            part = Call(id=stable_id(AGENT, call_id), agent=AGENT, shell="bash")
            part = ended(part, chunk.ending(chunk.output), at, size)
            self._reading.add(replace(part, shell=None))

    def damaged(self, call: Call) -> None:
        self._reading.warn(
            f"has a damaged line: part of call {call.call_id[:60]} is not valid JSON"
        )

    def not_understood(self) -> None:
        self._reading.not_understood(AGENT, self.version)

    def _advance(self, process: _Process, chunk: Chunk, at: int | None, size: int) -> None:
        output = process.output + chunk.output
        process.output_chars += size
        ending = self.tasks.ending(process.id, chunk.ending(output))
        self.end(process.request, ending, at, process.output_chars)
        if chunk.exit_code is None and chunk.process:
            process.id = chunk.process
            self.tasks.start(process.id, process.request)
            process.output = excerpt(output, _POLLED_CHARS, _POLLED_CHARS)
            self._processes[chunk.process] = process


def _with_usage(call: Call, usage: dict[str, Any]) -> Call:
    return with_usage(call, *map(usage.get, USAGE))
