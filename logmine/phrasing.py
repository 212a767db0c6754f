"""Wording that errors, warnings and views share."""

import shlex


def command_for(verb: str, tool: str | None, *arguments: str) -> str:
    """A logmine command that is safe to paste, whatever the tool is called."""
    return shlex.join(["logmine", verb, *(["--tool", tool] if tool else []), *arguments])


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 call`, `1,324 calls`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
