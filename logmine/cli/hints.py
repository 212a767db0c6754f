"""Make a failure's hint fit the command line that was typed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import Any

from logmine.api.values import BadValue
from logmine.cli.failures import values_of
from logmine.cli.options import SOURCE
from logmine.cli.schema import leaves
from logmine.failure import ErrorKind, LogmineError
from logmine.nearest import did_you_mean, nearest

_TOOL_PLACEHOLDER = re.compile(r"--tool (?:NAME|TOOL)\b")
_CONSENT = ("--yes", "-y", "--force")
_QUOTED = re.compile(r"'([^']*)'")


def usage_error(error: Any, words: Sequence[str]) -> LogmineError:
    """One of typer's errors. For a typo, the hint is the same line with the nearest name."""
    context = getattr(error, "ctx", None)
    path = context.command_path if context else "logmine"
    message = error.format_message()
    reason, typed, known = "invalid_value", None, []
    commands = list(getattr(context and context.command, "commands", ()))
    if commands and message.startswith(("No such option", "Missing command")):
        reason, message = (
            "missing_argument",
            f"`{path}` takes a command first: {', '.join(commands)}.",
        )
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
        near = nearest(typed.lstrip("-"), [name.lstrip("-") for name in known], limit=1)
        near = [name for name in known if name.lstrip("-") in near]
        what = "option" if reason == "unknown_flag" else "command"
        message = f"`{path}` has no {what} {typed!r}.{did_you_mean(near)}"
        hint = _with_word(words, typed, near[0]) if near else hint
    return LogmineError(ErrorKind.USAGE, reason, message, hint)


def fitted_hint(error: LogmineError, root: Any, words: Sequence[str]) -> str:
    if isinstance(error, BadValue) and error.typed in values_of(error.flag, words):
        return _with_value(words, error.flag, error.example)
    commands = dict(leaves(root))
    typed = next((name for name in commands if _starts_with(words, name)), None)
    hint = error.hint
    if hint == "logmine schema" and typed:
        return f"logmine {typed} --help"
    if tools := values_of("--tool", words):
        hint = _TOOL_PLACEHOLDER.sub(lambda _: shlex.join(["--tool", tools[-1]]), hint)
    program, *hinted = hint.split()
    target = next((name for name in commands if _starts_with(hinted, name)), None)
    if program != "logmine" or target is None or "--help" in hinted:
        return hint
    accepted = {name for each in commands[target].params if not each.hidden for name in each.opts}
    for flag in (f"--{name}" for name in SOURCE):
        if flag in accepted and not values_of(flag, hinted):
            hint += "".join(f" {flag} {shlex.quote(value)}" for value in values_of(flag, words))
    return hint


def _starts_with(words: Sequence[str], command: str) -> bool:
    return f"{' '.join(words[:2])} ".startswith(f"{command} ")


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
