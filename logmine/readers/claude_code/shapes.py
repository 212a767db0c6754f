"""The fields that logmine reads from a record. msgspec skips the rest without building it."""

from __future__ import annotations

from typing import Any

import msgspec
from msgspec import Struct

# The format is internal and changes often: a field of another type must not cost the record.
_Scalar = str | float | bool | None


class Usage(Struct, gc=False):
    input_tokens: Any = 0
    cache_creation_input_tokens: Any = 0
    cache_read_input_tokens: Any = 0
    output_tokens: Any = 0


class Text(Struct, gc=False):
    text: Any = None


class Block(Struct, gc=False):
    type: Any = None
    id: Any = None
    name: Any = None
    input: Any = None
    tool_use_id: Any = None
    content: Text | list[Text | _Scalar] | _Scalar = None
    is_error: Any = None
    text: Any = None


class Message(Struct, gc=False):
    id: Any = None
    model: Any = None
    content: list[Block | _Scalar] | _Scalar = None
    usage: Usage | list[Any] | _Scalar = None


class ResultDetails(Struct, gc=False, rename="camel"):
    interrupted: Any = None
    return_code_interpretation: Any = None
    background_task_id: Any = None
    timed_out_after_ms: Any = None
    shell_id: Any = None


class Attachment(Struct, gc=False):
    type: Any = None
    prompt: list[Block | _Scalar] | Text | _Scalar = None
    stdout: Any = None
    tool_use_id: Any = msgspec.field(default=None, name="toolUseID")


class Origin(Struct, gc=False, rename="camel"):
    session_id: Any = None


class Progress(Struct, gc=False, rename="camel"):
    agent_id: Any = None
    message: Record | list[Any] | _Scalar = None


class Record(Struct, gc=False, rename="camel"):
    type: Any = None
    uuid: Any = None
    timestamp: Any = None
    session_id: Any = None
    streamed_session_id: Any = msgspec.field(default=None, name="session_id")
    request_session_id: Any = None
    forked_from: Origin | list[Any] | _Scalar = None
    agent_id: Any = None
    is_sidechain: Any = None
    cwd: Any = None
    version: Any = None
    message: Message | list[Any] | _Scalar = None
    tool_use_result: ResultDetails | list[Any] | _Scalar = None
    tool_denial_kind: Any = None
    tool_call_ended: Any = None
    content: Any = None
    data: Progress | list[Any] | _Scalar = None
    attachment: Attachment | list[Any] | _Scalar = None


DECODER = msgspec.json.Decoder(Record)


def string(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def count(value: object) -> int:
    return value if type(value) is int and value > 0 else 0


def text_of(content: object) -> str:
    """The text of a string or of a list of blocks."""
    if isinstance(content, str):
        return content
    pieces = content if isinstance(content, list) else [content]
    texts = (getattr(piece, "text", piece) for piece in pieces)
    return "\n".join(text for text in texts if isinstance(text, str))
