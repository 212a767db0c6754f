"""Combine two copies or parts of a call.

The request, the ending and the output are each taken from the better part under a total order. That
makes the merge commutative, associative and idempotent, so the order of the logs cannot matter.

Each order asks first how much a part has seen, and then which generation of the readers read it.
So a corrected reader replaces what an older one stored, but a log that was cut short takes nothing
away. Token counts, a hook's rewrite and the link to a late ending only accumulate.
"""

from operator import attrgetter

from msgspec.structs import replace

from logmine.records.call import Call, Origin, Reason, Status

_STATUS_RANK = {status: rank for rank, status in enumerate(Status)}
_NEVER = 2**63
_request_fields = attrgetter(
    "call_id", "tool", "shell", "command", "parameters", "target", "subagent_id", "message_id",
    "project", "model", "version", "input_chars", "cwd",
)  # fmt: skip


def merge(first: Call, second: Call) -> Call:
    if first.origin != second.origin and max(first.origin, second.origin) > Origin.COPY:
        return min(first, second, key=lambda call: call.origin)  # the other would be dropped
    request, arguments = _better_request(first, second)
    ending = max(first, second, key=_ending_rank)
    output = max(first, second, key=_output_rank)
    # A shell command that failed with no exit code never started: a hook blocked it.
    blocked = request.shell is not None and ending.reason is Reason.UNMARKED
    return replace(
        request,
        arguments=arguments,
        input_tokens=max(first.input_tokens, second.input_tokens),
        cached_tokens=max(first.cached_tokens, second.cached_tokens),
        output_tokens=max(first.output_tokens, second.output_tokens),
        executed_command=max(first.executed_command or "", second.executed_command or "") or None,
        task_id=max(first.task_id or "", second.task_id or "") or None,
        status=Status.NOT_RUN if blocked else ending.status,
        reason=Reason.HOOK if blocked else ending.reason,
        exit_code=ending.exit_code,
        finished_at=ending.finished_at,
        ending_generation=ending.ending_generation,
        output=output.output,
        output_chars=output.output_chars,
        output_generation=output.output_generation,
    )


def late_part(call: Call, ending: Call) -> Call:
    """A background command's ending is a row of its own, whose id is the call's `task_id`."""
    return replace(ending, id=call.id, origin=call.origin)


def as_read(call: Call) -> Call:
    """A call as one file left it. An output with no end, as in a cut log, corrects nothing."""
    if call.finished_at is None and call.output_generation > 0:
        return replace(call, output_generation=0)
    return call


def _better_request(first: Call, second: Call) -> tuple[Call, str | None]:
    """With its arguments. Of two equal readings, one may show more of those than the other."""
    standings = _request_standing(first), _request_standing(second)
    if standings[0] != standings[1]:
        better = first if standings[0] > standings[1] else second
        return better, better.arguments
    arguments = max(first.arguments, second.arguments, key=_text_rank)
    places = _place(first), _place(second)
    if places[0] == places[1] and _request_fields(first) != _request_fields(second):
        return max(first, second, key=_fullness), arguments
    return first if places[0] < places[1] else second, arguments


def _request_standing(call: Call) -> tuple[int, ...]:
    """Prefer a complete request, then the best file, then the newest reading."""
    return (
        call.tool is not None,
        bool(call.command or call.parameters),
        call.started_at is not None,
        -call.origin,
        bool(call.session_id),
        call.request_generation,
    )


def _place(call: Call) -> tuple[bool, int, str]:
    """Lowest is best: a session that is resumed repeats the calls of the earlier one."""
    return call.undated, call.started_at or 0, call.session_id


def _fullness(call: Call) -> tuple[bool, int, str]:
    """Prefer the copy with more fields filled. The text only breaks ties."""
    fields = _request_fields(call)
    return bool(call.cwd), sum(map(bool, fields)), repr(fields)


def _text_rank(text: str | None) -> tuple[int, str, bool]:
    return len(text or ""), text or "", text is None


def _ending_rank(call: Call) -> tuple[int | str, ...]:
    is_stopped = call.reason is Reason.STOPPED  # it explains the failure that another copy shows
    has_ended = is_stopped or call.status not in (Status.PENDING, Status.RUNNING)
    # Rank an unmarked failure as blocked, so that merge order cannot change the result.
    unmarked = call.reason is Reason.UNMARKED
    return (
        has_ended,
        call.status is not Status.PENDING,
        is_stopped or call.finished_at is not None,  # a trajectory tells less than the log did
        call.ending_generation,
        is_stopped,
        _STATUS_RANK[Status.NOT_RUN if unmarked else call.status],
        call.exit_code is not None,
        call.exit_code or 0,
        Reason.HOOK if unmarked else call.reason or "",
        -(_NEVER if call.finished_at is None else call.finished_at),
        unmarked,
    )


def _output_rank(call: Call) -> tuple[int | str, ...]:
    """An export may hold a part of an output, and that must not replace the whole."""
    text, size = call.output, call.output_chars
    return bool(text or size), call.output_generation, bool(text), size, len(text), text
