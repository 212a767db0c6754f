"""OpenCode: its SQLite database, its exports and headless runs, and its older JSON files."""

import os
from pathlib import Path

from logmine.readers.jsonl import read_head
from logmine.readers.loose import outlines
from logmine.readers.reading import Reading

AGENT = "opencode"

_SQLITE_MAGIC = b"SQLite format 3\0"


def roots() -> list[Path]:
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "opencode"
    chosen = os.environ.get("OPENCODE_DB")
    return [
        *([data / Path(chosen).expanduser()] if chosen else []),
        data / "opencode.db",
        *sorted(data.glob("opencode-*.db")),
        data / "storage" / "part",
        *sorted(data.glob("project/*/storage/session/part")),
    ]


def recognises(head: bytes) -> bool:
    if head.startswith(_SQLITE_MAGIC):
        return True  # the names of its tables can lie anywhere in the file
    if not any(word in head for word in (b'"ses_', b'"sessionID"', b'"parts"')):
        return False
    return any(
        (b"info" in record and (b"messages" in record or b'"projectID"' in head))
        or {b"type", b"messageID", b"sessionID"} <= record.keys()
        or {b"type", b"sessionID", b"part"} <= record.keys()
        or {b"type", b"callID", b"state"} <= record.keys()
        for record in outlines(head)
    )


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.opencode.storage import read_database, read_file

    if read_head(path, len(_SQLITE_MAGIC)) == _SQLITE_MAGIC:
        read_database(path, reading)
    else:
        read_file(path, reading)
