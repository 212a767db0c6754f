"""Every command. Each passes its options to a public function, and shows the result."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import logmine
from logmine.api.values import BadValue
from logmine.cli.declaring import command
from logmine.cli.options import (
    DB,
    FORCE,
    MIN_ATTEMPTS,
    PROJECTS,
    REQUIRED,
    RULES,
    SELECTION,
    SOURCE,
    SPLIT,
    TOOL,
    YES,
    argument,
    option,
    switch,
)
from logmine.cli.output import Format, Printer, write
from logmine.failure import conflict

_PAGES = (Format.TEXT, Format.JSON, Format.MARKDOWN, Format.HTML)
_document = partial(command, formats=_PAGES, lists=True, to_file=True)
_COMPARISON = "analysis.compare.comparison:Comparison"
_BASELINE = "render.views.baselines:SavedBaseline"
_PROJECT = option("--project", "DIR", "The project's folder. Default: the current one.")
_OTHER_FILTERS = [each for each in SELECTION if each is not PROJECTS]


def _report(out: Printer, by: str | None, **options: Any) -> None:
    split = {each.keyword: value for each in SPLIT if (value := options.pop(each.keyword))}
    if not split:
        out.show(logmine.report(by=by, **options))
    elif by:
        message = f"--by cannot go with --{next(iter(split))}. Filter the comparison instead."
        raise conflict(message, "logmine compare --help")
    else:
        found = logmine.compare(**split, **options)
        out.show(found, gated=found.after)


def _verify(out: Printer, env: list[str] | None, **options: Any) -> None:
    if out.gates["max_error_rate"] and options["forms"]:
        message = "A file of forms has no error rate, so --max-error-rate cannot go with --forms."
        raise conflict(message)
    out.show(logmine.verify(env=dict(map(_variable, env or ())), force=out.force, **options))


def _variable(typed: str) -> tuple[str, str]:
    name, equals, value = typed.partition("=")
    if not (name and equals):
        raise BadValue("--env", typed, "give NAME=VALUE", f"{name or 'NAME'}=VALUE")
    return name, value


def _sql(out: Printer, query: str, **source: Any) -> None:
    from logmine.cli.rows import answer

    out.show(answer(query, **source))


def _schema(out: Printer, words: Sequence[str] = (), *, overview: bool) -> None:
    from logmine.cli.reference import to_reference
    from logmine.cli.schema import describe, overview_of
    from logmine.render.data import to_json

    described = describe(" ".join(words))
    shown = overview_of(described) if overview else described
    write(to_json(shown) if out.format is Format.JSON else to_reference(shown))


command(
    "ingest",
    "Add the new calls in logs and exports to the store.",
    argument("PATH...", "Files or folders. Default: every agent's own folders."),
    DB,
    RULES,
    prints=["ingestion.summary:IngestSummary"],
)
command(
    "setup",
    "Make Claude Code ingest after each session, and give it a skill.",
    switch("--remove", "Take back what setup added."),
    YES,
    DB,
    RULES,
    prints=["installation.plan:Setup"],
)
_document(
    "report",
    """Show how often a tool fails, why, and what to change.

    With no tool, rank them all. With --commit, --at or --baseline, do what `compare` does.""",
    *TOOL,
    option("--by", "agent|model|version|project", "Split the rate by this."),
    MIN_ATTEMPTS,
    option("--max-error-rate", "RATE", "Fail if the rate is above this, such as 10%."),
    *SPLIT,
    *SELECTION,
    prints=["analysis.reports.report:Report", "analysis.reports.overview:Overview", _COMPARISON],
    run=_report,
)
_document(
    "errors",
    "List the calls behind a figure, grouped by their message.",
    *TOOL,
    option("--category", "interface|logic|api|auth|shell|workload|other", "Only this category."),
    option("--kind", "KIND", "Only this kind, such as unknown_flag or parallel."),
    option("--subcommand", "PATH", "Only this subcommand, such as 'pr view'."),
    option("--token", "TOKEN", "Only errors that rejected this word."),
    switch("--masked", "Only errors that the exit status hid."),
    option("--outcome", "not_run|unknown", "List calls that were set aside instead."),
    option("--grep", "TEXT", "Only errors with this in their message or command."),
    *SELECTION,
    prints=["analysis.reports.errors:ErrorList"],
    formats=(*_PAGES, Format.CSV),
)
command(
    "show",
    "Show a cause with what agents did about it, or one call.",
    argument("ID", "A cause's id, or a call's or its start.", REQUIRED),
    *SOURCE,
    prints=["store.detail:CallDetail", "analysis.reports.cause:CauseDetail"],
    formats=_PAGES,
)
_document(
    "suggest",
    """List what to change so that fewer calls fail.

    The greatest saving comes first. With no tool, the list covers them all. The format `agents` is
    a block for an AGENTS.md or CLAUDE.md, `markdown` is a brief for a coding agent, and `cases` is
    regression cases as JSON Lines.""",
    *TOOL,
    MIN_ATTEMPTS,
    *SELECTION,
    prints=["render.views.advice:WorkOrder"],
    formats=(*_PAGES, Format.AGENTS, Format.CASES),
)
command(
    "apply",
    "Put advice into the instructions that agents load.",
    argument("ID...", "Causes. Default: each suggestion that has a line."),
    _PROJECT,
    switch("--user", "Change your own instructions, for all projects."),
    option("--file", "FILE", "Change this file, not the one that agents load."),
    option("--line", "TEXT", "The line, in your own words."),
    option("--at", "TIME", "When it took effect. Default: now."),
    switch("--remove", "Take these lines out, or else all."),
    YES,
    *_OTHER_FILTERS,
    prints=["render.views.instructions:Application"],
)
command(
    "status",
    "Say what became of each applied line, and what is new.",
    _PROJECT,
    option("--file", "FILE", "Read this file, not those that agents load."),
    *_OTHER_FILTERS,
    prints=["render.views.instructions:StatusReport"],
    lists=True,
)
command(
    "dismiss",
    "Hide a cause from all advice. No count changes.",
    argument("ID...", "The causes.", REQUIRED),
    switch("--undo", "Show them again."),
    *SOURCE,
    prints=["render.views.instructions:Dismissal"],
)
_document(
    "compare",
    "Say whether a commit helped: before against after.",
    *TOOL,
    MIN_ATTEMPTS,
    option("--fail-on", "worse|inconclusive", "Fail on this verdict, or a worse one."),
    *SPLIT,
    *SELECTION,
    prints=[_COMPARISON],
)
_document(
    "verify",
    "Say what a new build fixes and breaks. It runs no logged command.",
    *TOOL,
    option("--build", "PATH", "The new executable. It only gets names and --help."),
    option("--parser", "CMD", "A parse-only command that reads an argv as JSON."),
    option("--spec", "FILE", "An MCP server's answer to tools/list."),
    option("--forms", "FILE", "Hold the build to this file of forms, with no logs."),
    option("--save", "FILE", "Write or update a file of forms, to commit."),
    option("--env", "NAME=VALUE", "Give the build this variable.", repeats=True),
    option("--cwd", "DIR", "Start the build here, instead of in an empty folder."),
    option("--skip", "SUBCOMMAND", "Do not probe this, such as 'stash list'.", repeats=True),
    option("--timeout", "DURATION", "How long each probe may take.", default="10s"),
    switch("--trust-help", "Take what the help does not list as removed."),
    switch("--dry-run", "Start nothing, and print the probes."),
    option("--fail-on", "broken", "Fail if a form that worked is now refused."),
    option("--max-error-rate", "RATE", "Fail if the forecast is above this rate."),
    *SELECTION,
    prints=["verification.results:Verification"],
    run=_verify,
)
_document(
    "audit",
    "Hold a CLI or an MCP server to the contract that agents rely on.",
    *TOOL,
    *SELECTION,
    prints=["analysis.reports.audit:Audit"],
    needs_tool=True,
)
_document(
    "sql",
    "Run a read-only query.\n\nThe views are `calls`, `invocations`, `retries` and `usage`.",
    argument("QUERY", "One DuckDB query.", REQUIRED),
    *SOURCE,
    prints=["cli.rows:QueryResult"],
    formats=(Format.TEXT, Format.JSON, Format.MARKDOWN, Format.CSV),
    run=_sql,
)
command(
    "export",
    "Write calls to a Parquet file, to pool, send or back up.",
    option("--output", "FILE", "The Parquet file to write.", "-o", default=REQUIRED),
    *TOOL,
    switch("--with-output", "With --tool, keep whole command lines and all output."),
    FORCE,
    *SELECTION,
    prints=["store.exporting:Export"],
)
command(
    "forget",
    "Remove calls from the store for good.",
    PROJECTS,
    option("--session", "ID", "Only this session. Its start will do.", repeats=True),
    option("--before", "TIME", "Only calls before a date, a time or 90d ago."),
    switch("--yes", "Remove them. Without it, only show them.", "-y"),
    DB,
    prints=["store.forgetting:Removal"],
)
command(
    "schema",
    "Describe every command, flag, output and exit code as JSON.",
    argument("COMMAND...", "Only this command."),
    switch("--overview", "Only each command's usage."),
    prints=["cli.schema:Schema", "cli.schema:SchemaOverview"],
    formats=(Format.JSON, Format.MARKDOWN),
    run=_schema,
)
command(
    "baseline save",
    "Freeze a tool's present measurement, without logged text.",
    argument("NAME", "What to call the baseline.", REQUIRED),
    *TOOL,
    option("--output", "FILE", "Write it here instead of in your data folder.", "-o"),
    FORCE,
    *SELECTION,
    prints=[_BASELINE],
    run="save_baseline",
    needs_tool=True,
)
command(
    "baseline list",
    "List the baselines in your data folder.",
    prints=["render.views.baselines:BaselineList"],
    lists=True,
    run="list_baselines",
)
command(
    "baseline delete",
    "Delete a baseline from your data folder.",
    argument("NAME", "The baseline.", REQUIRED),
    prints=[_BASELINE],
    run="delete_baseline",
)
command(
    "rules list",
    "List the rules in force: yours, then the built-in ones.",
    RULES,
    prints=["render.views.rules:RuleList"],
    lists=True,
    run="list_rules",
)
command(
    "rules check",
    "Check your rules file, and every rule against its examples.",
    argument("FILE", "The same as --rules."),
    RULES,
    prints=["render.views.rules:CheckedRules"],
    run="check_rules",
)
