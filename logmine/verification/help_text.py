"""Read what a help text lists, in the layouts of the common parsers and of most home-made ones."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from logmine.grammar.vocabulary import is_noun

_LONGEST_LINE = 400  # bounds the input of every pattern below
_FLAG = r"--?(?:\[no-?\])?[A-Za-z0-9][\w-]*"
_NAME = r"[a-z][\w-]*(?::[\w-]+)*"
_PLACEHOLDER = r"(?:<[^<>]*>|\{[^{}]*\}|[A-Z][A-Z0-9_|:=/-]*\b)"
_BRACKETED = r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]"

_USAGE = re.compile(r"(?i)\s*(?:usage|synopsis)(?: of \S+( \S+)*)?(?::(?!\s*\d)|\s*$)")
_HEADING = re.compile(r"(?i)\s*(?:\w+ ){0,3}(?:options|flags|(?:sub)?commands|arguments):?\s*")
_NOT_COMMANDS = re.compile(
    r"(?i)option|flag|^\s*arg|example|usage|aliases|environment|topic|removed"
)
_COMMAND_ENTRY = re.compile(
    rf"({_NAME}(?:(?:, ?| ?\| ?){_NAME})*)\*?(?:[:,]?$|:?\s\s|: | [-\[<(A-Z])"
)
_ALIASES = re.compile(r"\[alias(?:es)?: ([^\]]*)\]|^\S+ \(([\w, -]*)\)")
_CHOICES = re.compile(rf"[{{<(\[]({_NAME}(?:[,|]{_NAME})*)[}}>)\]]( \.\.\.)?")
_COMMAND_SLOT = re.compile(r"(?i)[<\[{]*(?:sub-?)?(?:command|cmd|action|operation|verb)s?[>\]}]*")
_OPTIONS_SLOT = re.compile(r"(?i)[<\[]*(?:(?:global|command)[ _-])?(?:option|flag)s?[>\].]*")
_OTHER_PROGRAMS_WORDS = re.compile(r"(?i)arg[sv]?|arguments|command|cmd|program|script|rest|extra")
_PASSES_ON = re.compile(
    r"(?i)\b(?:arg|option|flag)\w* (?:\w+ ){0,4}(?:passed|forwarded|handed) (?:on |through )?to\b"
    r"|\b(?:pass|forward)\w* (?:\w+ ){0,3}(?:arg|option|flag)\w* (?:on |through )?to\b"
)
_WITHDRAWN = re.compile(r"(?i)\b(?:was|been|now) removed|^\W*removed\b|no longer (?:supp|acc|exis)")
_SENTENCE = re.compile(r"\s+[^-\s]\S*(?: {1,2}\S+){4,}(?<!:)")
_DATA = re.compile(r"\w*(?:spec|name)|commit|object|pattern|rev|head|tree")
_MARKS_OF_A_SWITCH = ("...", "<bool>", "[boolean]", "[count]")  # by clap, typer and yargs
_OPTION_WORD = re.compile(rf"{_FLAG}|{_BRACKETED}|{_PLACEHOLDER}|\.\.\.|[^\s,=\[]+")


class Takes(Enum):
    NOTHING = auto()
    VALUE = auto()
    OPTIONAL_VALUE = auto()
    VALUES = auto()


class Option(Struct, frozen=True):
    names: tuple[str, ...]
    takes: Takes


class Help(Struct, frozen=True, kw_only=True):
    path: tuple[str, ...]  # the subcommand that the usage names
    options: dict[str, Option]  # by each name; a flag that only the prose mentions is not here
    commands: frozenset[str]
    choices: frozenset[str]  # of the first argument, which some CLIs use as subcommands
    takes_arguments: bool  # other than a subcommand
    names_a_command: bool  # the usage has a placeholder such as COMMAND
    needs_a_command: bool  # every usage line has one
    passes_words_on: bool  # it may hand words, flags too, to another program

    @property
    def shows_values(self) -> bool:
        """Some help texts name no flag's value, so that every flag looks like a switch."""
        return any(each.takes is not Takes.NOTHING for each in self.options.values())

    @property
    def has_one_dash_names(self) -> bool:
        """As with Go's `flag` package and `find`, where `-name` is no cluster of letters."""
        long_names = [name for name in self.options if len(name) > 3]
        return 2 * sum(name[1] != "-" for name in long_names) > len(long_names)


def is_help(text: str) -> bool:
    lines = _lines(text)
    return (
        any(_USAGE.match(line) for line in lines)
        or any(_HEADING.fullmatch(line) for line in lines[:-1])
        or len(list(_listed_options(lines))) > 1
    )


@lru_cache(maxsize=64)
def read_help(text: str, path: tuple[str, ...] = ()) -> Help:
    lines = _lines(text)
    usages = _usages(lines)
    options = [*_usage_options(usages), *_listed_options(lines)]
    slots = [_slots(usage, path) for usage in usages]
    first = next(filter(None, (_CHOICES.match(" ".join(each)) for each in slots)), None)
    choices = set(re.split("[,|]", first[1])) if first else set()
    is_subparsers = bool(first and first[2] and first[0].startswith("{"))  # `{list,view} ...`
    if len(choices) == 1 and not is_subparsers:
        choices = set()  # a placeholder such as <id>
    names_a_command = any(map(_has_command, slots))
    has_more = any(each[-1:] == ["..."] for each in slots)
    commands = set(_listed_commands(lines, path, names_a_command or has_more))
    if is_subparsers:
        commands |= choices
    if len(usages) > 1:  # one usage line for each subcommand
        commands.update(word for usage in usages for word in _words_after(path, usage)[:1])
    own = [each for each in slots if not (commands and _starts_with_command(each, commands))]
    prose = " ".join(line for line in lines if not line.startswith("  "))
    return Help(
        path=tuple(_words_after((), usages[0])) if usages else (),
        options={name: option for option in options for name in option.names},
        commands=frozenset(commands),
        choices=frozenset(choices),
        takes_arguments=any(own),
        names_a_command=names_a_command,
        needs_a_command=bool(slots) and all(map(_has_command, slots)),
        passes_words_on=any(map(_is_open_ended, own))
        or (not commands and bool(_PASSES_ON.search(prose))),
    )


def is_same_help(one: str, other: str) -> bool:
    """Whether two texts describe one command. A tip or a scratch folder's name may differ."""
    return one == other or read_help(one) == read_help(other)


def part_about(path: tuple[str, ...], text: str) -> Help:
    """What a help text for the whole program says about one subcommand."""
    name = re.escape(path[-1])
    entry = re.compile(
        rf"\s*(?:[\w:./-]+[,|]? ?){{0,3}}?(?<![\w-]){name}(?:[,|] ?[\w-]+)*(?![\w-])"
    )
    usages, below, indent = [], [], None
    for line in _lines(text):
        if found := entry.match(line):
            rest = re.split(r"\s\s", line[found.end() :], maxsplit=1)[0]
            usages.append(f"  program {' '.join(path)}{rest}")
            indent = _indent(line)
        elif indent is not None and _indent(line) > indent:
            below.append(line)
        else:
            indent = None
    return read_help("\n".join(["Usage:", *usages, "", *below]), path)


def _lines(text: str) -> list[str]:
    """With the frames that rich draws turned into plain headings and indents."""
    lines = []
    for line in text.expandtabs().splitlines():
        line = line[:_LONGEST_LINE].rstrip(" │─╮╯")
        lines.append(re.sub(r"^│ (?:\* )?", lambda edge: " " * len(edge[0]), line).lstrip("╭╰─"))
    return lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _usages(lines: list[str]) -> list[str]:
    """Each way to call the command, on one line. yargs prints one first, without a label."""
    start = next((number for number, line in enumerate(lines) if _USAGE.match(line)), None)
    if start is None:
        return [line for line in lines[:1] if re.search(r"[<\[]", line)]
    usages = [_USAGE.sub("", lines[start], count=1).strip()]
    for line in lines[start + 1 :]:
        words = line.removeprefix("  or:").split()
        if any(usages) and not (words and line.startswith(" ")):
            break
        if not usages[-1] or words[:1] == usages[-1].split()[:1]:
            usages.append(line.removeprefix("  or:").strip())
        elif re.match(r"[-\[{(<.]", words[0]) or (_indent(line) > 8 and len(words) < 4):
            usages[-1] += f" {line.strip()}"
        else:
            break
    # Without a description beside it, and without a prompt.
    return [re.split(r"\s\s+", each.removeprefix("$ "))[0] for each in usages if each]


def _words_after(path: tuple[str, ...], usage: str) -> list[str]:
    """The plain words between the path and the first placeholder or flag."""
    words = re.split(r" (?![a-z])", usage, maxsplit=1)[0].split()[1:]
    return words[words.index(path[-1]) + 1 :] if path and path[-1] in words else words[len(path) :]


def _slots(usage: str, path: tuple[str, ...]) -> list[str]:
    """What a usage line has after the path, apart from flags."""
    rest = "".join(re.split(r" (?![a-z])", usage, maxsplit=1)[1:])
    rest = re.sub(_BRACKETED, lambda part: "" if re.match(r"\[--?\w", part[0]) else part[0], rest)
    rest = re.sub(rf"(?<![\w-]){_FLAG}(?:[ =]{_PLACEHOLDER})?", "", rest)
    found = re.findall(
        rf"(?:{_BRACKETED}|{_PLACEHOLDER})(?:\.\.\.)?|[\w-]+(?:\.\.\.)?|\.\.\.", rest
    )
    return _words_after(path, usage) + [slot for slot in found if not _OPTIONS_SLOT.fullmatch(slot)]


def _has_command(slots: list[str]) -> bool:
    return any(_COMMAND_SLOT.fullmatch(slot) for slot in slots)


def _starts_with_command(slots: list[str], commands: set[str]) -> bool:
    """Whether a usage line is about a subcommand, with no argument of the group's own."""
    rest = [slot for slot in slots[1:] if not _has_command([slot])]
    if _has_command(slots[:1]):
        return all(slot == "..." or _OTHER_PROGRAMS_WORDS.search(slot) for slot in rest)
    return bool(slots) and (slots[0] in commands or rest == ["..."])


def _is_open_ended(slots: list[str]) -> bool:
    """`COMMAND`, `[ARGS]...` and a bare `...` may stand for a command line. `<ID>...` does not."""
    for slot in slots:
        name = slot.strip("<>[]{}. ").lower()
        thing = re.split(r"[^\w-]+", name)[-1].removesuffix("s")
        repeats = re.search(r"(?<! )\.\.\.", slot) and not (
            is_noun(thing) or _DATA.fullmatch(thing)
        )
        if repeats or any(map(_OTHER_PROGRAMS_WORDS.fullmatch, re.split(r"[\W_]+", name))):
            return True
    return False


def _usage_options(usages: list[str]) -> Iterator[Option]:
    value = (
        rf"(?:[ =]{_PLACEHOLDER}|[ =][a-z]+(?=\])|[ ]?\[(?:=|[A-Z]+\]))?(?: ?\[?[A-Z]* ?\.\.\.)?"
    )
    for usage in usages:
        for found in re.findall(rf"(?<![\w-]){_FLAG}{value}", usage):
            if option := _option(found + "]" * (found.count("[") - found.count("]"))):
                yield option


def _listed_options(lines: list[str]) -> Iterator[Option]:
    entries, heading = [], ""
    for before, line in pairwise(["", *lines]):
        if re.match(rf"\s*(?:-<\w+>, )?{_FLAG}", line):
            if _indent(line) < _indent(heading):
                heading = ""  # it only introduced a part of a description
            is_prose = _indent(before) == _indent(line) and _SENTENCE.fullmatch(before)
            if not (
                is_prose or re.search("(?i)example|removed", heading) or _WITHDRAWN.search(line)
            ):
                entries.append((heading, line))
        elif line.endswith(":") or (line.isupper() and not _indent(line)):
            heading = line
    margins: dict[str, int] = {}
    for heading, line in entries:
        margins[heading] = min(_indent(line), margins.get(heading, _indent(line)))
    for heading, line in entries:
        # A line further right than a missing `-x, ` explains continues a description.
        if _indent(line) <= margins[heading] + 6:
            first, *columns = re.split(r"\s\s+|: | - ", line.strip())
            while columns and re.fullmatch(rf"{_FLAG}|{_PLACEHOLDER}|\[[\w|]+\]", columns[0]):
                first += f" {columns.pop(0)}"
            if option := _option(first):
                yield option


def _option(column: str) -> Option | None:
    """None for a sentence that merely starts with a flag."""
    names: list[str] = []
    values: list[str] = []
    for word in _OPTION_WORD.findall(column):
        if re.fullmatch(_FLAG, word):
            names += {re.sub(r"\[.*\]", "", word), re.sub(r"[\[\]]", "", word)}
            values = []
        elif word not in ("/", "|"):
            values.append(word)
    if sum(value.islower() and value[0].isalpha() for value in values) > 1:
        return None
    if not values or values[0] in _MARKS_OF_A_SWITCH:
        takes = Takes.NOTHING
    elif "[=" in column or (len(values) == 1 and re.match(r"\[[^|]*\]", values[0])):
        takes = Takes.OPTIONAL_VALUE
    else:
        takes = Takes.VALUES if len(values) > 1 or "..." in values[0] else Takes.VALUE
    return Option(tuple(names), takes)


def _listed_commands(lines: list[str], path: tuple[str, ...], expected: bool) -> Iterator[str]:
    """The entries under a heading such as `Commands:` or, if some are expected, under any."""
    expected = expected or any(re.fullmatch(r"(?i)[\w ]*commands:?", line) for line in lines)
    sections: list[list[str]] = [[]]
    for line in lines if expected else ():
        if line and (_indent(line) < 2 or _HEADING.fullmatch(line)):
            sections.append([line])
        elif line:
            sections[-1].append(line)
    for heading, *entries in filter(None, sections):
        if entries and not _NOT_COMMANDS.search(heading):
            margin = min(map(_indent, entries))
            is_argparse = heading.startswith("positional")  # it indents them under a placeholder
            for entry in entries:
                if _indent(entry) in ((margin + 2,) if is_argparse else (margin, margin + 2)):
                    yield from _command_names(entry.strip(), path)
                for aliases in _ALIASES.findall(entry.strip()):
                    yield from re.findall(_NAME, " ".join(aliases))


def _command_names(entry: str, path: tuple[str, ...]) -> list[str]:
    """An entry may start with the program and the path, as in yargs, or be `dep add`."""
    words = re.split(r"\s\s| (?![a-z])", entry, maxsplit=1)[0].split()
    if found := _COMMAND_ENTRY.match(entry):
        return re.findall(_NAME, found[1])
    return words[:1] + words[len(path) + 1 : len(path) + 2] if len(words) <= len(path) + 2 else []
