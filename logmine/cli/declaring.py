"""Make a command of a public function, with its options and the output formats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

import logmine
from logmine.api.values import BadValue, flag_of, one_of
from logmine.cli.options import FORCE, STANDS_FOR, UNUSED_DB, option, switch
from logmine.cli.output import Format, Printer, choose_file, choose_format, choose_limit
from logmine.failure import conflict, missing

_BY_PURPOSE = {
    "Start here, in this order": ("ingest", "suggest", "apply"),
    "Follow up on advice": ("status", "show", "dismiss"),
    "Measure": ("report", "errors", "sql"),
    "Improve a tool": ("verify", "compare", "audit", "baseline"),
    "Keep the store": ("setup", "export", "forget", "rules", "schema"),
}


class Prints(NamedTuple):
    """What a command promises beyond its options, for `logmine schema`."""

    shapes: Sequence[str]  # the records that it may print as JSON, as `module:Class`
    formats: Sequence[Format] = (Format.TEXT, Format.JSON)
    lists: bool = False  # it takes --limit
    to_file: bool = False  # it takes --output and --force


PRINTS: dict[str, Prints] = {}


class _Program(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for names in _BY_PURPOSE.values() for name in names]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _BY_PURPOSE.items():
            rows = [(f"{name:8}", self.commands[name].get_short_help_str(66)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)


_group = partial(typer.Typer, add_completion=False, rich_markup_mode=None)
_GROUPS = {
    "": _group(
        help="Find out from coding agents' logs which calls keep failing, and what to change.",
        cls=_Program,
        epilog="Next: logmine ingest, then logmine suggest",
    ),
    "baseline": _group(help="Save, list and delete baselines."),
    "rules": _group(help="List and check the rules that classify errors."),
}
app = _GROUPS[""]
app.add_typer(_GROUPS["baseline"], name="baseline")
app.add_typer(_GROUPS["rules"], name="rules")


class _Command(TyperCommand):
    """typer imports pydantic to convert any value, which takes as long as importing DuckDB."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        for parameter in self.params:
            parameter.process_value = partial(_convert, parameter)  # type: ignore[method-assign]


def _convert(parameter: Any, context: typer.Context, value: Any) -> Any:
    if parameter.required and value is None:
        context.fail(f"Missing {parameter.param_type_name} {parameter.get_error_hint()}.")
    if isinstance(value, str) and isinstance(parameter.default, int):
        if not value.strip().isdecimal():
            raise BadValue(parameter.opts[0], value, "give a whole number", str(parameter.default))
        return int(value)
    if value is not None and (choices := choices_of(parameter)):
        return one_of(choices, value, parameter.opts[0])
    if value == "" and parameter.opts[0] not in ("--subcommand", "--token"):
        # Most often an unset variable, which must not pass for the default.
        context.fail(f"{parameter.get_error_hint()} is empty.")
    return value


def choices_of(parameter: Any) -> list[str] | None:
    """A placeholder is in capitals, so a metavar in lower case lists the values themselves."""
    return parameter.metavar.split("|") if (parameter.metavar or "").islower() else None


def command(
    name: str,
    about: str,
    *own: Parameter,
    prints: Prints,
    run: str | Callable[..., None] = "",
    needs_tool: bool = False,
) -> None:
    """`run` names the public function whose result is shown, if that is not `name`.

    It can also be a function that takes a `Printer` and the options, and does the showing itself.
    """

    def start(*, format: str | None, json: bool, **values: Any) -> None:
        file = choose_file(values.pop("output")) if prints.to_file else None
        chosen = choose_format(format, json, file, prints.formats)
        limit = choose_limit(values.pop("limit", None))
        out = Printer(chosen, file, limit, force=prints.to_file and values.pop("force"))
        keywords = _as_keywords(values)
        if needs_tool and keywords["tool"] is None:
            message = "Name the tool with --tool. `logmine report` lists them."
            raise missing(message, "logmine report")
        if isinstance(run, str):
            out.show(getattr(logmine, run or name)(**keywords))
        else:
            run(out, **keywords)

    parameters = [*own, *_output_options(prints)]
    start.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    start.__annotations__ = {each.name: each.annotation for each in parameters}
    group, _, verb = name.rpartition(" ")
    _GROUPS[group].command(verb, cls=_Command, help=about)(start)
    PRINTS[name] = prints


def _as_keywords(values: dict[str, Any]) -> dict[str, Any]:
    values.pop(UNUSED_DB.name, None)
    for name in [key.removesuffix(STANDS_FOR) for key in values if key.endswith(STANDS_FOR)]:
        argument, flagged = values.pop(name + STANDS_FOR), values[name]
        if argument and flagged and argument != flagged:
            raise conflict(
                f"The argument {argument!r} and {flag_of(name)} {flagged!r} differ. "
                "Give one of them."
            )
        values[name] = flagged or argument
    return values


def _output_options(prints: Prints) -> list[Parameter]:
    default = f"Default: LOGMINE_FORMAT, else {prints.formats[0]}."
    options = [
        option("--format", "|".join(prints.formats), default),
        switch("--json", "Short for --format json."),
    ]
    if prints.lists:
        about = "Show the first N of every list, with its total."
        options.append(option("--limit", "N", about, "-n"))
    if prints.to_file:
        about = "Write to this file. Its ending chooses the format, unless one is given."
        options += [option("--output", "FILE", about, "-o"), FORCE]
    return options


def leaves(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from leaves(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command
