"""Judge a line that ran out of time: which command it was stuck in, and whether on a prompt."""

from __future__ import annotations

import re

from logmine.classify.causes import Cause, cause_of_hit
from logmine.classify.finding import Failure, Finding
from logmine.classify.landmarks import find_landmarks
from logmine.classify.plan import Plan
from logmine.classify.transcript import Hit, line_at
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category
from logmine.shell.flow import BACKGROUND, FED
from logmine.shell.paths import ANYTHING, RUNS, SKIPPED, SUCCEEDS, trace

_PROMPT = re.compile(
    r"(?i)[\[(]y(?:es)?/no?(?:/[^\s\])]{1,20})?[\])]|ok to proceed\?|press (?:enter|any key|return)"
    r"|^\? \w|\(use arrow keys\)|(?:password|passphrase|username)[^:]{0,80}:$"
    r"|^(?:enter|select|choose|please (?:enter|select|choose)) .{1,120}[:?>]$"
    r"|^(?:are you sure|do you want|would you like|continue\?|proceed\?|overwrite)"
)


def find_stall(call: Call, plan: Plan, data: bytes, hits: list[Hit]) -> Finding | None:
    """None for a line that went on in the background, with no prompt in sight."""
    if call.status is Status.RUNNING and call.reason is not Reason.TIMEOUT:
        return None
    cause = _prompt(data, hits)
    if cause is None and call.status is Status.RUNNING:
        return None
    cause = cause or Cause(Category.OTHER, "timeout", "status.timed_out")

    landmarks = find_landmarks(plan, data)
    size = len(plan.flow.commands)
    after = max(landmarks.seen, default=-1)
    before = min((step for step in landmarks.absent if step > after), default=size)
    waiting = [
        actor
        for actor in plan.actors
        if after < actor.step < before and not actor.command.setting & BACKGROUND
    ]
    slow = [actor for actor in waiting if not actor.has("@utility")]
    if cause.category is Category.OTHER:
        slow = [actor for actor in slow if actor.has("@runner") or actor.has("@remote")] or slow
    slow = [actor for actor in slow if not actor.has("@report")] or slow
    suspects = slow or [
        actor
        for actor in waiting
        if not actor.command.setting & FED
        and (not actor.has("@plumbing") or actor.identity.program in ("sleep", "wait"))
    ]
    first = suspects[0].step if suspects else 0
    allowed = [SUCCEEDS | SKIPPED if step < first else ANYTHING for step in range(size)]
    paths = trace(plan.flow, allowed, RUNS)
    fates = (paths.fates if paths else allowed)[:first] + [ANYTHING] * (size - first)
    if len({actor.identity.program for actor in suspects}) != 1:
        return Finding(fates, {}, None, cause, frozenset(actor.step for actor in suspects))
    failure = Failure(suspects[0], cause)
    return Finding(fates, {first: failure}, failure)


def _prompt(data: bytes, hits: list[Hit]) -> Cause | None:
    for hit in hits:
        if hit.rule.kind == "needs_terminal":
            return cause_of_hit(hit, data)
    last = line_at(data, data.rstrip().rfind(b"\n") + 1)
    if _PROMPT.search(last):
        return Cause(Category.INTERFACE, "needs_terminal", "status.prompt", last)
    return None
