"""Redact every field of a call that holds logged text."""

from __future__ import annotations

import re

from msgspec.structs import replace

from logmine.records.call import Call
from logmine.redact.secrets import REDACTED, redact, split_secrets

_REQUEST_FIELDS = ("command", "executed_command", "target")
_SHORTEST_ECHO = 4
_SHORTEST_UNMISTAKABLE = 12


def redact_call(call: Call) -> Call:
    """The call without its secrets; the same object if it has none."""
    changes: dict[str, str] = {}
    typed: list[str] = []
    for field in _REQUEST_FIELDS:
        if text := getattr(call, field):
            redacted, secrets = split_secrets(text)
            if secrets:
                changes[field] = redacted
                typed += secrets
    output = call.output and redact(call.output)
    if not changes and output is call.output:
        return call
    changes["output"] = output
    # A tool repeats an argument that it rejects, without the name that marked it as a secret.
    for secret in sorted(set(typed), key=lambda secret: (-len(secret), secret)):
        changes = {field: _without_echo(text, secret) for field, text in changes.items()}
    return replace(call, **changes)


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
