"""Put a failure into words: from a matched message, or failing that from the exit status."""

from __future__ import annotations

import re

from msgspec import Struct

from logmine.classify.plan import Actor
from logmine.classify.rulebook import RuleBook
from logmine.classify.schema import Tier
from logmine.classify.tokens import kind_and_token, suggestion_near
from logmine.classify.transcript import Hit, line_at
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
_TROUBLE = re.compile(rb"(?i)error|fatal|fail")


class Cause(Struct, frozen=True, gc=False):
    category: Category
    kind: str
    rule: str | None = None
    evidence: str | None = None
    token: str | None = None
    did_you_mean: str | None = None


def cause_of_hit(hit: Hit, data: bytes, program: str = "", argv: Argv = ()) -> Cause:
    rule = hit.rule
    if rule.category is not Category.INTERFACE:
        return Cause(rule.category, rule.kind, rule.id, hit.line)
    kind, token = kind_and_token(hit, argv, data)
    return Cause(rule.category, kind, rule.id, hit.line, token, suggestion_near(hit, data, program))


def cause_of_status(actor: Actor | None, code: int | None, data: bytes, book: RuleBook) -> Cause:
    """For a failure that no rule explains."""
    evidence = telling_line(data)
    if actor and (mapped := _mapped(actor, code, evidence, book)):
        return mapped
    if code in _SHELL_STATUSES:
        return Cause(*_SHELL_STATUSES[code], f"exit.{code}", evidence)
    if actor and actor.has("@predicate") and code in (1, None):
        return Cause(Category.WORKLOAD, "negative_answer", "exit.predicate")
    if actor and actor.has("@runner") and evidence:
        return Cause(Category.WORKLOAD, "script_failed", "exit.runner", evidence)
    return unexplained(data)


def overrule(hit: Hit, actor: Actor, code: int | None, book: RuleBook) -> Cause | None:
    """What the exit status means, where that is worth more than the message."""
    mapped = _mapped(actor, code, hit.line, book)
    rule = hit.rule
    if mapped and mapped.category is not rule.category:
        from_user = book.exit_codes[actor.identity.program, code or 0].from_user
        if rule.tier in (Tier.GENERAL, Tier.VAGUE) or (
            from_user and rule.tier is not Tier.USER and rule.category is not Category.SHELL
        ):
            return mapped
    if rule.kind == "unclassified" and (actor.has("@runner") or code in _SHELL_STATUSES):
        return cause_of_status(actor, code, hit.line.encode(), book)
    return None


def unexplained(data: bytes) -> Cause:
    evidence = telling_line(data)
    return Cause(Category.OTHER, "unclassified" if evidence else "no_message", None, evidence)


def telling_line(data: bytes) -> str | None:
    """The first line that speaks of trouble, or else the last line."""
    trouble = _TROUBLE.search(data)
    end = trouble.start() if trouble else len(data.rstrip())
    return line_at(data, data.rfind(b"\n", 0, end) + 1) or None


def _mapped(actor: Actor, code: int | None, evidence: str | None, book: RuleBook) -> Cause | None:
    program = actor.identity.program
    meaning = book.exit_codes.get((program, code or 0))
    return meaning and Cause(meaning.category, meaning.kind, f"exit.{program}.{code}", evidence)
