"""Put a failure into words: from a matched message, or failing that from the exit status."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from logmine.classify.plan import Actor
from logmine.classify.rulebook import RuleBook
from logmine.classify.schema import Tier
from logmine.classify.stack_traces import Thrower, thrower
from logmine.classify.tokens import kind_and_token, suggestion_near
from logmine.classify.transcript import Hit, line_at
from logmine.classify.wording.reading import Reading
from logmine.records.verdict import Category
from logmine.shell.wrappers import Argv

_SHELL_STATUSES = {
    124: (Category.OTHER, "timeout"),
    126: (Category.SHELL, "not_executable"),
    127: (Category.SHELL, "command_not_found"),
    130: (Category.OTHER, "killed"),
    134: (Category.OTHER, "crash"),
    137: (Category.OTHER, "killed"),
    139: (Category.OTHER, "crash"),
    143: (Category.OTHER, "killed"),
    144: (Category.OTHER, "killed"),
}
_REASON_REACH = 300
_UNTELLING = (Category.WORKLOAD, Category.OTHER)
_TROUBLE = re.compile(rb"(?i)error|fatal|fail")


class Cause(Struct, frozen=True, gc=False):
    category: Category
    kind: str
    rule: str | None = None
    evidence: str | None = None
    token: str | None = None
    did_you_mean: str | None = None


def cause_of_hit(
    hit: Hit, data: bytes, program: str = "", argv: Argv = (), others: Sequence[Hit] = ()
) -> Cause:
    """`others` are the rest of the output's hits, which may know more of an interface error."""
    rule = hit.rule
    if rule.category is not Category.INTERFACE:
        return Cause(rule.category, rule.kind, rule.id, hit.line)
    telling = hit
    if rule.kind == "invalid_value" and not hit.captures:  # often no more than "a usage error"
        fitting = (other for other in others if other.rule.category is Category.INTERFACE)
        telling = next((other for other in fitting if "token" in other.captures), hit)
    kind, token = kind_and_token(telling, argv, data)
    return Cause(rule.category, kind, rule.id, hit.line, token, suggestion_near(hit, data, program))


def cause_of_status(actor: Actor | None, code: int | None, data: bytes, book: RuleBook) -> Cause:
    """For a failure that no rule explains."""
    evidence = (actor and _signed_line(data, actor)) or telling_line(data)
    if actor and (meaning := book.exit_meaning(actor.identity.paths, code)):
        return Cause(meaning.category, meaning.kind, meaning.rule, evidence)
    if code in _SHELL_STATUSES:
        return Cause(*_SHELL_STATUSES[code], f"exit.{code}", evidence)
    if actor and actor.has("@predicate") and code in (1, None):
        return Cause(Category.WORKLOAD, "negative_answer", "exit.predicate")
    if actor and actor.has("@utility") and actor.fails_quietly and code in (1, 2):
        return Cause(Category.LOGIC, "not_found", "exit.silenced")  # why `2>/dev/null` is there
    if actor and actor.has("@runner") and evidence:
        return Cause(Category.WORKLOAD, "script_failed", "exit.runner", evidence)
    return unexplained(data)


def cause_of_reading(reading: Reading) -> Cause:
    category = reading.category
    kind = reading.kind or ("unclassified" if category is Category.OTHER else "unspecified")
    return Cause(category, kind, f"wording.{category}", reading.line, reading.token)


def reason_behind(hit: Hit, hits: Sequence[Hit], actor: Actor, data: bytes) -> Hit:
    """The lines after a bare `Error:`, or those of a stack trace, often give the cause."""
    kind = hit.rule.kind
    nearby = [other for other in hits if 0 < other.offset - hit.offset < _REASON_REACH]
    reasons = []
    if kind == "unclassified":
        reasons = [other for other in nearby if other.rule.tier is Tier.CAUSE]
        reasons += [other for other in nearby if other.rule.category is Category.LOGIC]
    elif kind == "connection":  # `Unable to connect` also opens a refusal
        reasons = [other for other in nearby if other.rule.category is Category.AUTH]
    elif kind == "crash" and hit.rule.tier is Tier.VAGUE:
        reasons = [other for other in hits if other.rule.tier is Tier.CAUSE]
    elif kind == "traceback" and thrower(data, actor.identity.program) is Thrower.PROGRAM:
        told = [other for other in hits if other.rule.category not in _UNTELLING]
        reasons = sorted(told, key=attrgetter("rank"))
    return reasons[0] if reasons else hit


def cause_by_frames(hit: Hit, actor: Actor, data: bytes) -> Cause | None:
    """An installed program crashes in its own code, and gives a verdict on the user's."""
    kind = hit.rule.kind
    whose = thrower(data, actor.identity.program) if kind in ("crash", "traceback") else None
    if kind == "crash" and whose is Thrower.GIVEN_CODE:
        return Cause(Category.WORKLOAD, "traceback", "stack.given-code", hit.line)
    if kind == "traceback" and whose is Thrower.PROGRAM:
        return Cause(Category.OTHER, "crash", "stack.own-code", hit.line)
    return None


def overrule(hit: Hit, actor: Actor, code: int | None, data: bytes, book: RuleBook) -> Cause | None:
    """What the exit status means, where that is worth more than the message."""
    meaning = book.exit_meaning(actor.identity.paths, code)
    rule = hit.rule
    if meaning and meaning.category is not rule.category:
        is_weak = rule.tier in (Tier.GENERAL, Tier.VAGUE)
        yields_to_user = rule.tier is not Tier.USER and rule.category is not Category.SHELL
        if is_weak or (meaning.from_user and yields_to_user):
            return Cause(meaning.category, meaning.kind, meaning.rule, hit.line)
    if rule.kind == "unclassified" and code in _SHELL_STATUSES:
        return cause_of_status(actor, code, hit.line.encode(), book)
    if rule.kind == "unclassified" and actor.has("@runner"):
        return Cause(Category.WORKLOAD, "script_failed", "exit.runner", hit.line)
    return None


def unexplained(data: bytes) -> Cause:
    evidence = telling_line(data)
    return Cause(Category.OTHER, "unclassified" if evidence else "no_message", None, evidence)


def _signed_line(data: bytes, actor: Actor) -> str | None:
    """The opening line, if the program put its name to it."""
    signature = f"{actor.identity.program}: ".encode(errors="replace")
    return line_at(data, 0) if data.startswith(signature) else None


def telling_line(data: bytes) -> str | None:
    """The first line that speaks of trouble, or else the last line."""
    trouble = _TROUBLE.search(data)
    end = trouble.start() if trouble else len(data.rstrip())
    return line_at(data, data.rfind(b"\n", 0, end) + 1) or None
