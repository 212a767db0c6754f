"""Redact every field of a call, but for those that are named here as holding no free text."""

from __future__ import annotations

import re
from functools import lru_cache
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from logmine.records.call import Call
from logmine.redact.arguments import split_arguments
from logmine.redact.secrets import REDACTED, split_secrets

# Calls are joined and grouped by their ids. The others are numbers, or words of logmine's own.
EXEMPT = frozenset((
    "id", "task_id", "call_id", "session_id", "subagent_id", "message_id",
    "agent", "shell", "status", "reason", "exit_code", "started_at", "finished_at", "undated",
    "origin", "input_chars", "output_chars", "input_tokens", "cached_tokens", "output_tokens",
    "request_generation", "ending_generation", "output_generation",
))  # fmt: skip
_SHORTEST_ECHO = 4
_SHORTEST_UNMISTAKABLE = 12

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
            redacted, secrets = split_arguments(value) if field == "arguments" else _split(value)
            if redacted is not value and redacted != value:
                changes[field] = redacted
                typed += secrets if field != "output" else ()
    if not changes:
        return call
    changes.setdefault("output", call.output)
    # A tool repeats an argument that it rejects, without the name that marked it as a secret.
    for secret in sorted(set(typed), key=lambda secret: (-len(secret), secret)):
        for field, value in changes.items():
            if isinstance(value, str) and field != "arguments":
                changes[field] = _without_echo(value, secret)
    return replace(call, **changes)


@lru_cache(maxsize=1024)
def _are_clean(values: tuple[Any, ...]) -> bool:
    return not any(_split(value)[1] for value in values if value)


def _split(value: str | tuple[str, ...]) -> tuple[Any, list[str]]:
    if isinstance(value, str):
        return split_secrets(value)
    texts, secrets = zip(*map(split_secrets, value), strict=True)
    return texts, [secret for found in secrets for secret in found]


def _without_echo(text: str, secret: str) -> str:
    if len(secret) < _SHORTEST_ECHO or secret not in text or secret in REDACTED:
        return text
    if len(secret) >= _SHORTEST_UNMISTAKABLE:
        return text.replace(secret, REDACTED)
    literal = re.escape(secret)
    if secret.isalpha() or secret.isdigit():
        # A password such as `test` or `postgres` is an ordinary word too: it goes only where it
        # is set off the way a rejected argument is.
        pattern = rf"""(?<=['"`‘]){literal}(?=['"`’])|(?<=: ){literal}$"""  # noqa: RUF001
    else:
        pattern = rf"(?:(?<=-\w)|(?<!\w)){literal}(?!\w)"
    return re.sub(pattern, REDACTED, text, flags=re.MULTILINE)
