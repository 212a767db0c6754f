"""Match the names that a user types with those in the store, or say which are nearest."""

import shlex
from collections.abc import Callable, Collection
from pathlib import PureWindowsPath

from logmine.failure import ErrorKind, LogmineError
from logmine.nearest import did_you_mean, nearest
from logmine.phrasing import command_for
from logmine.records.scope import Scope
from logmine.records.use import ToolType
from logmine.store.engine import Connection, run, value
from logmine.store.projects import match_projects, stored_folders

_MCP = "mcp__"
_MOST_NAMED = 4


def find_tool(connection: Connection, name: str) -> tuple[ToolType, str]:
    """A program wins over a built-in tool (`tool:NAME`) or server (`mcp__NAME`) of its name."""
    run(connection, "define_spellings")
    rows = run(connection, "tool_names").fetchall()
    programs = {each for each, is_program in rows if is_program}
    tools = {each for each, is_program in rows if not is_program}
    servers = {tool.split("__")[1] for tool in tools if tool.startswith(_MCP)}
    for spelling in (name, _program_name(name)):
        if spelling in programs:
            return ToolType.PROGRAM, spelling
    if (tool := name.removeprefix("tool:")) in tools or (tool := _spelled(tool, tools)):
        return ToolType.TOOL, tool
    if server := _spelled(name.removeprefix(_MCP).removesuffix("__*").removesuffix("__"), servers):
        return ToolType.SERVER, _MCP + server
    known = programs | tools | servers
    near = [word for word in name.split()[:1] if word in known] or nearest(name, known)
    raise LogmineError(
        ErrorKind.NO_DATA,
        "unknown_tool",
        f"No stored call uses {name!r}.{did_you_mean(near)}",
        command_for("report", near[0] if near else None),
    )


def other_meaning(connection: Connection, name: str, taken: ToolType) -> str | None:
    """Say so if the name is also a server's, and `find_tool` took it for something else."""
    if taken is ToolType.SERVER or not value(connection, "has_server", server=_MCP + name):
        return None
    what = "program" if taken is ToolType.PROGRAM else "built-in tool"
    return (
        f"{name} is both a {what} and an MCP server. This is about the {what}; "
        f"for the server, use --tool {shlex.quote(_MCP + name)}"
    )


def resolve_filters(connection: Connection, scope: Scope) -> dict[str, list[str] | None]:
    """Each filter as the exact stored values that it stands for, or None where there is none."""
    run(connection, "define_spellings")  # for the queries on the calls that pass
    folders = stored_folders(connection) if scope.projects or scope.excluded_projects else set()
    rows = run(connection, "filter_values").fetchall() if scope.models or scope.agents else []
    models, agents = ({row[column] for row in rows} - {None} for column in range(2))
    excluded = [path for name in scope.excluded_projects for path in match_projects(name, folders)]
    return {
        "projects": _resolve("project", scope.projects, folders, match_projects),
        "excluded_projects": excluded or None,
        "models": _resolve("model", scope.models, models, _match_names),
        "agents": _resolve("agent", scope.agents, agents, _match_names),
    }


def _spelled(name: str, known: Collection[str]) -> str:
    """The known name that differs at most in `-` against `_`, or nothing."""
    return next((each for each in known if each.replace("-", "_") == name.replace("-", "_")), "")


def _program_name(typed: str) -> str:
    return PureWindowsPath(typed.strip()).name.removesuffix(".exe")  # it takes either slash


def _match_names(name: str, known: Collection[str]) -> list[str]:
    if name in known:
        return [name]
    return [value for value in known if name and name.casefold() in value.casefold()]


def _resolve(
    what: str,
    names: tuple[str, ...],
    known: Collection[str],
    match: Callable[[str, Collection[str]], list[str]],
) -> list[str] | None:
    values = []
    for name in names:
        if not (matches := match(name, known)):
            raise LogmineError(
                ErrorKind.NO_DATA,
                f"unknown_{what}",
                f"No stored call has the {what} {name!r}.{_alternatives(name, known)}",
                f'logmine sql "SELECT {what}, count(*) FROM calls GROUP BY ALL"',
            )
        values += matches
    return values or None


def _alternatives(name: str, known: Collection[str]) -> str:
    if (near := nearest(name, known)) or not known:
        return did_you_mean(near)
    more = f" and {len(known) - _MOST_NAMED:,} more" if len(known) > _MOST_NAMED else ""
    return f" The store has {', '.join(sorted(known)[:_MOST_NAMED])}{more}."
