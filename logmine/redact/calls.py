"""Redact every field of a call, but for those that are named here as holding no free text."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from logmine.records.call import Call
from logmine.redact.arguments import split_arguments
from logmine.redact.secrets import split_secrets, without_echoes

# Calls are joined and grouped by their ids. The others are numbers, or words of logmine's own.
EXEMPT = frozenset((
    "id", "task_id", "call_id", "session_id", "subagent_id", "message_id",
    "agent", "shell", "status", "reason", "exit_code", "started_at", "finished_at", "undated",
    "origin", "input_chars", "output_chars", "input_tokens", "cached_tokens", "output_tokens",
    "request_generation", "ending_generation", "output_generation",
))  # fmt: skip
_ECHOING = ("command", "executed_command", "target", "output")

# These are the same in call after call, so one look at them together serves for many calls.
_REPEATED = ("tool", "parameters", "project", "cwd", "model", "version")
_ALL = tuple(name for name in Call.__struct_fields__ if name not in EXEMPT)
_OTHERS = tuple(name for name in _ALL if name not in _REPEATED)
_repeated_values = attrgetter(*_REPEATED)


def redact_call(call: Call) -> Call:
    """The call without its secrets; the same object if it has none."""
    changes: dict[str, Any] = {}
    typed: list[str] = []
    for field in _OTHERS if _are_clean(_repeated_values(call)) else _ALL:
        if value := getattr(call, field):
            redacted, secrets = (
                split_arguments(value, call.tool or "") if field == "arguments" else _split(value)
            )
            if redacted is not value and redacted != value:
                changes[field] = redacted
            typed += secrets if field != "output" else ()
    for field in _ECHOING if typed else ():
        value = changes.get(field, getattr(call, field))
        if value and (redacted := without_echoes(value, typed)) != value:
            changes[field] = redacted
    return replace(call, **changes) if changes else call


@lru_cache(maxsize=1024)
def _are_clean(values: tuple[Any, ...]) -> bool:
    return all(map(_is_clean, filter(None, values)))


@lru_cache(maxsize=1024)
def _is_clean(value: str | tuple[str, ...]) -> bool:
    return not _split(value)[1]


def _split(value: str | tuple[str, ...]) -> tuple[Any, list[str]]:
    if isinstance(value, str):
        return split_secrets(value)
    texts, secrets = zip(*map(split_secrets, value), strict=True)
    return texts, [secret for found in secrets for secret in found]
