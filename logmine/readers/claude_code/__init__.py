"""Claude Code: JSON Lines, in which a request and its result are separate records."""

from __future__ import annotations

import os
import re
from pathlib import Path

from logmine.readers.claude_code.shapes import DECODER
from logmine.readers.claude_code.transcript import AGENT, Transcript
from logmine.readers.jsonl import records
from logmine.readers.reading import NotALog, Reading

__all__ = ["AGENT", "read", "recognises", "roots"]

_OWN_KEY = re.compile(
    rb'"(?:parentUuid|leafUuid|isSidechain|tool_use_id)"\s*:'
    rb'|"type"\s*:\s*"(?:user|assistant|progress|attachment|tool_use|summary|queue-operation'
    rb'|file-history-snapshot|permission-mode|last-prompt|custom-title|ai-title|api-request[\w-]*)"'
)
_LINE_OF_JSON = re.compile(rb'(?m)^[ \t\0]*\{[ \t]*"')


def roots() -> list[Path]:
    configured = os.environ.get("CLAUDE_CONFIG_DIR", "").split(",")
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    homes = [Path(folder.strip()).expanduser() for folder in configured if folder.strip()]
    homes += [Path.home() / ".claude", config_home / "claude", Path.home() / ".config" / "claude"]
    return [home / "projects" for home in homes]


def recognises(head: bytes) -> bool:
    return bool(_OWN_KEY.search(head) and _LINE_OF_JSON.search(head))


def read(path: Path, reading: Reading) -> None:
    if path.parent.name == "tool-results":  # a command's saved output, even if it shows a log
        raise NotALog
    transcript = Transcript(reading)
    for record in records(path, reading, DECODER, _concerns_a_call):
        transcript.take(record)
    transcript.finish()


def _concerns_a_call(line: bytes) -> bool:
    return b'"tool_' in line or b"task-notification" in line or b"updatedInput" in line
