"""Take the message out of a failure that a tool reports as JSON."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from logmine.classify.rules.output import MAX_EVIDENCE, clean

_MESSAGE_KEYS = ("error", "errors", "message", "msg", "errormessage", "detail", "details", "reason")
_WRAPPING_KEYS = ("result", "content", "text")
_DEEPEST = 5


def tool_output(output: str) -> bytes:
    """The output for the rules. JSON gets its message put before it, on lines of its own."""
    if not output.lstrip().startswith("{"):
        return clean(output)
    message = ": ".join(dict.fromkeys(_messages(output, 0)))
    message = message or " ".join(output[:MAX_EVIDENCE].split())
    return clean(output) if message == output else (clean(f"{message}\n") + clean(output)).lstrip()


def _messages(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        value = _object_in(value) or value
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, list) and value and depth < _DEEPEST:
        yield from _messages(value[0], depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST:
        fields = {key.lower().replace("_", ""): inner for key, inner in value.items()}
        keys = [key for key in _MESSAGE_KEYS if fields.get(key)] or _WRAPPING_KEYS
        for key in keys:
            yield from _messages(fields.get(key), depth + 1)


def _object_in(text: str) -> dict[str, object] | None:
    """The JSON object that the text opens with. Advice may follow it."""
    try:
        return msgspec.json.decode(text[: text.rfind("}") + 1], type=dict[str, object])
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
