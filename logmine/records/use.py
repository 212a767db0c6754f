"""The unit of every report: a call as it concerns one tool."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from logmine.records.verdict import Invocation, Judgement, Outcome, SetAside, Verdict


class ToolType(StrEnum):
    PROGRAM = "program"  # one command in a shell's line
    SHELL = "shell"  # the agent's shell tool, whose call is the whole line
    TOOL = "tool"  # a built-in tool, or one MCP tool
    SERVER = "server"  # an MCP server, whose tools are its subcommands

    @property
    def has_parameters(self) -> bool:
        """Whether it is called with named parameters, and not with a command line."""
        return self is ToolType.TOOL or self is ToolType.SERVER


class Use(Judgement, frozen=True, kw_only=True, gc=False):
    """Its outcome is that of the tool alone: in `lql list | jq '.['` it is `ok` for lql."""

    id: str
    call_id: str
    agent: str
    session_id: str
    project: str | None = None
    model: str | None = None
    version: str | None = None  # of the agent
    started_at: datetime | None = None
    tool: str = "Bash"  # as the agent names it
    tool_type: ToolType = ToolType.PROGRAM
    tool_name: str = ""  # of the program, tool or server whose use this is
    command: str | None = None
    position: int | None = None  # of a program's invocation
    argv: tuple[str, ...] = ()  # of that invocation; for a shell, of the one to blame
    commands_in_call: int = 1  # of any program
    parameters: tuple[str, ...] = ()
    arguments: str | None = None  # JSON text, as in `Call`
    target: str | None = None
    exit_code: int | None = None  # of the whole line
    output_chars: int = 0
    output: str = ""  # loaded only for the analyses that ask for it

    @property
    def session(self) -> tuple[str, str]:
        return self.agent, self.session_id


def leads_of(invocations: Iterable[Invocation]) -> dict[str | None, Invocation]:
    """For each program of a call, the invocation that a report counts. The others do not count."""
    leads: dict[str | None, Invocation] = {}
    for invocation in invocations:
        lead = leads.get(invocation.program)
        if lead is None or _weight(invocation) > _weight(lead):
            leads[invocation.program] = invocation
    return leads


def blamed_argv(verdict: Verdict) -> tuple[str, ...]:
    if verdict.outcome is not Outcome.ERROR:
        return ()
    blamed = leads_of(verdict.invocations).get(verdict.program)
    return blamed.argv if blamed and blamed.outcome is Outcome.ERROR else ()


def _weight(invocation: Invocation) -> tuple[int, bool]:
    """Rank a program's runs in one line: a failure, then a possible failure, then a success."""
    if invocation.outcome is Outcome.ERROR:
        return 5 if invocation.failed else 4, not invocation.masked
    if invocation.outcome is Outcome.UNKNOWN:
        return 3 if invocation.kind == SetAside.SUSPECT else 1, False
    return 2 if invocation.outcome is Outcome.OK else 0, False
