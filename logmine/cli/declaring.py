"""Make a command of a public function, with its options and the output formats."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

import logmine
from logmine.api.values import BadValue, flag_of, one_of, share
from logmine.cli.options import DB, FORCE, SOURCE, STANDS_FOR, Parameter, option, switch
from logmine.cli.output import Format, choose_printer
from logmine.failure import ErrorKind, LogmineError, conflict, missing

_ABOUT = "Find out from coding agents' logs which calls keep failing, and what to change."
_NEXT = "Next: logmine ingest, then logmine suggest"
_GROUPS = {
    "baseline": "Save, list and delete baselines.",
    "rules": "List and check the rules that classify errors.",
}
_BY_PURPOSE = {
    "Start here, in this order": ("ingest", "suggest", "apply"),
    "Follow up on advice": ("status", "show", "dismiss"),
    "Measure": ("report", "errors", "sql"),
    "Improve a tool": ("verify", "compare", "audit", "baseline"),
    "Keep the store": ("setup", "export", "forget", "rules", "schema"),
}
_LIMIT = option("--limit", "N", "Show the first N of every list, with its total.", "-n")
_OUTPUT = option(
    "--output",
    "FILE",
    "Write to this file. Its ending chooses the format, unless one is given.",
    "-o",
)


class Command(NamedTuple):
    """`run` names the public function whose result is shown, if that is not `name`.

    It can also be a function that takes a `Printer` too, and does the showing itself.
    """

    name: str
    about: str
    own: Sequence[Parameter]
    prints: Sequence[str]  # the records that it may print as JSON, as `module:Class`
    formats: Sequence[Format] = (Format.TEXT, Format.JSON)
    lists: bool = False  # it takes --limit
    to_file: bool = False  # it takes --output and --force
    needs_tool: bool = False
    run: str | Callable[..., None] = ""

    @property
    def parameters(self) -> list[Parameter]:
        default = f"Default: LOGMINE_FORMAT, else {self.formats[0]}."
        return [
            *self.own,
            option("--format", "|".join(self.formats), default),
            switch("--json", "Short for --format json."),
            *([_LIMIT] if self.lists else []),
            *([_OUTPUT, FORCE] if self.to_file else []),
        ]


COMMANDS: dict[str, Command] = {}


def command(name: str, about: str, *own: Parameter, **settings: Any) -> None:
    COMMANDS[name] = Command(name, about, own, **settings)


def typed_command(words: Sequence[str]) -> Command | None:
    return COMMANDS.get(" ".join(words[: 2 if words[0] in _GROUPS else 1]))


def program_for(words: Sequence[str]) -> Any:
    """typer takes longer to build every command than most take to run, so it gets the typed one."""
    group = partial(typer.Typer, add_completion=False, rich_markup_mode=None)
    app = group(help=_ABOUT, cls=_Program, epilog=_NEXT)
    groups = {name: group(help=about) for name, about in _GROUPS.items()}
    for name, commands in groups.items():
        app.add_typer(commands, name=name)
    for each in [typed] if (typed := typed_command(words)) else COMMANDS.values():
        name, _, verb = each.name.rpartition(" ")
        groups.get(name, app).command(verb, cls=_Command, help=each.about)(_callback(each))
    return typer.main.get_command(app)


class _Program(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _BY_PURPOSE.items():
            rows = [(f"{name:8}", self.commands[name].get_short_help_str(66)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)


class _Command(TyperCommand):
    """typer imports pydantic to convert any value, which takes as long as importing DuckDB."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        for parameter in self.params:
            parameter.process_value = partial(_convert, parameter)  # type: ignore[method-assign]


def _convert(parameter: Any, context: typer.Context, value: Any) -> Any:
    flag, metavar = parameter.opts[0], parameter.metavar or ""
    if parameter.required and value is None:
        context.fail(f"Missing {parameter.param_type_name} {parameter.get_error_hint()}.")
    if not isinstance(value, str):
        return value
    if metavar == "N":
        if not (value.strip().isdecimal() and int(value)):
            cause = "give a whole number from 1 up, or leave it out"
            raise BadValue(flag, value, cause, str(parameter.default or 5))
        return int(value)
    if metavar.islower():
        return one_of(metavar.split("|"), value, flag)
    if value == "" and flag not in ("--subcommand", "--token"):
        # Most often an unset variable, which must not pass for the default.
        context.fail(f"{parameter.get_error_hint()} is empty.")
    if metavar == "RATE":
        share(value, flag)  # a mistake in a gate is reported before any work
    return value


def _callback(command: Command) -> Callable[..., None]:
    """typer reads a command's parameters from the signature of a function."""

    def start(*, unused_db: str | None = None, **values: Any) -> None:
        _start(command, values)

    parameters = [_for_typer(each, each.keyword) for each in command.parameters]
    if DB not in command.own:  # a script that adds --db to every call should not fail
        parameters.append(_for_typer(DB, "unused_db", hidden=True))
    start.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    start.__annotations__ = {each.name: each.annotation for each in parameters}
    return start


@cache
def _for_typer(parameter: Parameter, name: str, **settings: Any) -> inspect.Parameter:
    flags = [parameter.name, *parameter.aliases] if parameter.is_option else []
    declare: Any = typer.Option if flags else typer.Argument
    declared = declare(*flags, metavar=parameter.metavar, help=parameter.description, **settings)
    kind: Any = list[str] if parameter.repeatable else str if parameter.metavar else bool
    default = inspect.Parameter.empty if parameter.required else parameter.default
    hint = Annotated[kind, declared]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)


def _start(command: Command, values: dict[str, Any]) -> None:
    out = choose_printer(values, command.formats, to_file=command.to_file)
    arguments = _take_arguments(command, values)
    try:
        if command.needs_tool and values["tool"] is None:
            message = "Name the tool with --tool. `logmine report` lists them."
            raise missing(message, "logmine report")
        if "logs" in values and not values["logs"]:  # it will ask a store
            from logmine.store.engine import connect_ahead

            connect_ahead()
        if isinstance(command.run, str):
            out.show(getattr(logmine, command.run or command.name)(*arguments, **values))
        else:
            command.run(out, *arguments, **values)
    except LogmineError as error:
        from logmine.api.pasting import completed_line

        # A gate's hint lists the calls that it counted. Any other may be about a filter gone wrong.
        source = {each.keyword: values.get(each.keyword) for each in SOURCE}
        error.hint = completed_line(error.hint, values if error.kind is ErrorKind.GATE else source)
        raise


def _take_arguments(command: Command, values: dict[str, Any]) -> list[Any]:
    """Those that were given. One that stands for an option becomes its value instead."""
    arguments = []
    for each in command.own:
        if each.is_option or not (given := values.pop(each.keyword)):
            continue
        if not (name := STANDS_FOR.get(each.name)):
            arguments.append(given)
        elif values[name] in (None, given):
            values[name] = given
        else:
            both = f"The argument {given!r} and {flag_of(name)} {values[name]!r}"
            raise conflict(f"{both} differ. Give one of them.")
    return arguments
