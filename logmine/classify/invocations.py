"""Give every command of a line its own judgement."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from msgspec.structs import asdict

from logmine.classify.blame.findings import FailedStep, Finding
from logmine.classify.line.commands import Command, Line
from logmine.classify.rules.book import RuleBook
from logmine.grammar.subcommands import subcommand_of
from logmine.records.call import Reason
from logmine.records.verdict import Invocation, Misuse, Outcome, SetAside
from logmine.shell.flow import BACKGROUND, REPEATED
from logmine.shell.paths import FAILS, SKIPPED


def invocations_of(
    line: Line,
    outcome_of: Callable[[Command], tuple[Outcome, str | None]],
    failures: Mapping[int, FailedStep],
    unmasked: FailedStep | None = None,
) -> tuple[Invocation, ...]:
    """`outcome_of` is asked about the commands that did not fail."""
    found: list[Invocation] = []

    def add(command: Command, outcome: Outcome, kind: str | None) -> None:
        found.append(
            Invocation(
                outcome=outcome,
                kind=kind,
                program=command.program,
                subcommand=command.identity.subcommand,
                position=len(found),
                argv=command.argv,
            )
        )

    for command in sorted(line.commands, key=attrgetter("order")):
        failure = failures.get(command.step)
        outcome, kind = (Outcome.OK, None) if failure else outcome_of(command)
        # Without its good calls, a hook's program would only ever fail.
        if command.is_hooked and not (failure and failure.layer >= 0):
            add(command.as_layer(len(command.wrappers) - 1), outcome, kind)
        if not failure:
            add(command, outcome, kind)
            continue
        argv, error = command.as_layer(failure.layer).argv, error_fields(failure, line.book)
        masked = failure is not unmasked
        found.append(Invocation(position=len(found), argv=argv, masked=masked, **error))
        if failure.layer >= 0:  # the wrapper failed before it launched the program
            add(command, Outcome.NOT_RUN, SetAside.SKIPPED)
    for command in line.replaced:
        add(command, Outcome.NOT_RUN, Reason.HOOK)
    return tuple(found)


def outcome_in(finding: Finding, command: Command) -> tuple[Outcome, str | None]:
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


def error_fields(failure: FailedStep, book: RuleBook) -> dict[str, Any]:
    """What an invocation and the verdict that it decides have in common."""
    command, cause = failure.command.as_layer(failure.layer), failure.cause
    program, subcommand, argv = command.program, command.identity.subcommand, command.argv
    if cause.token in subcommand.split() and cause.kind != Misuse.MISSING_ARGUMENT:
        before = argv[: argv.index(cause.token, 1)]  # only the path before the token is valid
        subcommand = subcommand_of(before, book.programs.get(program))
    return {"outcome": Outcome.ERROR, "program": program, "subcommand": subcommand, **asdict(cause)}
