"""The schema in short: enough to call every command, without the shapes of their output."""

from __future__ import annotations

from msgspec import Struct

from logmine.cli.schema import Command, ExitCode, Parameter, Schema


class Usage(Struct, frozen=True, kw_only=True):
    name: str
    description: str
    usage: str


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


def overview_as_markdown(overview: SchemaOverview) -> str:
    lines = [f"- `{each.usage}`: {each.description}" for each in overview.commands]
    return "\n".join([*lines, "", f"More: `{overview.more}`"])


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
