"""Lines for an AGENTS.md or CLAUDE.md, for a tool that its user cannot change."""

from __future__ import annotations

import re

from logmine.analysis.advice.advice import Advice
from logmine.analysis.advice.corrections import Action
from logmine.analysis.advice.suggestions import Suggestion, flag_wanted
from logmine.grammar.words import SHAPES, VALUE
from logmine.records.verdict import Misuse

_MOST_NOTES = 10  # every line costs context in every session
# An agent will obey these lines, so only short runs of plain names may reach them from a log.
_PLAIN = re.compile(r"[\w <>.:+=@/|-]{1,100}", re.ASCII)


def agent_notes(tool: str, advice: Advice) -> str:
    """A Markdown section on the mistakes that agents still make; empty if there are none."""
    notes = (_note(tool, each) for each in advice.suggestions if not each.worked_since)
    lines = [f"- {note}\n" for note in dict.fromkeys(notes) if note][:_MOST_NOTES]
    return "".join([f"## Using `{tool}`\n\n", *lines]) if lines else ""


def _note(tool: str, suggestion: Suggestion) -> str | None:
    command = _command(tool, suggestion.subcommand)
    token, usage = suggestion.token, suggestion.usage and f"{tool} {suggestion.usage}"
    # A default's target is a value from the log.
    target = None if suggestion.action is Action.DEFAULT else suggestion.target
    if not all(_PLAIN.fullmatch(text) for text in (command, token, target) if text):
        return None
    example = f": `{usage}`" if usage and _PLAIN.fullmatch(usage) else ""
    is_value = suggestion.kind in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT)
    match suggestion.action:
        case Action.NORMALIZE if flag := flag_wanted(target):
            return f"`{command}` needs `{flag}` before that value{example}."
        case Action.NORMALIZE if target is None:
            return f"`{command}` often rejects the value of `{token}`. Check its type and range."
        case Action.ALIAS | Action.NORMALIZE if suggestion.kind == Misuse.UNKNOWN_SUBCOMMAND:
            return f"`{_command(command, token)}` does not exist. Use `{target}`{example}."
        case Action.ALIAS | Action.NORMALIZE:
            return f"`{command}` does not accept `{token}`. Use `{target}`{example}."
        case Action.NAMED_FLAG:
            return (
                f"`{command}` has no `{token}`. Give the value as a positional argument{example}."
            )
        case Action.REORDER if example and f"{VALUE} {VALUE}" not in example:
            return f"`{command}` takes its arguments in this order{example}."
        case Action.REORDER:
            return f"`{command}` is strict about the order of its arguments. Read its help first."
        case Action.DEFAULT if suggestion.kind == Misuse.UNKNOWN_SUBCOMMAND:
            return f"`{command}` requires a subcommand{example}."
        case Action.DEFAULT:
            return f"`{command}` requires {f'`{token}`' if token else 'an argument'}{example}."
        case Action.NON_INTERACTIVE:
            remedy = f"Run it with `{target}`" if target else "Look for a way round it in its help"
            return f"`{command}` can stop at a prompt that you cannot answer. {remedy}."
        case Action.IMPLEMENT if token in SHAPES or suggestion.kind == Misuse.UNEXPECTED_ARGUMENT:
            return f"`{command}` often rejects its arguments. Read its help first."
        case Action.IMPLEMENT:
            what = f"the value `{token}`" if is_value else f"`{token}`"
            news = set((usage or "").split()) - {*command.split(), *SHAPES, VALUE}
            makeshift = f" The nearest that works{example}." if example and news else ""
            return f"`{command}` does not accept {what}.{makeshift}"


def _command(tool: str, subcommand: str) -> str:
    """As the agent knows it: an MCP server's tool is `mcp__server__tool`."""
    return ("__" if tool.startswith("mcp__") else " ").join(filter(None, [tool, subcommand]))
