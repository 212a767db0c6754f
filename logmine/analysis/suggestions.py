"""A change to the tool as its author reads it."""

from __future__ import annotations

from msgspec import Struct

from logmine.analysis.attempts import Attempt
from logmine.analysis.corrections import Action, Correction
from logmine.analysis.episodes import count_fixes, count_sessions, shortest
from logmine.analysis.findings import Finding
from logmine.analysis.operations import Operation
from logmine.analysis.words import SHAPES, is_flag, shape_of

__all__ = ["Action", "Suggestion", "suggestion_of"]


class Suggestion(Struct, frozen=True, kw_only=True):
    """A change to the tool, with the evidence for it."""

    action: Action
    subcommand: str
    kind: str
    token: str
    target: str | None  # what the token should stand for, where the action has such a thing
    change: str  # the suggestion as one phrase: "accept show as an alias of view"
    attempts: int
    sessions: int
    confirmed: int  # how often an agent made this very correction and succeeded
    typed: str  # a command that failed
    worked: str | None  # the command that then succeeded
    usage: str | None = None  # the words of `worked` after the program, with placeholders
    worked_since: bool  # the failing form succeeded after its last failure: the change is made


def suggestion_of(finding: Finding, *, worked_since: bool) -> Suggestion:
    operation, correction = finding.operation, finding.correction
    example = shortest(finding.witnesses)
    fix = None if example.worked_unchanged else example.fix
    token = correction.token or operation.token
    return Suggestion(
        action=correction.action,
        subcommand=operation.subcommand,
        kind=operation.kind,
        token=token,
        target=correction.target,
        change=_phrase(correction, operation, token),
        attempts=len(finding.episodes),
        sessions=count_sessions(finding.episodes),
        confirmed=0 if correction.action is Action.IMPLEMENT else count_fixes(finding.witnesses),
        typed=example.goal.attempt.text,
        worked=fix.text if fix else None,
        usage=_usage(fix, correction) if fix and fix.argv else None,
        worked_since=worked_since,
    )


def _usage(fix: Attempt, correction: Correction) -> str:
    is_renaming = correction.action in (Action.ALIAS, Action.NORMALIZE)
    names = {*fix.path, *fix.flags, *((correction.target or "").split() if is_renaming else ())}
    shapes = (word if word in names else shape_of(word) for word in fix.words)
    return " ".join(word if word in names or word in SHAPES else "<value>" for word in shapes)


def _phrase(correction: Correction, operation: Operation, token: str) -> str:
    target, typed = correction.target, f"{operation.subcommand} {token}".strip()
    match correction.action:
        case Action.ALIAS:
            return f"accept {typed} as an alias of {target}"
        case Action.NAMED_FLAG:
            return f"accept {typed} in place of the positional argument"
        case Action.REORDER:
            what = typed if is_flag(token) else f"the arguments of {operation.subcommand}"
            return f"accept {what.removesuffix(' of ')} in this order too"
        case Action.NORMALIZE:
            return f"accept {typed} as {target}"
        case Action.DEFAULT if operation.kind == "unknown_subcommand":
            return f"run {target} when {token} is given no subcommand"
        case Action.DEFAULT:
            what = (
                typed if token else f"the argument of {operation.subcommand}".removesuffix(" of ")
            )
            return f"give {what} a default" + (f", such as {target}" if target else "")
        case Action.NON_INTERACTIVE:
            hint = f", as with {target}" if target else ""
            return f"let {operation.subcommand or 'it'} run without a terminal{hint}"
        case Action.IMPLEMENT:
            return f"{'accept' if token in SHAPES else 'implement'} {typed}"
