"""Follow the records of one file, and join each result to its request."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from logmine.readers.claude_code import AGENT, endings
from logmine.readers.claude_code.requests import (
    project_of,
    requested_call,
    session_of,
    with_streams_completed,
)
from logmine.readers.claude_code.shapes import (
    Attachment,
    Block,
    Message,
    Record,
    ResultDetails,
    text_of,
)
from logmine.readers.ending import Ending, with_ending
from logmine.readers.loose import embedded, mapping, text
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import is_unique
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, stable_id

_POLLS = frozenset({"TaskOutput", "BashOutput", "AgentOutputTool"})
_STOPS = frozenset({"TaskStop", "KillShell", "KillBash"})
_HOSTED = ("server_tool_use", "mcp_tool_use")  # the provider runs these
# Of requests, and of results that came first. Past this the store joins them, by their id.
_MOST_HELD = 20_000


def follow(records: Iterable[Record], reading: Reading) -> None:
    transcript = _Transcript(reading)
    for record in with_streams_completed(records):
        kind = record.type
        if kind == "progress":
            if not (record.data and isinstance(record.data.message, Record)):
                continue
            record = _in_envelope(record.data.message, record, record.data.agent_id)
            kind = record.type
        if kind == "assistant":
            transcript.take_assistant(record)
        elif kind == "user":
            transcript.take_user(record)
        elif kind == "queue-operation":
            transcript.take_notifications(record, text_of(record.content))
        elif record.attachment:
            transcript.take_attachment(record, record.attachment)
        elif record.is_streamed:
            transcript.take_report(record)
    transcript.join_early_results()


class _Transcript:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._requests: dict[str, Call] = {}
        self._awaiting: dict[str, deque[Call]] = {}  # by ids that are not unique
        self._early_results: list[tuple[Record, Block]] = []
        self._named_tasks: dict[str, str] = {}  # by the id of the call that polls or stops one
        self._tasks = Tasks()

    def take_assistant(self, record: Record) -> None:
        message = record.message
        if not isinstance(message, Message) or isinstance(message.content, str):
            return
        for block in message.content:
            if block.type == "tool_use" and block.id and block.name:
                self._take_request(record, requested_call(record, message, block), block)
            elif block.type.startswith("tool") or (block.name and block.type not in _HOSTED):
                self._reading.not_understood(AGENT, record.version)

    def take_user(self, record: Record) -> None:
        if not isinstance(record.message, Message):
            return
        content, has_result = record.message.content, False
        for block in () if isinstance(content, str) else content:
            if block.type == "tool_result":
                has_result = True
                self._take_result(record, block)
        if not has_result:
            self.take_notifications(record, text_of(content))

    def take_notifications(self, record: Record, content: str) -> None:
        for ending in endings.notified_endings(content):
            self._add_task_ending(record, ending)

    def take_attachment(self, record: Record, attachment: Attachment) -> None:
        call_id = attachment.tool_use_id
        if attachment.type == "queued_command":
            self.take_notifications(record, text_of(attachment.prompt))
        elif attachment.type == "hook_success" and call_id:
            command = _rewritten_command(attachment.stdout or "")
            if command and (request := self._requests.get(call_id) or _stand_in(call_id, record)):
                self._reading.add(replace(request, executed_command=command))

    def take_report(self, record: Record) -> None:
        """Take what only a headless run prints: a task's ending, or the run's refused calls."""
        if record.subtype == "task_notification":
            ending = endings.reported_ending(record.task_id, record.status, record.summary)
            self._add_task_ending(record, ending)
        for denial in record.denials or ():
            request = self._requests.get(denial.tool_use_id)
            call = request and self._reading.calls.get(request.id)
            # The program that hosts the client words its own refusals, so they look like errors.
            if call and call.exit_code is None and call.status in (Status.FAILED, Status.PENDING):
                refused = replace(call, status=Status.NOT_RUN, reason=Reason.UNAPPROVED, output="")
                self._reading.calls[call.id] = refused

    def join_early_results(self) -> None:
        for record, block in self._early_results:
            call_id = block.tool_use_id
            if request := self._requests.get(call_id) or _stand_in(call_id, record):
                self._add_result(record, block, request)
        self._early_results.clear()

    def _take_request(self, record: Record, call: Call, block: Block) -> None:
        if len(self._requests) >= _MOST_HELD:
            self._requests = dict(islice(self._requests.items(), _MOST_HELD // 2, None))
        if record.is_streamed:
            call = self._reading.dated(call)
        request = self._requests[block.id] = self._reading.add(call)
        self._tasks.take_command(call.command)
        if block.name == "BashOutput" or block.name in _STOPS:
            task = self._named_tasks[call.id] = endings.task_named_by(block.input or {})
            if block.name in _STOPS:
                self._tasks.stop(_task_id(record, task))
        if not is_unique(block.id):
            queue = self._awaiting.setdefault(block.id, deque())
            if queue and queue[-1].message_id != request.message_id:
                queue.clear()
            queue.append(request)

    def _take_result(self, record: Record, block: Block) -> None:
        if queue := self._awaiting.get(block.tool_use_id):
            self._add_result(record, block, queue.popleft())
        elif request := self._requests.get(block.tool_use_id):
            self._add_result(record, block, request)
        elif not block.tool_use_id:
            self._reading.not_understood(AGENT, record.version)
        else:
            self._early_results.append((record, block))
            if len(self._early_results) >= _MOST_HELD:
                self.join_early_results()

    def _add_result(self, record: Record, block: Block, request: Call) -> None:
        result = text_of(block.content)
        is_shell = request.shell is not None if request.tool else None
        if block.is_error:
            ending = endings.failed_ending(result, record, request)
            if request.tool in _STOPS:  # the task was over already, or the stop was refused
                self._tasks.withdraw_stop(_task_id(record, self._named_tasks[request.id]))
        elif is_shell or (is_shell is None and _looks_like_a_command(record, block, result)):
            ending = endings.shell_ending(result, record)
            if is_shell and not request.command:
                self._reading.not_understood(AGENT, record.version)
        else:
            ending = endings.tool_ending(result, request)
            self._take_poll(record, result, request)
        if ending.task is None:
            self._reading.add(_ended(request, ending, record, len(result)), request)
        else:
            task_id = _task_id(record, ending.task)
            self._tasks.start(task_id, request)
            launch = replace(request, task_id=task_id)
            self._reading.add(_ended(launch, ending, record, len(ending.output)))

    def _take_poll(self, record: Record, result: str, request: Call) -> None:
        if request.tool == "Read":
            if task := endings.task_of_output_file(request.target):
                self._add_task_ending(record, endings.read_output(result, task))
        elif request.tool in _POLLS if request.tool else result.startswith("<retrieval_status>"):
            task = self._named_tasks.get(request.id)
            self._add_task_ending(record, endings.polled_ending(result, task))

    def _add_task_ending(self, record: Record, ending: Ending | None) -> None:
        if ending and ending.task:
            task_id = _task_id(record, ending.task)
            launch = self._tasks.launch_of(task_id)
            part = _part(launch.id if launch else task_id, record)
            ending = self._tasks.ending(task_id, ending)
            self._reading.add(_ended(part, ending, record, len(ending.output)))


def _in_envelope(inner: Record, outer: Record, agent_id: str | None) -> Record:
    """A subagent's record from inside a progress record, with its parent's session and folder."""
    return replace(
        inner,
        timestamp=inner.timestamp or outer.timestamp,
        session_id=session_of(outer),
        request_session_id=outer.request_session_id,
        forked_from=outer.forked_from,
        agent_id=agent_id,
        is_sidechain=True,
        cwd=outer.cwd,
        version=outer.version,
    )


def _stand_in(call_id: str, record: Record) -> Call | None:
    """What takes the place of a request that may be in another file."""
    return _part(stable_id(AGENT, call_id), record) if is_unique(call_id) else None


def _part(key: str, record: Record) -> Call:
    return Call(id=key, agent=AGENT, session_id=session_of(record), project=project_of(record.cwd))


def _ended(request: Call, ending: Ending, record: Record, output_chars: int) -> Call:
    at = None if ending.status is Status.PENDING else milliseconds(record.timestamp)
    if request.undated and at:  # some streams date only the results
        request, at = replace(request, started_at=at, undated=False), None
    return with_ending(request, ending, at, output_chars)


def _looks_like_a_command(record: Record, block: Block, result: str) -> bool:
    """For a result without its request: other tools leave `is_error` out when they succeed."""
    if block.is_error is None or result.startswith("<retrieval_status>"):
        return False
    details = record.tool_use_result
    if isinstance(details, ResultDetails):
        return details.interrupted is not None or details.background_task_id is not None
    return not details


def _task_id(record: Record, task: str) -> str:
    return stable_id(AGENT, "task", session_of(record), task)


def _rewritten_command(hook_output: str) -> str:
    if "updatedInput" not in hook_output:
        return ""
    decision = mapping(mapping(embedded(hook_output)).get("hookSpecificOutput"))
    return text(mapping(decision.get("updatedInput")).get("command"))
