"""pi: a session's entries, as it saves them or prints them with `--mode json`."""

import os
from pathlib import Path

from logmine.readers.jsonl import objects, side_file
from logmine.readers.loose import embedded, mapping, outlines, text
from logmine.readers.reading import Reading

AGENT = "pi"


def roots() -> list[Path]:
    home = Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser()
    settings = (home / "settings.json", Path(".pi", "settings.json"))
    chosen = [os.environ.get("PI_CODING_AGENT_SESSION_DIR"), *map(_session_dir, settings)]
    return [
        home / "sessions",
        *(Path(os.path.expanduser(each)).absolute() for each in chosen if each),
    ]


def _session_dir(settings: Path) -> str:
    """A relative folder lies in each project, and only the current project is known."""
    return text(mapping(embedded(side_file(settings))).get("sessionDir"))


def recognises(head: bytes) -> bool:
    if b'"session"' not in head and b'"toolResult"' not in head:
        return False
    return any(
        (record.get(b"type") == b"session" and {b"id", b"timestamp", b"cwd"} <= record.keys())
        or (record.get(b"type") in (b"message", b"message_end") and b'"toolCallId"' in head)
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.pi.session import PiSession

    session = PiSession(reading)
    for entry in objects(path, reading, (b'"toolCall', b'"session"')):
        session.take(entry)
