"""Find the forms in a command, guided by the build's help, and ask the build about each."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from logmine.grammar.vocabulary import is_noun, is_switch
from logmine.grammar.words import asks_for_help, is_flag, shape_of, split_at_subcommand
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.build import HELP, STOPPED, Build, KnownCommand, is_name
from logmine.verification.checks import (
    Answer,
    Checked,
    FormCheck,
    Name,
    Standing,
    name_of,
    unknown,
    unlisted,
    words_of,
)
from logmine.verification.commands import Subcommands, Word, is_meant_as_data
from logmine.verification.flags import Flag, Order, check_flag, check_leading_flag
from logmine.verification.help_text import Option, Takes
from logmine.verification.process import Setting
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG, UNKNOWN_NAME, rejects

NEEDS_TERMINAL = unknown("Only running the command shows whether it needs a terminal.")
_NOT_SENT = unlisted("The help does not list it, and it cannot be sent safely.")
_NEEDS_PARSER = unknown("Values and their order cannot be probed safely. --parser decides them.")
_TAKES_VALUES = (Takes.VALUE, Takes.VALUES)


class _Use(Struct, frozen=True):
    """A flag in its place."""

    command: KnownCommand
    flag: Flag
    word: str  # as typed, without an attached value
    is_sure: bool  # the word cannot be anything but this flag of this command


class Prober:
    """Asks one build. A word from a file is trusted no more than one from a log."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._subcommands = Subcommands(build, ())

    def check(self, invocations: Sequence[Typed]) -> dict[Typed, Checked]:
        paths = {typed: tuple(typed.subcommand.split()) for typed in invocations}
        worked = [words for t in invocations if t.worked for words in (paths[t], t.argv[1:])]
        strict = [paths[t] for t in invocations if t.kind == Misuse.UNKNOWN_SUBCOMMAND]
        self._subcommands = Subcommands(self._build, worked, strict)
        return {typed: self._check(typed) for typed in invocations}

    def answer(self, names: Sequence[Name]) -> dict[Name, Answer]:
        self._subcommands = Subcommands(self._build, map(words_of, names))
        return {name: self._answer(name) for name in names}

    def _answer(self, name: Name) -> Answer:
        command, answer = self._build.program, STOPPED
        for word in words_of(name):
            if command is None:
                break
            if word.startswith("-"):
                flag = Flag(word, has_value=False, after_argument=False)
                return check_flag(self._build, command, flag) if is_name(word) else _NOT_SENT
            if not (step := self._subcommands.step(command, Word(word, True, False))):
                return _NOT_SENT
            command, answer = step.command, step.answer
        return answer

    def _check(self, typed: Typed) -> Checked:
        checks = self._checks(typed)
        if not typed.rejected:
            return Checked(None, tuple(check for _, check in checks))
        token = typed.token or ""
        # For a cluster such as `-aZ`, several checks are about the word at fault.
        named = [check for word, check in checks if token in (word, check.token)]
        blamed = None
        if named and typed.kind in UNKNOWN_NAME:
            blamed = next((check for check in named if not check.answer.accepts), named[-1])
        others = tuple(check for _, check in checks if check is not blamed)
        if blamed:
            return Checked(replace(blamed, answer=unless_misread(typed, blamed.answer)), others)
        answer = _unreached(typed, others)
        return Checked(FormCheck(typed.subcommand, shape_of(token), answer, is_name=False), others)

    def _checks(self, typed: Typed) -> list[tuple[str, FormCheck]]:
        """Each with the word that it is about."""
        path = typed.subcommand.split()
        if (command := self._build.program) is None:
            return [("", FormCheck(*name_of(path), STOPPED))]
        checks: list[tuple[str, FormCheck]] = []
        uses: list[_Use] = []
        words = deque(typed.argv[1:])
        after_argument = False
        while words and (word := words.popleft()) != "--":
            if word.startswith("-") and word != "-":
                uses += self._uses(command, word, words, path, after_argument)
            elif not after_argument:
                logged = Word(word, word in path, _was_unknown_subcommand(word, typed))
                if (step := self._subcommands.step(command, logged)) is None:
                    after_argument = True
                    continue
                checks.append((word, FormCheck(command.name, word, step.answer)))
                if step.command is None:
                    # A flag before the word may be one of that subcommand's own.
                    uses = [replace(use, is_sure=False) for use in uses]
                    break
                command = step.command
        if typed.worked and asks_for_help(typed.argv):
            return checks  # many parsers print help whatever flags are beside it
        return checks + [(use.word, self._check_use(use, command, typed)) for use in uses]

    def _uses(
        self,
        command: KnownCommand,
        word: str,
        words: deque[str],
        path: list[str],
        after_argument: bool,
    ) -> Iterator[_Use]:
        """The flags in one word. A value that follows is taken off `words`."""
        if not is_flag(word):
            return
        typed, equals, _ = word.partition("=")
        is_group = self._subcommands.is_group(command)
        names, is_attached = _names_in(typed, command)
        # After an argument of a group, the flag may belong to a subcommand that was not sent.
        is_sure = not (is_group and after_argument)
        for name in names[:-1]:
            yield _Use(command, Flag(name, False, after_argument), typed, is_sure)
        name, option = names[-1], _option(command, names[-1])
        has_value: bool | None
        if equals or (is_attached and option):
            has_value = True
        elif is_attached:
            has_value = None
            is_sure = is_sure and not re.fullmatch("-[A-Za-z-]{4,}", typed)  # a one-dash long flag
        elif not _may_be_followed_by_a_value(option, words, command):
            has_value = False
        elif is_group and not after_argument:
            if has_value := _is_value_before_subcommand(name, option, words, command, path):
                words.popleft()
        else:
            has_value = after_argument or is_noun(name) or None
            if not (option and option.takes is Takes.NOTHING and _shows_values(command)):
                words.popleft()
        if is_name(name):
            yield _Use(command, Flag(name, has_value, after_argument), typed, is_sure)

    def _check_use(self, use: _Use, last: KnownCommand, typed: Typed) -> FormCheck:
        answer = check_flag(self._build, use.command, use.flag)
        if answer.refuses and last is not use.command:
            answer = check_leading_flag(self._build, use.command, use.flag, last)
        if answer.refuses and not use.is_sure:
            answer = unlisted("It is refused here, but the word may mean something else.")
        if answer.accepts:
            answer = _mismatch(use, typed) or answer
        return FormCheck(use.command.name, use.flag.name, answer)


def unless_misread(typed: Typed, answer: Answer) -> Answer:
    """To have a name mends a failure only if the logged message said that the tool lacked it."""
    is_about_a_name = typed.token and typed.kind in UNKNOWN_NAME
    if answer.accepts and is_about_a_name and not rejects(typed.message, typed.token or ""):
        return unknown("The build has it, but the logged message does not say that it was unknown.")
    return answer


def guess_names(typed: Typed) -> list[Name]:
    """What look like the forms of a logged command, where there is no help to go by."""
    path = typed.subcommand.split()
    if typed.kind == Misuse.UNKNOWN_SUBCOMMAND and not is_meant_as_data(typed.token or ""):
        path.append(typed.token or "")
    names = [name_of(path[: depth + 1]) for depth in range(len(path))]
    words, command = list(takewhile("--".__ne__, typed.argv[1:])), " ".join(path)
    for owner, part in zip(("", command), split_at_subcommand(words, command), strict=True):
        for word in (word for word in part if is_flag(word) and word != HELP):
            names.append((owner, word.partition("=")[0] if word.startswith("--") else word[:2]))
    return names


def planned_probes(names: Iterable[Name], setting: Setting) -> list[list[str]]:
    """A real run reads the build's help first, and so leaves some out and rewords others."""
    probes: list[tuple[str, ...]] = [(HELP,)]
    for *path, token in sorted(map(words_of, names)):
        if all(map(is_name, (*path, token))) and not setting.skips((*path, token)):
            if token.startswith("-"):
                probes += [(*path, *Order.HELP_FIRST.around(f)) for f in (NONSENSE_FLAG, token)]
            else:
                probes += [(*path, word, HELP) for word in (NONSENSE, token)]
    return [list(probe) for probe in dict.fromkeys(probes)]


def _was_unknown_subcommand(word: str, typed: Typed) -> bool:
    return typed.kind == Misuse.UNKNOWN_SUBCOMMAND and word == typed.token


def _option(command: KnownCommand, name: str) -> Option | None:
    return next(filter(None, (each.help.options.get(name) for each in command.lineage)), None)


def _shows_values(command: KnownCommand) -> bool:
    """Some help texts name no flag's value, so that every flag looks like a switch."""
    return any(each.takes is not Takes.NOTHING for each in command.help.options.values())


def _names_in(word: str, command: KnownCommand) -> tuple[list[str], bool]:
    """The flags in `--all`, `-name`, `-la` or `-n5`, and whether more is attached to the last.

    What follows a letter that is not a known switch may be its value, and is never sent.
    """
    is_listed = _option(command, word) or _option(command, f"-{word}")
    is_long = word.startswith("--") or (command.help.has_one_dash_names and word[1:].isalpha())
    if is_long or is_listed:
        return [word], False
    names = []
    for letter in word[1:]:
        names.append(f"-{letter}")
        option = _option(command, names[-1])
        if not option or option.takes is not Takes.NOTHING or not _shows_values(command):
            break
    return names, len(names) < len(word) - 1


def _may_be_followed_by_a_value(
    option: Option | None, words: deque[str], command: KnownCommand
) -> bool:
    """A value may look like a flag, as in `--body --wip`."""
    if not words or words[0] == "--":
        return False
    needs_one = option is not None and option.takes in _TAKES_VALUES
    return not is_flag(words[0]) or (needs_one and words[0] not in command.help.options)


def _is_value_before_subcommand(
    name: str, option: Option | None, words: deque[str], group: KnownCommand, path: list[str]
) -> bool:
    """Whether the next word belongs to the flag. In doubt it does, so that it is not sent."""
    commands = group.help.commands
    if words[0] in commands and not (option and option.takes in _TAKES_VALUES):
        return False
    if option and _shows_values(group):
        return option.takes is not Takes.NOTHING
    return not (is_switch(name) and words[0] in path and commands.isdisjoint(list(words)[1:2]))


def _mismatch(use: _Use, typed: Typed) -> Answer | None:
    """The build has a flag of that name, but not the flag that was typed."""
    option = use.command.help.options.get(use.flag.name)
    if option is None:
        return None
    if option.takes in _TAKES_VALUES and use.flag.has_value is False:
        return unknown("The help says that it takes a value, and the call gave it none.")
    is_switch = option.takes is Takes.NOTHING and _shows_values(use.command)
    if is_switch and use.flag.has_value and typed.token == use.flag.name:
        return unknown("The help shows it as a switch, and the call gave it a value.")
    return None


def _unreached(typed: Typed, checks: tuple[FormCheck, ...]) -> Answer:
    """For a failure that is not about one of the names that were checked."""
    for check in checks:
        if check.answer.standing is Standing.REFUSED:
            return check.answer
    if typed.kind == Misuse.NEEDS_TERMINAL:
        return NEEDS_TERMINAL
    if typed.kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG):
        unsure = (check.answer.reason for check in checks if not check.answer.accepts)
        return unknown(next(unsure, "It is no name in a place where it can be probed safely."))
    return _NEEDS_PARSER
