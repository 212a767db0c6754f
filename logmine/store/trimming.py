"""Take all but the error messages out of the output that an export of one tool holds."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from logmine.records.verdict import Category, Invocation, Outcome
from logmine.store.engine import fetch, run

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

CUT = "[…]"

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_ERROR = re.compile(r"(?i)(?:error|fatal):")
# A loop, or a filter that reads a file, prints more than its one invocation shows.
_MIXING = re.compile(r"[;\n]\s*do\s|\b(?:xargs|parallel)\s|(?:cat|head|tail)\b[-\w ]*<[^<]")
_ONLY_COUNTS = re.compile(r"[-+nc\d ]*")
# A usage error goes on in lines that are indented, or that open with a word of advice.
_ADVICE = re.compile(
    r"(?i).*(?:\n+(?:[ \t]|usage\b|did you mean|the most similar|available|(?:tip|hint):|try ).*)*"
)


class _FailedCall(Struct, frozen=True):
    id: str
    command: str
    output: str
    tool_failed: bool
    evidence: str | None
    invocations: list[Invocation]


def keep_only_errors(connection: Connection, tool: str) -> None:
    """Change the temporary table `exported`."""
    calls = fetch(connection, "failed_exported", _FailedCall)
    outputs = [{"id": call.id, "output": _shown(call, tool)} for call in calls]
    run(connection, "replace_exported_output", outputs=msgspec.json.encode(outputs).decode())


def _shown(call: _FailedCall, tool: str) -> str:
    """A shell mixes the output of a line's commands, and of a loop's rounds."""
    printers = sum(not _is_silent(each) or each.program == tool for each in call.invocations)
    if call.tool_failed and printers <= 1 and not _MIXING.search(call.command):
        return call.output
    output = _COLOUR.sub("", call.output)
    messages = [_message(each, tool, output) for each in call.invocations]
    public = [call.command, call.evidence or "", *messages]
    kept: list[str] = []
    for line in output.split("\n"):
        # What the command itself echoes, and a mark for each gap, show the recipient's classifier
        # how far the command line had come when the error was printed.
        if _ERROR.match(line) or any(line.strip() in text for text in public):
            kept += [line] if line.strip() or kept[-1:] != [CUT] else []
        elif kept[-1:] != [CUT]:
            kept.append(CUT)
    return "" if kept == [CUT] else "\n".join(kept)


def _is_silent(command: Invocation) -> bool:
    """Whether it prints nothing, or only what it is piped or what the command line shows."""
    arguments = " ".join(command.argv[1:])
    if command.outcome is Outcome.NOT_RUN or command.program in ("cd", "true"):
        return True
    if command.program in ("head", "tail", "cat"):
        return bool(_ONLY_COUNTS.fullmatch(arguments))
    return command.program == "echo" and "$" not in arguments


def _message(command: Invocation, tool: str, output: str) -> str:
    if command.program != tool:
        return (command.rule and command.evidence) or ""  # without a rule, the line is a guess
    start = output.find(command.evidence or "\0")
    if command.category is Category.INTERFACE and start >= 0:
        return str(_ADVICE.findall(output, start)[0])
    return command.evidence or ""
