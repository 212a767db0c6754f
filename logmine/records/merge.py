"""Combine two copies or parts of a call.

Each group of fields is taken from the better part under a total order. That makes the merge
commutative, associative and idempotent, so the order in which logs are read cannot matter.
"""

from __future__ import annotations

from operator import attrgetter

from msgspec.structs import replace

from logmine.records.call import Call, Reason, Status

_STATUS_RANK = {status: rank for rank, status in enumerate(Status)}
_NEVER = 2**63
_request_fields = attrgetter(
    "call_id", "tool", "shell", "command", "parameters", "target", "subagent_id", "message_id",
    "project", "model", "version", "input_chars", "cwd",
)  # fmt: skip


def merge(first: Call, second: Call) -> Call:
    request = _better_request(first, second)
    ending = max(first, second, key=_ending_rank)
    output = max(first, second, key=_output_rank)
    # A shell command that failed with no exit code never started: a hook blocked it.
    blocked = request.shell is not None and ending.reason is Reason.UNMARKED
    return Call(
        id=request.id,
        agent=request.agent,
        call_id=request.call_id,
        session_id=request.session_id,
        tool=request.tool,
        shell=request.shell,
        command=request.command,
        parameters=request.parameters,
        arguments=_longer(first.arguments, second.arguments),
        target=request.target,
        started_at=request.started_at,
        undated=request.undated,
        origin=request.origin,
        subagent_id=request.subagent_id,
        message_id=request.message_id,
        project=request.project,
        cwd=request.cwd,
        model=request.model,
        version=request.version,
        input_chars=request.input_chars,
        input_tokens=max(first.input_tokens, second.input_tokens),
        cached_tokens=max(first.cached_tokens, second.cached_tokens),
        output_tokens=max(first.output_tokens, second.output_tokens),
        executed_command=max(first.executed_command or "", second.executed_command or "") or None,
        task_id=max(first.task_id or "", second.task_id or "") or None,
        status=Status.NOT_RUN if blocked else ending.status,
        reason=Reason.HOOK if blocked else ending.reason,
        exit_code=ending.exit_code,
        finished_at=ending.finished_at,
        output=output.output,
        output_chars=output.output_chars,
    )


def with_late_ending(call: Call, ending: Call) -> Call:
    """A background command's ending is a row of its own, whose id is the call's `task_id`."""
    return merge(call, replace(ending, id=call.id))


def merge_reread(stored: Call, fresh: Call) -> Call:
    """Like `merge`, but a result that format 1 stored gives way to today's reading of the log.

    A merge never lowers a status or shortens an output, which a corrected reader may need to.
    """
    is_newer = (fresh.cwd or fresh.arguments) and not (stored.cwd or stored.arguments)
    if is_newer:
        stored = replace(stored, origin=fresh.origin)  # format 1 took every file for a log
    if is_newer and stored.finished_at and stored.finished_at == fresh.finished_at:
        output = fresh if fresh.output else stored
        stored = replace(
            stored,
            status=fresh.status,
            reason=fresh.reason,
            exit_code=fresh.exit_code,
            output=output.output,
            output_chars=output.output_chars,
        )
    return merge(stored, fresh)


def _longer(first: str | None, second: str | None) -> str | None:
    return max(first, second, key=lambda text: (len(text or ""), text or "", text is None))


def _better_request(first: Call, second: Call) -> Call:
    ranks = _request_rank(first), _request_rank(second)
    if ranks[0] == ranks[1] and _request_fields(first) != _request_fields(second):
        return max(first, second, key=_fullness)
    return first if ranks[0] < ranks[1] else second


def _fullness(call: Call) -> tuple[bool, int, str]:
    """Prefer the copy with more fields filled. The text only breaks ties."""
    fields = _request_fields(call)
    return bool(call.cwd), sum(map(bool, fields)), repr(fields)


def _request_rank(call: Call) -> tuple[bool, bool, bool, int, bool, int, bool, str]:
    """Lowest is best. Prefer a complete request, then the best file, then the earliest copy."""
    return (
        call.tool is None,
        not (call.command or call.parameters),
        call.started_at is None,
        call.origin,
        call.undated,
        call.started_at or 0,
        not call.session_id,
        call.session_id,
    )


def _ending_rank(call: Call) -> tuple[bool, int, bool, int, str, int, bool]:
    # Rank an unmarked failure as blocked, so that merge order cannot change the result.
    unmarked = call.reason is Reason.UNMARKED
    return (
        call.reason is Reason.STOPPED,  # it explains the failure that another copy shows
        _STATUS_RANK[Status.NOT_RUN if unmarked else call.status],
        call.exit_code is not None,
        call.exit_code or 0,
        Reason.HOOK if unmarked else call.reason or "",
        -(_NEVER if call.finished_at is None else call.finished_at),
        unmarked,
    )


def _output_rank(call: Call) -> tuple[bool, int, int, str]:
    """An export may hold a part of an output, and that must not replace the whole."""
    return bool(call.output), call.output_chars, len(call.output), call.output
