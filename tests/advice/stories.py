"""Uses of a made-up CLI, written as the agent typed them."""

import shlex

from msgspec.structs import replace

from logmine.records.use import ToolType
from tests.advice.pure import advice_on
from tests.analysis.stored import threads
from tests.builder import use


def typed(command, category=None, *, subcommand, **fields):
    built = use(command, category, subcommand=subcommand, **fields)
    argv = tuple(shlex.split(command))
    return replace(built, argv=argv, invocations=(replace(built.invocations[0], argv=argv),))


def ok(arguments, subcommand=None, **fields):
    first = arguments.split()[0]
    if subcommand is None:
        subcommand = "" if first.startswith("-") else first
    return typed(f"tix {arguments}", subcommand=subcommand, **fields)


def rejected(arguments, token, kind=None, subcommand=None, **fields):
    """An interface error, of the kind that the token's look and place suggest."""
    first = arguments.split()[0]
    if kind is None:
        by_look = "unknown_flag" if token.startswith("-") else "invalid_value"
        kind = "unknown_subcommand" if token == first else by_look
    if subcommand is None:
        subcommand = "" if kind == "unknown_subcommand" else first
    command = f"tix {arguments}"
    return typed(command, "interface", subcommand=subcommand, kind=kind, token=token, **fields)


def tool_call(name, parameters, kind=None, token=None, **fields):
    """A call of one of an MCP server's tools."""
    built = use(name, kind and "interface", subcommand=name, kind=kind, token=token, **fields)
    names = tuple(sorted(parameters.split()))
    tool = f"mcp__tix__{name}"
    return replace(
        built,
        tool=tool,
        command=None,
        argv=(),
        invocations=(),
        parameters=names,
        tool_type=ToolType.SERVER,
    )


def in_sessions(count, story):
    """The uses of `story(number)`, each time in a session of its own."""
    return [replace(each, session_id=f"run{n}") for n in range(count) for each in story(n)]


def advise(uses, **options):
    return advice_on(threads(uses), "tix", **options)


def changes(*uses, **options):
    return [(each.action, each.token, each.target) for each in advise(uses, **options).suggestions]
