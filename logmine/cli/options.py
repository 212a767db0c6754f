"""How to declare an argument or an option, and those that several commands share.

typer reads them from a function's signature, so each is a parameter of one. Its name is that of the
keyword argument which the public function takes.
"""

from __future__ import annotations

from inspect import Parameter
from typing import Annotated, Any

from typer import Argument, Option

from logmine.api.values import flag_of

REQUIRED = Parameter.empty
STANDS_FOR = "_argument"  # ends the name of an argument that may be given in an option's place


def option(
    flag: str, metavar: str, about: str, *aliases: str, default: Any = None, repeats: bool = False
) -> Parameter:
    kind = list[str] if repeats else int if isinstance(default, int) else str
    return _parameter(flag, kind, Option(flag, *aliases, metavar=metavar, help=about), default)


def switch(flag: str, about: str, *aliases: str) -> Parameter:
    return _parameter(flag, bool, Option(flag, *aliases, help=about), False)


def argument(name: str, metavar: str, about: str, default: Any = None) -> Parameter:
    kind = list[str] if metavar.endswith("...") else str
    return _parameter(name, kind, Argument(metavar=metavar, help=about), default)


def in_place_of(option: Parameter, metavar: str) -> Parameter:
    return argument(option.name + STANDS_FOR, metavar, f"The same as {flag_of(option.name)}.")


def _parameter(flag: str, kind: Any, declared: Any, default: Any) -> Parameter:
    name, hint = flag.removeprefix("--").replace("-", "_"), Annotated[kind, declared]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint)


_TOOL = option("--tool", "NAME", "A program, a built-in tool, an MCP tool or an MCP server.", "-t")
TOOL = (in_place_of(_TOOL, "TOOL"), _TOOL)
MIN_ATTEMPTS = option(
    "--min-attempts",
    "N",
    "Attempts that make an operation a missing-feature candidate.",
    default=4,  # the analysis has the same, but would be slow to import for it
)
YES = switch("--yes", "Do it. Without it, only show it.", "-y")
FORCE = switch("--force", "Replace the file, whatever it holds.")
DB = option("--db", "FILE", "The store. Default: LOGMINE_DB, else one in your data folder.")
# A script that adds --db to every call should not fail on the commands that need no store.
UNUSED_DB = _parameter("unused_db", str, Option("--db", hidden=True), None)
RULES = option("--rules", "FILE", "Your rules. Default: LOGMINE_RULES, else your rules.toml.")
PROJECTS = option(
    "--project",
    "PATH",
    "Only this folder and those below it, or the folders so named.",
    repeats=True,
)
SOURCE = (
    DB,
    option("--logs", "PATH", "Answer from these logs, and leave the store alone.", repeats=True),
    RULES,
)
SELECTION = (
    option("--since", "TIME", "From a date, a time or 7d ago. Local unless a zone is given."),
    option("--until", "TIME", "Up to a time, or to the end of a date."),
    PROJECTS,
    option("--exclude-project", "PATH", "Leave this project out.", repeats=True),
    option("--model", "NAME", "Only this model, or those with it in their name.", repeats=True),
    option("--agent", "NAME", "Only this agent, such as codex.", repeats=True),
    *SOURCE,
)
SPLIT = (
    option("--commit", "REV", "Compare before and after this git revision."),
    option("--repo", "DIR", "The repository of --commit. Default: this folder."),
    option("--at", "TIME", "Compare before and after this time."),
    option("--baseline", "NAME|FILE", "Compare a baseline with the calls since."),
    option("--before", "PATH", "Compare these logs with those of --after.", repeats=True),
    option("--after", "PATH", "The logs of the runs with the new build.", repeats=True),
    option("--grace", "DURATION", "Leave out this long after the split, such as 2d."),
    option("--window", "DURATION", "Limit each side to this long, such as 30d."),
)
