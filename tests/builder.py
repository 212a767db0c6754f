"""Build Claude Code logs, and the records that later stages take."""

import itertools
import json
from datetime import UTC, datetime, timedelta

from logmine.records.use import Use
from logmine.records.verdict import Category, Invocation, Outcome

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_numbers = itertools.count()


class Log:
    """A Claude Code session. Each record is a second later than the one before."""

    def __init__(self, session="s1", *, cwd="/home/dev/app", start=START, **envelope):
        self.envelope = {"sessionId": session, "cwd": cwd, "version": "2.1.100", **envelope}
        self.now = start
        self.records = []

    def add(self, type, **fields):
        self.now += timedelta(seconds=1)
        self.records.append(
            {"type": type, **self.envelope, "timestamp": self.now.isoformat(), **fields}
        )
        return self

    def request(self, call_id, tool, arguments, *, message=None, model="model-a", usage=None):
        block = {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}
        body = {"id": message or f"msg_{call_id}", "model": model, "content": [block]}
        return self.add("assistant", message={**body, "usage": usage or {}})

    def result(self, call_id, content, *, error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": content}
        return self.add("user", message={"content": [{**block, "is_error": error}]}, **fields)

    def bash(self, command, output="", exit=0, *, call_id=None, **request):
        call_id = call_id or self.next_id()
        self.request(call_id, "Bash", {"command": command}, **request)
        content = f"Exit code {exit}\n{output}" if exit else output
        return self.result(call_id, content, error=bool(exit))

    def next_id(self):
        return f"toolu_01{self.envelope['sessionId']}_{len(self.records):020}"

    def lines(self):
        return [json.dumps(record).encode() + b"\n" for record in self.records]

    def write(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(self.lines()))
        return path


class Logged(Use, frozen=True, kw_only=True, gc=False):
    """A use with the rest of its call, from which tests/analysis/stored.py fills a store."""

    subagent_id: str = ""
    message_id: str | None = None
    finished_at: datetime | None = None
    invocations: tuple[Invocation, ...] = ()
    input_chars: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


def use(command="tix list", category=None, *, subcommand="", session_id="s1", **fields):
    """A use of one command, a second after the last one built. A category makes it an error."""
    number = next(_numbers)
    argv = tuple(command.split())
    judgement = {
        "outcome": Outcome(fields.pop("outcome", "error" if category else "ok")),
        "category": category and Category(category),
        "program": argv[0],
        "subcommand": subcommand,
    }
    for name in ("kind", "token", "masked", "rule", "evidence", "did_you_mean", "certainty"):
        if name in fields:
            judgement[name] = fields.pop(name)
    defaults = {
        "id": f"{number:020x}",
        "call_id": f"toolu_{number}",
        "agent": "claude-code",
        "message_id": f"msg_{number}",
        "started_at": START + timedelta(seconds=number),
        "invocations": (Invocation(position=0, argv=argv, **judgement),),
    }
    return Logged(
        session_id=session_id, command=command, argv=argv, **judgement, **defaults | fields
    )
