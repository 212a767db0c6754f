"""Lines for an AGENTS.md or CLAUDE.md, for a tool that its user cannot change."""

from __future__ import annotations

import re

from logmine.analysis.advice import Advice
from logmine.analysis.corrections import Action
from logmine.analysis.suggestions import Suggestion
from logmine.analysis.words import SHAPES

_MOST_NOTES = 10  # every line costs context in every session
# An agent will obey these lines, so only short runs of plain names may reach them from a log.
_PLAIN = re.compile(r"[\w <>.:+=@/-]{1,100}", re.ASCII)


def agent_notes(tool: str, advice: Advice) -> str:
    """A Markdown section on the mistakes that agents still make; empty if there are none."""
    notes = (_note(tool, each) for each in advice.suggestions if not each.worked_since)
    lines = [f"- {note}\n" for note in dict.fromkeys(notes) if note][:_MOST_NOTES]
    return "".join([f"## Using `{tool}`\n\n", *lines]) if lines else ""


def _note(tool: str, suggestion: Suggestion) -> str | None:
    command = f"{tool} {suggestion.subcommand}".strip()
    token, usage = suggestion.token, suggestion.usage and f"{tool} {suggestion.usage}"
    # A default's target is a value from the log.
    target = None if suggestion.action is Action.DEFAULT else suggestion.target
    if not all(_PLAIN.fullmatch(text) for text in (command, token, target) if text):
        return None
    example = f": `{usage}`" if usage and _PLAIN.fullmatch(usage) else ""
    match suggestion.action:
        case Action.ALIAS:
            return f"`{command} {token}` does not exist. Use `{target}`{example}."
        case Action.NORMALIZE:
            return f"`{command}` does not accept `{token}`. Use `{target}`{example}."
        case Action.NAMED_FLAG:
            return (
                f"`{command}` has no `{token}`. Give the value as a positional argument{example}."
            )
        case Action.REORDER:
            return f"`{command}` takes its arguments in this order{example}." if example else None
        case Action.DEFAULT:
            needed = f"`{token}`" if token and token not in SHAPES else "one more argument"
            return f"`{command}` requires {needed}{example}."
        case Action.NON_INTERACTIVE:
            remedy = f"Pass `{target}`{example}" if target else "Ask the user to run it"
            return f"`{command}` can stop at a prompt that you cannot answer. {remedy}."
        case Action.IMPLEMENT if token in SHAPES:
            return f"`{command}` rejects a `{token}` in some places. Read its help first."
        case Action.IMPLEMENT:
            return f"`{command}` does not accept `{token}`. Do not try it."
