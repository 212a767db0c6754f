"""The options of the commands that act on advice."""

from typing import Annotated, Any

from typer import Argument

import logmine
from logmine.cli.options import switch, text
from logmine.cli.output import Output

_Project = Annotated[
    str | None, text("--project", "DIR", "The project's folder. Default: the current one.")
]


def apply(
    out: Output,
    ids: Annotated[
        list[str] | None,
        Argument(metavar="ID...", help="Causes. Default: each suggestion that has a line."),
    ] = None,
    project: _Project = None,
    user: Annotated[
        bool, switch("--user", "Change your own instructions, for all projects.")
    ] = False,
    file: Annotated[
        str | None, text("--file", "FILE", "Change this file, not the one that agents load.")
    ] = None,
    line: Annotated[str | None, text("--line", "TEXT", "The line, in your own words.")] = None,
    at: Annotated[str | None, text("--at", "TIME", "When it took effect. Default: now.")] = None,
    remove: Annotated[bool, switch("--remove", "Take these lines out, or else all.")] = False,
    yes: Annotated[bool, switch("--yes", "Do it. Without it, only show it.", "-y")] = False,
    **shared: Any,
) -> None:
    """Put advice into the instructions that agents load."""
    shared |= {"user": user, "file": file, "line": line, "at": at, "remove": remove, "yes": yes}
    out.show(logmine.apply(ids, project=project, **shared))


def status(
    out: Output,
    project: _Project = None,
    file: Annotated[
        str | None, text("--file", "FILE", "Read this file, not those that agents load.")
    ] = None,
    **shared: Any,
) -> None:
    """Say what became of each applied line, and what is new."""
    out.show(logmine.status(project=project, file=file, **shared))


def dismiss(
    out: Output,
    ids: Annotated[list[str], Argument(metavar="ID...", help="The causes.")],
    undo: Annotated[bool, switch("--undo", "Show them again.")] = False,
    **shared: Any,
) -> None:
    """Hide a cause from all advice. No count changes."""
    out.show(logmine.dismiss(ids, undo=undo, **shared))
