"""Give every command of a line its own judgement."""

from __future__ import annotations

from msgspec.structs import asdict

from logmine.classify.finding import Failure, Finding
from logmine.classify.plan import Actor, Plan
from logmine.classify.rulebook import RuleBook
from logmine.classify.subcommands import path_before
from logmine.records.verdict import Invocation, Outcome
from logmine.shell.flow import BACKGROUND, REPEATED
from logmine.shell.paths import FAILS, SKIPPED


def all_alike(plan: Plan, outcome: Outcome, kind: str | None = None) -> tuple[Invocation, ...]:
    return tuple([_plain(actor, n, outcome, kind) for n, actor in enumerate(_as_written(plan))])


def judge_invocations(
    plan: Plan, finding: Finding, decider: Failure | None, logged_success: bool, book: RuleBook
) -> tuple[tuple[Invocation, ...], Invocation | None]:
    """All the invocations, and the decider's among them."""
    invocations: list[Invocation] = []
    blamed = None
    for actor in _as_written(plan):
        failure = finding.failures.get(actor.step)
        if failure is None:
            invocations.append(_plain(actor, len(invocations), *_outcome(actor, finding)))
            continue
        masked = logged_success or failure is not decider
        invocations.append(_failed(failure, len(invocations), masked, book))
        if failure is decider:
            blamed = invocations[-1]
        if failure.layer >= 0:  # the wrapper failed before it launched the program
            invocations.append(_plain(actor, len(invocations), Outcome.NOT_RUN, "skipped"))
    return tuple(invocations), blamed


def _as_written(plan: Plan) -> list[Actor]:
    return sorted(plan.actors, key=lambda actor: actor.command.order)


def _outcome(actor: Actor, finding: Finding) -> tuple[Outcome, str | None]:
    fate, setting = finding.fates[actor.step], actor.command.setting
    if actor.step in finding.suspects:
        return Outcome.UNKNOWN, "suspect"
    if fate == SKIPPED and not setting & REPEATED:
        return Outcome.NOT_RUN, "skipped"
    if fate & SKIPPED:
        return Outcome.UNKNOWN, "uncertain"
    if setting & BACKGROUND:
        return Outcome.UNKNOWN, "background"
    if fate == FAILS and not actor.has("@predicate"):  # by what ran next, but with no message
        return Outcome.UNKNOWN, "suspect"
    return Outcome.OK, None


def _plain(actor: Actor, position: int, outcome: Outcome, kind: str | None) -> Invocation:
    return Invocation(
        outcome=outcome,
        kind=kind,
        program=actor.identity.program,
        subcommand=actor.identity.subcommand,
        position=position,
        argv=actor.command.layers[-1],
    )


def _failed(failure: Failure, position: int, masked: bool, book: RuleBook) -> Invocation:
    actor, cause = failure.actor, failure.cause
    identity = (*actor.wrappers, actor.identity)[failure.layer]
    argv = actor.command.layers[failure.layer]
    subcommand = identity.subcommand
    if cause.token in subcommand.split() and cause.kind != "missing_argument":
        subcommand = path_before(cause.token or "", argv, book.programs.get(identity.program))
    return Invocation(
        outcome=Outcome.ERROR,
        program=identity.program,
        subcommand=subcommand,
        masked=masked,
        position=position,
        argv=argv,
        **asdict(cause),
    )
