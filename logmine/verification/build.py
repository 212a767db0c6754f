"""The executable under test. Every probe passes through `Build.ask`."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.verification import process
from logmine.verification.checks import SKIPPED, Answer, Standing
from logmine.verification.help_text import Help, Option, read_help
from logmine.verification.replies import NONSENSE, Reply, quote, read_reply

HELP = "--help"
VERSION_FLAGS = ("--version", "-V")
# A subcommand or a flag. An empty value may follow a flag, to ask whether it is a switch.
_NAME = re.compile(r"(?:--?)?[A-Za-z][A-Za-z0-9_:-]{0,59}=?")
STOPPED = Answer(Standing.UNASKED, None, "The build was stopped before it answered.")
# What a reply may show that the build lacks, and how to give it that.
_LACKS = {
    r"ModuleNotFound|No module named|PackageNotFound": (
        "If it was installed with `pip install --user`, add --env PYTHONUSERBASE=~/.local."
    ),
    r"(?i)repo|director|folder|project|workspace|config|\.(?:toml|json|ya?ml)": (
        "If it needs a project, make a scratch one and name it with --cwd DIR."
    ),
    r"[A-Z]+_[A-Z]+|(?i:variable|token|log.?in|config)|^$": (
        "If it needs a variable, such as HOME, add --env NAME=VALUE."
    ),
}


class Unanswered(Exception):
    """The probe was not sent, or the build may have done its work and is not started again."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class KnownCommand(Struct, frozen=True):
    """The program or one of its subcommands, known to answer `--help`."""

    build: Build
    path: tuple[str, ...]
    help: Help  # the part of `printed` that is about this command
    printed: str
    parent: KnownCommand | None = None

    @property
    def name(self) -> str:
        return " ".join(self.path)

    @property
    def lineage(self) -> list[KnownCommand]:
        """Itself, its parent, and so on up to the program."""
        return [self, *(self.parent.lineage if self.parent else ())]

    def option(self, name: str) -> Option | None:
        """As its own help lists it, or else the nearest above."""
        return next(filter(None, (each.help.options.get(name) for each in self.lineage)), None)

    def ask(self, *words: str) -> Reply:
        """The reply to these words after its path. Raises `Unanswered`."""
        return self.build.ask(self, words)

    def skips(self, word: str) -> bool:
        return self.build.setting.skips((*self.path, word))


def is_name(word: str) -> bool:
    return _NAME.fullmatch(word) is not None


class Build:
    """Probes run one at a time, so a build that ignores `--help` does its work at most once."""

    def __init__(
        self, tool: str, executable: str, book: RuleBook, setting: process.Setting
    ) -> None:
        self.tool = tool
        self.book = book
        self.setting = setting
        self.probes: list[list[str]] = []
        self.stopped: str | None = None
        self._executable = executable
        self._replies: dict[tuple[str, ...], Reply] = {}
        self._help_status = 0

    @cached_property
    def program(self) -> KnownCommand | None:
        """The first probe. None if the build does not honour `--help`."""
        run = self._start([HELP])
        reply = read_reply(run, [self.tool, HELP], self.book, known_help="", help_status=run.status)
        if reply and reply.is_help:
            help = read_help(reply.text)
            # A failure with a bare usage line is how many programs refuse an unknown word.
            if run.status == 0 or len(help.options) + len(help.commands) > 1:
                self._help_status = run.status
                return KnownCommand(self, (), help, reply.text)
        self._stop([HELP], run, "which is not help")
        return None

    def ask(self, command: KnownCommand, words: Sequence[str]) -> Reply:
        arguments = (*command.path, *words)
        if arguments not in self._replies:
            if self.stopped or self.setting.skips(arguments):
                raise Unanswered(STOPPED if self.stopped else SKIPPED)
            run, argv = self._start(arguments), [self.tool, *arguments]
            reply = read_reply(run, argv, self.book, command.printed, self._help_status)
            if reply is None and _is_version(run, words):
                reply = Reply(0, run.output, is_help=True)
            if reply is None:
                self._stop(arguments, run, "which is neither help nor a usage error")
                raise Unanswered(STOPPED)
            self._replies[arguments] = reply
        return self._replies[arguments]

    def _start(self, arguments: Sequence[str]) -> process.EndedRun:
        if HELP not in arguments or not all(map(is_name, arguments)):
            raise AssertionError(f"not a probe: {arguments}")
        self.probes.append(list(arguments))
        return process.run([self._executable, *arguments], self.setting)

    def _stop(self, arguments: Sequence[str], run: process.EndedRun, problem: str) -> None:
        said = repr(quote(run.output)) if run.output.strip() else "nothing"
        what = run.fault or f"exited {run.status} and printed {said}, {problem}"
        probe = shlex.join([self.tool, *arguments])
        advice = " ".join(_advice(arguments, run))
        self.stopped = f"`{probe}` {what}. The build was not started again. {advice}".rstrip()


def _advice(arguments: Sequence[str], run: process.EndedRun) -> list[str]:
    """The options that may get a run past this probe."""
    advice = []
    if run.fault and run.fault.startswith("did not end"):
        advice = ["If it is only slow, raise --timeout."]
    elif run.status:
        advice = [way for lack, way in _LACKS.items() if re.search(lack, run.output.strip())]
    if words := [
        word for word in takewhile(lambda w: NONSENSE not in w, arguments) if word != HELP
    ]:
        skip = shlex.quote(" ".join(words).removesuffix("="))
        return [*advice, f"To leave this out, add --skip {skip}."]
    return advice or ["Try --env or --cwd if it lacks something, or --parser if it has no --help."]


def _is_version(run: process.EndedRun, words: Sequence[str]) -> bool:
    """Many parsers answer `--version` before they come to `--help`."""
    asked = any(word in VERSION_FLAGS for word in words)
    return asked and run.status == 0 and re.search(r"\d\.\d", quote(run.output)) is not None
