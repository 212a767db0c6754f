"""Find the forms in a logged command, guided by the build's help, and check each."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from logmine.grammar.vocabulary import is_noun, is_switch
from logmine.grammar.words import asks_for_help, is_flag, shape_of
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.build import Build, Command, is_name
from logmine.verification.checks import Answer, Check, Checked, Standing, unknown, unlisted
from logmine.verification.commands import Subcommands, Word
from logmine.verification.flags import Flag, check_flag, check_leading_flag
from logmine.verification.help_text import Option, Takes
from logmine.verification.history import History
from logmine.verification.replies import UNKNOWN_NAME

_NEEDS_PARSER = unknown("Values and their order cannot be probed safely. --parser decides them.")
_TAKES_VALUES = (Takes.VALUE, Takes.VALUES)


class _Use(Struct, frozen=True):
    """A flag in its place."""

    command: Command
    flag: Flag
    word: str  # as typed, without an attached value
    is_sure: bool  # the word cannot be anything but this flag of this command


class Prober:
    """Checks the names in logged commands against one build."""

    def __init__(self, build: Build, history: History) -> None:
        self._build = build
        self._program = build.program()
        self._subcommands = Subcommands(build, history)

    def check(self, typed: Typed) -> Checked:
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
        blamed = blamed or Check(typed.subcommand, shape_of(token), _unreached(typed, others))
        return Checked(blamed, others)

    def _checks(self, typed: Typed) -> list[tuple[str, Check]]:
        """Each with the word that it is about."""
        path = typed.subcommand.split()
        if self._program is None:
            answer = unknown("The build does not answer --help with help.")
            return [("", Check(" ".join(path[:-1]), "".join(path[-1:]), answer))]
        checks: list[tuple[str, Check]] = []
        uses: list[_Use] = []
        command, words = self._program, deque(typed.argv[1:])
        after_argument = False
        while words and (word := words.popleft()) != "--":
            if word.startswith("-"):
                uses += self._uses(command, word, words, path, after_argument)
            elif not after_argument:
                logged = Word(word, word in path, _was_unknown_subcommand(word, typed))
                if (step := self._subcommands.step(command, logged)) is None:
                    after_argument = True
                    continue
                checks.append((word, Check(command.name, word, step.answer)))
                if step.command is None:
                    # A flag before the word may be one of that subcommand's own.
                    uses = [replace(use, is_sure=False) for use in uses]
                    break
                command = step.command
        if typed.worked and asks_for_help(typed.argv):
            return checks  # many parsers print help whatever flags are beside it
        return checks + [(use.word, self._check_use(use, command, typed)) for use in uses]

    def _uses(
        self, command: Command, word: str, words: deque[str], path: list[str], after_argument: bool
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

    def _check_use(self, use: _Use, last: Command, typed: Typed) -> Check:
        answer = check_flag(self._build, use.command, use.flag)
        if answer.refuses and last is not use.command:
            answer = check_leading_flag(self._build, use.command, use.flag, last)
        if answer.refuses and not use.is_sure:
            answer = unlisted("It is refused here, but the word may mean something else.")
        if answer.accepts:
            answer = _mismatch(use, typed) or answer
        return Check(use.command.name, use.flag.name, answer)


def _was_unknown_subcommand(word: str, typed: Typed) -> bool:
    return typed.kind == Misuse.UNKNOWN_SUBCOMMAND and word == typed.token


def _option(command: Command, name: str) -> Option | None:
    return next(filter(None, (each.help.options.get(name) for each in command.lineage)), None)


def _shows_values(command: Command) -> bool:
    """Some help texts name no flag's value, so that every flag looks like a switch."""
    return any(each.takes is not Takes.NOTHING for each in command.help.options.values())


def _names_in(word: str, command: Command) -> tuple[list[str], bool]:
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


def _may_be_followed_by_a_value(option: Option | None, words: deque[str], command: Command) -> bool:
    """A value may look like a flag, as in `--body --wip`."""
    if not words or words[0] == "--":
        return False
    needs_one = option is not None and option.takes in _TAKES_VALUES
    return not is_flag(words[0]) or (needs_one and words[0] not in command.help.options)


def _is_value_before_subcommand(
    name: str, option: Option | None, words: deque[str], group: Command, path: list[str]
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


def _unreached(typed: Typed, checks: tuple[Check, ...]) -> Answer:
    """For a failure that is not about one of the names that were checked."""
    for check in checks:
        if check.answer.standing is Standing.REFUSED:
            return check.answer
    if typed.kind == Misuse.NEEDS_TERMINAL:
        return unknown("Only running the command shows whether it needs a terminal.")
    if typed.kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG):
        unsure = (check.answer.reason for check in checks if not check.answer.accepts)
        return unknown(next(unsure, "It is no name in a place where it can be probed safely."))
    return _NEEDS_PARSER
