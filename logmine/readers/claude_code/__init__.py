"""Claude Code: JSON Lines, in which a request and its result are separate records."""

from __future__ import annotations

import os
import re
from pathlib import Path

from logmine.readers.jsonl import document, read_head, records
from logmine.readers.reading import NotALog, Reading

AGENT = "claude-code"

_OWN_KEY = re.compile(
    rb'"(?:parentUuid|leafUuid|isSidechain|tool_use_id)"\s*:'
    rb'|"type"\s*:\s*"(?:user|assistant|progress|attachment|tool_use|summary|queue-operation'
    rb'|file-history-snapshot|permission-mode|last-prompt|custom-title|ai-title|api-request[\w-]*)"'
)
_LINE_OF_JSON = re.compile(rb'(?m)^[ \t\0]*\{[ \t]*"')
_ARRAY = re.compile(rb"\s*\[\s*\{")  # from `jq --slurp`, or a run with `--output-format json`
_SESSION_KEY = re.compile(rb'"session(?:Id|_id)"\s*:')
_ARRAY_START_BYTES = 64


def roots() -> list[Path]:
    configured = os.environ.get("CLAUDE_CONFIG_DIR", "").split(",")
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    homes = [Path(folder.strip()).expanduser() for folder in configured if folder.strip()]
    homes += [Path.home() / ".claude", config_home / "claude", Path.home() / ".config" / "claude"]
    return [home / "projects" for home in homes]


def recognises(head: bytes) -> bool:
    layout = _SESSION_KEY if _ARRAY.match(head) else _LINE_OF_JSON
    return bool(_OWN_KEY.search(head) and layout.search(head))


def is_unmistakable(head: bytes) -> bool:
    """Whether a line starts as only this agent's do, which spares the other readers' tests."""
    return head.startswith(b'{"parentUuid":') or b'\n{"parentUuid":' in head


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.claude_code.shapes import ARRAY_DECODER, DECODER
    from logmine.readers.claude_code.transcript import follow

    if path.parent.name == "tool-results":  # a command's saved output, even if it shows a log
        raise NotALog
    if _ARRAY.match(read_head(path, _ARRAY_START_BYTES)):
        follow(document(path, reading, ARRAY_DECODER) or (), reading)
    else:
        follow(records(path, reading, DECODER), reading)
