"""A change to a built-in or MCP tool's parameter, in words for its author and for agents."""

from __future__ import annotations

from typing import NamedTuple

from logmine.analysis.advice.choices import Choice
from logmine.analysis.advice.parameter_corrections import value_at_fault
from logmine.analysis.advice.plain_words import is_plain
from logmine.grammar.parameters import ValueType, type_of
from logmine.records.remedy import Action
from logmine.records.verdict import Misuse

_MOST_NAMED = 3
_NOUNS: dict[str | None, str] = {
    ValueType.NUMBER: "a number",
    ValueType.BOOLEAN: "a boolean",
    ValueType.OBJECT: "an object",
    ValueType.LIST: "a list",
    ValueType.STRING: "a string",
    None: "null",
}


class Wording(NamedTuple):
    change: str
    note: str | None  # for an agent
    is_plain: bool  # whether both hold only short words that agents typed


def wording_of(choice: Choice) -> Wording:
    operation, correction = choice.operation, choice.correction
    token, target = correction.token or operation.token, correction.target or ""
    tool = choice.witnesses[0].failure.tool
    parameter = f"the parameter {token}"
    parameter += f" of {operation.subcommand}" if operation.subcommand else ""
    sent = [value_at_fault(each.goal) for each in choice.witnesses]
    words: list[str] = []
    note: str | None
    if correction.action is Action.DEFAULT:
        change = f"give {parameter} the default {target}, which agents then always send"
        note = f"`{tool}` requires `{token}`."
    elif correction.action is not Action.NORMALIZE:
        change, note = _lack(correction.action, operation.kind, parameter), None
        if operation.kind == Misuse.UNKNOWN_FLAG and not choice.worked_ever:
            note = f"`{tool}` does not accept `{token}`."
    elif correction.token:
        change = f"accept {parameter} as another name for {target}"
        note = f"`{tool}` does not accept `{token}`. Use `{target}`."
    elif target in _NOUNS:
        wanted, given = _NOUNS[target], _NOUNS[type_of(sent[0])]
        change = f"accept {given} for {parameter}, and read it as {wanted}"
        note = f"`{tool}` takes `{token}` as {wanted}, not as {given}."
    else:
        words = list(dict.fromkeys(map(str, sent)))[:_MOST_NAMED]
        change = f"accept {' and '.join(words)} as {target} in {parameter}"
        note = f"In `{token}` of `{tool}`, write `{target}`, not `{'` or `'.join(words)}`."
    return Wording(change, note, all(map(is_plain, filter(None, [tool, token, target, *words]))))


def _lack(action: Action, kind: str, parameter: str) -> str:
    if action is Action.RESTORE:
        return f"accept {parameter} everywhere: it worked in other calls, so versions may differ"
    if action is Action.COMBINE:
        return f"accept {parameter} together with the others, and let one of them win"
    if kind == Misuse.INVALID_VALUE:
        return f"accept more values in {parameter}, or say in its description which it takes"
    return f"implement {parameter}"
