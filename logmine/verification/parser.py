"""Ask the author's parse-only entry point about whole logged commands."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.words import shape_of
from logmine.records.forms import Typed
from logmine.records.verdict import Category, Misuse
from logmine.verification import process
from logmine.verification.build import HELP
from logmine.verification.checks import Check, Checked, Standing, accepted, refused, unknown
from logmine.verification.replies import NONSENSE, NONSENSE_FLAG, judge, plain, quote
from logmine.verification.results import Basis

# What the shell would have replaced, and what logmine has.
_NOT_AS_RECEIVED = re.compile(r"[$`*]|^~|\[REDACTED\]|^\{\}$")
_MOST_AT_ONCE = 8

Argv = tuple[str, ...]


class _Refusal(Struct, frozen=True):
    complaint: str
    kind: str | None = None  # None if the rules do not take it for a usage error
    subcommand: str | None = None
    token: str | None = None
    is_other_failure: bool = False  # a crash, or a complaint about something but the call's shape


def parser_command(line: str) -> list[str]:
    """The words of `--parser`. It starts in a scratch folder, so files get absolute paths."""
    try:
        program, *arguments = shlex.split(line, posix=os.name == "posix")
    except ValueError as error:
        message = f"--parser {line!r} is not a command with balanced quotes."
        raise LogmineError(
            ErrorKind.USAGE, "invalid_value", message, "logmine verify -h"
        ) from error
    files = (os.path.abspath(word) if os.path.isfile(word) else word for word in arguments)
    return [process.find_executable(program, "--parser"), *files]


class Parser:
    """It accepts a command by exiting 0."""

    def __init__(self, tool: str, command: Sequence[str], book: RuleBook, seconds: float) -> None:
        self.stopped: str | None = None
        self._tool = tool
        self._command = command
        self._book = book
        self._seconds = seconds
        self._refusals: dict[Argv, _Refusal | None] = {}

    def ask(self, invocations: Iterable[Typed]) -> None:
        """Its answers count only if it both accepts something and refuses something."""
        controls = [(self._tool, HELP), (self._tool, NONSENSE, NONSENSE_FLAG)]
        argvs = list(dict.fromkeys([*controls, *(typed.argv for typed in invocations)]))
        over = Event()

        def parse(argv: Argv) -> process.Run | None:
            if over.is_set():
                return None
            return process.run(self._command, self._seconds, json.dumps(argv).encode(), over)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE)) as pool:
            try:
                for argv, run in zip(argvs, pool.map(parse, argvs), strict=True):
                    if run is None or run.fault:
                        self.stopped = f"The parser {run and run.fault}, and was not asked again."
                        break
                    self._refusals[argv] = self._refusal(argv, run) if run.status else None
            finally:
                over.set()
        refusals = [each for each in self._refusals.values() if each]
        if not self.stopped and not refusals:
            self.stopped = "The parser accepts everything, nonsense too, so it was not believed."
        elif not self.stopped and len(refusals) == len(argvs):
            said = f" It said {refusals[0].complaint!r}." if refusals[0].complaint else ""
            self.stopped = f"The parser refuses everything, so it was not believed.{said}"
        if len(refusals) in (0, len(self._refusals)):
            self._refusals.clear()

    def check(self, typed: Typed, by_build: Checked | None) -> Checked:
        """What the build surely refuses stays refused. The parser decides the rest."""
        names = (by_build.blamed, *by_build.others) if by_build else ()
        if by_build and any(each and each.answer.standing is Standing.REFUSED for each in names):
            return by_build
        form = by_build.blamed.form if by_build and by_build.blamed else None
        subcommand, token = form or (typed.subcommand, shape_of(typed.token or ""))
        refusal = self._refusals.get(typed.argv)
        if doubt := self._doubt(typed, refusal):
            if by_build and (typed.rejected or refusal is None):
                return by_build
            answer = unknown(doubt)
        elif refusal is None:
            answer = accepted(Basis.PARSER, "The parser accepts the whole command.")
        else:
            answer = refused(Basis.PARSER, refusal.complaint or "The parser refuses the command.")
        if typed.rejected:
            return Checked(Check(subcommand, token, answer))
        if refusal is None:
            checks = [Check(*each.form, answer) for each in names if each]
            return Checked(None, tuple(checks) or (Check(subcommand, "", answer),))
        path = typed.subcommand if refusal.subcommand is None else refusal.subcommand
        return Checked(None, (Check(path, shape_of(refusal.token or ""), answer),))

    def _doubt(self, typed: Typed, refusal: _Refusal | None) -> str | None:
        """Why the parser's answer does not settle this invocation."""
        if typed.argv not in self._refusals:
            return "The parser gave no answer that can be believed."
        if typed.kind == Misuse.NEEDS_TERMINAL:
            return "Only running the command shows whether it needs a terminal."
        if refusal and refusal.is_other_failure:
            return f"The parser failed with something other than a usage error. {refusal.complaint}"
        kind, token = (refusal.kind, refusal.token) if refusal else (typed.kind, typed.token)
        is_about_a_name = kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)
        words = [token or ""] if is_about_a_name else typed.argv[1:]
        if (refusal or typed.rejected) and any(map(_NOT_AS_RECEIVED.search, words)):
            return "The tool got other words than the log has, such as a variable's value."
        return None

    def _refusal(self, argv: Argv, run: process.Run) -> _Refusal:
        output = plain(run.output)
        verdict = judge([self._tool, *argv[1:]], run.status, output, self._book)
        complaint = quote(verdict.evidence or output)
        if verdict.category is Category.INTERFACE:
            return _Refusal(complaint, verdict.kind, verdict.subcommand, verdict.token)
        is_unexplained = verdict.kind in ("unclassified", "no_message", "unspecified")
        return _Refusal(complaint, is_other_failure=not is_unexplained)
