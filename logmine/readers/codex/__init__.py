"""Codex CLI: rollouts of `{timestamp, type, payload}` records, and what `exec --json` prints."""

import os
from pathlib import Path

from logmine.readers.jsonl import HEAD_BYTES, objects, read_head
from logmine.readers.loose import outlines
from logmine.readers.reading import Reading

AGENT = "codex"

_RECORD_TYPES = (b"session_meta", b"turn_context", b"response_item", b"event_msg", b"compacted")
_STREAM_TYPES = (b"thread.started", b"session.created", b"item.started", b"item.completed")
_WANTED = (
    b'call_id"', b'_call"', b'"token_', b'"session_meta"', b'"turn_context"', b'"turn_aborted"',
    b'_started"', b'_complete"', b'"item_completed"',
)  # fmt: skip


def roots() -> list[Path]:
    home = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    return [home / "sessions", home / "archived_sessions"]


def recognises(head: bytes) -> bool:
    return _is_rollout(head) or _is_stream(head)


def _is_stream(head: bytes) -> bool:
    return any(
        record.get(b"type") in _STREAM_TYPES
        and record.keys() & {b"thread_id", b"session_id", b"item"}
        for record in outlines(head)
    )


def _is_rollout(head: bytes) -> bool:
    return any(
        (b"payload" in record and record.get(b"type") in _RECORD_TYPES)
        or record.get(b"record_type") == b"state"  # before 0.34: recognised in order to warn
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.codex.rollout import Rollout
    from logmine.readers.codex.stream import Stream

    head = read_head(path, HEAD_BYTES)
    is_rollout = not _is_stream(head) or _is_rollout(head)
    log = Rollout(reading) if is_rollout else Stream(reading)
    for record in objects(path, reading, _WANTED if is_rollout else ()):
        log.take(record)
