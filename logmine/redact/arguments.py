"""Redact a tool's arguments, which are JSON text and must stay so.

A secret becomes `[REDACTED]`. Text that is typed into a page or a terminal may be a password that
nothing names, so it is reduced to its type and size, like the body of an edit.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import Any

import msgspec

from logmine.records.arguments import marker, omitted
from logmine.redact.finder import matcher
from logmine.redact.names import is_secret_name, words_of
from logmine.redact.secrets import REDACTED, may_hold_secrets, split_secrets, without_echoes


class _Role(IntEnum):
    KEY = -1
    PLAIN = 0
    TYPED = 1
    SECRET = 2


# Names are matched as `words_of` writes them. In free text, these are too vague to mark a secret.
_SECRET_KEY = re.compile(
    rb"(?:^|_)(?:authorization|auth|cookies?|credentials?|secrets|passwords|api_?keys)$"
    rb"|^(?:pass|pw|pwd|pin|otp|totp|cvv)$"
    rb"|(?:secret|password|token)_(?:value|string|text|data|binary|confirm\w*|again|repeat)$"
)
_REPEAT = re.compile(r"(?i)confirm|repeat|retype|again|verify")  # beside a password
# These hold what the tool's name or a neighbour announces: `{"name": "DB_PASSWORD", "value": …}`.
_PAYLOAD = re.compile(rb"(?:\w+_)?(?:values?|text|data|fields)|plaintext|payload|input|keys|chars")
_LABELS = frozenset(b"name key label field element selector header type placeholder".split())
_SAYS_SECRET = re.compile(
    rb"(?:^|_)(?:secrets?|pass(?:word|phrase|code)s?|credentials?|sensitive|secure_string"
    rb"|concealed|api_key|keychain|keyring)(?:_|$)"
)
_ACTIONS = frozenset(b"action tool method".split())
_SAYS_TYPING = re.compile(
    rb"(?:^|_)(?:fill|input|keyboard|paste|send_?keys|enter_text|stdin|dialog)(?:_|$)"
    rb"|^(?!(?:\w+_)?(?:get|set|list|create|update|change)_)(?:\w+_)?type(?:_|$)"
)
_LOCATORS = frozenset(b"element selector locator xpath uid ref".split())
_TYPING_SCRIPT = re.compile(
    r"""(?:\.value\s*=\s*|\.(?:fill|type|val|pressSequentially|send_?[kK]eys|insertText)\()["'`]"""
)
_FLAG_OR_HEADER = re.compile(r"(?:-|[Xx]-)[\w-]+|Authorization|Cookie")
_VARIABLE = re.compile(r"[A-Z]{2}\w*")
_LONGEST_NAME = 200
# Arguments in which no name has one of these words, and no text a secret, need no closer look.
_TELLING_NAME = (
    r"(?i:pa(?:ss|t\b)|pw|secret|token|key|auth|cred|cookie|jwt|bearer|mnemonic|pin\b|otp|cvv"
    r'|value|text|data|fields|payload|input|chars)[^"]*"\s*:|"[A-Z]{2}\w*"\s*:|\[\s*"|\\|'
) + _TYPING_SCRIPT.pattern


def split_arguments(text: str, tool: str = "") -> tuple[str | None, list[str]]:
    """The arguments without what must not be stored, and that. None if they cannot be read."""
    if not matcher(_TELLING_NAME)(text.encode(errors="replace")) and not may_hold_secrets(text):
        return text, []
    secrets: list[str] = []
    typed: list[str] = []

    def redacted(value: object, role: _Role) -> object:
        if role <= _Role.PLAIN or omitted(value):
            if role is _Role.SECRET:
                secrets.append(str(value))  # its size may find it in the error
            if not isinstance(value, str):
                return value
            rest, found = split_secrets(value)
            secrets.extend(found)
            return marker(value) if _TYPING_SCRIPT.search(value) else rest
        (secrets if role is _Role.SECRET else typed).append(str(value))
        return marker(value) if role is _Role.TYPED and isinstance(value, str) else REDACTED

    def unrepeated(value: object, role: _Role) -> object:
        rest = without_echoes(str(value), [each for each in secrets if not omitted(each)])
        return value if role is _Role.KEY or omitted(value) or rest == str(value) else rest

    try:
        arguments = msgspec.json.decode(text)
        result = _mapped(arguments, redacted, _announced_by(tool))
        result = _mapped(result, unrepeated, _Role.PLAIN) if secrets else result
        changed = result != arguments
    except (msgspec.DecodeError, RecursionError):
        return None, []
    return msgspec.json.encode(result).decode() if changed else text, secrets + typed


def withheld_texts(arguments: dict[str, Any], tool: str) -> set[object]:
    """The values that are secret or typed, which a reader must pass on however long they are."""
    found: set[object] = set()

    def note(value: object, role: _Role) -> None:
        if role > _Role.PLAIN:
            found.add(value)

    with suppress(RecursionError):
        _mapped(arguments, note, _announced_by(tool))
    return found


def _mapped(
    value: object,
    change: Callable[[object, _Role], object],
    announced: _Role,
    role: _Role = _Role.PLAIN,
) -> object:
    """With `change` applied to each key, string and number. A payload has the `announced` role."""
    if isinstance(value, dict):
        announced = max(announced, *_announcements(value), _Role.PLAIN)
        payloads = [key for key in value if _PAYLOAD.fullmatch(_words(key))]
        if payloads and role is _Role.TYPED:  # one of a form's fields, with its name
            role = _Role.PLAIN
        label = str(value.get("name") or value.get("key") or "")
        result = {}
        for key, item in value.items():
            own = announced if key in payloads else _Role.PLAIN
            is_repeat = _REPEAT.match(key) and any("pass" in each.lower() for each in value)
            name = label if key in payloads else key
            if is_repeat or _is_secret_key(key) or _looks_secret(name, item):
                own = _Role.SECRET
            result[change(key, _Role.KEY)] = _mapped(item, change, announced, max(role, own))
        return result
    if isinstance(value, list):
        return [
            _mapped(item, change, announced, _Role.SECRET if _names_a_secret(before) else role)
            for before, item in zip([None, *value], value, strict=False)
        ]
    is_empty = value is None or isinstance(value, bool) or value in ("", REDACTED)
    return value if is_empty else change(value, role)


def _announcements(entries: dict[str, Any]) -> Iterator[_Role]:
    for key, value in entries.items():
        name, text = _words(key), value if isinstance(value, str) else ""
        if name in _LABELS and (_is_secret_key(text) or _SAYS_SECRET.search(_words(text))):
            yield _Role.SECRET
        elif (
            value
            and _SAYS_SECRET.search(name)
            and (name == b"secret" or not _is_secret_key(key) or value is True)
        ):
            yield _Role.SECRET  # `secret_name` and `sensitive: true`, but no login's `password`
        elif name in _LOCATORS or (name in _ACTIONS and _SAYS_TYPING.search(_words(text))):
            yield _Role.TYPED


@lru_cache(maxsize=1024)
def _announced_by(tool: str) -> _Role:
    if _SAYS_SECRET.search(_words(tool)):
        return _Role.SECRET
    return _Role.TYPED if _SAYS_TYPING.search(_words(tool.rpartition("__")[2])) else _Role.PLAIN


@lru_cache(maxsize=4096)
def _words(name: str) -> bytes:
    return words_of(name[:_LONGEST_NAME].encode(errors="replace"))


@lru_cache(maxsize=4096)
def _is_secret_key(key: str) -> bool:
    return is_secret_name(_words(key)) or bool(_SECRET_KEY.search(_words(key)))


def _looks_secret(name: str, value: object) -> bool:
    """Whether it is an environment variable, and would be a secret in a shell."""
    is_variable = isinstance(value, str) and _VARIABLE.fullmatch(name)
    return bool(is_variable) and value in split_secrets(f"{name}={value}")[1]


def _names_a_secret(word: object) -> bool:
    """Whether it marks the next item of a list, as `--token` and `X-Api-Key` do."""
    return isinstance(word, str) and bool(_FLAG_OR_HEADER.fullmatch(word)) and _is_secret_key(word)
