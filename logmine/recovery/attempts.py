"""A call in the normal form in which two are compared. CLIs and other tools have the same."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.line.commands import Command, read_line
from logmine.classify.rules.book import RuleBook
from logmine.grammar.parameters import call_text, values_of
from logmine.grammar.words import command_line, is_flag, items_of, words_of
from logmine.records.call import Call
from logmine.records.verdict import Invocation, Judgement, Verdict
from logmine.recovery.knowledge import words
from logmine.shell.flow import FED
from logmine.shell.wrappers import ASSIGNMENT, base_name

_MOST_WORDS = 60  # comparing two commands takes time in the square of this
_NAME = re.compile(r"[A-Za-z][\w:.-]{0,39}")
_SCRIPT = re.compile(r"[\w./~$-]+\.(?:py|[mc]?js|ts|sh|rb|ps1)")
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|tsx|deno|ruby|(?:ba|z)?sh")
_ABSOLUTE = re.compile(r"[/~$]|\w:")
_HOME = re.compile(r"^(?:/(?:home|Users)/[^/]+|/root|\w:/Users/[^/]+)(?=/|$)")
_WORKTREE = re.compile(r"^(?:\.claude/|\.)worktrees/[^/]+/")
_CONSENT = re.compile(r"""(?i)yes\b.*|\w+ ["']?y(?:es)?(?:\\n)?["']?""")


class Attempt(Struct, frozen=True, kw_only=True, gc=False):
    call: Call
    verdict: Verdict
    run: Judgement  # one of the verdict's invocations, or else the verdict
    place: int  # of the call in its thread
    program: str  # for an MCP tool, its server
    job: str
    path: list[str]  # the words of its subcommand and script, or the MCP tool's own name
    launcher: tuple[str, ...] = ()  # the words before the program
    argv: tuple[str, ...] = ()  # empty unless it is a program
    words: list[str] = []  # after the program, with `--flag=value` as two
    named: dict[str, Any] = {}  # each parameter's value, or the word that follows each flag
    operands: list[str] = []  # all words but the flags; one may be a flag's value
    variables: dict[str, str] = {}
    folder: str = ""
    project: str = ""
    input: str = ""  # how its prompts were answered
    text: str = ""  # as typed
    is_typed: bool = True  # false where a hook ran another program than the agent asked for

    def starting_at(self, start: int) -> Attempt:
        """The same command, with another of its words taken for the program."""
        whole = (*self.launcher, *self.argv)
        if start == len(self.launcher):
            return self
        fields = _arguments(whole[start:], base_name(whole[start]))
        return replace(self, launcher=whole[:start], path=[], **fields)

    def resolved(self, path: str) -> str:
        path = path.replace("\\", "/")
        return posixpath.normpath(path if _ABSOLUTE.match(path) else f"{self.folder}/{path}")

    def from_project(self, path: str) -> str:
        """The path as the project's people would write it. Outside the project it stays whole."""
        root, path = self.project, self.resolved(path)
        inside = _WORKTREE.sub("", f"{path}/".removeprefix(root and f"{root}/"))
        return _HOME.sub("~", inside.removesuffix("/")) or "."


def is_relative(path: str) -> bool:
    return not _ABSOLUTE.match(path)


def attempt_of(
    call: Call, verdict: Verdict, run: Judgement, place: int, project: str, book: RuleBook
) -> Attempt:
    folder = (call.cwd or call.project or "").replace("\\", "/")
    job = job_of(call, run)
    if not isinstance(run, Invocation):
        server, _, name = (call.tool or "").removeprefix("mcp__").partition("__")
        named = dict.fromkeys(call.parameters, ...) | values_of(call.arguments)
        text = call.command or (call.target and f"{call.tool} {call.target}")
        return Attempt(
            call=call,
            verdict=verdict,
            run=run,
            place=place,
            program=f"mcp__{server}" if name else server,
            job=job,
            path=[name] if name else [],
            named={} if call.command else named,
            operands=(call.command or "").split()[:_MOST_WORDS],
            folder=folder,
            project=project,
            text=text or call_text(call.tool or "", call.parameters, call.arguments),
        )
    attempt = Attempt(
        call=call,
        verdict=verdict,
        run=run,
        place=place,
        job=job,
        path=job.split()[1:],
        folder=folder,
        project=project,
        text=command_line(run.argv),
        **_arguments(run.argv, run.program or ""),
    )
    line = read_line(call.command or "", call.shell or "bash", book)
    commands = sorted(line.commands, key=lambda command: command.order)
    places = [n for n, each in enumerate(commands) if run.argv in each.layers]
    if not places:
        return replace(attempt, is_typed=attempt.program in (call.command or ""))
    return _as_typed(attempt, commands[: min(places, key=lambda n: abs(n - run.position)) + 1])


def _arguments(argv: Sequence[str], program: str) -> dict[str, Any]:
    typed = words_of(argv[:_MOST_WORDS])
    pairs = [pair for pair in zip_longest(typed, typed[1:]) if is_flag(pair[0])]
    return {
        "program": program,
        "argv": tuple(argv),
        "words": typed,
        "named": {flag: None if word is None or is_flag(word) else word for flag, word in pairs},
        "operands": [item for word in typed if not is_flag(word) for item in items_of(word)],
    }


def _as_typed(attempt: Attempt, commands: Sequence[Command]) -> Attempt:
    """Add what the line did for its last command: `cd`, `export`, launchers and a pipe."""
    *earlier, command = commands
    settings: list[str] = []
    for each in earlier:
        if each.program in ("cd", "pushd", "Set-Location") and len(each.argv) == 2:
            attempt = replace(attempt, folder=attempt.resolved(each.argv[1]))
        settings += each.argv[1:] if each.program == "export" else ()
    if attempt.words[:1] == ["-C"] and attempt.named["-C"]:
        attempt = replace(attempt, folder=attempt.resolved(attempt.named["-C"]))
    settings += command.variables
    variables = dict(each.split("=", 1) for each in settings if ASSIGNMENT.match(each))
    inner = len(command.layers) - 1 - command.layers.index(attempt.argv)  # if a launcher failed
    launchers = command.launchers[: len(command.launchers) - inner]
    launcher = [w for each in launchers if base_name(each[0]) not in words("idle") for w in each]
    text, answers = command.source.text.strip().removesuffix(" 2>&1"), ""
    if earlier and command.setting & FED and earlier[-1].program in ("yes", "echo", "printf"):
        answers = "yes |" if _CONSENT.fullmatch(earlier[-1].source.text.strip()) else "<answers> |"
        text = f"{earlier[-1].source.text.strip()} | {text}"
    answers = answers or "</dev/null" * ("</dev/null" in command.source.redirections)
    return replace(attempt, launcher=tuple(launcher), variables=variables, input=answers, text=text)


def job_of(call: Call, run: Judgement) -> str:
    """A command without the values that differ from call to call: `git push`, `npm run lint`."""
    if not isinstance(run, Invocation):
        return call.tool or ""
    job = [run.program or "", *run.subcommand.split()]
    rest = [word for word in run.argv[1:_MOST_WORDS] if word not in job]
    names = [word for before, word in zip(["", *rest], rest, strict=False) if before[:2] != "--"]
    if job[-1] in words("running"):
        job += [word for word in names if not is_flag(word)][:1]
        return " ".join(job if _NAME.fullmatch(job[-1]) else job[:-1])
    if len(job) == 1 and _INTERPRETER.fullmatch(job[0]):
        job += [base_name(word) for word in rest[:1] if _SCRIPT.fullmatch(word)]
    return " ".join(job)


def roles_of(run: Judgement, book: RuleBook) -> set[str]:
    program, path = run.program or "", run.subcommand
    names = program.lower(), f"{program} {path}", f"* {path.rpartition(' ')[2]}"
    return {role for name in names for role in book.roles.get(name, ())}
