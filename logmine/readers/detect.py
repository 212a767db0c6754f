"""Tell a file's format from its content, and hand it to its reader."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

from logmine.readers import atif, claude_code, codex, copilot, export, gemini, opencode, pi
from logmine.readers.jsonl import HEAD_BYTES, read_head
from logmine.readers.reading import NotALog, Reading, milliseconds
from logmine.readers.unread import UNKNOWN, why_unread


class Reader(Protocol):
    """A module. Every ingest imports it, so it imports what only `read` needs in there."""

    AGENT: str

    def roots(self) -> list[Path]: ...
    def recognises(self, head: bytes) -> bool: ...
    def read(self, path: Path, reading: Reading) -> None: ...


READERS: tuple[Reader, ...] = (export, codex, gemini, opencode, claude_code, copilot, pi, atif)


def default_roots() -> list[Path]:
    return [root for reader in READERS for root in reader.roots()]


def read_log(path: Path, reading: Reading) -> str | None:
    """Read a file into `reading` and name its agent, or note why not and return None."""
    head = read_head(path, HEAD_BYTES)
    reason = None
    if claude_code.is_unmistakable(head):
        candidates: list[Reader] = [claude_code]
    else:
        reason = why_unread(head)
        candidates = [] if reason else [each for each in READERS if each.recognises(head)]
    reading.modified_at = milliseconds(path.stat().st_mtime * 1000) or 0
    for reader in candidates:
        try:
            reader.read(path, reading)
        except NotALog as other:
            reason = str(other)
            reading.skipped_lines.clear()
        else:
            return reader.AGENT
    reading.passed_over = reason or UNKNOWN
    return None
