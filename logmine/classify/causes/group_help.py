"""Hold a command against the help of a group of subcommands that it may have printed."""

from __future__ import annotations

import re

from logmine.classify.line.commands import Command
from logmine.grammar.words import asks_for_help
from logmine.shell.wrappers import base_name

GROUP_HELP = ("cobra.group-help", "general.group-help")  # the rules for such a help

# `tix worker [command]`, `Usage: tix [OPTIONS] COMMAND`, or cobra's last line.
_SYNOPSIS = re.compile(
    r'(?im)^(?:usage: +|use "| +)(\S+)((?: [a-z][\w:-]*){0,4}?)(?: \[[\w ]+\])*?'
    r" (?:[<\[](?:sub)?commands?[>\]]|(?-i:COMMAND\b|command \[))"
)
_NAME = re.compile(r"[a-z][\w:-]*")


def word_after_group(command: Command, data: bytes) -> str | None:
    """What the command has after the group whose help this is: "" for no subcommand.

    None if the help is not of a group that it names, or lists that word.
    """
    text = data.decode(errors="ignore")
    for program, group in _SYNOPSIS.findall(text):
        if base_name(program) not in command.identity.signatures:
            continue
        path = group.split()
        words = list(command.argv[1:])
        if path and path[0] in words:  # flags and their values can stand before a group
            del words[: words.index(path[0])]
        if words[: len(path)] != path:
            continue
        word = "".join(words[len(path) :][:1])
        if not word or word.startswith("-") or asks_for_help(command.argv) or word == "help":
            return ""
        if _NAME.fullmatch(word) and not re.search(rf"(?m)^ +(?:[\w-]+[,|] ?)*{word}\b(?!-)", text):
            return word
    return None


def synopsis_in(data: bytes) -> str:
    found = _SYNOPSIS.search(data.decode(errors="ignore"))
    return found.string[found.start() :].partition("\n")[0].strip() if found else ""
