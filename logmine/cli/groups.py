"""The list of commands in the help, by what they are for."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "Start here, in this order": ("ingest", "suggest", "apply"),
    "Follow up on advice": ("status", "show", "dismiss"),
    "Measure": ("report", "errors", "sql"),
    "Improve a tool": ("verify", "compare", "audit", "baseline"),
    "Keep the store": ("setup", "export", "forget", "rules", "schema"),
}


class Grouped(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in GROUPS.items():
            rows = [(f"{name:8}", self.commands[name].get_short_help_str(66)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)
