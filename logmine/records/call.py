"""What a log says about one tool call, in terms that belong to no agent."""

import re
from enum import IntEnum, StrEnum
from hashlib import blake2b

from msgspec import Struct

# Raise it in a release whose readers correct what an earlier release stored. The logs are then read
# again, and the new reading replaces the old: see merge.py.
GENERATION = 1
# The marks by which a Parquet file of calls is known as an export.
EXPORT_FORMAT = 3
FORMAT_KEY = "logmine_export_format"

# OpenCode names an MCP tool `server_tool`. These are its own tools with names of that form.
_OPENCODE_TOOLS = ("apply_patch", "lsp_", "plan_")


class Status(StrEnum):
    """How the log says a call ended. Where copies differ, the one later in this list wins."""

    PENDING = "pending"  # no result is logged
    RUNNING = "running"  # it went to the background, and no ending has followed
    UNREPORTED = "unreported"  # it ran, and only its output can show how it ended
    NOT_RUN = "not_run"  # it was stopped from outside
    TIMED_OUT = "timed_out"  # the harness killed it
    SUCCEEDED = "succeeded"
    FAILED = "failed"  # a non-zero exit, a tool's error, or a malformed call turned away


class Reason(StrEnum):
    """Why a call has its status, where the log says."""

    PARALLEL = "parallel"  # not run: cancelled with its batch
    REJECTED = "rejected"  # not run: the user said no
    INTERRUPTED = "interrupted"  # not run: the user or the session's end cut it off
    DENIED = "denied"  # not run: a permission rule, policy or guard
    HOOK = "hook"  # not run: a hook blocked it
    UNAPPROVED = "unapproved"  # not run: nobody was there to approve it
    BACKGROUND = "background"  # running: as the agent asked
    TIMEOUT = "timeout"  # running: moved to the background when its time ran out
    STOPPED = "stopped"  # running: until the agent ended it, so that its exit says nothing
    UNSEEN = "unseen"  # unreported: the log does not have its output either
    PARDONED = "pardoned"  # succeeded: the client took the last command's exit 1 for an answer
    MALFORMED = "malformed"  # failed: the harness turned the arguments or the tool's name away
    NOT_STARTED = "not_started"  # failed: the harness could not start its shell
    UNMARKED = "unmarked"  # failed: no exit code, from a client that logs one for every command


class Origin(IntEnum):
    """What kind of file a call was read from. Where a run is in several, the first is the best.

    The last two give a call an id of their own, so their copies cannot merge with the others.
    They are dropped when the store has the same session from a better file, so every part of such
    a call must carry its origin.
    """

    LOG = 0  # the client's own record of the session
    COPY = 1  # a headless run's output or a trajectory, with the log's ids
    STREAM = 2  # a headless run's output
    CONVERSION = 3  # a trajectory


class Call(Struct, frozen=True, kw_only=True, gc=False):
    """A call, or a part of one: parts with the same `id` merge in any order.

    A part without `tool` is a result whose request has not been seen. Times are milliseconds
    since 1970, UTC.
    """

    id: str
    agent: str
    call_id: str = ""
    session_id: str = ""

    # The request.
    tool: str | None = None  # as the agent names it; an MCP tool is `mcp__server__tool`
    shell: str | None = None  # `bash` (any POSIX shell) or `powershell`, if it ran a command
    command: str | None = None
    parameters: tuple[str, ...] = ()  # the sorted argument names of a tool that is not a shell
    arguments: str | None = None  # JSON text: the arguments but `command`, without long strings
    target: str | None = None  # the file or address that such a tool was pointed at
    started_at: int | None = None
    undated: bool = False  # the log gives no time, so `started_at` only stands in for it
    origin: Origin = Origin.LOG
    subagent_id: str = ""
    message_id: str | None = None  # calls that share it were issued together
    project: str | None = None  # the session's folder, as far as this record shows it
    cwd: str | None = None  # the folder that this call ran in
    model: str | None = None
    version: str | None = None
    input_chars: int = 0  # the size of all its arguments

    # The usage of the whole message, repeated on each of its calls.
    input_tokens: int = 0  # not read from a cache
    cached_tokens: int = 0
    output_tokens: int = 0

    # The result.
    executed_command: str | None = None  # if a hook rewrote `command`
    task_id: str | None = None  # the `id` of a part that will bring a background call's ending
    status: Status = Status.PENDING
    reason: Reason | None = None
    exit_code: int | None = None
    finished_at: int | None = None
    output: str = ""  # a shell's output or a tool's error, without the harness's framing
    output_chars: int = 0  # the size of the whole result, kept or not

    # The generation of the readers behind each part, since the parts can come from several files.
    request_generation: int = GENERATION
    ending_generation: int = GENERATION
    output_generation: int = GENERATION


# What a record without these fields has: it is older than they are.
BEFORE_GENERATIONS = {name: 0 for name in Call.__struct_fields__ if name.endswith("_generation")}


def is_mcp(call: Call) -> bool:
    return is_mcp_tool(call.agent, call.tool or "")


def is_mcp_tool(agent: str, tool: str) -> bool:
    if agent == "opencode":
        return "_" in tool and not tool.startswith(_OPENCODE_TOOLS)
    return tool.startswith("mcp__")


def version_numbers(version: str | None) -> tuple[int, ...]:
    """Of a client, to compare with another. Empty if the log has none."""
    return tuple(map(int, re.findall(r"\d{1,9}", version or "")[:3]))


def stable_id(*key: str) -> str:
    """The id for a key, the same in every store. Keys start with the agent's name."""
    return blake2b("\0".join(key).encode(errors="replace"), digest_size=10).hexdigest()
