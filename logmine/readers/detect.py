"""Tell a file's format from its content, and hand it to its reader or say why there is none."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path
from typing import Protocol

from logmine.readers import atif, claude_code, codex, copilot, export, gemini, opencode, pi
from logmine.readers.jsonl import HEAD_BYTES, read_head
from logmine.readers.loose import outlines
from logmine.readers.reading import NotALog, Reading, milliseconds

UNKNOWN = "not in a format that logmine knows"
_EMPTY = "empty"
NO_LOG = (UNKNOWN, _EMPTY, claude_code.SAVED_OUTPUT)  # such files lie in any folder of logs

_MESSAGE = re.compile(rb'"message"\s*:\s*\{\s*(?:"role"\s*:\s*"\w+",\s*)?(?P<parts>"parts")?')
_OPENING_BYTES = 4096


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
        reason = _why_unread(head)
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


def _why_unread(head: bytes) -> str | None:
    """Why a known file is passed over. Several resemble Claude Code's transcripts."""
    if not head.strip():
        return _EMPTY
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "saved as UTF-16, as Windows PowerShell 5 does with `>`; save it as UTF-8"
    if _is_qwen(head):
        return "Qwen Code's log, which logmine does not read"
    records = list(filter(None, outlines(head[:_OPENING_BYTES])))
    for record in records:
        if reason := _reason_in(record, is_only_record=len(records) == 1):
            return reason
    if b'"vscodeVersion"' in head.partition(b"\n")[0] and b'"session.start"' in head:
        return "VS Code's Copilot Chat transcripts record no results"
    for record in outlines(head):
        if record.get(b"type") == b"tool_call" and {b"subtype", b"session_id"} <= record.keys():
            return "Cursor's headless output, which logmine does not read"
    return None


def _reason_in(record: dict[bytes, bytes], *, is_only_record: bool) -> str | None:
    kind = record.get(b"type")
    if record.keys() == {b"role", b"message"}:
        return "Cursor's transcripts record no results"
    if kind == b"session_start" and b"id" in record:
        return "Factory Droid's log, which logmine does not read"
    if kind == b"init" and {b"session_id", b"timestamp"} <= record.keys():
        return "Gemini CLI's headless output has no exit codes; ingest the run's chat instead"
    if kind == b"result" and {b"session_id", b"num_turns"} <= record.keys() and is_only_record:
        return "only the result of a Claude Code run; use `--output-format stream-json --verbose`"
    if record.keys() == {b"id", b"msg"}:
        return "the first form of `codex exec --json`; ingest the run's rollout instead"
    return None


def _is_qwen(head: bytes) -> bool:
    """Its chats and its headless runs have Claude Code's envelope."""
    if b'"qwen_code_version"' in head:
        return any(b"qwen_code_version" in record for record in outlines(head))
    message = _MESSAGE.search(head) if b'"parentUuid"' in head else None
    return bool(message and message["parts"])
