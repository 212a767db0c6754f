"""Tell a file's format from its content, and hand it to its reader."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Protocol

from logmine.readers import claude_code, codex, export, gemini, opencode
from logmine.readers.jsonl import read_head
from logmine.readers.reading import NotALog, Reading

_HEAD_BYTES = 64 * 1024


class Reader(Protocol):
    """A module. Every ingest imports it, so it imports what only `read` needs in there."""

    AGENT: str

    def roots(self) -> list[Path]: ...
    def recognises(self, head: bytes) -> bool: ...
    def read(self, path: Path, reading: Reading) -> None: ...


# Claude Code comes last: its logs have no header, so its test is the loosest.
READERS: tuple[Reader, ...] = (export, codex, gemini, opencode, claude_code)


def default_roots() -> list[Path]:
    return [root for reader in READERS for root in reader.roots()]


def read_log(path: Path, reading: Reading) -> str | None:
    """Read a file into `reading` and name its agent, or return None if it is no log."""
    for reader in _candidates(path):
        with suppress(NotALog):
            reader.read(path, reading)
            return reader.AGENT
        reading.skipped_lines.clear()
    return None


def _candidates(path: Path) -> list[Reader]:
    head = read_head(path, _HEAD_BYTES)
    if head.startswith(b"{") and claude_code.is_unmistakable(head):
        return [claude_code]
    return [reader for reader in READERS if reader.recognises(head)]
