"""Describe the live command tree, so that an agent need not guess."""

from inspect import cleandoc
from pkgutil import resolve_name
from typing import Any

import msgspec
from msgspec import Struct

import logmine
from logmine.cli import declaring
from logmine.cli.failures import Envelope
from logmine.cli.options import Parameter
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


class CommandSchema(Struct, frozen=True, kw_only=True):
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
    commands: list[CommandSchema]
    error: dict[str, Any]  # the JSON Schema of every failure
    exit_codes: list[ExitCode]
    environment: dict[str, str]


def describe(wanted: str) -> Schema:
    commands = declaring.COMMANDS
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
        commands=[_command(commands[name]) for name in chosen],
        error=msgspec.json.schema(Envelope),
        exit_codes=[ExitCode(code=0, kind=None, meaning="Success."), *failures],
        environment=_VARIABLES,
    )


def _command(command: declaring.Command) -> CommandSchema:
    shapes = [resolve_name(f"logmine.{shape}") for shape in command.prints]
    references, definitions = msgspec.json.schema_components(shapes, ref_template="#/$defs/{name}")
    for shape in shapes if command.lists else ():
        definitions[shape.__name__]["properties"]["truncated"] = _TRUNCATED
    return CommandSchema(
        name=command.name,
        description=cleandoc(command.about),
        arguments=[each for each in command.parameters if not each.is_option],
        options=[each for each in command.parameters if each.is_option],
        formats=list(command.formats),
        output={"anyOf": references, "$defs": definitions},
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


def _usage(command: CommandSchema) -> Usage:
    words = [each.usage for each in (*command.arguments, *command.options)]
    return Usage(
        name=command.name,
        description=command.description.partition("\n\n")[0],
        usage=" ".join(["logmine", command.name, *words]),
    )
