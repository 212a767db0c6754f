"""Follow the records of one file, and join each result to its request."""

from __future__ import annotations

import re
from collections import deque
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from logmine.readers.claude_code import background
from logmine.readers.claude_code.endings import Ending, failed_ending, shell_ending
from logmine.readers.claude_code.shapes import (
    Attachment,
    Block,
    Message,
    Origin,
    Progress,
    Record,
    Usage,
    count,
    string,
    text_of,
)
from logmine.readers.reading import Reading, milliseconds
from logmine.records.call import Call, Status, stable_id

AGENT = "claude-code"

_SHELLS = {"Bash": "bash", "PowerShell": "powershell"}
_POLLS = frozenset({"TaskOutput", "BashOutput", "AgentOutputTool"})
_TARGETS = ("file_path", "notebook_path", "path", "url", "skill")
_RANDOM_RUN = re.compile(r"[A-Za-z0-9]{12}")
_WORKTREE = re.compile(r"[/\\]\.claude[/\\]worktrees[/\\].*", re.DOTALL)
_NO_USAGE = Usage()


class _Request(NamedTuple):
    """What is needed of a request to understand its result."""

    id: str
    tool: str
    message_id: str | None
    task: str | None


class Transcript:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._requests: dict[str, _Request] = {}
        self._awaiting: dict[str, deque[_Request]] = {}  # of ids that are not unique
        self._early_results: list[tuple[Record, Block]] = []
        self._launches: dict[str, str] = {}

    def take(self, record: Record) -> None:
        if record.type == "progress":
            record = _nested(record)
        message = record.message if isinstance(record.message, Message) else None
        if record.type == "assistant" and message:
            for block in _blocks(message):
                self._take_assistant_block(record, message, block)
        elif record.type == "user" and message:
            results = [block for block in _blocks(message) if block.type == "tool_result"]
            for block in results:
                self._take_result(record, block)
            if not results:
                self._take_notifications(record, message.content)
        elif record.type == "queue-operation":
            self._take_notifications(record, record.content)
        elif isinstance(record.attachment, Attachment):
            self._take_attachment(record, record.attachment)

    def finish(self) -> None:
        for record, block in self._early_results:
            self._add_result(record, block, self._requests.get(block.tool_use_id))

    def _take_assistant_block(self, record: Record, message: Message, block: Block) -> None:
        if block.type == "tool_use" and string(block.id) and string(block.name):
            self._take_request(record, message, block)
        elif str(block.type).startswith("tool_"):
            self._reading.not_understood(AGENT, string(record.version))

    def _take_request(self, record: Record, message: Message, block: Block) -> None:
        self._reading.make_room()
        call = _request(record, message, block)
        arguments = block.input if isinstance(block.input, dict) else {}
        task = string(arguments.get("bash_id")) or background.task_of_output_file(call.target)
        request = self._requests[block.id] = _Request(call.id, block.name, call.message_id, task)
        if not _is_unique(block.id):
            queue = self._awaiting.setdefault(block.id, deque())
            if queue and queue[-1].message_id != request.message_id:
                queue.clear()
            queue.append(request)
        self._reading.add(call)

    def _take_result(self, record: Record, block: Block) -> None:
        if not string(block.tool_use_id):
            self._reading.not_understood(AGENT, string(record.version))
        elif queue := self._awaiting.get(block.tool_use_id):
            self._add_result(record, block, queue.popleft())
        elif request := self._requests.get(block.tool_use_id):
            self._add_result(record, block, request)
        else:
            self._early_results.append((record, block))

    def _add_result(self, record: Record, block: Block, request: _Request | None) -> None:
        if request is None and not _is_unique(block.tool_use_id):
            return
        text = text_of(block.content)
        is_shell = request.tool in _SHELLS if request else None
        if block.is_error is True:
            ending = failed_ending(text, record, is_shell)
        elif is_shell or (request is None and _looks_like_a_command(record, block, text)):
            ending = shell_ending(text, record)
        else:
            ending = Ending(Status.SUCCEEDED)
            self._take_poll(record, text, request)
        id = request.id if request else stable_id(AGENT, block.tool_use_id)
        part = _result(id, record, ending, len(text) if ending.task is None else len(ending.output))
        if ending.task:
            part = replace(part, task_id=_task_id(record, ending.task))
            self._launches[_task_id(record, ending.task)] = id
        self._reading.add(part)

    def _take_poll(self, record: Record, text: str, request: _Request | None) -> None:
        task = request.task if request else None
        if request.tool in _POLLS if request else text.startswith("<retrieval_status>"):
            self._add_task_ending(record, background.polled_ending(text, task))
        elif request and request.tool == "Read" and task:
            self._add_task_ending(record, background.read_output(text, task))

    def _take_notifications(self, record: Record, content: object) -> None:
        for ending in background.notified_endings(text_of(content)):
            self._add_task_ending(record, ending)

    def _add_task_ending(self, record: Record, ending: Ending | None) -> None:
        if ending and ending.task:
            task_id = _task_id(record, ending.task)
            id = self._launches.get(task_id, task_id)
            self._reading.add(_result(id, record, ending, len(ending.output)))

    def _take_attachment(self, record: Record, attachment: Attachment) -> None:
        if attachment.type == "queued_command":
            self._take_notifications(record, attachment.prompt)
        elif attachment.type == "hook_success" and (call_id := string(attachment.tool_use_id)):
            request = self._requests.get(call_id)
            if command := _rewritten_command(attachment.stdout):
                id = request.id if request else stable_id(AGENT, call_id)
                part = _result(id, record, Ending(Status.PENDING), 0)
                self._reading.add(replace(part, executed_command=command))


def _nested(record: Record) -> Record:
    """The subagent's record inside a progress record, with its parent's envelope."""
    if not (isinstance(record.data, Progress) and isinstance(record.data.message, Record)):
        return record
    inner = record.data.message
    return replace(
        record,
        type=inner.type,
        uuid=inner.uuid,
        timestamp=inner.timestamp or record.timestamp,
        agent_id=record.data.agent_id,
        is_sidechain=True,
        message=inner.message,
        tool_use_result=inner.tool_use_result,
        tool_denial_kind=inner.tool_denial_kind,
    )


def _blocks(message: Message) -> list[Block]:
    content = message.content if isinstance(message.content, list) else []
    return [block for block in content if isinstance(block, Block)]


def _request(record: Record, message: Message, block: Block) -> Call:
    arguments: dict[str, Any] = block.input if isinstance(block.input, dict) else {}
    usage = message.usage if isinstance(message.usage, Usage) else _NO_USAGE
    shell = _SHELLS.get(block.name)
    command = string(arguments.get("command")) if shell else None
    key = [block.id]
    if not _is_unique(block.id):  # what a fork keeps, and another call does not share
        key += map(str, (record.uuid, record.timestamp, message.id, block.name, arguments))
    return Call(
        id=stable_id(AGENT, *key),
        agent=AGENT,
        call_id=block.id,
        session_id=_original_session(record),
        tool=block.name,
        shell=shell,
        command=command,
        parameters=() if command else tuple(sorted(arguments)),
        target=None if shell else next(filter(string, map(arguments.get, _TARGETS)), None),
        started_at=milliseconds(record.timestamp),
        subagent_id=string(record.agent_id) or ("sidechain" if record.is_sidechain else ""),
        message_id=string(message.id),
        project=_project(record),
        model=string(message.model),
        version=string(record.version),
        input_chars=sum(len(str(value)) for value in arguments.values()),
        input_tokens=count(usage.input_tokens) + count(usage.cache_creation_input_tokens),
        cached_tokens=count(usage.cache_read_input_tokens),
        output_tokens=count(usage.output_tokens),
    )


def _result(id: str, record: Record, ending: Ending, output_chars: int) -> Call:
    return Call(
        id=id,
        agent=AGENT,
        session_id=_session(record),
        project=_project(record),
        status=ending.status,
        reason=ending.reason,
        exit_code=ending.exit_code,
        finished_at=None if ending.status is Status.PENDING else milliseconds(record.timestamp),
        output=ending.output,
        output_chars=output_chars,
    )


def _looks_like_a_command(record: Record, block: Block, text: str) -> bool:
    """For a result without its request: other tools leave `is_error` out when they succeed."""
    details = record.tool_use_result
    return block.is_error is False and (
        details is None or getattr(details, "interrupted", None) is not None
    ) and not text.startswith("<retrieval_status>")  # fmt: skip


def _is_unique(call_id: str) -> bool:
    """False for the ids of gateways that count (`call_0`, `functions.Bash:1`), and `REDACTED`."""
    return _RANDOM_RUN.search(call_id) is not None and ":" not in call_id


def _session(record: Record) -> str:
    return string(record.session_id) or string(record.streamed_session_id) or ""


def _original_session(record: Record) -> str:
    fork = record.forked_from.session_id if isinstance(record.forked_from, Origin) else None
    return string(record.request_session_id) or string(fork) or _session(record)


def _project(record: Record) -> str | None:
    cwd = string(record.cwd)
    return _WORKTREE.sub("", cwd) if cwd and "worktrees" in cwd else cwd


def _task_id(record: Record, task: str) -> str:
    return stable_id(AGENT, "task", _session(record), task)


def _rewritten_command(hook_output: object) -> str | None:
    try:
        decision = msgspec.json.decode(string(hook_output) or "")
        return string(decision["hookSpecificOutput"]["updatedInput"]["command"])
    except (msgspec.DecodeError, LookupError, TypeError, RecursionError):
        return None
