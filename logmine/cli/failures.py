"""Report any failure in one form, with a hint that can be run as it stands."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from logmine.api.values import BadValue
from logmine.cli.declaring import typed_command
from logmine.failure import OWN_HELP, ErrorKind, LogmineError
from logmine.grammar.vocabulary import are_akin
from logmine.nearest import did_you_mean, nearest
from logmine.render.data import to_json
from logmine.render.text import clean

_CONSENT = ("--yes", "-y", "--force")
_QUOTED = re.compile(r"'([^']*)'")
# What other programs call our commands and options.
_OTHER_NAMES = {
    "ingest": ("import", "load", "scan", "sync", "index"),
    "report": ("stats", "summary", "analyze", "analyse", "tools", "list"),
    "setup": ("install", "init"),
    "sql": ("query",),
    "forget": ("delete", "remove", "rm", "purge", "prune"),
    "--since": ("--from", "--after", "--start", "--last", "--days"),
    "--until": ("--to", "--before", "--end"),
    "--before": ("--until", "--older-than"),
    "--commit": ("--rev", "--ref"),
    "--db": ("--store", "--database"),
    "--format": ("-f",),
    "--grep": ("--search", "--match", "--filter"),
    "--limit": ("--top", "--max", "--head", "--first"),
    "--overview": ("--short", "--brief", "--summary"),
    "--tool": ("--program", "--cli"),
}


class ErrorReport(Struct, frozen=True):
    kind: str
    code: int  # the exit status
    reason: str
    message: str
    hint: str


class Envelope(Struct, frozen=True):
    error: ErrorReport


def report_failure(error: LogmineError, words: Sequence[str]) -> None:
    hint = error.hint
    if isinstance(error, BadValue) and error.typed in _values_of(error.flag, words):
        hint = _with_value(words, error.flag, error.example)
    elif hint == OWN_HELP and (command := typed_command(words)):
        hint = f"logmine {command.name} --help"
    if wants_json(words):
        kind = error.kind
        failure = ErrorReport(kind.name.lower(), kind.value, error.reason, error.message, hint)
        print(to_json(Envelope(failure)))
    else:
        with suppress(BrokenPipeError):
            sys.stdout.flush()  # a gate's report comes first
        print(clean(f"Error: {error.message}\nTry: {hint}"), file=sys.stderr)


def wants_json(words: Sequence[str]) -> bool:
    """Told from the raw words, since they may be the very thing that could not be parsed."""
    formats = _values_of("--format", words) or [os.environ.get("LOGMINE_FORMAT", "")]
    return "--json" in words or formats[-1].strip().lower() == "json"


def _values_of(flag: str, words: Sequence[str]) -> list[str]:
    return [
        word.partition("=")[2] if word != flag else following
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word.partition("=")[0] == flag
    ]


def usage_error(error: Any, words: Sequence[str]) -> LogmineError:
    """One of typer's errors. For a typo, the hint is the same line with the name that was meant."""
    context = getattr(error, "ctx", None)
    path = context.command_path if context else "logmine"
    message = error.format_message()
    reason, typed, known = "invalid_value", None, []
    commands = list(getattr(context and context.command, "commands", ()))
    if commands and message.startswith(("No such option", "Missing command")):
        reason = "missing_argument"
        message = f"`{path}` takes a command first: {', '.join(commands)}."
    elif context and message.startswith("No such option"):
        reason, typed = "unknown_flag", error.option_name
        known = [name for each in context.command.params for name in each.opts if name[:2] == "--"]
    elif message.startswith("No such command") and (name := _QUOTED.search(message)):
        reason, typed, known = "unknown_subcommand", name[1], commands
    elif message.startswith("Missing") or "requires an argument" in message:
        reason = "missing_argument"
    elif "unexpected extra" in message:
        reason = "unexpected_argument"
    hint = f"{path} --help"
    if typed is not None:
        meant = _meant(typed, known)
        what = "option" if reason == "unknown_flag" else "command"
        advice = did_you_mean(meant) or (f" It has {', '.join(commands)}." if commands else "")
        message = f"`{path}` has no {what} {typed!r}.{advice}"
        hint = _with_word(words, typed, meant[0]) if meant else hint
    return LogmineError(ErrorKind.USAGE, reason, message, hint)


def _meant(typed: str, known: Sequence[str]) -> list[str]:
    """At most one name. One that only looks alike, as `--commit` does `--omit`, would mislead."""
    renamed = [name for name in known if typed in _OTHER_NAMES.get(name, ())]
    # `delete` asks for no consent, so it is never a guess.
    akin = [name for name in known if name != "delete" and are_akin(typed, name)]
    return (renamed or nearest(typed, akin) or akin)[:1]


def _with_word(words: Sequence[str], old: str, new: str) -> str:
    mended = list(words)
    for index, word in enumerate(words):
        if word.partition("=")[0] == old:
            mended[index] = new + word.removeprefix(old)
            break
    return _guessed(mended)


def _with_value(words: Sequence[str], flag: str, value: str) -> str:
    mended = [
        value if previous == flag else f"{flag}={value}" if word.startswith(f"{flag}=") else word
        for previous, word in zip(["", *words], words, strict=False)
    ]
    return _guessed(mended)


def _guessed(words: Sequence[str]) -> str:
    """A guess at what was meant must never remove or replace anything."""
    return shlex.join(["logmine", *(word for word in words if word not in _CONSENT)])
