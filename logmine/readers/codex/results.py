"""Make out an ending from the text that Codex gave the model. It carries no error flag."""

import re
from typing import Any

from msgspec import Struct

from logmine.readers.ending import UNSEEN, Ending, Notices, exited
from logmine.readers.loose import as_json, embedded, exit_code, mapping, mappings, text
from logmine.readers.mcp import message_of
from logmine.records.call import Reason, Status

TIMEOUT_EXIT = 124

_HEADER = re.compile(
    r"(?:Command: (?s:.*?)\n(?=Chunk ID: \w+\nWall time: ))?"
    r"(?:(?:(?:Exit code:|Process exited with code) (?P<exit>-?\d{1,10})"
    r"|Process running with session ID (?P<process>\d{1,20})"
    r"|(?!Output:)[A-Z].{0,200}+)\r?\n){1,12}Output:(?:\r?\n|\Z)"
)
_JSON_FRAME = re.compile(r'\{"output": ?"(.*)", ?"metadata": ?(\{[^{}]{0,200}\})\}', re.DOTALL)
_TRUNCATION_BANNER = re.compile(
    r"(?:Warning: truncated output .{0,60}\n)?Total output lines: \d+\n\n"
)
_TIMEOUT_NOTICE = re.compile(r"command timed out after \d+ milliseconds\n?")
_OLD_SANDBOX = re.compile(
    r"failed in sandbox.{0,80}?sandbox denied exec error, exit code: (-?\d{1,10}), stdout: "
)
_SANDBOX = re.compile(r"\w+ failed.{0,2000}?Sandbox\(?Denied")
_SANDBOX_EXIT = re.compile(r"ExecToolCallOutput \{ exit_code: (-?\d{1,10})")
_SANDBOX_OUTPUT = re.compile(r'aggregated_output: StreamOutput \{ text: "((?:[^"\\]++|\\.)*+)')
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-f]{1,5})\}|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": ""}

_LAUNCH = r"(?:\w+ failed|execution error).{0,2000}?"
_NOTICES = Notices(
    (Reason.INTERRUPTED, r"(?:Wall time.{0,30}\n)?aborted(?: by user|\s*\Z)"),
    (Reason.REJECTED, rf"(?:exec command |patch |{_LAUNCH})rejected by user"
                      r"|user (?:rejected|cancelled) MCP"),
    (Reason.NOT_STARTED, rf"{_LAUNCH}Rejected\(\W*Failed to "),
    (Reason.DENIED, rf"{_LAUNCH}Rejected\(|`.{{0,2000}}?` rejected: |approval policy is "
                    r"|(?:exec command|patch) rejected(?!: empty)|This action was rejected"),
    (Reason.HOOK, r"(?:Command|Tool call) blocked by \w+ hook"),
    (Status.TIMED_OUT, r"failed in sandbox.{0,80}?command timed out|command timed out"),
    (Reason.MALFORMED, r"failed to parse function arguments|unsupported (?:custom tool )?call"),
    (Reason.NOT_STARTED, r"execution error|exec_command failed"),
    (Status.FAILED, r"apply_patch verification failed|patch rejected|error: |err: "
                    r"|tool call (?:error|failed)|failed (?:in sandbox|to )|unable to "),
    start="(?s)",
)  # fmt: skip


class Chunk(Struct, frozen=True, gc=False):
    """A process's output since the last look, with its exit or the id to poll it by."""

    output: str
    exit_code: int | None = None
    process: str | None = None  # "" if it runs on, and its id is not shown

    def ending(self, output: str) -> Ending:
        if self.exit_code is None and self.process is not None:
            return Ending(Status.RUNNING, output, Reason.BACKGROUND)
        if self.exit_code == TIMEOUT_EXIT and (notice := _TIMEOUT_NOTICE.match(output)):
            return Ending(Status.TIMED_OUT, output[notice.end() :])
        return exited(self.exit_code, output)


def blocks(output: object) -> list[str]:
    """The texts of a result, which is a string, a list of items, or an object holding either."""
    content = output.get("content") if isinstance(output, dict) else output
    if isinstance(content, str):
        return [content]
    return [item["text"] for item in mappings(content) if isinstance(item.get("text"), str)]


def chunk(result: str) -> Chunk | None:
    """Take a command's result out of its frame. None if it has none."""
    if result.startswith("{"):
        body = mapping(embedded(result)) or _salvaged(result)
        code = exit_code(mapping(body.get("metadata")).get("exit_code"))
        return None if code is None else Chunk(without_banner(text(body.get("output"))), code)
    header = _HEADER.match(result)
    if header is None or not (header["exit"] or header["process"]):
        return None
    code = exit_code(int(header["exit"])) if header["exit"] else None
    return Chunk(without_banner(result[header.end() :]), code, header["process"])


def printed_chunk(value: object) -> Chunk | None:
    """A command's result as a code-mode script prints it."""
    body = mapping(value)
    code, process = exit_code(body.get("exit_code")), process_id(body.get("session_id"))
    if "output" not in body or (code is None and process is None):
        return None
    return Chunk(without_banner(text(body["output"])), code, process)


def process_id(value: object) -> str | None:
    return str(value) if isinstance(value, int | str) else None


def notice(result: str) -> Ending | None:
    """The ending that the harness's own words tell of, if the result is such words."""
    if old := _OLD_SANDBOX.match(result):
        stdout, _, stderr = result[old.end() :].rpartition(", stderr: ")
        return exited(exit_code(int(old[1])), stdout + stderr)
    if result.startswith("exec_command failed: SandboxDenied") or _SANDBOX.match(result):
        return _sandbox_failure(result)
    return _NOTICES.ending(result)


def mcp_ending(result: dict[str, Any], error: str) -> Ending:
    if error:
        known = notice(error)
        return known if known and known.status is Status.NOT_RUN else Ending(Status.FAILED, error)
    if result.get("isError") or result.get("is_error"):
        return Ending(Status.FAILED, message_of(result) or as_json(result))
    return Ending(Status.SUCCEEDED, message_of(result)) if result else UNSEEN


def _salvaged(result: str) -> dict[str, Any]:
    """A result whose output is no longer valid JSON, as after a careless search and replace."""
    frame = _JSON_FRAME.fullmatch(result)
    return {"output": _unescaped(frame[1]), "metadata": embedded(frame[2])} if frame else {}


def _sandbox_failure(result: str) -> Ending:
    """The command ran and failed. Its result is inside a Rust debug dump, quoted once or twice."""
    dump = _unescaped(result) if result.startswith("exec_command failed: CreateProcess") else result
    code, output = _SANDBOX_EXIT.search(dump), _SANDBOX_OUTPUT.search(dump)
    return Ending(
        Status.FAILED,
        _unescaped(output[1]) if output else result,
        exit_code=exit_code(int(code[1])) if code else None,
    )


def _unescaped(quoted: str) -> str:
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPED.get(m[2], m[2]), quoted)


def without_banner(output: str) -> str:
    banner = _TRUNCATION_BANNER.match(output)
    return output[banner.end() :] if banner else output
