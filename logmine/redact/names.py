"""Secrets known by their name: flags, variables, headers, and keys in JSON, YAML or a URL."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.redact.finder import Finder, Span, compiled
from logmine.redact.values import Value, is_literal, line_before, looks_random, read_value

# Only the end of a name counts, which leaves `--max-tokens` and `TOKEN_FILE` alone.
_ENDING = r"(?i:pass(?:word|wd|phrase|code)?|pwd|[_-]pw|secret|token|key(?:_base)?|auth|credentials?|_pat)"
_ASSIGNMENT = r"""(?:\\*["'])?\]?[ \t]*(?::=|=>|:-|[:=])[ \t]*"""
_ASSIGNED = (
    rf"({_ENDING}(?:_?\d|_(?:PROD|DEV|TEST|STAGING|LIVE|OLD|NEW|B64|BASE64))?)({_ASSIGNMENT})"
)
_FLAG = rf"""(?:^|[\s"'\[])(--?[\w-]*{_ENDING})(?:[ \t]+(?:\\\n[ \t]*)?|["'], ?)"""
_SETTING = rf"""(?:\bset|\bsetx|\bsetenv)(?: -\w+)* ["']?([\w./:@-]*{_ENDING})["']? +"""

_NAME_CHARACTERS = bytes(c for c in range(128) if chr(c).isalnum()) + b"_-."
_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_NAME = re.compile(
    rb"(?:pass(?:word|wd|phrase|code)|secret|token|_(?:pwd|pw|pass|pat)|sshpass"
    rb"|(?:api|access|secret|private|signing|encryption|master|license|account|auth|role|app"
    rb"|subscription)_?key(?:_base)?)(?:_(?:prod|dev|test|staging|live|old|new|b|base))?$"
)
_HARMLESS_NAME = re.compile(
    rb"(?:^|_)(?:no|with|has|is|use|ask|show|max|next|page|continuation|eos|bos|pad"
    rb"|public|publishable|primary|foreign|cache|sort|idempotency)(?:_|$)"
)
_STARTS_ENTRY = re.compile(
    rb"""(?:^[\s\d+>#*-]*+|[{,"']\s?|\\n\s{0,40}|\S[:-]\d{0,9}[:-]?\s{0,40}(?<!:\s))$"""
)
_ENDS_ENTRY = re.compile(rb"""[ \t]*+(?:[\r\n#,}"']|\\n|$)""")
_CODE = re.compile(rb"[A-Za-z_]++(?:\??\.[A-Za-z_]\w*+)++!?|[A-Za-z_][\w.:]*+\[.*+")
_METAVARIABLE = re.compile(rb"[A-Z_-]++\W?")
# What follows a secret's name in messages, help text and type declarations.
_PROSE = frozenset(
    b"""a an and are argument arguments as async at await be but by bool boolean can cannot command
    configured denied deprecated does empty error expected expects expired failed flag flags for
    found from given has if in instead int invalid is may missing must needs new not number of ok
    only option options optional or parameter present provided read required requires revoked set
    should specified str string strings text that the to unauthorized unknown unset use used valid
    value via was when which will with without write""".split()  # noqa: SIM905
)
_LONGEST_REREAD = 200


def _assigned(data: bytes) -> Iterator[Span]:
    """`NAME=value`, `name: value` and `"name": "value"`."""
    read_to = 0
    for match in compiled(_ASSIGNED).finditer(data):
        (_, name_end), (_, start) = match.span(1), match.span(2)
        if start < read_to or data[start : start + 1] in b"=:":
            continue
        line = line_before(data, name_end)
        before = line.rstrip(_NAME_CHARACTERS)
        name, separator = line[len(before) :], data[name_end:start]
        value = read_value(data, start)
        if len(value.text) > _LONGEST_REREAD:
            read_to = value.end
        if not is_literal(value.text):
            continue
        if _is_secret_name(name):
            secret = _is_assigned_secret(data, before, name, separator, value)
        else:
            secret = _is_doubtful_secret(before, name, value)
        if secret:
            yield value.start, value.end


def _is_assigned_secret(
    data: bytes, before: bytes, name: bytes, separator: bytes, value: Value
) -> bool:
    if separator == b"=" and (name.isupper() or name.startswith(b"-")):
        return not _METAVARIABLE.fullmatch(value.text) or not _is_secret_name(value.text)
    if not value.quoted and (
        data[value.end : value.end + 1] in (b"(", b"<")
        or _CODE.fullmatch(value.text)
        or value.text == name
    ):
        return False
    if looks_random(value.text):
        return True
    if separator == b":-" or _is_prose(value.text):
        return False
    if separator == b"=" or (value.quoted and b"=" in separator):
        return True
    # `token: x` is a setting where it makes up an entry, and otherwise part of a sentence.
    starts_entry = _STARTS_ENTRY.search(before) or (value.quoted and not name.isalpha())
    return bool(starts_entry and (value.quoted or _ENDS_ENTRY.match(data, value.end)))


def _is_doubtful_secret(before: bytes, name: bytes, value: Value) -> bool:
    """Names such as `STRIPE_KEY` and `auth` often hold other things, so the value decides."""
    words = _words(name)
    if words in (b"pwd", b"pass"):
        return before.endswith((b";", b"?", b"&")) and not value.text.isdigit()
    if _HARMLESS_NAME.search(words) or not looks_random(value.text):
        return False
    if words.endswith(b"key"):
        in_variable = name.isupper() and b"_" in name
        return len(value.text) >= 16 and (in_variable or before.endswith((b"?", b"&")))
    return words.rpartition(b"_")[2] in (b"auth", b"credential", b"credentials")


def _following(pattern: str, data: bytes) -> Iterator[Span]:
    """`--name value` and `config set name value`."""
    for match in compiled(pattern).finditer(data):
        name, value = match[1], read_value(data, match.end())
        if value.text.startswith(b"-") or not is_literal(value.text):
            continue
        if not (_is_secret_name(name) or name == b"--pass"):
            secret = _is_doubtful_secret(b"", name, value)
        elif looks_random(value.text):
            secret = True
        else:
            gap = data[match.end(1) : match.end()]
            secret = not _describes_flag(line_before(data, match.start(1)), gap, value, data)
        if secret:
            yield value.start, value.end


def _describes_flag(before: bytes, gap: bytes, value: Value, data: bytes) -> bool:
    """Whether the word after a flag belongs to help text or a message."""
    if value.quoted:
        return False
    in_columns = gap.isspace() and gap != b" "
    opens_line = not before.strip() or before.endswith(b", ")
    words_follow = data[value.end : value.end + 2].replace(b" ", b"a").isalpha()
    return bool(
        in_columns
        or b"," in gap
        or (opens_line and words_follow and data[value.end : value.end + 1] == b" ")
        or _is_prose(value.text)
        or _METAVARIABLE.fullmatch(value.text)
        or (value.text.isdigit() and data[value.end : value.end + 1] == b">")
    )


def _words(name: bytes) -> bytes:
    """`clientSecret`, `CLIENT_SECRET` and `--client-secret` all give `client_secret`."""
    return b"_".join(_WORD.findall(name)).lower()


def _is_secret_name(name: bytes) -> bool:
    words = _words(name)
    return bool(_SECRET_NAME.search(words)) and not _HARMLESS_NAME.search(words)


def _is_prose(text: bytes) -> bool:
    return text.rstrip(b".:!?").lower() in _PROSE


FINDERS = (
    Finder(_ASSIGNED, _assigned),
    Finder(_FLAG, lambda data: _following(_FLAG, data)),
    Finder(_SETTING, lambda data: _following(_SETTING, data)),
)
