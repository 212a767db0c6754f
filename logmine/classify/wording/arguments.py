"""The part that each word plays on a command line, as far as its form shows."""

from __future__ import annotations

import re
from enum import StrEnum

from msgspec import Struct

from logmine.classify.line.commands import Command

_MAX_WORDS = 40
_PATH = re.compile(r"/|\w\.[A-Za-z]\w{0,7}$|^\.\w")


class Part(StrEnum):
    PROGRAM = "PROGRAM"
    SUBCOMMAND = "SUBCOMMAND"
    FLAG = "FLAG"
    FLAG_NAME = "FLAG_NAME"  # a long flag without its dashes
    VALUE = "VALUE"  # it follows a flag
    PATH = "PATH"
    WORD = "WORD"


class Arguments(Struct, frozen=True, gc=False):
    parts: dict[str, Part]  # by word, in the order typed
    values: dict[str, str]  # by flag, the word after it

    def playing(self, part: Part) -> list[str]:
        return [word for word, each in self.parts.items() if each is part]


def read_arguments(command: Command) -> Arguments:
    parts: dict[str, Part] = {}
    values: dict[str, str] = {}
    subcommands, flag = command.identity.subcommand.split(), ""
    for word in command.argv[1:_MAX_WORDS]:
        if word.startswith("-") and word.strip("-"):
            flag, _, word = word.partition("=")
            parts[flag] = Part.FLAG
            if len(flag) > len("--no"):
                parts.setdefault(flag.lstrip("-"), Part.FLAG_NAME)
        if not word:
            continue
        if is_path(word):
            parts[word] = Part.PATH
        elif flag:
            parts[word] = Part.VALUE
        else:
            parts[word] = Part.SUBCOMMAND if word in subcommands else Part.WORD
        if flag:
            values[flag], flag = word, ""
    return Arguments(parts | {command.program: Part.PROGRAM}, values)


def is_path(word: str) -> bool:
    return bool(_PATH.search(word))
