"""Take the calls out of a trajectory's steps, each with its result."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from logmine.readers.loose import as_json, embedded, mapping, mappings, text
from logmine.readers.request import is_unique
from logmine.records.call import stable_id

_TOLD = ("step_id", "timestamp", "message", "tool_calls", "observation")


class Exchange(Struct, frozen=True, kw_only=True):
    """A call and its result. The schema has no outcome: each agent's converter adds its own."""

    id: str  # unique: the logged one, or one made from its place in the trajectory
    logged_id: str
    tool: str
    arguments: dict[str, Any]
    result: str | None
    extra: dict[str, Any]


class Step(Struct, frozen=True, kw_only=True):
    key: str  # a digest of the trajectory up to here, since ids such as `call_1_1` recur
    fields: dict[str, Any]
    exchanges: list[Exchange]
    shared_result: str  # one that belongs to no single call


def steps_of(trajectory: dict[str, Any], *, trusts_ids: bool) -> Iterator[Step]:
    """The steps that hold calls, except those that are copied from an earlier trajectory."""
    agent = mapping(trajectory.get("agent")).get("name")
    key = as_json([trajectory.get("session_id"), trajectory.get("trajectory_id"), agent])
    for step in mappings(trajectory.get("steps")):
        key = stable_id(key, as_json([step.get(name) for name in _TOLD]))
        calls = mappings(step.get("tool_calls"))
        if not calls or step.get("is_copied_context"):
            continue
        paired, unpaired = _paired(calls, mappings(mapping(step.get("observation")).get("results")))
        extra, exchanges = mapping(step.get("extra")), []
        for position, (call, result) in enumerate(zip(calls, paired, strict=True)):
            call_id, given = text(call.get("tool_call_id")), call.get("arguments")
            # Older converters wrote a step for each call, and put its details on the step.
            details = extra if len(calls) == 1 else {}
            details = details | mapping(mapping(extra.get("tool_call_details")).get(call_id))
            exchange = Exchange(
                id=call_id if trusts_ids and is_unique(call_id) else f"{key}{position:04}",
                logged_id=call_id,
                tool=text(call.get("function_name")),
                arguments=mapping(given) or mapping(embedded(given)),
                result=None if result.get("content") is None else _content(result),
                extra=details | mapping(result.get("extra")),
            )
            exchanges.append(exchange)
        shared = "\n".join(map(_content, unpaired))
        yield Step(key=key, fields=step, exchanges=exchanges, shared_result=shared)


def _paired(
    calls: list[dict[str, Any]], results: list[dict[str, Any]]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Each call's result, and those left over. Those without an id go in order, if enough."""
    named: dict[str, list[dict[str, Any]]] = {}
    for result in results:
        named.setdefault(text(result.get("source_call_id")), []).append(result)
    unnamed = named.pop("", [])
    paired = [(named.get(text(call.get("tool_call_id"))) or [{}]).pop(0) for call in calls]
    if len(unnamed) >= paired.count({}):
        paired = [result or unnamed.pop(0) for result in paired]
    return paired, unnamed


def _content(result: dict[str, Any]) -> str:
    content = result.get("content")
    return text(content) or "\n".join(text(part.get("text")) for part in mappings(content))
