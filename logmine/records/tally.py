"""Counts that the store makes, so that no analysis has to load the calls that worked."""

from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from logmine.records.use import ToolType
from logmine.records.verdict import Outcome


class Alike(NamedTuple):
    """A number of sessions that each had these calls and errors."""

    calls: int
    errors: int
    sessions: int


Sample = list[Alike]
"""All that an interval depends on. It names no session, so a baseline can hold it."""


class Tally(Struct, frozen=True, kw_only=True):
    """One program or tool, counted as its own report counts it."""

    tool: str
    is_program: bool  # run from a shell, as against a built-in or MCP tool
    is_server: bool  # all of an MCP server's tools together
    sample: Sample
    interface: int
    masked: int
    workload: int
    not_run: int
    unknown: int


class Sent(Struct, frozen=True, kw_only=True):
    text: str  # a value as JSON, or the name that stood in a missing parameter's place
    calls: int


class ParameterUse(Struct, frozen=True, kw_only=True):
    """The calls that sent one parameter of an MCP tool, and the errors that name it."""

    tool: str
    parameter: str  # a nested one is a path: `filter.state`
    sent: int
    missing: int
    unknown: int
    wrong_type: int
    wrong_value: int
    instead: list[Sent]  # the three commonest
    calls: list[str]  # the ids of those errors


class SetAsideCalls(Struct, frozen=True, kw_only=True):
    """Calls that are in neither part of the rate."""

    outcome: Outcome  # not_run or unknown
    kind: str  # why: a `Reason` or a `SetAside`
    calls: int


class Totals(Struct, frozen=True, kw_only=True):
    calls: int  # those that ran
    workload: int
    not_run: int
    unknown: int
    unreported: int  # calls that ran and were judged by their output, since no status is logged
    unblamed: int  # errors with no program to blame
    undated: int  # calls that ran and have no time
    stand_ins: int  # calls that ran and have their file's time, or their run's
    has_whole_lines: bool  # some are calls of a shell, each taken as a whole
    set_aside: list[SetAsideCalls]
    first_call: datetime | None  # that ran
    last_call: datetime | None
    last_logged: datetime | None  # whether it ran or not


class Success(Struct, frozen=True, gc=False):
    """Runs that worked and differ only in their long texts, with one of them as an example."""

    tool_name: str
    tool_type: ToolType
    subcommand: str
    argv: tuple[str, ...]
    parameters: tuple[str, ...]
    first: datetime | None
    last: datetime | None
    is_helped: bool = False  # a pipe or a variable may have answered a prompt


class Session(Struct, frozen=True, eq=False, kw_only=True, gc=False):
    agent: str
    id: str
    start: datetime | None
    projects: list[str]
    tools: list[str]  # of those asked about, the ones that ran in it


class Wanted(Struct, frozen=True, kw_only=True):
    """Which successes to load: those with one of the words or subcommands, each with its tool."""

    words: set[tuple[str, str]]
    subcommands: set[tuple[str, str]]
    verbs: set[str]  # a program's subcommand must start with one
    prompting: set[str]  # the tools that have stopped at a prompt
    fixes: set[str]  # the ids of calls to leave out


class Sighting(Struct, frozen=True, gc=False):
    """The calls in which a command worked, or a file was there."""

    name: str
    calls: int
    first: datetime | None
    last: datetime | None


class History(Struct, frozen=True, kw_only=True):
    """Whether the very form that failed has also worked."""

    worked_ever: bool = False
    worked_before: bool = False  # its first failure
    worked_since: bool = False  # its last failure
