"""Every command. Each passes its arguments to the public function of the same name."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument

import logmine
from logmine.api.values import share
from logmine.cli import advice, options
from logmine.cli.declaring import command
from logmine.cli.groups import Grouped
from logmine.cli.options import (
    MIN_ATTEMPTS,
    SELECTION,
    SOURCE,
    SPLIT,
    UNUSED_DB,
    Format,
    MinAttempts,
    Tool,
    ToolArgument,
    either,
    one_tool,
    required,
    switch,
    text,
)
from logmine.cli.output import Output
from logmine.cli.verify import verify
from logmine.failure import ErrorKind, LogmineError

if TYPE_CHECKING:
    from logmine.api.reports import Rated

_DOCUMENT = (Format.TEXT, Format.JSON, Format.MARKDOWN, Format.HTML)
_REPORT = "analysis.reports.report:Report"
_COMPARISON = "analysis.compare.comparison:Comparison"
_BASELINE = "records.listings:SavedBaseline"


def _group(description: str, **settings: Any) -> typer.Typer:
    return typer.Typer(help=description, add_completion=False, rich_markup_mode=None, **settings)


app = _group(
    "Find out from coding agents' logs which calls keep failing, and what to change.",
    cls=Grouped,
    epilog="Next: logmine ingest, then logmine suggest",
)
baseline = _group("Save, list and delete baselines.")
rules = _group("List and check the rules that classify errors.")
app.add_typer(baseline, name="baseline")
app.add_typer(rules, name="rules")


@command(app, "ingest", shapes=["ingestion.summary:IngestSummary"])
def ingest(
    out: Output,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Files or folders. Default: every agent's own folders."),
    ] = None,
    db: options.Db = None,
    rules: options.Rules = None,
) -> None:
    """Add the new calls in logs and exports to the store."""
    out.show(logmine.ingest(*paths or (), db=db, rules=rules))


@command(app, "setup", shapes=["installation.changes:Setup"])
def setup(
    out: Output,
    remove: Annotated[bool, switch("--remove", "Take back what setup added.")] = False,
    yes: Annotated[bool, switch("--yes", "Do it. Without it, only show it.", "-y")] = False,
    db: options.Db = None,
    rules: options.Rules = None,
) -> None:
    """Make Claude Code ingest after each session, and give it a skill."""
    out.show(logmine.setup(remove=remove, yes=yes, db=db, rules=rules))


@command(
    app,
    "report",
    shapes=[_REPORT, "analysis.reports.overview:Overview", _COMPARISON],
    formats=_DOCUMENT,
    shared=SPLIT | SELECTION,
    writes_files=True,
    lists=True,
)
def report(
    out: Output,
    name: ToolArgument = None,
    tool: Tool = None,
    by: Annotated[
        str | None, text("--by", "agent|model|version|project", "Split the rate by this.")
    ] = None,
    min_attempts: MinAttempts = MIN_ATTEMPTS,
    max_error_rate: Annotated[
        str | None, text("--max-error-rate", "RATE", "Fail if the rate is above this, such as 10%.")
    ] = None,
    **shared: Any,
) -> None:
    """Show how often a tool fails, why, and what to change.

    With no tool, rank them all. With --commit, --at or --baseline, do what `compare` does.
    """
    tool = one_tool(name, tool)
    if max_error_rate:
        share(max_error_rate, "--max-error-rate")  # a mistake in it is reported before any output
    split = {key: value for key in SPLIT if (value := shared.pop(key))}
    if split and by:
        message = f"--by cannot go with --{next(iter(split))}. Filter the comparison instead."
        raise LogmineError(ErrorKind.USAGE, "conflicting_flags", message, "logmine compare --help")
    if split:
        comparison = logmine.compare(tool, min_attempts=min_attempts, **split, **shared)
        out.show(comparison, check=lambda: _hold_to(comparison.after, max_error_rate))
    else:
        found = logmine.report(tool, by=by, min_attempts=min_attempts, **shared)
        out.show(found, check=lambda: _hold_to(found, max_error_rate))


@command(
    app,
    "errors",
    shapes=["analysis.reports.errors:ErrorList"],
    formats=(*_DOCUMENT, Format.CSV),
    shared=SELECTION,
    writes_files=True,
    lists=True,
)
def errors(
    out: Output,
    name: ToolArgument = None,
    tool: Tool = None,
    category: Annotated[
        str | None,
        text("--category", "interface|logic|api|auth|shell|workload|other", "Only this category."),
    ] = None,
    kind: Annotated[
        str | None, text("--kind", "KIND", "Only this kind, such as unknown_flag or parallel.")
    ] = None,
    subcommand: Annotated[
        str | None, text("--subcommand", "PATH", "Only this subcommand, such as 'pr view'.")
    ] = None,
    token: Annotated[
        str | None, text("--token", "TOKEN", "Only errors that rejected this word.")
    ] = None,
    masked: Annotated[bool, switch("--masked", "Only errors that the exit status hid.")] = False,
    outcome: Annotated[
        str | None, text("--outcome", "not_run|unknown", "List calls that were set aside instead.")
    ] = None,
    grep: Annotated[
        str | None, text("--grep", "TEXT", "Only errors with this in their message or command.")
    ] = None,
    **shared: Any,
) -> None:
    """List the calls behind a figure, grouped by their message."""
    found = logmine.errors(
        one_tool(name, tool),
        category=category,
        kind=kind,
        subcommand=subcommand,
        token=token,
        masked=masked,
        outcome=outcome,
        grep=grep,
        **shared,
    )
    out.show(found)


@command(
    app,
    "show",
    shapes=["store.detail:CallDetail", "analysis.reports.cause:CauseDetail"],
    formats=_DOCUMENT,
    shared=SOURCE,
)
def show(
    out: Output,
    call_id: Annotated[str, Argument(metavar="ID", help="A cause's id, or a call's or its start.")],
    **shared: Any,
) -> None:
    """Show a cause with what agents did about it, or one call."""
    out.show(logmine.show(call_id, **shared))


@command(
    app,
    "suggest",
    shapes=["render.views.advice:WorkOrder"],
    formats=(*_DOCUMENT, Format.AGENTS, Format.CASES),
    shared=SELECTION,
    writes_files=True,
    lists=True,
)
def suggest(
    out: Output,
    name: ToolArgument = None,
    tool: Tool = None,
    min_attempts: MinAttempts = MIN_ATTEMPTS,
    **shared: Any,
) -> None:
    """List what to change so that fewer calls fail.

    The greatest saving comes first. With no tool, the list covers them all. The format `agents` is
    a block for an AGENTS.md or CLAUDE.md, `markdown` is a brief for a coding agent, and `cases` is
    regression cases as JSON Lines.
    """
    out.show(logmine.suggest(one_tool(name, tool), min_attempts=min_attempts, **shared))


_LOOP = "render.views.instructions"
_ONE_PROJECT = {name: hint for name, hint in SELECTION.items() if name != "project"}
command(app, "apply", shapes=[f"{_LOOP}:Application"], shared=_ONE_PROJECT)(advice.apply)
command(app, "status", shapes=[f"{_LOOP}:Status"], shared=_ONE_PROJECT, lists=True)(advice.status)
command(app, "dismiss", shapes=[f"{_LOOP}:Dismissal"], shared=SOURCE)(advice.dismiss)


@command(
    app,
    "compare",
    shapes=[_COMPARISON],
    formats=_DOCUMENT,
    shared=SPLIT | SELECTION,
    writes_files=True,
    lists=True,
)
def compare(
    out: Output,
    name: ToolArgument = None,
    tool: Tool = None,
    min_attempts: MinAttempts = MIN_ATTEMPTS,
    fail_on: Annotated[
        str | None, text("--fail-on", "worse|inconclusive", "Fail on this verdict, or a worse one.")
    ] = None,
    **shared: Any,
) -> None:
    """Say whether a commit helped: before against after."""
    found = logmine.compare(one_tool(name, tool), min_attempts=min_attempts, **shared)
    out.show(found, check=lambda: found.check(fail_on=fail_on) if fail_on else None)


command(
    app,
    "verify",
    shapes=["verification.results:Verification"],
    formats=_DOCUMENT,
    shared=SELECTION,
    writes_files=True,
    lists=True,
)(verify)


@command(
    app,
    "audit",
    shapes=["analysis.reports.audit:Audit"],
    formats=_DOCUMENT,
    shared=SELECTION,
    writes_files=True,
    lists=True,
)
def audit(out: Output, name: ToolArgument = None, tool: Tool = None, **shared: Any) -> None:
    """Hold a CLI or an MCP server to the contract that agents rely on."""
    out.show(logmine.audit(required(one_tool(name, tool)), **shared))


@command(
    app,
    "sql",
    shapes=["cli.rows:QueryResult"],
    formats=(Format.TEXT, Format.JSON, Format.MARKDOWN, Format.CSV),
    shared=SOURCE,
    writes_files=True,
    lists=True,
)
def sql(
    out: Output,
    query: Annotated[str, Argument(metavar="QUERY", help="One DuckDB query.")],
    **shared: Any,
) -> None:
    """Run a read-only query.

    The views are `calls`, `invocations`, `retries` and `usage`."""
    from logmine.api.queries import sql_rows
    from logmine.cli.rows import show_rows

    show_rows(out, sql_rows(query, **shared))


@command(app, "export", shapes=["store.exporting:Export"], shared=SELECTION)
def export(
    out: Output,
    output: Annotated[str, text("--output", "FILE", "The Parquet file to write.", "-o")],
    name: ToolArgument = None,
    tool: Tool = None,
    with_output: Annotated[
        bool, switch("--with-output", "With --tool, keep whole command lines and all output.")
    ] = False,
    force: options.Force = False,
    **shared: Any,
) -> None:
    """Write calls to a Parquet file, to pool, send or back up."""
    tool = one_tool(name, tool)
    out.show(logmine.export(output, tool=tool, with_output=with_output, force=force, **shared))


@command(app, "forget", shapes=["store.forgetting:Removal"])
def forget(
    out: Output,
    project: options.Projects = None,
    session: Annotated[
        list[str] | None, text("--session", "ID", "Only this session. Its start will do.")
    ] = None,
    before: Annotated[
        str | None, text("--before", "TIME", "Only calls before a date, a time or 90d ago.")
    ] = None,
    yes: Annotated[bool, switch("--yes", "Remove them. Without it, only show them.", "-y")] = False,
    db: options.Db = None,
) -> None:
    """Remove calls from the store for good."""
    out.show(logmine.forget(project=project, session=session, before=before, yes=yes, db=db))


@command(
    app,
    "schema",
    shapes=["cli.schema:Schema", "cli.overview:SchemaOverview"],
    formats=(Format.JSON, Format.MARKDOWN),
)
def schema(
    out: Output,
    words: Annotated[
        list[str] | None, Argument(metavar="COMMAND...", help="Only this command.")
    ] = None,
    overview: Annotated[bool, switch("--overview", "Only each command's usage.")] = False,
) -> None:
    """Describe every command, flag, output and exit code as JSON."""
    from logmine.cli.overview import overview_as_markdown, overview_of
    from logmine.cli.reference import to_reference
    from logmine.cli.schema import describe
    from logmine.render.data import to_json

    described = describe(typer.main.get_command(app), " ".join(words or ()))
    if overview:
        short = overview_of(described)
        out.write(to_json(short) if out.format is Format.JSON else overview_as_markdown(short))
    else:
        out.write(to_json(described) if out.format is Format.JSON else to_reference(described))


@command(baseline, "baseline save", shapes=[_BASELINE], shared=SELECTION)
def save_baseline(
    out: Output,
    name: Annotated[str, Argument(metavar="NAME", help="What to call the baseline.")],
    tool_argument: ToolArgument = None,
    tool: Tool = None,
    output: Annotated[
        str | None, text("--output", "FILE", "Write it here instead of in your data folder.", "-o")
    ] = None,
    force: options.Force = False,
    **shared: Any,
) -> None:
    """Freeze a tool's present measurement, without logged text."""
    tool = required(one_tool(tool_argument, tool))
    out.show(logmine.save_baseline(name, tool, output=output, force=force, **shared))


@command(
    baseline,
    "baseline list",
    shapes=["records.listings:BaselineList"],
    shared=UNUSED_DB,
    lists=True,
)
def list_baselines(out: Output, **_: Any) -> None:
    """List the baselines in your data folder."""
    out.show(logmine.list_baselines())


@command(baseline, "baseline delete", shapes=[_BASELINE], shared=UNUSED_DB)
def delete_baseline(
    out: Output, name: Annotated[str, Argument(metavar="NAME", help="The baseline.")], **_: Any
) -> None:
    """Delete a baseline from your data folder."""
    out.show(logmine.delete_baseline(name))


@command(
    rules,
    "rules list",
    shapes=["records.listings:RuleList"],
    shared=UNUSED_DB,
    lists=True,
)
def list_rules(out: Output, rules: options.Rules = None, **_: Any) -> None:
    """List the rules in force: yours, then the built-in ones."""
    out.show(logmine.list_rules(rules=rules))


@command(rules, "rules check", shapes=["records.listings:CheckedRules"], shared=UNUSED_DB)
def check_rules(
    out: Output,
    file: Annotated[str | None, Argument(metavar="FILE", help="The same as --rules.")] = None,
    rules: options.Rules = None,
    **_: Any,
) -> None:
    """Check your rules file, and every rule against its examples."""
    out.show(logmine.check_rules(rules=either(file, rules, "--rules")))


def _hold_to(report: "Rated", max_error_rate: str | None) -> None:
    if max_error_rate:
        report.check(max_error_rate=max_error_rate)
