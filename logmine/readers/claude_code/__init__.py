"""Claude Code: transcripts and headless runs, in which a result is a record of its own."""

import os
import re
from pathlib import Path

from logmine.readers.jsonl import document, read_head, records
from logmine.readers.loose import outlines
from logmine.readers.reading import NotALog, Reading

AGENT = "claude-code"
SAVED_OUTPUT = "a command's output that Claude Code saved"

_TRANSCRIPT_KEYS = {b"parentUuid", b"leafUuid", b"isSidechain"}
_SESSION_KEYS = {b"sessionId", b"session_id"}
_MESSAGE_TYPES = (b"user", b"assistant")
_SESSION_TYPE = re.compile(
    rb"user|assistant|system|progress|attachment|queue-operation|permission-mode|last-prompt"
    rb"|custom-title|ai-title|api-request[\w-]*"
)
_LINE_OF_JSON = re.compile(rb'(?m)^[ \t\0]*\{[ \t]*"')
_ARRAY = re.compile(rb"\s*\[(?=\s*\{)")  # from the GitHub Action, or from `jq --slurp`
_ARRAY_START_BYTES = 64


def configured_homes() -> list[Path]:
    folders = map(str.strip, os.environ.get("CLAUDE_CONFIG_DIR", "").split(","))
    return [Path(folder).expanduser() for folder in folders if folder]


def roots() -> list[Path]:
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    homes = configured_homes()
    homes += [Path.home() / ".claude", config_home / "claude", Path.home() / ".config" / "claude"]
    return [home / "projects" for home in homes]


def recognises(head: bytes) -> bool:
    if array := _ARRAY.match(head):
        return any(map(_is_own_record, outlines(head[array.end() :])))
    return bool(_LINE_OF_JSON.search(head)) and any(map(_is_own_record, outlines(head)))


def is_unmistakable(head: bytes) -> bool:
    """Whether a line starts as only this agent's do, which spares the other readers' tests."""
    has_line = head.startswith(b'{"parentUuid":') or b'\n{"parentUuid":' in head
    return has_line and head.startswith(b"{") and b'"parts"' not in head  # as in Qwen Code's


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.claude_code.shapes import ARRAY_DECODER, DECODER
    from logmine.readers.claude_code.transcript import follow

    if path.parent.name == "tool-results":  # a command's saved output, even if it shows a log
        raise NotALog(SAVED_OUTPUT)
    if _ARRAY.match(read_head(path, _ARRAY_START_BYTES)):
        follow(document(path, reading, ARRAY_DECODER) or (), reading)
    else:
        follow(records(path, reading, DECODER), reading)


def _is_own_record(record: dict[bytes, bytes]) -> bool:
    kind = record.get(b"type", b"")
    return (
        bool(record.keys() & _TRANSCRIPT_KEYS)
        or (kind in _MESSAGE_TYPES and b"message" in record)
        or bool(record.keys() & _SESSION_KEYS and _SESSION_TYPE.fullmatch(kind))
        or kind == b"file-history-snapshot"
    )
