"""Seeded synthetic Claude Code logs. A third of the calls are shell commands, as in real ones."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

START = datetime(2026, 1, 1, tzinfo=UTC)
DAYS = 120
CALLS_A_SESSION = 100
RARE_SESSIONS = 300  # only these call `tix`, so it has as many calls in a store of any size

_WORDS = ["parse", "config", "render", "cache", "index", "stream", "buffer", "module", "route"]
_SHELL_CALLS = [  # weight, command, output, exit status
    (20, "git status --short && git diff --stat {name}", "{text}", 0),
    (8, 'cd /work/{name} && git commit -m "Change {name}"', "[main 1a2b3c4] Change {name}", 0),
    (20, "grep -rn '{name}' src | head -20", "{text}", 0),
    (15, "ls -la src/{name}; cat src/{name}/README.md", "{text}", 0),
    (12, "npm test -- {name} 2>&1 | tail -30", "{text}\nTests: 12 passed, 12 total", 0),
    (6, "python - <<'EOF'\nprint('{name}')\nEOF", "{name}", 0),
    (4, 'for f in $(ls {name}); do wc -l "$f" || true; done', "{text}", 0),
    (3, "pytest tests/{name}.py", "{text}\n=== 1 failed, 9 passed in 0.31s ===", 1),
    (1, "git log --frist {name}", "fatal: unrecognized argument: --frist", 128),
    (1, "git switch {name} 2>&1 | tail -1", "fatal: invalid reference: {name}", 0),
]
_RARE_CALLS = [
    (6, "tix view {name}", "{text}", 0),
    (1, "tix show {name}", "error: unrecognized subcommand 'show'\n\nUsage: tix <COMMAND>", 2),
]


def write_sessions(folder: Path, numbers: Iterable[int], padding: int) -> None:
    """`padding` is the mean size of what logmine skips in each call: prose and file contents."""
    for number in numbers:
        _write(folder / f"{number}.jsonl", _session(number, padding))


def write_commands(file: Path, name: str, calls: Iterable[dict[str, Any]]) -> None:
    """Shell calls, given as rows of the view `calls`. `name` makes their ids distinct."""
    _write(file, (it for n, call in enumerate(calls) for it in _command(f"{name}x{n}", name, call)))


def failing_commands(count: int) -> Iterator[dict[str, Any]]:
    """One thread of an agent that is stuck: every call is the same mistake."""
    _, command, output, status = _RARE_CALLS[-1]
    for number in range(count):
        yield {
            "session_id": "stuck",
            "subagent_id": None,
            "project": "/work/app",
            "started_at": (START + timedelta(seconds=number)).isoformat(),
            "command": command.format(name=f"T-{number}"),
            "output": output,
            "exit_code": status,
        }


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        for record in records:
            print(json.dumps(record, separators=(",", ":")), file=file)


def _command(key: str, name: str, call: dict[str, Any]) -> Iterator[dict[str, Any]]:
    envelope = {
        "parentUuid": None,
        "sessionId": f"{name}-{call['session_id']}",
        "agentId": call["subagent_id"],
        "cwd": call["project"],
        "timestamp": call["started_at"],
    }
    call_id, status = f"toolu_{key:_>24}", call["exit_code"]
    request = {"id": call_id, "name": "Bash", "input": {"command": call["command"]}}
    result = (f"Exit code {status}\n" if status else "") + call["output"]
    answer = {"tool_use_id": call_id, "content": result, "is_error": bool(status)}
    yield {
        **envelope,
        "type": "assistant",
        "message": {"content": [{"type": "tool_use", **request}]},
    }
    yield {**envelope, "type": "user", "message": {"content": [{"type": "tool_result", **answer}]}}


def _session(number: int, padding: int) -> Iterator[dict[str, Any]]:
    chance = random.Random(number)
    now = START + timedelta(days=chance.uniform(0, DAYS))
    lines = [" ".join(chance.choices(_WORDS, k=8)) for _ in range(20)]  # about 50 bytes each

    def record(kind: str, message: dict[str, Any], **fields: object) -> dict[str, Any]:
        envelope = {"sessionId": f"session-{number}", "cwd": f"/work/project-{number % 20}"}
        stamp = {"version": "2.1.100", "timestamp": now.isoformat(timespec="milliseconds")}
        return {"parentUuid": None, **envelope, **stamp, "type": kind, "message": message, **fields}

    for step in range(CALLS_A_SESSION):
        now += timedelta(seconds=chance.randint(2, 30))
        key = f"{chance.getrandbits(96):024x}"
        name = f"{chance.choice(_WORDS)}-{chance.randrange(10_000)}"
        tool, arguments, result, failed = "Read", {"file_path": f"/work/{name}.py"}, "read", False
        if step % 3 == 0:
            choices = _RARE_CALLS if number < RARE_SESSIONS and step < 30 else _SHELL_CALLS
            _, command, output, status = chance.choices(choices, [each[0] for each in choices])[0]
            text = "\n".join(chance.choices(lines, k=chance.randrange(30)))
            tool, arguments, failed = "Bash", {"command": command.format(name=name)}, status > 0
            result = (f"Exit code {status}\n" if failed else "") + output.format(
                name=name, text=text
            )
        request = {"type": "tool_use", "id": f"toolu_{key}", "name": tool, "input": arguments}
        usage = {"input_tokens": 9, "cache_read_input_tokens": 30_000, "output_tokens": 90}
        about = {"id": f"msg_{key}", "model": "model-a", "usage": usage}
        if padding:
            prose = "\n".join(chance.choices(lines, k=chance.randrange(padding // 50)))
            yield record("assistant", {**about, "content": [{"type": "text", "text": prose}]})
        yield record("assistant", {**about, "content": [request]})
        answer = {"type": "tool_result", "tool_use_id": request["id"], "content": result}
        skipped = chance.choices(lines, k=chance.randrange(padding // 50 + 1))
        yield record(
            "user", {"content": [{**answer, "is_error": failed}]}, toolUseResult={"lines": skipped}
        )
