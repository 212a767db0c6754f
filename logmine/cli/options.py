"""The arguments and options that several commands share."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

from logmine.failure import ErrorKind, LogmineError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    CSV = "csv"
    AGENTS = "agents"
    CASES = "cases"


def text(flag: str, metavar: str, description: str, *aliases: str, **settings: Any) -> Any:
    return Option(flag, *aliases, metavar=metavar, help=description, **settings)


def switch(flag: str, description: str, *aliases: str) -> Any:
    return Option(flag, *aliases, help=description)


def flag_of(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def one_tool(argument: str | None, option: str | None) -> str | None:
    return either(argument, option, "--tool")


def either(argument: str | None, option: str | None, flag: str) -> str | None:
    if argument and option and argument != option:
        message = f"The argument {argument!r} and {flag} {option!r} differ. Give one of them."
        raise LogmineError(ErrorKind.USAGE, "conflicting_flags", message, "logmine schema")
    return option or argument


def required(tool: str | None) -> str:
    if tool is None:
        message = "Name the tool with --tool. `logmine report` lists them."
        raise LogmineError(ErrorKind.USAGE, "missing_argument", message, "logmine report")
    return tool


MIN_ATTEMPTS = 4  # the analysis has the same default, but would be slow to import for it
_TOOL = "A program, a built-in tool, an MCP tool or an MCP server."
ToolArgument = Annotated[str | None, Argument(metavar="TOOL", help="The same as --tool.")]
Tool = Annotated[str | None, text("--tool", "NAME", _TOOL, "-t")]
MinAttempts = Annotated[
    int, text("--min-attempts", "N", "Attempts that make an operation a missing-feature candidate.")
]
Db = Annotated[
    str | None,
    text("--db", "FILE", "The store. Default: LOGMINE_DB, else one in your data folder."),
]
Rules = Annotated[
    str | None,
    text("--rules", "FILE", "Your rules. Default: LOGMINE_RULES, else your rules.toml."),
]
Force = Annotated[bool, switch("--force", "Replace the file, whatever it holds.")]
Projects = Annotated[
    list[str] | None,
    text("--project", "PATH", "Only this folder and those below it, or the folders so named."),
]

# Each group stands for keyword arguments of the API, which a command passes on as they come.
SOURCE: dict[str, object] = {
    "db": Db,
    "logs": Annotated[
        list[str] | None,
        text("--logs", "PATH", "Answer from these logs, and leave the store alone."),
    ],
    "rules": Rules,
}
SELECTION: dict[str, object] = {
    "since": Annotated[
        str | None,
        text("--since", "TIME", "From a date, a time or 7d ago. Local unless a zone is given."),
    ],
    "until": Annotated[
        str | None, text("--until", "TIME", "Up to a time, or to the end of a date.")
    ],
    "project": Projects,
    "exclude_project": Annotated[
        list[str] | None, text("--exclude-project", "PATH", "Leave this project out.")
    ],
    "model": Annotated[
        list[str] | None,
        text("--model", "NAME", "Only this model, or those with it in their name."),
    ],
    "agent": Annotated[
        list[str] | None, text("--agent", "NAME", "Only this agent, such as codex.")
    ],
    **SOURCE,
}
# A script that adds --db to every call should not fail on the commands that need no store.
UNUSED_DB: dict[str, object] = {"db": Annotated[str | None, Option("--db", hidden=True)]}
SPLIT: dict[str, object] = {
    "commit": Annotated[
        str | None, text("--commit", "REV", "Compare before and after this git revision.")
    ],
    "repo": Annotated[
        str | None, text("--repo", "DIR", "The repository of --commit. Default: this folder.")
    ],
    "at": Annotated[str | None, text("--at", "TIME", "Compare before and after this time.")],
    "baseline": Annotated[
        str | None, text("--baseline", "NAME|FILE", "Compare a baseline with the calls since.")
    ],
    "before": Annotated[
        list[str] | None, text("--before", "PATH", "Compare these logs with those of --after.")
    ],
    "after": Annotated[
        list[str] | None, text("--after", "PATH", "The logs of the runs with the new build.")
    ],
    "grace": Annotated[
        str | None, text("--grace", "DURATION", "Leave out this long after the split, such as 2d.")
    ],
    "window": Annotated[
        str | None, text("--window", "DURATION", "Limit each side to this long, such as 30d.")
    ],
}
