"""One entry of the work order: a cause, who acts, what to change, and the evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from logmine.analysis.advice.cost import add_up
from logmine.grammar.excerpts import around
from logmine.grammar.parameters import call_text
from logmine.records.call import is_mcp_tool
from logmine.records.follow_up import Failure, Loss
from logmine.records.remedy import Action
from logmine.records.verdict import Actor, Category

MISSING = (Action.IMPLEMENT, Action.COMBINE, Action.RESTORE)
"""The tool lacks something, and whatever worked instead was a makeshift."""
_LONGEST_EXAMPLE = 300


class Basis(StrEnum):
    RETRY = "retry"  # it was seen to work
    MESSAGE = "message"  # the tool said so
    RULE = "rule"  # general knowledge


class Origin(Struct, frozen=True, kw_only=True):
    """An earlier output that showed agents the form which was then rejected."""

    command: str  # that printed it
    line: str
    id: str  # of one such call
    failures: int  # that came after one


class Suggestion(Struct, frozen=True, kw_only=True):
    """docs/suggestions.md describes every field."""

    action: Action
    subcommand: str
    kind: str
    token: str | None
    target: str | None  # what the token should stand for, or the remedy's own words
    change: str  # `task`, and then what the tool printed, where that helps
    attempts: int
    sessions: int
    confirmed: int  # how often an agent tried this very remedy and succeeded
    typed: str  # a command that failed
    message: str | None = None  # the line in which the tool rejected it
    worked: str | None  # the command that then succeeded
    usage: str | None = None  # the words of `worked` after the program, with placeholders
    worked_since: bool  # the failing form succeeded after its last failure: the change is made
    tool: str
    category: Category
    actor: Actor
    basis: Basis
    tried: int  # how often an agent tried the remedy, with or without success
    # These two are for agents to obey. They hold our sentences and short words that agents typed.
    task: str
    agent_note: str | None  # None unless an agent can avoid the failure, in a way that has worked
    hint: str | None = None  # the remedy that the message names
    learned_from: Origin | None
    saving: Loss  # what the failures cost
    projects: int
    calls: list[str]  # the latest first


def facts_of(failures: Sequence[Failure]) -> dict[str, Any]:
    """The fields that the failures alone decide, whatever the remedy."""
    uses = [each.use for each in failures]
    commonest = Counter((use.tool_name, use.category, use.kind) for use in uses).most_common(1)
    tool, category, kind = commonest[0][0]
    return {
        "tool": tool,
        "category": category,
        "kind": kind or "",
        "attempts": len(uses),
        "sessions": len({use.session for use in uses}),
        "projects": len({use.project for use in uses}),
        "saving": Loss(**add_up([each.follow_up for each in failures])),
        "learned_from": _origin(failures),
        "calls": [use.id for use in reversed(uses)],
    }


def as_typed(failure: Failure) -> str:
    use = failure.use
    line = use.command or f"{use.tool} {use.target or ''}".strip()
    if is_mcp_tool(use.agent, use.tool) and not use.command:
        line = call_text(use.tool, use.parameters, use.arguments)
    return around(line, failure.follow_up.label, _LONGEST_EXAMPLE)


def _origin(failures: Sequence[Failure]) -> Origin | None:
    shown = [
        r for each in failures for r in each.follow_up.remedies if r.action is Action.CORRECT_TEXT
    ]
    for command, count in Counter(each.new for each in shown).most_common(1):
        example = next(each for each in reversed(shown) if each.new == command)
        return Origin(command=command, line=example.quote, id=example.id or "", failures=count)
    return None
