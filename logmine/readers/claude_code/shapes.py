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


class Origin(Struct, gc=False, rename="camel"):
    session_id: str | None = None


class Progress(Struct, gc=False, rename="camel"):
    agent_id: str | None = None
    message: Record | str | None = None


class Record(Struct, gc=False, rename="camel"):
    type: str = ""
    uuid: str | None = None
    timestamp: str | float | None = None
    session_id: str | None = None
    streamed_session_id: str | None = field(default=None, name="session_id")
    request_session_id: str | None = None
    forked_from: Origin | None = None
    agent_id: str | None = None
    is_sidechain: bool | None = None
    cwd: str | None = None
    version: str | None = None
    message: Message | str | None = None
    tool_use_result: ResultDetails | list[Raw] | str | None = None
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    content: str | list[Text] | None = None
    data: Progress | None = None
    attachment: Attachment | None = None


DECODER = msgspec.json.Decoder(Record)
ARRAY_DECODER = msgspec.json.Decoder(list[Record])


def text_of(content: str | Text | list[Text] | list[Block] | None) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join([piece.text for piece in content if piece.text is not None])
    return (content and content.text) or ""
