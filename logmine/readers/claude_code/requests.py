"""Turn a `tool_use` block into a call, with what a headless run says only once."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from logmine.readers.claude_code import AGENT
from logmine.readers.claude_code.shapes import Attachment, Block, Message, Record, ResultNote, Usage
from logmine.readers.loose import as_json
from logmine.readers.reading import milliseconds
from logmine.readers.request import is_unique, with_arguments
from logmine.records.call import Call, Origin, stable_id

_SHELLS = {"Bash": "bash", "PowerShell": "powershell"}
_TARGETS = ("file_path", "notebook_path", "path", "url", "skill")
_WORKTREE = re.compile(r"[/\\]\.claude[/\\]worktrees[/\\].*", re.DOTALL)
_NO_USAGE = Usage()
_NO_NOTE = ResultNote()


def requested_call(record: Record, message: Message, block: Block) -> Call:
    arguments = block.input or {}
    usage = message.usage or _NO_USAGE
    if is_unique(block.id):
        key = stable_id(AGENT, block.id)
    else:  # add what a fork keeps, and another call does not share
        marks = [record.uuid, record.timestamp, message.id, block.name, arguments]
        key = stable_id(AGENT, block.id, as_json(marks))
    forked_from = record.forked_from.session_id if record.forked_from else None
    call = Call(
        id=key,
        agent=AGENT,
        call_id=block.id,
        session_id=record.request_session_id or forked_from or session_of(record),
        tool=block.name,
        shell=_SHELLS.get(block.name),
        started_at=milliseconds(record.timestamp),
        origin=Origin.COPY if record.is_streamed else Origin.LOG,
        subagent_id=record.agent_id or ("sidechain" if record.is_sidechain else ""),
        message_id=message.id or None,
        project=project_of(record.cwd),
        cwd=record.cwd or None,
        model=message.model or None,
        version=record.version or None,
        input_chars=_size(arguments),
        input_tokens=(usage.input_tokens or 0) + (usage.cache_creation_input_tokens or 0),
        cached_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=usage.output_tokens or 0,
    )
    return with_arguments(call, arguments, _TARGETS)


def session_of(record: Record) -> str:
    return record.session_id or record.streamed_session_id or ""


@lru_cache(maxsize=64)
def project_of(cwd: str | None) -> str | None:
    """A worktree that the client made belongs to its parent project."""
    return _WORKTREE.sub("", cwd) if cwd else None


def _size(arguments: dict[str, Any]) -> int:
    try:
        return sum(map(len, map(str, arguments.values())))
    except RecursionError:
        return 0


def with_streams_completed(records: Iterable[Record]) -> Iterator[Record]:
    """A stream names its folder and version once, and has other names for the rest."""
    start = Record()
    rewrites: list[str] = []  # the output of hooks, which does not say what call it is about
    for record in records:
        if record.session_id or not record.is_streamed:
            yield record
            continue
        if record.subtype == "init":
            start = record
        elif record.subtype == "hook_response" and "updatedInput" in (record.stdout or ""):
            rewrites.append(record.stdout or "")
        notes = record.result_notes or ()
        note = notes[0] if len(notes) == 1 else _NO_NOTE
        yield replace(
            record,
            cwd=record.cwd or start.cwd,
            version=record.version or start.client_version,
            agent_id=record.agent_id or record.launching_call_id,
            tool_use_result=record.tool_use_result or record.streamed_result,
            tool_denial_kind=record.tool_denial_kind or note.non_execution_kind,
        )
        if note.input_changed:
            if len(rewrites) == 1:
                hook = Attachment(type="hook_success", stdout=rewrites[0], tool_use_id=note.id)
                yield replace(record, type="attachment", attachment=hook)
            rewrites.clear()
