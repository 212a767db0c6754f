"""What to tell an agent about a call that its tool rejects, until the tool is changed."""

from __future__ import annotations

from logmine.analysis.advice.plain_words import is_plain
from logmine.analysis.advice.suggestion import Suggestion
from logmine.grammar.words import SHAPES, VALUE
from logmine.records.remedy import Action
from logmine.records.verdict import Misuse


def note_on(suggestion: Suggestion, *, exists: bool) -> str | None:
    """`exists` says that the rejected form has worked in some call, so it must not be denied."""
    tool, token = suggestion.tool, suggestion.token or ""
    command = _command(tool, suggestion.subcommand)
    usage = suggestion.usage and f"{tool} {suggestion.usage}"
    # A default's target is a value from the log.
    target = None if suggestion.action is Action.DEFAULT else suggestion.target
    example = f": `{usage}`" if usage and is_plain(usage) else ""
    denies = "sometimes rejects" if exists else "does not accept"
    is_value = suggestion.kind in (Misuse.INVALID_VALUE, Misuse.UNEXPECTED_ARGUMENT)
    match suggestion.action:
        case Action.NORMALIZE if flag := flag_wanted(target):
            return f"`{command}` needs `{flag}` before that value{example}."
        case Action.ALIAS | Action.NORMALIZE if (
            suggestion.kind == Misuse.UNKNOWN_SUBCOMMAND and not exists
        ):
            return f"`{_command(command, token)}` does not exist. Use `{target}`{example}."
        case Action.ALIAS | Action.NORMALIZE:
            return f"`{command}` {denies} `{token}`. Use `{target}`{example}."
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
        case Action.COMBINE:
            return (
                f"`{command}` does not take `{token}` with every other flag. This works{example}."
                if token and example
                else None
            )
        case Action.IMPLEMENT | Action.RESTORE:
            what = f"the value `{token}`" if is_value else f"`{token}`"
            news = set((usage or "").split()) - {*command.split(), *SHAPES, VALUE}
            makeshift = f" The nearest that works{example}." if example and news else ""
            return f"`{command}` {denies} {what}.{makeshift}"
    return None


def _command(tool: str, subcommand: str) -> str:
    """As the agent knows it: an MCP server's tool is `mcp__server__tool`."""
    return ("__" if tool.startswith("mcp__") else " ").join(filter(None, [tool, subcommand]))


def flag_wanted(target: str | None) -> str | None:
    """The flag of a target such as `--name <value>`: a positional had to be given to it."""
    flag, _, value = (target or "").partition(" ")
    return flag if value in SHAPES or value == VALUE else None
