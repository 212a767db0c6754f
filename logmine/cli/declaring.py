"""Turn a function into a command, with the shared options and the output formats added."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

import typer
from typer.core import TyperCommand

from logmine.api.values import BadValue, one_of
from logmine.cli.options import Force, Format, switch, text
from logmine.cli.output import Output, choose_file, choose_format, choose_limit

Function = TypeVar("Function", bound=Callable[..., None])


class Contract(NamedTuple):
    """What a command promises beyond its options, for `logmine schema`."""

    formats: Sequence[Format]
    shapes: Sequence[str]  # the records that it may print as JSON, as `module:Class`
    lists: bool  # whether it takes --limit


CONTRACTS: dict[str, Contract] = {}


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
    app: typer.Typer,
    name: str,
    *,
    shapes: Sequence[str],
    formats: Sequence[Format] = (Format.TEXT, Format.JSON),
    shared: Mapping[str, object] = {},
    writes_files: bool = False,
    lists: bool = False,
) -> Callable[[Function], Function]:
    """The function takes an `Output` first, then its own options, then `**shared`."""

    def declare(function: Function) -> Function:
        _, *parameters = inspect.signature(function).parameters.values()
        own = [each for each in parameters if each.kind is not each.VAR_KEYWORD]
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
            for key, hint in {**shared, **_output_options(formats, writes_files, lists)}.items()
        ]

        def run(*, format: str | None, json: bool | None, **values: Any) -> None:
            file = choose_file(values.pop("output_file", None))
            chosen = choose_format(format, bool(json), file, formats)
            limit = choose_limit(values.pop("limit", None))
            force = writes_files and bool(values.pop("force"))
            out = Output(chosen, file, limit, force)
            copy_context().run(function, out, **values)  # see `selection.USERS`

        run.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in own + added}
        app.command(name.split()[-1], cls=_Command, help=function.__doc__)(run)
        CONTRACTS[name] = Contract(formats, shapes, lists)
        return function

    return declare


def _output_options(
    formats: Sequence[Format], writes_files: bool, lists: bool
) -> dict[str, object]:
    about = f"Default: LOGMINE_FORMAT, else {formats[0]}."
    options: dict[str, object] = {
        "format": Annotated[str | None, text("--format", "|".join(formats), about)],
        "json": Annotated[bool | None, switch("--json", "Short for --format json.")],
    }
    if lists:
        about = "Show the first N of every list, with its total."
        options["limit"] = Annotated[str | None, text("--limit", "N", about, "-n")]
    if writes_files:
        about = "Write to this file. Its ending chooses the format, unless one is given."
        options["output_file"] = Annotated[str | None, text("--output", "FILE", about, "-o")]
        options["force"] = Force
    return options
