"""OpenCode's JSON files: an export, a headless run, or a part from the storage before SQLite."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from logmine.readers.loose import embedded, mapping, mappings, text
from logmine.readers.objects import objects
from logmine.readers.opencode.session import Session
from logmine.readers.reading import Reading

_FILE_NAME = re.compile(r"[\w-]{1,100}")


def read_file(path: Path, reading: Reading) -> None:
    for record in objects(path, reading, (b'"tool',)):
        if record.get("type") == "tool":
            _read_part(path, record, reading)
            continue
        if part := mapping(record.get("part")):  # from `opencode run --format json`
            Session({}, reading).take_part({}, part)
            continue
        session = Session(mapping(record.get("info")), reading)
        for message in mappings(record.get("messages")):
            if "parts" not in message:
                session.take_message(message)
            for part in mappings(message.get("parts")):
                session.take_part(mapping(message.get("info")), part)


def _read_part(path: Path, part: dict[str, Any], reading: Reading) -> None:
    """Each part has a file, and so have its message and its session."""
    session_id, message_id = text(part.get("sessionID")), text(part.get("messageID"))
    session: dict[str, Any] = {}
    message: dict[str, Any] = {}
    if _FILE_NAME.fullmatch(session_id) and _FILE_NAME.fullmatch(message_id):
        above = path.absolute().parent.parent
        if above.name == session_id:  # the oldest layout: session/part/SESSION/MESSAGE/PART.json
            storage = above.parent.parent
            session = _load(storage / "info" / f"{session_id}.json")
        else:  # storage/part/MESSAGE/PART.json
            storage = above.parent
            session = next(map(_load, storage.glob(f"session/*/{session_id}.json")), {})
        message = _load(storage / "message" / session_id / f"{message_id}.json")
    Session({"id": session_id, **session}, reading).take_part(message, part)


def _load(path: Path) -> dict[str, Any]:
    """A call counts even if the files with its model and project are gone."""
    with suppress(OSError):
        if path.is_file():
            return mapping(embedded(path.read_text(encoding="utf-8-sig", errors="replace")))
    return {}
