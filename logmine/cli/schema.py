"""Describe the live command tree, so that an agent need not guess."""

from __future__ import annotations

from importlib import import_module
from inspect import cleandoc
from typing import Any

import msgspec
from msgspec import Struct

import logmine
from logmine.cli.declaring import PRINTS, choices_of, leaves
from logmine.cli.failures import Envelope
from logmine.failure import MEANINGS, ErrorKind, LogmineError
from logmine.nearest import did_you_mean, nearest

_VARIABLES = {
    "LOGMINE_DB": "The default of --db.",
    "LOGMINE_RULES": "The default of --rules.",
    "LOGMINE_FORMAT": "The default of --format, for the commands that have that format.",
}
_TRUNCATED = {
    "description": "Only with --limit: the full length of each list or text that was cut, by path.",
    "type": "object",
    "additionalProperties": {"type": "integer"},
}


class Parameter(Struct, frozen=True, kw_only=True):
    name: str
    aliases: list[str]
    type: str  # string, integer or boolean
    metavar: str | None
    choices: list[str] | None
    required: bool
    repeatable: bool
    default: int | bool | None
    description: str


class Command(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    arguments: list[Parameter]
    options: list[Parameter]
    formats: list[str]
    output: dict[str, Any]  # a JSON Schema


class ExitCode(Struct, frozen=True, kw_only=True):
    code: int
    kind: str | None
    meaning: str


class Schema(Struct, frozen=True, kw_only=True):
    name: str
    version: str
    commands: list[Command]
    error: dict[str, Any]  # the JSON Schema of every failure
    exit_codes: list[ExitCode]
    environment: dict[str, str]


def describe(root: Any, wanted: str) -> Schema:
    commands = dict(leaves(root))
    chosen = [name for name in commands if f"{name} ".startswith(f"{wanted} ".lstrip())]
    if not chosen:
        near = nearest(wanted, commands, limit=1)
        message = f"There is no command {wanted!r}.{did_you_mean(near)}"
        hint = " ".join(["logmine schema", *near])
        raise LogmineError(ErrorKind.USAGE, "unknown_subcommand", message, hint)
    failures = [
        ExitCode(code=kind.value, kind=kind.name.lower(), meaning=MEANINGS[kind])
        for kind in ErrorKind
    ]
    return Schema(
        name="logmine",
        version=logmine.__version__,
        commands=[_command(name, commands[name]) for name in chosen],
        error=msgspec.json.schema(Envelope),
        exit_codes=[ExitCode(code=0, kind=None, meaning="Success."), *failures],
        environment=_VARIABLES,
    )


def _command(name: str, command: Any) -> Command:
    prints = PRINTS[name]
    shown = [each for each in command.params if not each.hidden]
    shapes = [_record(shape) for shape in prints.shapes]
    references, definitions = msgspec.json.schema_components(shapes, ref_template="#/$defs/{name}")
    for shape in shapes if prints.lists else ():
        definitions[shape.__name__]["properties"]["truncated"] = _TRUNCATED
    return Command(
        name=name,
        description=cleandoc(command.help),
        arguments=[_parameter(each) for each in shown if each.param_type_name == "argument"],
        options=[_parameter(each) for each in shown if each.param_type_name == "option"],
        formats=list(prints.formats),
        output={"anyOf": references, "$defs": definitions},
    )


def _record(shape: str) -> type[Struct]:
    module, _, name = shape.partition(":")
    record: type[Struct] = getattr(import_module(f"logmine.{module}"), name)
    return record


def _parameter(parameter: Any) -> Parameter:
    is_option = parameter.param_type_name == "option"
    is_switch = is_option and parameter.is_flag
    metavar = None if is_switch else parameter.metavar
    return Parameter(
        name=parameter.opts[0] if is_option else parameter.metavar.rstrip("."),
        aliases=parameter.opts[1:] if is_option else [],
        type="boolean" if is_switch else "integer" if metavar == "N" else "string",
        metavar=metavar,
        choices=choices_of(parameter),
        required=parameter.required,
        repeatable=parameter.multiple or parameter.nargs == -1,
        default=False if is_switch else parameter.default,
        description=parameter.help,
    )


class Usage(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    usage: str


# Enough to call every command, without the shapes of their output.
class SchemaOverview(Struct, frozen=True, kw_only=True):
    name: str
    version: str
    commands: list[Usage]
    exit_codes: list[ExitCode]
    more: str


def overview_of(schema: Schema) -> SchemaOverview:
    return SchemaOverview(
        name=schema.name,
        version=schema.version,
        commands=list(map(_usage, schema.commands)),
        exit_codes=schema.exit_codes,
        more="logmine schema COMMAND",
    )


def _usage(command: Command) -> Usage:
    words = map(_as_typed, [*command.arguments, *command.options])
    return Usage(
        name=command.name,
        description=command.description.partition("\n\n")[0],
        usage=" ".join(["logmine", command.name, *words]),
    )


def _as_typed(parameter: Parameter) -> str:
    flag = parameter.name if parameter.name.startswith("-") else None
    typed = " ".join(filter(None, [flag, parameter.metavar]))
    return typed if parameter.required else f"[{typed}]"
