"""What does a new build fix and break, of the forms in the logs or in a file?"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from logmine.api.overwriting import Content, write_file
from logmine.api.result import Fields, Result
from logmine.api.selection import Selection, checking_arguments, selected, several
from logmine.api.sources import Location
from logmine.api.values import BadValue, Duration, duration, flag_of, one_of, share
from logmine.classify.rules.book import load_rulebook
from logmine.failure import ErrorKind, LogmineError, conflict, missing
from logmine.records.use import ToolType
from logmine.render.views.verification import verification_document
from logmine.store.locations import rules_path
from logmine.store.names import find_tool
from logmine.store.queries import select_uses
from logmine.verification import results
from logmine.verification.parser import parser_command
from logmine.verification.process import Setting, find_executable
from logmine.verification.results import HINT, Saved
from logmine.verification.run import Logs, Target, check_limits, verify_forms
from logmine.verification.saved import FormsFile, Said, read_forms, to_toml
from logmine.verification.spec import Spec, plain_name

if TYPE_CHECKING:
    import polars
    from duckdb import DuckDBPyConnection as Connection

_conflict = partial(conflict, hint=HINT)


class Verification(Result):
    """The status of each form, and the forecast. docs/verify.md describes every field."""

    _record: results.Verification
    tool: str
    calls: int | None
    errors: int | None
    error_rate: float | None
    forecast: Fields | None
    forms: polars.DataFrame
    stopped: str | None

    def check(
        self, *, fail_on: str | None = "broken", max_error_rate: str | float | None = None
    ) -> None:
        """Raise `LogmineError` if a form fails the gate, or the forecast rate is above a limit."""
        if fail_on is not None:
            one_of([results.FormStatus.BROKEN], fail_on, "--fail-on")
        limit = None if max_error_rate is None else share(max_error_rate, "--max-error-rate")
        if fail_on is not None or limit is not None:
            check_limits(self._record, fail_on_broken=fail_on is not None, max_rate=limit)


@checking_arguments
def verify(
    tool: str | None = None,
    *,
    build: Location | None = None,
    parser: str | None = None,
    spec: Location | None = None,
    forms: Location | None = None,
    save: Location | None = None,
    force: bool = False,
    env: Mapping[str, str] | None = None,
    cwd: Location | None = None,
    skip: str | Sequence[str] | None = None,
    timeout: Duration = "10s",
    trust_help: bool = False,
    dry_run: bool = False,
    **selection: Unpack[Selection],
) -> Verification:
    """Ask a new build which of a tool's forms it accepts. No logged command is run.

    Args:
        tool: A program, or with `spec` an MCP server or one of its tools.
        build: The executable. It is started with names of subcommands and flags, and `--help`.
        parser: A command that only parses. It gets each argv as JSON on stdin.
        spec: A file with an MCP server's answer to `tools/list`.
        forms: A file of forms to hold the build to, in place of logs. It names the tool.
        save: The file of forms to write, or to update, with this build's answers.
        force: Let `save` replace a file that is something else.
        env: Variables for the build or the parser, which otherwise get only PATH and HOME.
        cwd: The folder to start them in, in place of an empty one.
        skip: Subcommands not to ask about, such as `"stash list"`.
        timeout: How long each start of the build or the parser may take.
        trust_help: Call a form broken if the help lacks it, even where it could be hidden.
        dry_run: Start nothing, and list the probes.
        selection: As for `report`.
    """
    file = None if forms is None else read_forms(os.fspath(forms))
    path = None if save is None else Path(save).expanduser()
    tool = _tool_to_verify(tool, file, build=build, parser=parser, spec=spec)
    # The store and the rules may be set for every command, but these are meant for logs.
    for_logs = [key for key, value in selection.items() if value and key not in ("db", "rules")]
    if file and not path and for_logs:
        raise _conflict(f"--forms reads no logs, so {flag_of(for_logs[0])} needs --save.")
    if spec is not None and (env or cwd or skip):
        raise _conflict("--spec starts nothing, so it cannot go with --env, --cwd or --skip.")
    if path and dry_run:
        raise _conflict("--dry-run gets no answers, so it cannot go with --save.")
    target = Target(
        build=None if build is None else find_executable(str(build), "--build"),
        parser=None if parser is None else parser_command(parser),
        spec=None if spec is None else Spec(Path(spec).expanduser()),
        setting=_setting(tool, timeout, env or {}, cwd, several(skip)),
        trust_help=trust_help,
        dry_run=dry_run,
    )
    logs = Logs(tool, (), None)
    try:
        logs = _load_logs(tool, target, selection) if path or not file else logs
    except LogmineError as error:
        # A file can be saved again without logs, unless some were asked for.
        file = file or _earlier(save, tool, target, force)
        if error.kind is not ErrorKind.NO_DATA or for_logs or not file:
            raise
    earlier = _earlier(save, logs.tool, target, force)
    known = {**(earlier.forms if earlier else {}), **(file.forms if file else {})}
    before = FormsFile((file or earlier or logs).tool, known)
    book = load_rulebook(rules_path(selection.get("rules")))
    found, by_form, after = verify_forms(logs, target, book, file, before if path else None)
    if path and after:
        found = replace(found, saved=_save(before, after, found.stopped, path, force))
    return Verification(found, partial(verification_document, groups=by_form), selection)


def _load_logs(tool: str, target: Target, selection: Selection) -> Logs:
    with selected(selection) as (connection, scope):
        name = _stored_name(connection, tool, is_mcp=target.spec is not None)
        uses = select_uses(connection, name, scope)
        if target.spec:
            return Logs(name, uses.typed_arguments(), scope)
        return Logs(name, uses.typed_commands(with_values=target.parser is not None), scope)


def _earlier(save: Location | None, tool: str, target: Target, force: bool) -> FormsFile | None:
    """What `--save` would update. It may replace nothing else."""
    if save is None or not ((path := Path(save).expanduser()).is_file() and path.stat().st_size):
        return None
    try:
        file = read_forms(os.fspath(save))
        if _is_for(file, tool, is_mcp=target.spec is not None):
            return file
        problem = f"{path} has the forms of {file.tool}."
    except LogmineError as error:
        problem = error.message
    if force:
        return None
    message = f"{problem} It was left untouched. Choose another name, or replace it with --force."
    raise LogmineError(ErrorKind.OUTPUT, "output_exists", message, HINT)


def _save(
    before: FormsFile, after: FormsFile, stopped: str | None, path: Path, force: bool
) -> Saved:
    if stopped or not after.forms:
        message = f"Nothing was saved. {stopped or 'No name in the logs was decided.'}"
        raise LogmineError(ErrorKind.OUTPUT, "nothing_to_save", message, HINT)
    write_file(path, to_toml(after).encode(), Content.TOML, force=force)
    return Saved(
        path=str(path),
        forms=len(after.forms),
        accepted=sum(entry.answer is Said.ACCEPTED for entry in after.forms.values()),
        added=len(after.forms) - len(before.forms),
        changed=sum(old.answer != after.forms[name].answer for name, old in before.forms.items()),
    )


def _setting(
    tool: str, timeout: Duration, env: Mapping[str, str], cwd: Location | None, skip: Sequence[str]
) -> Setting:
    if not (seconds := duration(timeout, "--timeout").total_seconds()):
        raise BadValue("--timeout", timeout, "give more than no time", "10s")
    folder = None if cwd is None else os.path.abspath(os.path.expanduser(cwd))
    if folder and not os.path.isdir(folder):
        raise LogmineError(ErrorKind.INPUT, "missing_path", f"--cwd {cwd} is no folder.", HINT)
    variables = {name: os.path.expanduser(value) for name, value in env.items()}
    skipped = [part.strip().removeprefix(f"{tool} ").split() for s in skip for part in s.split(",")]
    return Setting(seconds, variables, folder, list(filter(None, skipped)))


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
    raise LogmineError(ErrorKind.USAGE, "wrong_sort_of_tool", message, HINT)


def _tool_to_verify(
    tool: str | None, file: FormsFile | None, *, build: object, parser: object, spec: object
) -> str:
    if not (tool := tool or (file.tool if file else None)):
        message = "Name the tool, which `logmine report` lists, or a file of forms with --forms."
        raise missing(message, "logmine report")
    if build is None and parser is None and spec is None:
        message = "Name what to verify: --build or --parser for a CLI, or --spec for an MCP server."
        raise missing(message, f"logmine verify {quote(tool)} --build ./{quote(tool)}")
    if spec is not None and (build is not None or parser is not None):
        raise _conflict("--spec is for an MCP server, and --build and --parser are for a CLI.")
    if file and not _is_for(file, tool, is_mcp=spec is not None):
        options = "--spec" if file.tool.startswith("mcp__") else "--build or --parser"
        raise _conflict(f"--forms has the forms of {file.tool}: verify that tool, with {options}.")
    if file and not file.forms:
        raise LogmineError(ErrorKind.NO_DATA, "no_forms", "--forms has no form to check.", HINT)
    return file.tool if file else tool


def _is_for(file: FormsFile, tool: str, *, is_mcp: bool) -> bool:
    if is_mcp:
        return plain_name(file.tool) == plain_name(f"mcp__{tool.removeprefix('mcp__')}")
    return file.tool == tool and not tool.startswith("mcp__")
