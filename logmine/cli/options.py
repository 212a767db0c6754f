"""How to declare an argument or an option, and those that several commands share."""

from dataclasses import dataclass
from typing import Any

REQUIRED = ...  # as a default
STANDS_FOR = {"TOOL": "tool", "FILE": "rules"}  # arguments that may be given in an option's place


# As `logmine schema` prints it.
@dataclass(frozen=True)
class Parameter:
    name: str  # a flag, or an argument's placeholder
    aliases: tuple[str, ...]
    type: str  # string, integer or boolean
    metavar: str | None
    choices: tuple[str, ...] | None
    required: bool
    repeatable: bool
    default: int | bool | None
    description: str

    @property
    def is_option(self) -> bool:
        return self.name.startswith("-")

    @property
    def keyword(self) -> str:
        """For an option, that of the public function."""
        if self.is_option:
            return self.name.removeprefix("--").replace("-", "_")
        return f"{self.name.lower()}_argument"

    @property
    def usage(self) -> str:
        typed = " ".join(filter(None, [self.name * self.is_option, self.metavar]))
        return typed if self.required else f"[{typed}]"


def option(
    flag: str,
    metavar: str | None,
    about: str,
    *aliases: str,
    default: Any = None,
    repeats: bool = False,
) -> Parameter:
    """A placeholder is in capitals, so a metavar in lower case lists the values themselves."""
    return Parameter(
        name=flag,
        aliases=aliases,
        type={None: "boolean", "N": "integer"}.get(metavar, "string"),
        metavar=metavar,
        choices=tuple(metavar.split("|")) if metavar and metavar.islower() else None,
        required=default is REQUIRED,
        repeatable=repeats,
        default=None if default is REQUIRED else default,
        description=about,
    )


def switch(flag: str, about: str, *aliases: str) -> Parameter:
    return option(flag, None, about, *aliases, default=False)


def argument(metavar: str, about: str, default: Any = None) -> Parameter:
    name = metavar.removesuffix("...")
    return option(name, metavar, about, default=default, repeats=name != metavar)


TOOL = (
    argument("TOOL", "The same as --tool."),
    option("--tool", "NAME", "A program, a built-in tool, an MCP tool or an MCP server.", "-t"),
)
MIN_ATTEMPTS = option(
    "--min-attempts",
    "N",
    "Attempts that make an operation a missing-feature candidate.",
    default=4,  # the analysis has the same, but would be slow to import for it
)
YES = switch("--yes", "Do it. Without it, only show it.", "-y")
FORCE = switch("--force", "Replace the file, whatever it holds.")
DB = option("--db", "FILE", "The store. Default: LOGMINE_DB, else one in your data folder.")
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
