"""Secrets known by their name: flags, variables, headers, and keys in JSON, YAML or a URL.

RE2 finds the names. The standard library's patterns only look at a short piece of the line
before one, or match once at the value.
"""

import re
from collections.abc import Iterator
from functools import partial

from logmine.redact.finder import (
    Finder,
    Span,
    Value,
    compiled,
    is_literal,
    is_prose,
    line_before,
    looks_random,
    values_after,
)

# Only the end of a name counts, which leaves `--max-tokens` and `TOKEN_FILE` alone.
_ENDING = (
    r"(?i:pass(?:word|wd|phrase|code)?|pwd?|_pat|secret|token|key(?:_base)?|auth|credentials?"
    r"|jwt|bearer|mnemonic|creds|cookie)"
    r"(?:_?\d|_(?:PROD|DEV|TEST|STAGING|LIVE|OLD|NEW|B64|BASE64))?"
)
_ASSIGNMENT = rf"""({_ENDING})(?:\\*["'])?\]?[ \t]*(?::=|=>|:-|[:=])[ \t]*"""
_FLAG = rf"""(?:^|[\s"'\[])(--?[\w-]*{_ENDING})(?:[ \t]+(?:\\\n[ \t]*)?|["'], ?)"""
_SETTING = rf"""\b(?:set|setx|setenv|config)(?: --?\w+)* ["']?([\w./:@-]*{_ENDING})["']? +"""

_NAME_CHARACTERS = bytes(code for code in range(128) if chr(code).isalnum()) + b"_-."
_NAME_WORD = re.compile(rb"B(?:ASE)?64|([A-Z]+(?![a-z])|[A-Z]?[a-z]+)")
_SECRET_NAME = re.compile(
    rb"(?:pass(?:word|wd|phrase|code)|secret|token|_pat|\w(?:pwd?|pass)"
    rb"|jwt|bearer|mnemonic"
    rb"|(?:api|access|secret|private|signing|encryption|master|license|account|auth|role|app"
    rb"|subscription)_?key(?:_base)?)(?:_(?:prod|dev|test|staging|live|old|new))?$"
)
_VAGUE_ENDINGS = frozenset(b"auth cookie credential credentials creds pass pw pwd".split())
_HARMLESS_NAME = re.compile(
    rb"^(?:no|with|has|is|ask|show|max|eos|bos|pad|tests?(?=_pass$))_|(?:next|page)_token$"
    rb"|(?:public|publishable|cache|idempotency)_key$"
    rb"|(?:(?:by|com|ask|sur|over|under|tres|multi|sub|all|low|high|band|no|get)pass|oldpwd)$"
    rb"|(?:first|second|last|one|two|single|render|must|should|num)_?pass$"
)
_STARTS_ENTRY = re.compile(rb"""(?:^[\s\d+<>#*-]*+|[{,"']\s?|\\n\s*+|\S:|\S[:-]\d++[:-]\s*+)$""")
_ENDS_ENTRY = re.compile(rb"""[ \t]*+(?:[\r\n#,}"']|\\n|$)""")
# In a settings file, unlike in a shell, `&` and brackets are a part of the value.
_REST_OF_LINE = re.compile(rb"""(?:[&(][^\s"'`;|&(<>)]++)++(?=\r?\n|$)""")
_CODE = re.compile(
    rb"[A-Za-z_]++(?:\??\.#?[A-Za-z_]\w*+)++!?|[A-Za-z_][\w.:]*+\[.*+|U?[Ii]nt\d++Array"
)
_PASSWORD = re.compile(rb"(?!(?i:pass|fail))(?=.*[A-Za-z])[!-~]{4,}+")  # and no count or result
_METAVARIABLE = re.compile(rb"[A-Z_-]++\W?")


def _assigned(data: bytes) -> Iterator[Span]:
    """`NAME=value`, `name: value` and `"name": "value"`."""
    for match, value in values_after(compiled(_ASSIGNMENT).finditer(data), data):
        if value.text.startswith((b"=", b":")) or not is_literal(value.text):
            continue
        line = line_before(data, match.end(1))
        before = line.rstrip(_NAME_CHARACTERS)
        name, separator = line[len(before) :], data[match.end(1) : match.end()]
        if before.endswith(b"${") and separator == b":":  # a slice, as in `${TOKEN:0:8}`
            continue
        if name == b"PASS" and b":" in separator:  # a test's result
            continue
        if not before.strip() and (rest := _REST_OF_LINE.match(data, value.end)):
            value = Value(value.text + rest[0], value.start)
        if is_secret_name(name):
            secret = _is_assigned_secret(data, before, name, separator, value)
        else:
            is_set = separator.strip() == b"="
            secret = not _is_code(data, name, value) and _is_doubtful_secret(
                before, name, value, is_set=is_set
            )
        if secret:
            yield value.start, value.end


def _is_assigned_secret(
    data: bytes, before: bytes, name: bytes, separator: bytes, value: Value
) -> bool:
    if _METAVARIABLE.fullmatch(value.text) and (
        name.startswith(b"-") or is_secret_name(value.text)
    ):
        return False
    if separator == b"=" and (name.isupper() or name.startswith(b"-")):
        return True
    if _is_code(data, name, value):
        return False
    if looks_random(value.text):
        return True
    if separator == b":-" or is_prose(value.text):
        return False
    if separator == b"=" or (value.quoted and (b"=" in separator or not name.isalpha())):
        return True
    # `token: x` is a setting where it makes up an entry, and otherwise part of a sentence.
    ends_entry = value.quoted or _ENDS_ENTRY.match(data, value.end)
    return bool(ends_entry and _STARTS_ENTRY.search(before))


def _is_code(data: bytes, name: bytes, value: Value) -> bool:
    """Whether the value is an expression, as in `token = args.token` or `token=read()`."""
    is_called = data[value.end : value.end + 1] in (b"(", b"<")
    return not value.quoted and bool(is_called or value.text == name or _CODE.fullmatch(value.text))


def _is_doubtful_secret(before: bytes, name: bytes, value: Value, *, is_set: bool) -> bool:
    """Names such as `STRIPE_KEY` and `auth` often hold other things, so the value decides."""
    words = words_of(name)
    in_address = before.endswith((b";", b"?", b"&"))
    if words in (b"pwd", b"pass") and in_address:
        return not value.text.isdigit()
    if words in (b"pw", b"pass") and is_set and (value.quoted or name.isupper()):
        return bool(_PASSWORD.fullmatch(value.text)) and not is_prose(value.text)
    if _HARMLESS_NAME.search(words) or not looks_random(value.text) or b"/" in value.text[:1]:
        return False
    if words.endswith(b"key"):
        return len(value.text) >= 16 and (name.isupper() or in_address)
    return words.rpartition(b"_")[2] in _VAGUE_ENDINGS


def _following(pattern: str, data: bytes) -> Iterator[Span]:
    """`--name value` and `config set name value`."""
    for match, value in values_after(compiled(pattern).finditer(data), data):
        name, gap = match[1], data[match.end(1) : match.end()]
        if value.text.startswith(b"-") or not is_literal(value.text):
            continue
        if is_secret_name(name) or name == b"--pass":
            secret = looks_random(value.text) or not _describes_flag(
                data, match.start(1), gap, value
            )
        elif name == b"--auth" and b":" in value.text:
            secret = True
        else:
            secret = _is_doubtful_secret(b"", name, value, is_set=False)
        if secret:
            yield value.start, value.end


def _describes_flag(data: bytes, flag_start: int, gap: bytes, value: Value) -> bool:
    """Whether what follows a flag belongs to help text or a message."""
    before = line_before(data, flag_start)
    if value.quoted:
        return b"," in gap and not before.endswith((b'"', b"'"))
    after = data[value.end : value.end + 2]
    is_continued = data.endswith(b"\\\n", 0, flag_start - len(before))
    opens_line = before.endswith(b", ") or not (before.strip() or is_continued)
    in_columns = gap.isspace() and gap != b" "
    in_sentence = after[:1] == b" " and (after[1:].isalpha() or after[1:] in (b" ", b"["))
    return bool(
        (opens_line and (in_columns or in_sentence))
        or b"," in gap
        or is_prose(value.text)
        or _METAVARIABLE.fullmatch(value.text)
        or (value.text.isdigit() and after[:1] == b">")  # a redirection
    )


def words_of(name: bytes) -> bytes:
    """`clientSecret`, `CLIENT_SECRET` and `--client-secret` all give `client_secret`."""
    return b"_".join(filter(None, _NAME_WORD.findall(name))).lower()


def is_secret_name(name: bytes) -> bool:
    words = words_of(name)
    return bool(_SECRET_NAME.search(words)) and not _HARMLESS_NAME.search(words)


FINDERS = (
    Finder(_ASSIGNMENT, _assigned),
    Finder(_FLAG, partial(_following, _FLAG)),
    Finder(_SETTING, partial(_following, _SETTING)),
)
