"""Redact a tool's arguments, which are JSON text and must stay so."""

from __future__ import annotations

import re
from functools import lru_cache

import msgspec

from logmine.redact.names import is_secret_name, words_of
from logmine.redact.secrets import REDACTED, may_hold_secrets, split_secrets

# In free text these names are too vague to mark a secret. As a key they are not.
_SECRET_KEY = re.compile(
    rb"(?:^|_)(?:authorization|auth|cookies?|credentials?|secrets|passwords|api_?keys)$"
    rb"|^(?:pass|pw|pwd|pin|otp|totp|cvv)$"
)
# `{"name": "DB_PASSWORD", "value": …}`, or `{"element": "Password field", "text": …}`
_LABELS = frozenset(("name", "key", "label", "field", "element", "selector", "header"))
_LABELLED = frozenset(("value", "text"))
_PASSWORD_FIELD = re.compile(r"(?i)pass(?:word|phrase|code)|api[ _-]?key")
_TELLING_WORD = re.compile(
    r"pa(?:ss|t\")|pw|secret|token|key|auth|cred|cookie|jwt|bearer|mnemonic|pin\"|otp|cvv|\\"
)
_REDUCED = re.compile(r"<\w+[^<>]*\d[^<>]*>")  # a reader's note of a type and a size


def split_arguments(text: str) -> tuple[str | None, list[str]]:
    """The arguments without their secrets, and those secrets. None if they cannot be read."""
    if not _TELLING_WORD.search(text.lower()) and not may_hold_secrets(text):
        return text, []
    secrets: list[str] = []
    try:
        redacted = _redacted(msgspec.json.decode(text), False, secrets)
    except (msgspec.DecodeError, RecursionError):
        return None, []
    if not secrets:
        return text, []
    return msgspec.json.encode(redacted).decode(), secrets


def _redacted(value: object, is_secret: bool, secrets: list[str]) -> object:
    if isinstance(value, dict):
        is_labelled = any(_labels_a_secret(value[key]) for key in _LABELS.intersection(value))
        return {
            _redacted(key, False, secrets): _redacted(
                item,
                is_secret or _is_secret_key(key) or (is_labelled and key in _LABELLED),
                secrets,
            )
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [
            _redacted(item, is_secret or _is_secret_flag(before), secrets)
            for before, item in zip([None, *value], value, strict=False)
        ]
    if value is None or isinstance(value, bool) or value in ("", REDACTED):
        return value
    if is_secret and not _REDUCED.fullmatch(str(value)):
        secrets.append(str(value))
        return REDACTED
    if isinstance(value, str):
        value, found = split_secrets(value)
        secrets += found
    return value


@lru_cache(maxsize=4096)
def _is_secret_key(key: str) -> bool:
    return is_secret_name(key.encode()) or bool(_SECRET_KEY.search(words_of(key.encode())))


def _labels_a_secret(label: object) -> bool:
    return isinstance(label, str) and bool(_is_secret_key(label) or _PASSWORD_FIELD.search(label))


def _is_secret_flag(word: object) -> bool:
    return isinstance(word, str) and word[:1] == "-" and "=" not in word and _is_secret_key(word)
