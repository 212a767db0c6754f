"""Whether a logged word is a subcommand of the build, and whether it may be asked at all."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from logmine.grammar.vocabulary import is_known_verb
from logmine.grammar.words import shape_of
from logmine.verification.build import HELP, KnownCommand, Unanswered, is_name
from logmine.verification.checks import ACCEPTED, LISTED, Answer, Standing
from logmine.verification.flags import Order, probe_order
from logmine.verification.help_text import is_same_help, part_about, read_help
from logmine.verification.replies import NONSENSE, Reply
from logmine.verification.results import Basis

_NOT_SENT = Answer.unlisted("The help does not list it. It may be data, so it was not sent.")
_UNREAD = Answer.unknown("No list of subcommands was found in the help, so it was not sent.")
_ALL_ALIKE = Answer.unlisted("The help does not list it, and is the same for every word.")
_ADDS_COMMANDS = re.compile(r"plugins?|extensions?|alias(?:es)?")
_PLUGIN = re.compile(r"(?i)\bplug-?ins?\b")
_MOST_SIBLINGS = 3

Path = tuple[str, ...]


class Word(Struct, frozen=True):
    """A logged word in the place where a subcommand would be."""

    text: str
    in_path: bool  # it is part of the subcommand that the call is filed under
    rejected: bool  # the tool called it an unknown subcommand


class WordStep(Struct, frozen=True):
    answer: Answer
    command: KnownCommand | None = None  # the subcommand, if it answered with help


class Subcommands:
    """What worked and failed before shows a grammar that a new build's help cannot."""

    def __init__(self, worked: Iterable[Path], strict: Iterable[Path] = ()) -> None:
        self._strict = set(strict)  # the commands that refused a word as an unknown subcommand
        self._next_words: dict[Path, set[str]] = defaultdict(set)
        for words in worked:
            for depth, word in enumerate(words):
                self._next_words[words[:depth]].add(word)
        self._steps: dict[tuple[Path, Word], WordStep | None] = {}

    def step(self, group: KnownCommand, word: Word) -> WordStep | None:
        """None if the word is an argument. An argument is never sent to the build."""
        key = group.path, word
        if key not in self._steps:
            try:
                self._steps[key] = self._step(group, word)
            except Unanswered as unanswered:
                is_named = word.in_path or word.text in group.help.commands
                self._steps[key] = WordStep(unanswered.answer) if is_named else None
        return self._steps[key]

    def is_group(self, command: KnownCommand) -> bool:
        help = command.help
        refused_one = command.path in self._strict
        return bool(help.commands) or (refused_one and (help.names_a_command or bool(help.choices)))

    def _step(self, group: KnownCommand, word: Word) -> WordStep | None:
        help, is_named = group.help, word.in_path or word.rejected
        if word.text in help.commands or (is_named and word.text in help.choices):
            # `help --help` is an error in some parsers.
            is_asked = word.text != "help" and is_name(word.text)
            return self._ask(group, word.text, listed=True) if is_asked else WordStep(LISTED)
        if not (self.is_group(group) or (is_named and help.choices)):
            is_doubtful = is_named and self._may_have_unread_commands(group, word.text)
            return WordStep(_UNREAD) if is_doubtful else None
        if self._may_send(group, word):
            return self._ask(group, word.text, listed=False)
        if word.rejected or (not help.takes_arguments and _looks_like_a_name(word.text)):
            return WordStep(_NOT_SENT)
        if word.in_path and is_known_verb(word.text):
            return WordStep(Answer.unknown("It may be an argument, so it was not sent."))
        return None

    def _may_have_unread_commands(self, command: KnownCommand, word: str) -> bool:
        """Otherwise the flags of a subcommand would be asked of its parent, and be refused."""
        return (
            command.help.names_a_command
            or not command.help.takes_arguments
            or command.path in self._strict
            or re.search(rf"(?m)^\W*(?:\S+ )?{re.escape(word)}\b", command.printed) is not None
        )

    def _may_send(self, group: KnownCommand, word: Word) -> bool:
        """An unlisted word is sent only where nothing but a subcommand can stand."""
        help = group.help
        if not _looks_like_a_name(word.text) or (help.passes_words_on and help.commands):
            return False
        if word.rejected:
            return not is_meant_as_data(word.text)
        if help.takes_arguments and not help.choices and help.commands:
            return False
        had_commands = not self._next_words[group.path].isdisjoint(help.commands)
        if not (word.in_path or had_commands):
            return False
        return (
            group.path in self._strict
            or not _control(group).is_help
            or (word.in_path and is_known_verb(word.text))
            # cobra gives a group that takes arguments a usage line of its own.
            or (help.needs_a_command and probe_order(group) is not None)
        )

    def _ask(self, group: KnownCommand, word: str, *, listed: bool) -> WordStep:
        reply = group.ask(word, HELP)
        if not reply.is_help:
            return WordStep(self._refusal(group, word, reply))
        path = (*group.path, word)
        has_own_help = not is_same_help(reply.text, group.printed)
        help = read_help(reply.text, path) if has_own_help else part_about(path, reply.text)
        if (listed and has_own_help) or not _is_like_nonsense(group, word, reply):
            answer = ACCEPTED
        elif listed and not self._is_listed_in_vain(group, word):
            answer = LISTED
        elif self._siblings_have_own_help(group, word):
            reason = "The build answers it as it answers a nonsense subcommand."
            return WordStep(_refused(group, reason, len(reply.text)))
        else:
            return WordStep(_ALL_ALIKE)
        return WordStep(answer, KnownCommand(group.build, path, help, reply.text, group))

    def _refusal(self, group: KnownCommand, word: str, reply: Reply) -> Answer:
        control = _control(group)
        # A complaint that does not name the word, such as a missing flag, is about something else.
        is_alike = reply.repeats(control, word) and (
            NONSENSE in control.text or self._siblings_have_own_help(group, word)
        )
        # The complaint may name another word, if this one is an alias of a subcommand that is gone.
        any_name = re.escape(control.complaint).replace(re.escape(NONSENSE), r"\w[\w-]*")
        is_dangling = NONSENSE in control.complaint and re.fullmatch(any_name, reply.complaint)
        if reply.refuses(word) or is_alike or is_dangling:
            return _refused(group, reply.complaint or "The build refuses it.")
        return Answer.unknown(f"It answers --help with a usage error. {reply.complaint}".strip())

    def _is_listed_in_vain(self, group: KnownCommand, word: str) -> bool:
        """With a parser like cobra's, every subcommand that exists has a help of its own."""
        has_others = self._siblings_have_own_help(group, word)
        return has_others and probe_order(group) is Order.HELP_FIRST

    def _siblings_have_own_help(self, group: KnownCommand, word: str) -> bool:
        """Whether the build tells its subcommands from other words when it is asked for help."""
        listed = set(filter(is_name, group.help.commands - {"help", word}))
        listed = {name for name in listed if not group.skips(name)}
        logged = listed & self._next_words[group.path]
        names = sorted(logged)[:_MOST_SIBLINGS] or sorted(listed)[:1]
        replies = (group.ask(name, HELP) for name in names)
        return bool(names) and all(
            each.is_help and not is_same_help(each.text, group.printed) for each in replies
        )


def _control(group: KnownCommand) -> Reply:
    return group.ask(NONSENSE, HELP)


def _is_like_nonsense(group: KnownCommand, word: str, help: Reply) -> bool:
    control = _control(group)
    return control.is_help and is_same_help(help.text, control.text.replace(NONSENSE, word))


def _refused(group: KnownCommand, reason: str, help_chars: int = 0) -> Answer:
    """The scratch home folder has none of the user's plugins and aliases."""
    program, build = group.lineage[-1], group.build
    ways = {name for name in program.help.commands if _ADDS_COMMANDS.fullmatch(name)}
    if "@extensible" in build.book.roles.get(build.tool, ()) or _PLUGIN.search(program.printed):
        ways.add("plugin")
    may_be_added = ways and (not group.path or ways & {"alias", "aliases"})
    excuse = "It is refused, but may be a user's plugin or alias." if may_be_added else ""
    return Answer(Standing.REFUSED, Basis.PARSER, reason, help_chars, excuse)


def is_meant_as_data(word: str) -> bool:
    """For a word that a tool called an unknown subcommand, such as `fix-login-page`."""
    return not _looks_like_a_name(word) or len(re.findall("[-_]", word)) > 1


def _looks_like_a_name(word: str) -> bool:
    return is_name(word) and word[0].islower() and shape_of(word) == word
