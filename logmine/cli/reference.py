"""The schema as Markdown, of which docs/cli.md is the long form."""

from collections import Counter
from collections.abc import Iterable, Sequence

from logmine.cli.options import Parameter
from logmine.cli.schema import CommandSchema, Schema, SchemaOverview
from logmine.render.markdown import pipe_table

_SHARED_BY = 3  # an option of this many commands is described once
_INTRODUCTION = """\
# Command line

This page is the output of `logmine schema --format markdown`. `logmine schema [COMMAND]` gives the
same as JSON, with a JSON Schema of each command's output. `logmine schema --overview` is the short
form.

`--limit N` keeps the first N items of every list, nested ones too, and changes no figure. In JSON
it also cuts texts at 500 characters, and adds `truncated`: the full length of each list or text
that was cut, such as `{"suggestions": 132, "suggestions[0].calls": 39}`. Warnings, filters and the
cells of a query stay whole, and so do the formats `agents` and `cases`.

Under `--json`, stdout holds one JSON document and everything else goes to stderr. A failure prints
only `{"error": {"kind", "code", "reason", "message", "hint"}}`, where `code` is the exit status and
`hint` is a command to run next. With `--output`, the result goes to the file, even if a gate then
fails, and stdout has `{"file": …}`. No command ever prompts."""


def to_reference(schema: Schema | SchemaOverview) -> str:
    if isinstance(schema, SchemaOverview):
        lines = [f"- `{each.usage}`: {each.description}" for each in schema.commands]
        return "\n".join([*lines, "", f"More: `{schema.more}`"])
    rows = Counter(_row(option) for command in schema.commands for option in command.options)
    shared = [
        row for row, count in rows.items() if count >= _SHARED_BY and "--format" not in row[0]
    ]
    exits = [(str(each.code), each.kind or "", each.meaning) for each in schema.exit_codes]
    variables = [(f"`{name}`", meaning) for name, meaning in schema.environment.items()]
    return "\n\n".join(
        [
            _INTRODUCTION,
            *(_section(command, shared) for command in schema.commands),
            *(["## Shared options", _table(("option", "meaning"), shared)] if shared else []),
            "## Exit codes",
            _table(("code", "kind", "meaning"), exits),
            "## Environment",
            _table(("variable", "meaning"), variables),
        ]
    )


def _section(command: CommandSchema, shared: Sequence[tuple[str, str]]) -> str:
    usage = ["logmine", command.name, *(each.usage for each in command.arguments)]
    options = [each for each in command.options if each.name != "--format"]
    own = [_row(each) for each in (*command.arguments, *options) if _row(each) not in shared]
    others = ", ".join(f"`{each.name}`" for each in options if _row(each) in shared)
    formats = ", ".join(f"`{name}`" for name in command.formats)
    return "\n\n".join(
        [
            f"## `{' '.join(usage)}`",
            command.description,
            *([_table(("argument or option", "meaning"), own)] if own else []),
            f"`--format`: {formats}." + (f" Shared options: {others}." if others else ""),
        ]
    )


def _row(parameter: Parameter) -> tuple[str, str]:
    names = ", ".join([*parameter.aliases, parameter.name])
    is_option = parameter.is_option
    notes = [
        parameter.description,
        f"Default: {parameter.default}." if parameter.default else "",
        "Required." if parameter.required and is_option else "",
        "Repeatable." if parameter.repeatable and is_option else "",
    ]
    typed = f"{names} {parameter.metavar}" if is_option and parameter.metavar else names
    return f"`{typed}`", " ".join(filter(None, notes))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return pipe_table([header, ["---"] * len(header), *rows])
