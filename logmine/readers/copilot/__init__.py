"""GitHub Copilot CLI: a session's events, as it saves them or prints them in a headless run."""

import os
from pathlib import Path

from logmine.readers.jsonl import objects
from logmine.readers.loose import outlines
from logmine.readers.reading import Reading

AGENT = "copilot"

_FAMILIES = (b"session.", b"user.", b"assistant.", b"tool.")
_WANTED = (b'"toolCallId"', b'"session.', b'"abort"', b'"system.notification"', b'"result"')


def roots() -> list[Path]:
    state = Path(os.environ.get("COPILOT_HOME") or "~/.copilot").expanduser() / "session-state"
    return sorted([*state.glob("*/events.jsonl"), *state.glob("*.jsonl")])


def recognises(head: bytes) -> bool:
    return any(
        record.get(b"type", b"").startswith(_FAMILIES) and {b"data", b"timestamp"} <= record.keys()
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.copilot.session import CopilotSession

    session = CopilotSession(reading)
    for event in objects(path, reading, _WANTED):
        session.take(event)
