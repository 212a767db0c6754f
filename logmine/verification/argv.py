"""Find the forms in a command, guided by the build's help, and ask the build about each."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from logmine.grammar.vocabulary import is_noun, is_switch
from logmine.grammar.words import asks_for_help, is_flag, shape_of, split_at_subcommand
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.build import HELP, STOPPED, Build, KnownCommand, is_name
from logmine.verification.checks import Answer, Checked, FormCheck, Name, Standing
from logmine.verification.commands import Subcommands, Word, is_meant_as_data
from logmine.verification.flags import Flag, Order, check_flag
from logmine.verification.help_text import Option, Takes
from logmine.verification.process import Setting
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG, UNKNOWN_NAME, rejects

NEEDS_TERMINAL = Answer.unknown("Only running the command shows whether it needs a terminal.")
_NOT_SENT = Answer.unlisted("The help does not list it, and it cannot be sent safely.")
_NEEDS_PARSER = Answer.unknown(
    "Values and their order cannot be probed safely. --parser decides them."
)
_TAKES_VALUES = (Takes.VALUE, Takes.VALUES)

_Checks = list[tuple[str, FormCheck]]  # each with the word that it is about


class Prober:
    """Asks one build. A word from a file is trusted no more than one from a log."""

    def __init__(self, build: Build) -> None:
        self._build = build

    def check(self, invocations: Sequence[Typed]) -> dict[Typed, Checked]:
        paths = {typed: tuple(typed.subcommand.split()) for typed in invocations}
        worked = [words for t in invocations if t.worked for words in (paths[t], t.argv[1:])]
        strict = [paths[t] for t in invocations if t.kind == Misuse.UNKNOWN_SUBCOMMAND]
        known = Subcommands(worked, strict)
        return {t: _blame(t, _checks(t, self._build.program, known)) for t in invocations}

    def answer(self, names: Sequence[Name]) -> dict[Name, Answer]:
        known = Subcommands(name.words for name in names)
        return {name: _answer(name, self._build.program, known) for name in names}


def _answer(name: Name, command: KnownCommand | None, subcommands: Subcommands) -> Answer:
    answer = STOPPED
    for word in name.words:
        if command is None:
            break
        if word.startswith("-"):
            return check_flag(Flag(command, word), command) if is_name(word) else _NOT_SENT
        if not (step := subcommands.step(command, Word(word, True, False))):
            return _NOT_SENT
        command, answer = step.command, step.answer
    return answer


def _checks(typed: Typed, command: KnownCommand | None, subcommands: Subcommands) -> _Checks:
    path = typed.subcommand.split()
    if command is None:
        return [("", FormCheck(Name.of(path), STOPPED))]
    checks: _Checks = []
    flags: list[Flag] = []
    words = deque(typed.argv[1:])
    after_argument = False
    while words and (word := words.popleft()) != "--":
        if is_flag(word):
            is_group = subcommands.is_group(command)
            flags += _flags_in(word, words, command, path, is_group, after_argument)
        elif not after_argument and (word == "-" or not word.startswith("-")):
            was_unknown = typed.kind == Misuse.UNKNOWN_SUBCOMMAND and word == typed.token
            if (step := subcommands.step(command, Word(word, word in path, was_unknown))) is None:
                after_argument = True
                continue
            checks.append((word, FormCheck(Name(command.name, word), step.answer)))
            if step.command is None:
                # A flag before the word may be one of that subcommand's own.
                flags = [replace(flag, is_sure=False) for flag in flags]
                break
            command = step.command
    if typed.worked and asks_for_help(typed.argv):
        return checks  # many parsers print help whatever flags are beside it
    for flag in flags:
        answer = _unless_mismatched(flag, typed, check_flag(flag, command))
        checks.append((flag.word, FormCheck(Name(flag.command.name, flag.name), answer)))
    return checks


def _blame(typed: Typed, checks: _Checks) -> Checked:
    """Tell the check of what the tool rejected in the logs from the others."""
    every, token = tuple(check for _, check in checks), typed.token or ""
    if not typed.rejected:
        return Checked(None, every)
    # For a cluster such as `-aZ`, several checks are about the word at fault.
    named = [check for word, check in checks if token in (word, check.form.token)]
    if not (named and typed.kind in UNKNOWN_NAME):
        form = Name(typed.subcommand, shape_of(token))
        return Checked(FormCheck(form, _unreached(typed, every), is_name=False), every)
    blamed = next((check for check in named if not check.answer.accepts), named[-1])
    others = tuple(check for check in every if check is not blamed)
    return Checked(FormCheck(blamed.form, unless_misread(typed, blamed.answer)), others)


def _flags_in(
    word: str,
    words: deque[str],
    command: KnownCommand,
    path: list[str],
    is_group: bool,
    after_argument: bool,
) -> list[Flag]:
    """The flags in one word. A value that follows is taken off `words`."""
    typed, equals, _ = word.partition("=")
    (*switches, name), is_attached = _names_in(typed, command)
    option = command.option(name)
    # After an argument of a group, the flag may belong to a subcommand that was not sent.
    is_sure = not (is_group and after_argument)
    flags = [Flag(command, each, typed, False, after_argument, is_sure) for each in switches]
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
        if not _is_switch(option, command):
            words.popleft()
    last = Flag(command, name, typed, has_value, after_argument, is_sure)
    return [*flags, last] if is_name(name) else flags


def unless_misread(typed: Typed, answer: Answer) -> Answer:
    """To have a name mends a failure only if the logged message said that the tool lacked it."""
    is_about_a_name = typed.token and typed.kind in UNKNOWN_NAME
    if answer.accepts and is_about_a_name and not rejects(typed.message, typed.token or ""):
        reason = "The build has it, but the logged message does not say that it was unknown."
        return Answer.unknown(reason)
    return answer


def guess_names(typed: Typed) -> list[Name]:
    """What look like the forms of a logged command, where there is no help to go by."""
    path = typed.subcommand.split()
    if typed.kind == Misuse.UNKNOWN_SUBCOMMAND and not is_meant_as_data(typed.token or ""):
        path.append(typed.token or "")
    names = [Name.of(path[: depth + 1]) for depth in range(len(path))]
    words, command = list(takewhile("--".__ne__, typed.argv[1:])), " ".join(path)
    for owner, part in zip(("", command), split_at_subcommand(words, command), strict=True):
        for word in (word for word in part if is_flag(word) and word != HELP):
            flag = word.partition("=")[0] if word.startswith("--") else word[:2]
            names.append(Name(owner, flag))
    return names


def planned_probes(names: Iterable[Name], setting: Setting) -> list[list[str]]:
    """A real run reads the build's help first, and so leaves some out and rewords others."""
    probes: list[tuple[str, ...]] = [(HELP,)]
    for *path, token in sorted(name.words for name in names):
        if all(map(is_name, (*path, token))) and not setting.skips((*path, token)):
            if token.startswith("-"):
                probes += [(*path, *Order.HELP_FIRST.around(f)) for f in (NONSENSE_FLAG, token)]
            else:
                probes += [(*path, word, HELP) for word in (NONSENSE, token)]
    return [list(probe) for probe in dict.fromkeys(probes)]


def _is_switch(option: Option | None, command: KnownCommand) -> bool:
    return option is not None and option.takes is Takes.NOTHING and command.help.shows_values


def _names_in(word: str, command: KnownCommand) -> tuple[list[str], bool]:
    """The flags in `--all`, `-name`, `-la` or `-n5`, and whether more is attached to the last.

    What follows a letter that is not a known switch may be its value, and is never sent.
    """
    is_listed = command.option(word) or command.option(f"-{word}")
    is_long = word.startswith("--") or (command.help.has_one_dash_names and word[1:].isalpha())
    if is_long or is_listed:
        return [word], False
    names = []
    for letter in word[1:]:
        names.append(f"-{letter}")
        if not _is_switch(command.option(names[-1]), command):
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
    if option and group.help.shows_values:
        return option.takes is not Takes.NOTHING
    return not (is_switch(name) and words[0] in path and commands.isdisjoint(list(words)[1:2]))


def _unless_mismatched(flag: Flag, typed: Typed, answer: Answer) -> Answer:
    """The build may have a flag of that name, but not the flag that was typed."""
    if answer.accepts and (option := flag.command.help.options.get(flag.name)):
        if option.takes in _TAKES_VALUES and flag.has_value is False:
            return Answer.unknown("The help says that it takes a value, and the call gave it none.")
        if _is_switch(option, flag.command) and flag.has_value and typed.token == flag.name:
            return Answer.unknown("The help shows it as a switch, and the call gave it a value.")
    return answer


def _unreached(typed: Typed, checks: tuple[FormCheck, ...]) -> Answer:
    """For a failure that is not about one of the names that were checked."""
    for check in checks:
        if check.answer.standing is Standing.REFUSED:
            return check.answer
    if typed.kind == Misuse.NEEDS_TERMINAL:
        return NEEDS_TERMINAL
    if typed.kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG):
        unsure = (check.answer.reason for check in checks if not check.answer.accepts)
        return Answer.unknown(
            next(unsure, "It is no name in a place where it can be probed safely.")
        )
    return _NEEDS_PARSER
