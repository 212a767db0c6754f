"""The fields that logmine reads from a record. msgspec skips the rest without building it.

These are the usual types. A record with others takes a slower path, and loses only those fields.
"""

from __future__ import annotations

from typing import Any

import msgspec
from msgspec import Raw, Struct, field


class Usage(Struct, gc=False):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class Text(Struct, gc=False):
    text: str | None = None


class Block(Struct, gc=False):
    type: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] | None = None
    tool_use_id: str = ""
    content: str | list[Text] | Text | None = None
    is_error: bool | None = None
    text: str | None = None


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] = ""
    usage: Usage | None = None


class ResultDetails(Struct, gc=False, rename="camel"):
    interrupted: bool | None = None
    return_code_interpretation: str | None = None
    background_task_id: str | None = None
    timed_out_after_ms: float | None = None


class Attachment(Struct, gc=False):
    type: str = ""
    prompt: str | list[Text] | None = None
    stdout: str | None = None
    tool_use_id: str = field(default="", name="toolUseID")


class Fork(Struct, gc=False, rename="camel"):
    session_id: str | None = None


class ResultNote(Struct, gc=False):
    id: str = ""
    non_execution_kind: str | None = None
    input_changed: bool | None = None


class Denial(Struct, gc=False):
    tool_use_id: str = ""


class Progress(Struct, gc=False, rename="camel"):
    agent_id: str | None = None
    message: Record | str | None = None


class Record(Struct, gc=False, rename="camel"):
    # In the order of a transcript, since msgspec looks for a key among the next fields first.
    is_sidechain: bool | None = None
    cwd: str | None = None
    session_id: str | None = None
    version: str | None = None
    agent_id: str | None = None
    type: str = ""
    data: Progress | None = None
    message: Message | str | None = None
    uuid: str | None = None
    timestamp: str | float | None = None
    tool_use_result: ResultDetails | list[Raw] | str | None = None
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    content: str | list[Text] | None = None
    attachment: Attachment | None = None
    request_session_id: str | None = None
    forked_from: Fork | None = None

    # Only in the output of a headless run.
    streamed_session_id: str | None = field(default=None, name="session_id")
    subtype: str | None = None
    client_version: str | None = field(default=None, name="claude_code_version")
    launching_call_id: str | None = field(default=None, name="parent_tool_use_id")
    streamed_result: ResultDetails | list[Raw] | str | None = field(
        default=None, name="tool_use_result"
    )
    result_notes: list[ResultNote] | None = field(default=None, name="tool_result_meta")
    denials: list[Denial] | None = field(default=None, name="permission_denials")
    task_id: str | None = field(default=None, name="task_id")
    status: str | None = None
    summary: str | None = None
    stdout: str | None = None

    @property
    def is_streamed(self) -> bool:
        return self.session_id is None and self.streamed_session_id is not None


DECODER = msgspec.json.Decoder(Record)
ARRAY_DECODER = msgspec.json.Decoder(list[Record])


def text_of(content: str | Text | list[Text] | list[Block] | None) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join([piece.text for piece in content if piece.text is not None])
    return (content and content.text) or ""
