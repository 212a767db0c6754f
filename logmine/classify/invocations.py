"""Give every command of a line its own judgement."""

from __future__ import annotations

from msgspec.structs import asdict

from logmine.classify.blame.findings import Failure, Finding
from logmine.classify.line.commands import Command, Line
from logmine.classify.rules.book import RuleBook
from logmine.grammar.subcommands import subcommand_of
from logmine.records.call import Reason
from logmine.records.verdict import Invocation, Misuse, Outcome, SetAside
from logmine.shell.flow import BACKGROUND, REPEATED
from logmine.shell.paths import FAILS, SKIPPED


def all_alike(line: Line, outcome: Outcome, kind: str | None = None) -> tuple[Invocation, ...]:
    invocations: list[Invocation] = []
    for command in _as_written(line):
        _add(invocations, command, outcome, kind)
    return _with_replaced(invocations, line)


def judge_invocations(
    line: Line, finding: Finding, decider: Failure | None, logged_success: bool
) -> tuple[tuple[Invocation, ...], Invocation | None]:
    """All the invocations, and the one that decided the call's verdict."""
    invocations: list[Invocation] = []
    blamed = None
    for command in _as_written(line):
        failure = finding.failures.get(command.step)
        if failure is None:
            _add(invocations, command, *_outcome(command, finding))
            continue
        if command.is_hooked and failure.layer < 0:
            invocations.append(_plain(_hook(command), len(invocations), Outcome.OK, None))
        masked = logged_success or failure is not decider
        invocations.append(_failed(failure, len(invocations), masked, line.book))
        if failure is decider:
            blamed = invocations[-1]
        if failure.layer >= 0:  # the wrapper failed before it launched the program
            invocations.append(_plain(command, len(invocations), Outcome.NOT_RUN, SetAside.SKIPPED))
    return _with_replaced(invocations, line), blamed


def _add(found: list[Invocation], command: Command, outcome: Outcome, kind: str | None) -> None:
    if command.is_hooked:  # without its good calls, a hook's program would only ever fail
        found.append(_plain(_hook(command), len(found), outcome, kind))
    found.append(_plain(command, len(found), outcome, kind))


def _hook(command: Command) -> Command:
    return command.as_layer(len(command.wrappers) - 1)


def _with_replaced(found: list[Invocation], line: Line) -> tuple[Invocation, ...]:
    for command in line.replaced:
        found.append(_plain(command, len(found), Outcome.NOT_RUN, Reason.HOOK))
    return tuple(found)


def _as_written(line: Line) -> list[Command]:
    return sorted(line.commands, key=lambda command: command.order)


def _outcome(command: Command, finding: Finding) -> tuple[Outcome, str | None]:
    fate, setting = finding.fates[command.step], command.setting
    if command.step in finding.suspects:
        return Outcome.UNKNOWN, SetAside.SUSPECT
    if fate == SKIPPED and not setting & REPEATED:
        return Outcome.NOT_RUN, SetAside.SKIPPED
    if fate & SKIPPED:
        return Outcome.UNKNOWN, SetAside.UNCERTAIN
    if setting & BACKGROUND:
        return Outcome.UNKNOWN, Reason.BACKGROUND
    if fate == FAILS and not command.has("@predicate"):  # the flow shows it, but no message does
        return Outcome.UNKNOWN, SetAside.SUSPECT
    return Outcome.OK, None


def _plain(command: Command, position: int, outcome: Outcome, kind: str | None) -> Invocation:
    return Invocation(
        outcome=outcome,
        kind=kind,
        program=command.program,
        subcommand=command.identity.subcommand,
        position=position,
        argv=command.argv,
    )


def _failed(failure: Failure, position: int, masked: bool, book: RuleBook) -> Invocation:
    command, cause = failure.command.as_layer(failure.layer), failure.cause
    subcommand, argv = command.identity.subcommand, command.argv
    if cause.token in subcommand.split() and cause.kind != Misuse.MISSING_ARGUMENT:
        before = argv[: argv.index(cause.token, 1)]  # only the path before the token is valid
        subcommand = subcommand_of(before, book.programs.get(command.program))
    return Invocation(
        outcome=Outcome.ERROR,
        program=command.program,
        subcommand=subcommand,
        masked=masked,
        position=position,
        argv=argv,
        **asdict(cause),
    )
