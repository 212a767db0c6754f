"""Turn a message into terms that mean the same for every program.

`tix: no sprint '12'` after `tix close --sprint 12` reads as `PROGRAM : no FLAG_NAME ' VALUE '`.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import islice, pairwise

from msgspec import Struct

from logmine.classify.line.commands import Command
from logmine.classify.wording.message import Message

_MAX_WORDS = 40
_PATH = re.compile(r"/|\w\.[A-Za-z]\w{0,7}$|^\.\w")

_WORDS_A_LINE = 40
_LENGTHS = (1, 2, 4, 8)
_STEM_LETTERS = 7
_WORD = re.compile(
    r"https?://[^\s'\"]++|--?[A-Za-z][\w-]*+"
    r"|[\w~./][\w./@+~-]*+(?:'t\b)?(?:[:(]\d++(?:[:.,]\d++)?)?"
    r"|['\"`:?|<\[{%=\u2713-\u2718\u274c\u00d7]"
)
_FORMS = re.compile(
    r"(?P<ADDRESS>https?://|\d+\.\d+\.\d+\.\d|localhost)"
    r"|(?P<HELP>--?h(?:elp)?$)|(?P<OTHER_FLAG>-)"
    r"|(?P<HTTP_FAULT>(?:400|422|429|50[0-4])$)|(?P<HTTP_DENIAL>40[13]$)|(?P<HTTP_ABSENT>40[49]$)"
    r"|(?P<ZERO>0$)|(?P<NUMBER>\d)|(?P<PLACE>.+[:(]\d)|(?P<CODE>[A-Z]{1,4}\d{1,4}$)"
    r"|(?P<CROSS>[\u2715-\u2718\u274c\u00d7])|(?P<TICK>[\u2713\u2714])|(?P<QUOTE>['\"`])"
)
_POSITION = re.compile(r"(?i)\bline:? \d++(?:,? col(?:umn)? \d++)?|(?<= at )\d++:\d++")
_PIECE = re.compile(r"[A-Z]?[a-z'-]++|[A-Z]++(?![a-z])|[^\w.]")  # of `camelCase` or `snake_case`
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")
_SAME = {
    "can't": "cannot", "couldn't": "cannot", "unable": "cannot", "an": "a", "the": "",
    "are": "is", "was": "is", "were": "is", "has": "have",
}  # fmt: skip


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


def shape_terms(message: Message, arguments: Arguments, *, is_runner: bool) -> set[str]:
    """What the output and the command look like, whatever their words."""
    # Some parsers print their usage after every failure, so it says nothing about the cause.
    shapes = {*message.shapes - {"usage"}, f"length {bisect(_LENGTHS, message.length)}"}
    shapes.update(f"typed {part}" for part in arguments.parts.values() if part != Part.PROGRAM)
    return {f"#{shape}" for shape in shapes | ({"runner"} if is_runner else set())}


def line_terms(line: str, arguments: Arguments) -> set[str]:
    """Its words, and each pair of neighbours."""
    words = list(islice(_words(line, arguments.parts), _WORDS_A_LINE))
    if words[:3] == [Part.PROGRAM, Part.SUBCOMMAND, ":"]:  # still only a signature
        del words[1]
    unquoted = ("^", *(word for word in words if word != "QUOTE"), "$")
    return {*words, *map(" ".join, pairwise(unquoted))}


def _words(line: str, parts: dict[str, Part]) -> Iterator[str]:
    for typed, part in parts.items():  # a value such as `a b` or `50%` is no single word
        if part in (Part.VALUE, Part.WORD) and len(typed) > 2 and not typed.isalnum():
            line = line.replace(typed, f" {part} ")
    line = line.replace("ould not ", "ouldn't ").replace("an not ", "an't ")
    line = _POSITION.sub(" a:1 ", line)
    paths = [word.strip("./") or word for word, part in parts.items() if part is Part.PATH]
    for written in _WORD.findall(line):
        word = written.rstrip(".")
        if word in parts and (len(word) > 1 or word.isdigit()):
            yield parts[word]
        elif word in (Part.VALUE, Part.WORD):
            yield word
        elif (plain := _plain(word)) == ("OTHER_PATH",) and any(path in word for path in paths):
            yield Part.PATH
        else:
            yield from plain


@lru_cache(maxsize=4096)
def _plain(word: str) -> tuple[str, ...]:
    """The form of a word that is no prose, or else its stems."""
    if form := _FORMS.match(word):
        return (form.lastgroup or "",)
    if is_path(word):
        return ("OTHER_PATH",)
    pieces = (_SAME.get(piece, piece) for piece in map(str.lower, _PIECE.findall(word)))
    return tuple(
        "not" if piece.endswith("n't") else _ENDING.sub("", piece)[:_STEM_LETTERS]
        for piece in pieces
        if piece
    )
