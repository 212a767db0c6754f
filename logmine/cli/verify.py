"""The options of `logmine verify`."""

from typing import Annotated, Any

import logmine
from logmine.api.values import BadValue, share
from logmine.cli.options import Tool, ToolArgument, one_tool, switch, text
from logmine.cli.output import Output
from logmine.failure import ErrorKind, LogmineError


def verify(
    out: Output,
    name: ToolArgument = None,
    tool: Tool = None,
    build: Annotated[
        str | None, text("--build", "PATH", "The new executable. It only gets names and --help.")
    ] = None,
    parser: Annotated[
        str | None, text("--parser", "CMD", "A parse-only command that reads an argv as JSON.")
    ] = None,
    spec: Annotated[
        str | None, text("--spec", "FILE", "An MCP server's answer to tools/list.")
    ] = None,
    forms: Annotated[
        str | None, text("--forms", "FILE", "Hold the build to this file of forms, with no logs.")
    ] = None,
    save: Annotated[
        str | None, text("--save", "FILE", "Write or update a file of forms, to commit.")
    ] = None,
    env: Annotated[
        list[str] | None, text("--env", "NAME=VALUE", "Give the build this variable.")
    ] = None,
    cwd: Annotated[
        str | None, text("--cwd", "DIR", "Start the build here, instead of in an empty folder.")
    ] = None,
    skip: Annotated[
        list[str] | None, text("--skip", "SUBCOMMAND", "Do not probe this, such as 'stash list'.")
    ] = None,
    timeout: Annotated[str, text("--timeout", "DURATION", "How long each probe may take.")] = "10s",
    trust_help: Annotated[
        bool, switch("--trust-help", "Take what the help does not list as removed.")
    ] = False,
    dry_run: Annotated[bool, switch("--dry-run", "Start nothing, and print the probes.")] = False,
    fail_on: Annotated[
        str | None, text("--fail-on", "broken", "Fail if a form that worked is now refused.")
    ] = None,
    max_error_rate: Annotated[
        str | None, text("--max-error-rate", "RATE", "Fail if the forecast is above this rate.")
    ] = None,
    **shared: Any,
) -> None:
    """Say what a new build fixes and breaks. It runs no logged command."""
    if max_error_rate:
        share(max_error_rate, "--max-error-rate")  # a mistake in it is reported before any probe
    if max_error_rate and forms:
        message = "A file of forms has no error rate, so --max-error-rate cannot go with --forms."
        raise LogmineError(ErrorKind.USAGE, "conflicting_flags", message, "logmine verify --help")
    found = logmine.verify(
        one_tool(name, tool),
        build=build,
        parser=parser,
        spec=spec,
        forms=forms,
        save=save,
        force=out.force,
        env=dict(map(_variable, env or ())),
        cwd=cwd,
        skip=skip,
        timeout=timeout,
        trust_help=trust_help,
        dry_run=dry_run,
        **shared,
    )
    out.show(found, check=lambda: found.check(fail_on=fail_on, max_error_rate=max_error_rate))


def _variable(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not (name and equals):
        raise BadValue("--env", typed, "give NAME=VALUE", f"{name or 'NAME'}=VALUE")
    return name, value
