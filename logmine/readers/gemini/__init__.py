"""Gemini CLI: a chat as one JSON object, or as JSON lines that repeat each changed message."""

import os
from pathlib import Path

from logmine.readers.jsonl import objects
from logmine.readers.loose import outlines
from logmine.readers.reading import Reading

AGENT = "gemini"


def roots() -> list[Path]:
    home = Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser()
    places = (home / ".gemini", home / ".cache" / ".gemini")  # the second, in the macOS sandbox
    return [chats for place in places for chats in sorted(place.glob("tmp/*/chats"))]


def recognises(head: bytes) -> bool:
    if not any(word in head for word in (b'"projectHash"', b'"lastUpdated"', b'"gemini"')):
        return False
    return any(
        (b"sessionId" in record and (b"projectHash" in record or b"messages" in record))
        or (b"lastUpdated" in record and b"messages" in record)
        or (b"id" in record and b"timestamp" in record and record.get(b"type") == b"gemini")
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.gemini.chat import Chat

    chat = Chat(path, reading)
    for record in objects(path, reading, (b'"toolCalls"', b'"sessionId"')):
        chat.take(record)
