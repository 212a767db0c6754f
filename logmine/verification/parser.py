"""Ask the author's parse-only entry point about whole commands."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import Event

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.words import shape_of
from logmine.records.forms import Typed
from logmine.records.verdict import Category, Misuse
from logmine.verification import process
from logmine.verification.argv import NEEDS_TERMINAL, Prober, guess_names, unless_misread
from logmine.verification.build import HELP
from logmine.verification.checks import SKIPPED, Answer, Checked, FormCheck, Name, Standing
from logmine.verification.replies import (
    NONSENSE,
    NONSENSE_FLAG,
    UNKNOWN_NAME,
    judge,
    plain,
    quote,
    rejects,
)
from logmine.verification.results import HINT

# What the shell would have replaced, and what logmine has.
_NOT_AS_RECEIVED = re.compile(r"[$`*]|^~|\[REDACTED\]|^\{\}$")
_MOST_AT_ONCE = 8
_MOST_TRIED = 3  # subcommands, and arguments, that may complete a command
_NO_ANSWER = Answer(Standing.UNASKED, None, "The parser gave no answer that can be believed.")

Argv = tuple[str, ...]  # without the program


class _Refusal(Struct, frozen=True):
    complaint: str
    kind: str | None = None  # None if the rules do not take it for a usage error
    subcommand: str | None = None
    token: str | None = None
    is_other_failure: bool = False  # a crash, or a complaint about something but the call's shape


def parser_command(line: str) -> list[str]:
    """The words of `--parser`. It starts in another folder, so files get absolute paths."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "\\" if os.sep == "/" else ""  # on Windows it is part of a path
    try:
        program, *arguments = words
    except ValueError as error:
        message = f"--parser {line!r} is not a command with balanced quotes."
        raise LogmineError(ErrorKind.USAGE, "invalid_value", message, HINT) from error
    files = (os.path.abspath(word) if os.path.isfile(word) else word for word in arguments)
    return [process.find_executable(program, "--parser"), *files]


class Parser(Struct):
    """It accepts a command by exiting 0. What a build surely refuses stays refused."""

    tool: str
    command: Sequence[str]
    book: RuleBook
    setting: process.Setting
    prober: Prober | None
    stopped: str | None = None
    _refusals: dict[Argv, _Refusal | None] = {}

    def check(self, invocations: Sequence[Typed]) -> dict[Typed, Checked]:
        by_build = self.prober.check(invocations) if self.prober else {}
        if invocations:
            asked = [typed.argv[1:] for typed in invocations if not self._skips(typed)]
            self._ask([(HELP,), (NONSENSE, NONSENSE_FLAG), *asked])
            self._believe(any(each is None for each in self._refusals.values()))
        return {typed: self._check(typed, by_build.get(typed)) for typed in invocations}

    def answer(self, names: Sequence[Name]) -> dict[Name, Answer]:
        by_build = self.prober.answer(names) if self.prober else {}
        self._ask([(NONSENSE, NONSENSE_FLAG)])
        answers: dict[Name, Answer] = {}
        for name in sorted(names, key=lambda name: name.words):
            above, built = answers.get(Name.of(name.subcommand.split())), by_build.get(name)
            answer = above if above and above.refuses else self._answer(name, names)
            is_open = not built or (answer.basis and built.standing is not Standing.REFUSED)
            answers[name] = answer if is_open else by_build[name]
        self._believe(any(answer.accepts for answer in answers.values()))
        return dict.fromkeys(names, _NO_ANSWER) if self.stopped else answers

    def _skips(self, typed: Typed) -> bool:
        return any(map(self.setting.skips, (typed.subcommand.split(), typed.argv[1:])))

    def _ask(self, argvs: Iterable[Argv]) -> None:
        new = [argv for argv in dict.fromkeys(argvs) if argv not in self._refusals]
        over = Event()

        def parse(argv: Argv) -> process.EndedRun | None:
            if over.is_set() or self.stopped:
                return None
            given = json.dumps([self.tool, *argv]).encode()
            return process.run(self.command, self.setting, given, over)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE)) as pool:
            try:
                for argv, run in zip(new, pool.map(parse, new), strict=True):
                    if run and run.fault:
                        self.stopped = f"The parser {run.fault}. --timeout gives it more time."
                    if self.stopped or not run:
                        break
                    self._refusals[argv] = self._refusal(argv, run) if run.status else None
            finally:
                over.set()

    def _believe(self, accepts_something: bool) -> None:
        """Its answers count only if it both accepts something and refuses something."""
        refusal = next(filter(None, self._refusals.values()), None)
        if not (refusal and accepts_something):
            self._refusals.clear()
            self.stopped = self.stopped or (
                "The parser refuses everything, so it was not believed. It said "
                f"{refusal.complaint!r}. If it lacks a variable or a folder, give --env or --cwd."
                if refusal
                else "The parser accepts everything, nonsense too, so it was not believed."
            )

    def _answer(self, name: Name, names: Sequence[Name]) -> Answer:
        """A parser may miss an argument before it minds a name, so some are made up for it."""
        *path, token = name.words
        if self.setting.skips(name.words):
            return SKIPPED
        nonsense = NONSENSE_FLAG if name.is_flag else NONSENSE
        commands = [(n.token,) for n in names if n.subcommand == name.subcommand and not n.is_flag]
        for start, count in product([(), *commands[:_MOST_TRIED]], range(_MOST_TRIED + 1)):
            control, probe = ((*path, word, *start, *["1"] * count) for word in (nonsense, token))
            self._ask([control])
            if not (expected := self._refusals.get(control)):
                break
            if NONSENSE not in expected.complaint:
                if expected.is_other_failure:
                    return Answer.unknown(f"The parser failed. {expected.complaint}")
                continue
            self._ask([probe])
            said = self._refusals.get(probe) or _Refusal("")
            is_unknown = said.kind in UNKNOWN_NAME and rejects(said.complaint, token)
            if is_unknown or said.complaint == expected.complaint.replace(nonsense, token):
                return Answer.refused(said.complaint)
            if said.is_other_failure:
                return Answer.unknown(f"The parser failed. {said.complaint}")
            return Answer.accepted("The parser has this name.")
        reason = "The parser does not tell a name from nonsense here, without values."
        return Answer(Standing.UNASKED, None, reason)

    def _check(self, typed: Typed, by_build: Checked | None) -> Checked:
        checks = by_build.all if by_build else ()
        if by_build and any(
            each.answer.standing is Standing.REFUSED and not each.answer.excuse for each in checks
        ):
            return by_build
        refusal = self._refusals.get(typed.argv[1:])
        if answer := self._doubt(typed, refusal):
            if by_build and (typed.rejected or refusal is None):
                return by_build
        elif refusal is None:
            answer = Answer.accepted("The parser accepts the whole command.")
        else:
            answer = Answer.refused(refusal.complaint or "The parser refuses the command.")
        if typed.rejected:
            form = Name(typed.subcommand, shape_of(typed.token or ""))
            form = by_build.blamed.form if by_build and by_build.blamed else form
            answer = unless_misread(typed, answer)
            return Checked(FormCheck(form, answer, form in guess_names(typed)))
        if refusal is None:
            names = [each.form for each in checks] or guess_names(typed) or [Name("", "")]
            return Checked(None, tuple(FormCheck(name, answer) for name in names))
        path = typed.subcommand if refusal.subcommand is None else refusal.subcommand
        form = Name(path, shape_of(refusal.token or ""))
        return Checked(None, (FormCheck(form, answer, form in guess_names(typed)),))

    def _doubt(self, typed: Typed, refusal: _Refusal | None) -> Answer | None:
        """Why the parser's answer does not settle this invocation."""
        if typed.argv[1:] not in self._refusals:
            return SKIPPED if self._skips(typed) else _NO_ANSWER
        if typed.kind == Misuse.NEEDS_TERMINAL:
            return NEEDS_TERMINAL
        if refusal and refusal.is_other_failure:
            return Answer.unknown(f"The parser failed. {refusal.complaint}")
        kind, token = (refusal.kind, refusal.token) if refusal else (typed.kind, typed.token)
        is_about_a_name = kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)
        words = [token or ""] if is_about_a_name else typed.argv[1:]
        if (refusal or typed.rejected) and any(map(_NOT_AS_RECEIVED.search, words)):
            reason = "The tool got other words than the log has, such as a variable's value."
            return Answer.unknown(reason)
        return None

    def _refusal(self, argv: Argv, run: process.EndedRun) -> _Refusal:
        output = plain(run.output)
        verdict = judge([self.tool, *argv], run.status, output, self.book)
        complaint = quote(verdict.evidence or output)
        if verdict.category is Category.INTERFACE:
            return _Refusal(complaint, verdict.kind, verdict.subcommand, verdict.token)
        is_unexplained = verdict.kind in ("unclassified", "no_message", "unspecified")
        return _Refusal(complaint, is_other_failure=not is_unexplained)
