"""What would a new build fix and break, if the logged calls were made again?"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Unpack

from logmine.api.result import Fields, Result
from logmine.api.selection import Selection, selected
from logmine.api.sources import Location
from logmine.api.values import BadValue, Duration, duration, one_of, share
from logmine.classify.rules.book import load_rulebook
from logmine.failure import ErrorKind, LogmineError
from logmine.records.use import ToolType
from logmine.render.views.verification import verification_document
from logmine.store.forms import load_arguments, load_commands
from logmine.store.locations import rules_path
from logmine.store.names import find_tool
from logmine.store.queries import select_uses
from logmine.verification import results
from logmine.verification.gate import check_limits
from logmine.verification.parser import parser_command
from logmine.verification.process import find_executable
from logmine.verification.run import Target, verify_calls
from logmine.verification.spec import Spec

if TYPE_CHECKING:
    import polars
    from duckdb import DuckDBPyConnection as Connection


class Verification(Result):
    """The status of each logged form, and the forecast. docs/verify.md describes every field."""

    _record: results.Verification
    tool: str
    calls: int
    errors: int
    error_rate: float | None
    forecast: Fields
    forms: polars.DataFrame
    stopped: str | None

    def check(
        self, *, fail_on: str | None = "broken", max_error_rate: str | float | None = None
    ) -> None:
        """Raise `LogmineError` if a form is broken, or the forecast rate is above a limit."""
        if fail_on is not None:
            one_of([results.Status.BROKEN], fail_on, "--fail-on")
        limit = None if max_error_rate is None else share(max_error_rate, "--max-error-rate")
        check_limits(self._record, fail_on_broken=fail_on is not None, max_rate=limit)


def verify(
    tool: str,
    *,
    build: Location | None = None,
    parser: str | None = None,
    spec: Location | None = None,
    timeout: Duration = "10s",
    trust_help: bool = False,
    dry_run: bool = False,
    **selection: Unpack[Selection],
) -> Verification:
    """Ask a new build which of a tool's logged forms it accepts. No logged command is run.

    Args:
        tool: A program, or with `spec` an MCP server or one of its tools.
        build: The executable. It is started with names of subcommands and flags, and `--help`.
        parser: A command that only parses. It gets each logged argv as JSON on stdin.
        spec: A file with an MCP server's answer to `tools/list`.
        timeout: How long each start of the build or the parser may take.
        trust_help: Call a form broken if the help lacks it, even where it could be hidden.
        dry_run: Start nothing, and list the probes.
        selection: As for `report`.
    """
    _check_targets(tool, build=build, parser=parser, spec=spec)
    if not (seconds := duration(timeout, "--timeout").total_seconds()):
        raise BadValue("--timeout", timeout, "give more than no time", "10s")
    target = Target(
        build=None if build is None else find_executable(str(build), "--build"),
        parser=None if parser is None else parser_command(parser),
        spec=None if spec is None else Spec(Path(spec).expanduser()),
        seconds=seconds,
        trust_help=trust_help,
        dry_run=dry_run,
    )
    with selected(selection) as (connection, scope):
        name = _stored_name(connection, tool, is_mcp=spec is not None)
        uses = select_uses(connection, name, scope)
        if spec is None:
            groups = load_commands(uses, with_values=parser is not None)
        else:
            groups = load_arguments(uses)
    book = load_rulebook(rules_path(selection.get("rules")))
    found, by_form = verify_calls(name, groups, target, book, scope)
    return Verification(found, partial(verification_document, groups=by_form), selection)


def _stored_name(connection: Connection, tool: str, *, is_mcp: bool) -> str:
    """A program and a server may share a name, and then the options say which is meant."""
    tool_type, name = find_tool(connection, tool)
    if is_mcp and tool_type is ToolType.PROGRAM:
        with suppress(LogmineError):
            tool_type, name = find_tool(connection, f"mcp__{tool}")
    if name.startswith("mcp__") if is_mcp else tool_type is ToolType.PROGRAM:
        return name
    message = (
        f"{name} is not {'an MCP server' if is_mcp else 'a program'}. "
        "A program is verified with --build or --parser, and an MCP server with --spec."
    )
    raise LogmineError(ErrorKind.USAGE, "wrong_sort_of_tool", message, "logmine verify --help")


def _check_targets(tool: str, *, build: object, parser: object, spec: object) -> None:
    hint = f"logmine verify {quote(tool)} --build ./{quote(tool)}"
    if build is None and parser is None and spec is None:
        message = "Name what to verify: --build or --parser for a CLI, or --spec for an MCP server."
        raise LogmineError(ErrorKind.USAGE, "missing_argument", message, hint)
    if spec is not None and (build is not None or parser is not None):
        message = "--spec is for an MCP server, and --build and --parser are for a CLI."
        raise LogmineError(ErrorKind.USAGE, "conflicting_flags", message, hint)
