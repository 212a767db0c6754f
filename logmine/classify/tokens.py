"""Name what an interface error rejected, as the agent typed it, and what the tool proposed."""

from __future__ import annotations

import re

from logmine.classify.patterns import matches
from logmine.classify.transcript import Hit
from logmine.shell.wrappers import Argv

_SUGGESTION_REACH = 500
_SUGGESTION = r"""
(?i)(?:did you mean|(?:maybe|perhaps) you meant)(?: this| one of(?: these| the following)?| to (?:use|run))?[?:]?\s+{word}
(?i)similar \w+ exists?: {word}
(?i)most similar (?:commands?|choices?) (?:is|are|to \S+ is):?\s+{word}
(?i)(?:similar flags that are available|possible options|possible solutions): {word}
"""  # noqa: E501
_PUNCTUATION = "'\"`.,:;?!()"
_FLAG = re.compile(r"--?[A-Za-z][\w-]*+")


def captured_token(hit: Hit) -> str | None:
    token = hit.captures.get("token")
    return token and (token.rstrip(_PUNCTUATION).lstrip("'\"`(") or token)


def as_typed(hit: Hit, argv: Argv) -> str | None:
    """The argument that the hit is about, if these arguments hold it."""
    words = argv[1:]
    token = captured_token(hit)
    if hit.rule.kind == "missing_argument":
        return _flag_among(token, words) if token and token.startswith("-") else None
    if token is None:
        return _value_of(hit.captures["flag"], words) if "flag" in hit.captures else None
    if hit.rule.kind in ("unknown_flag", "conflicting_flags"):
        return _flag_among(token, words)
    for whole in (hit.captures["token"], token):
        if whole in words:
            return whole.partition("=")[0] if whole.startswith("--") else whole
    if hit.rule.kind == "unexpected_argument" and (flag := _flag_among(token, words)):
        return flag
    part = re.compile(rf"(?:^|^-\w|[=,:\s])(\.?{re.escape(token)})(?:$|[=,:\s])", re.IGNORECASE)
    return next((found[1] for word in words if (found := part.search(word))), None)


def _flag_among(token: str, words: Argv) -> str | None:
    """Parsers drop a flag's dashes, keep its `=value`, or name one letter of `-abc`."""
    name = token.partition("=")[0]
    bare = name.lstrip("-")
    flags = [word.partition("=")[0] for word in words if word.startswith("-")]
    for spelling in (name, f"--{bare}", f"-{bare}", f"--no-{bare}"):
        if spelling in flags:
            return spelling
    if len(bare) == 1 and any(bare in flag and not flag.startswith("--") for flag in flags):
        return f"-{bare}"
    if name == "--" or bare in ("", "-"):  # a parser without long options stops at the second dash
        return next((flag for flag in flags if flag.startswith("--")), None)
    return None


def _value_of(flags: str, words: Argv) -> str | None:
    names = _FLAG.findall(flags) or [f"--{flags}", f"-{flags}"]
    for word, following in zip(words, (*words[1:], None), strict=False):
        flag, equals, value = word.partition("=")
        if flag in names:
            return value if equals else following
    return None


def kind_and_token(hit: Hit, argv: Argv, data: bytes) -> tuple[str, str | None]:
    kind = hit.rule.kind
    if hit.rule.id == "general.usage":
        return _explain_usage(argv, data[hit.offset :])
    token = as_typed(hit, argv) or captured_token(hit)
    if token is None:
        return kind, None
    if kind == "missing_argument":
        flags = _FLAG.findall(token) if token.startswith("-") else []
        return kind, max(flags, key=len) if flags else token.strip("<>[].") or None
    if kind in ("unexpected_argument", "unknown_subcommand") and _FLAG.match(token):
        kind = "unknown_flag"
    if kind == "unknown_flag" and not token.startswith("-") and token not in argv:
        token = f"-{token}" if len(token) == 1 else f"--{token}"
    return kind, token.partition("=")[0] if kind == "unknown_flag" else token


def _explain_usage(argv: Argv, usage: bytes) -> tuple[str, str | None]:
    """A usage text with no complaint: compare it with what was typed."""
    listed = set(_FLAG.findall(usage.decode(errors="replace").replace("[no-]", "")))
    flags = [word.partition("=")[0] for word in argv[1:] if _FLAG.match(word)]
    unlisted = [flag for flag in flags if flag.startswith("--") and flag not in listed]
    if unlisted:
        return "unknown_flag", unlisted[0] if len(unlisted) == 1 else None
    commands = re.search(rb"(?im)^\W{0,4}(?:available )?(?:sub)?commands\b", usage)
    if commands and argv[1:] and argv[1].isalpha() and argv[1].encode() not in usage:
        return "unknown_subcommand", argv[1]
    return "missing_argument", None


def suggestion_near(hit: Hit, data: bytes, program: str) -> str | None:
    """The first spelling that the tool proposes after its complaint."""
    text = data[hit.offset : hit.offset + _SUGGESTION_REACH]
    for start, captures in matches(_SUGGESTION, text):
        word = captures.get("word", "")
        if word == program:  # a whole command follows, such as `npm run build # a comment`
            rest = text[start:].decode(errors="replace").partition(f"{program} ")[2]
            word = rest.partition("\n")[0].partition("#")[0]
        return word.strip().strip(_PUNCTUATION).removeprefix(f"{program} ") or None
    return None
