"""What an output shows of a failure: the line with its cause, whose code threw, a group's help."""

import re
from enum import Enum, auto

from logmine.classify.line.commands import Command
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import MAX_EVIDENCE, line_at
from logmine.classify.rules.patterns import alternatives_of, compiled
from logmine.classify.wording.message import find_message
from logmine.grammar.words import asks_for_help
from logmine.shell.wrappers import base_name

_FRAME = re.compile(
    rb'(?m)^ {2,12}+(?:File "([^"\n]++)", line |at (?:[^(\n]*+\()?([^\s()]++)\)?(?: \{)?$)'
)
_INSTALLED = re.compile(rb"(?:_packages|node_modules)[/\\]")  # in a path without hyphens
_RUNTIME = re.compile(rb"^(?:<frozen|<anonymous|node:)|[/\\](?:lib[/\\]python|bin[/\\])")

GROUP_HELP = ("cobra.group-help", "general.group-help")  # the rules for such a help

# `tix worker [command]`, `Usage: tix [OPTIONS] COMMAND`, or cobra's last line.
_SYNOPSIS = re.compile(
    r'(?im)^(?:usage: +|use "| +)(\S+)((?: [a-z][\w:-]*){0,4}?)(?: \[[\w ]+\])*?'
    r" (?:[<\[](?:sub)?commands?[>\]]|(?-i:COMMAND\b|command \[))"
)
_CODE = re.compile(r"\s*(?:return|raise|throw) (?:new )?[\w.]+\(")  # that another command printed
_NAME = re.compile(r"[a-z][\w:-]*")


def telling_line(data: bytes, book: RuleBook, *, or_last: bool = True) -> str | None:
    """For output that no rule explains: the first line that speaks of trouble, or the last."""
    message = find_message(data.decode(errors="ignore"), book)
    last = message.last or line_at(data, data.rstrip().rfind(b"\n") + 1)
    line = message.lines[0] if message.is_troubled else last if or_last else ""
    is_content = _CODE.match(line) or book.phrase("success").occurs_in(line.encode())
    return line if line and not is_content else None


def cause_line(evidence: str | None, data: bytes, book: RuleBook) -> str | None:
    """Replace a heading or a summary by the line that states the cause, if there is one."""
    summary = book.phrase("summary")
    if not evidence or not summary.occurs_in(evidence.encode()):
        return evidence
    for pattern in alternatives_of(book.phrases["detail"]):
        for match in compiled(pattern).matches(data):
            kept = match.captures.get("keep", "").strip()[:MAX_EVIDENCE]
            line = kept or line_at(data, match.offset)
            if not summary.occurs_in(line.encode()) and not book.is_aside(line):
                return line
    return evidence


class Origin(Enum):
    PROGRAM = auto()  # no frame is the user's
    GIVEN_CODE = auto()  # such as the app that a server loaded


def origin_of_trace(data: bytes, program: str) -> Origin | None:
    """Whose code threw. None if no frame is in an installed package of the program."""
    paths = [(python or node).replace(b"-", b"_") for python, node in _FRAME.findall(data)]
    if not any(map(_INSTALLED.search, paths)):  # which spares compiling the pattern below
        return None
    name = re.escape(program.replace("-", "_").encode(errors="replace"))
    own_package = re.compile(
        _INSTALLED.pattern + rb"@?%b[/\\]|/bin/%b$" % (name, name), re.IGNORECASE
    )
    if not any(map(own_package.search, paths)):
        return None
    is_given = any(not _INSTALLED.search(path) and not _RUNTIME.search(path) for path in paths)
    return Origin.GIVEN_CODE if is_given else Origin.PROGRAM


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
