"""Codex CLI: rollout files, one `{timestamp, type, payload}` record to a line."""

from __future__ import annotations

import os
from pathlib import Path

from logmine.readers.loose import outlines
from logmine.readers.objects import objects
from logmine.readers.reading import Reading

AGENT = "codex"

_RECORD_TYPES = (b"session_meta", b"turn_context", b"response_item", b"event_msg", b"compacted")
_WANTED = (
    b'call_id"', b'_call"', b'"token_', b'"session_meta"', b'"turn_context"', b'"turn_aborted"',
    b'_started"', b'_complete"', b'"item_completed"',
)  # fmt: skip


def roots() -> list[Path]:
    home = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    return [home / "sessions", home / "archived_sessions"]


def recognises(head: bytes) -> bool:
    if b'"payload"' not in head and b'"record_type"' not in head:
        return False
    return any(
        (b"payload" in record and record.get(b"type") in _RECORD_TYPES)
        or record.get(b"record_type") == b"state"  # before 0.34: recognised in order to warn
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.codex.rollout import Rollout

    rollout = Rollout(reading)
    for record in objects(path, reading, _WANTED):
        rollout.take(record)
