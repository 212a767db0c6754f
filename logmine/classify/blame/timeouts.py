"""Judge a line that ran out of time: which command it was stuck in, and whether on a prompt."""

from __future__ import annotations

from logmine.classify.blame.finding import Failure, Finding
from logmine.classify.causes.cause import Cause, cause_of_hit
from logmine.classify.line.commands import Line
from logmine.classify.line.echoes import find_echoes
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.output import line_at
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category, Kind, Misuse
from logmine.shell.flow import BACKGROUND, FED
from logmine.shell.paths import ANYTHING, RUNS, SKIPPED, SUCCEEDS, trace


def find_timeout(call: Call, line: Line, data: bytes, hits: list[Hit]) -> Finding | None:
    """None for a line that went on in the background, with no prompt in sight."""
    if call.status is Status.RUNNING and call.reason is not Reason.TIMEOUT:
        return None
    cause = _prompt(data, hits, line.book)
    if cause is None and call.status is Status.RUNNING:
        return None
    cause = cause or Cause(Category.OTHER, Kind.TIMEOUT, "status.timed_out")

    echoes = find_echoes(line, data)
    size = len(line.flow.commands)
    after = max(echoes.seen, default=-1)
    before = min((step for step in echoes.absent if step > after), default=size)
    waiting = [
        command
        for command in line.commands
        if after < command.step < before and not command.setting & BACKGROUND
    ]
    slow = [command for command in waiting if not command.has("@utility")]
    if cause.category is Category.OTHER:
        slow = [
            command for command in slow if command.has("@runner") or command.has("@remote")
        ] or slow
    slow = [command for command in slow if not command.has("@report")] or slow
    suspects = slow or [
        command
        for command in waiting
        if not command.setting & FED
        and (not command.has("@plumbing") or command.program in ("sleep", "wait"))
    ]
    first = suspects[0].step if suspects else 0
    allowed = [SUCCEEDS | SKIPPED if step < first else ANYTHING for step in range(size)]
    paths = trace(line.flow, allowed, RUNS)
    fates = (paths.fates if paths else allowed)[:first] + [ANYTHING] * (size - first)
    if len({command.program for command in suspects}) != 1:
        return Finding(fates, {}, None, cause, frozenset(command.step for command in suspects))
    failure = Failure(suspects[0], cause)
    return Finding(fates, {first: failure}, failure)


def _prompt(data: bytes, hits: list[Hit], book: RuleBook) -> Cause | None:
    for hit in hits:
        if hit.rule.kind == Misuse.NEEDS_TERMINAL:
            return cause_of_hit(hit, data, book)
    last = line_at(data, data.rstrip().rfind(b"\n") + 1)
    if book.phrase("prompt").occurs_in(last.encode()):
        return Cause(Category.INTERFACE, Misuse.NEEDS_TERMINAL, "status.prompt", last)
    return None
