"""What a verification found."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from logmine.records.forms import CallGroup
from logmine.records.scope import Scope

HINT = "logmine verify --help"  # for an error


class FormStatus(StrEnum):
    """In the order in which forms are listed."""

    BROKEN = "broken"
    FIXED = "fixed"
    STILL_REJECTED = "still_rejected"
    UNDECIDED = "undecided"


class Basis(StrEnum):
    PARSER = "parser"  # the build's own parser answered
    HELP = "help"  # its help text was read
    SCHEMA = "schema"  # an MCP server's schema was applied


class Form(Struct, frozen=True, kw_only=True):
    subcommand: str  # the valid path before the token
    token: str
    status: FormStatus
    calls: int
    basis: Basis | None  # none if it is undecided
    kind: str | None  # how it failed in the logs; none if it worked there
    reason: str
    example: str | None  # the id of one of its calls; a file of forms has none
    fails_gate: bool
    subcommands: list[str]  # several if they all lost this flag


# The calls of each form, by its subcommand, token and status.
GroupsByForm = Mapping[tuple[str, str, FormStatus], Sequence[CallGroup]]


class Forecast(Struct, frozen=True, kw_only=True):
    """The errors if the same calls were made again. A call counts once, whatever its forms."""

    errors: int
    error_rate: float | None
    fixed: int
    broken: int


class Saved(Struct, frozen=True, kw_only=True):
    path: str
    forms: int
    accepted: int
    added: int
    changed: int  # forms that have another answer than they had in the file


class Verification(Struct, frozen=True, kw_only=True):
    tool: str
    calls: int | None
    errors: int | None
    error_rate: float | None
    forecast: Forecast | None  # it takes logs, and a run to the end
    forms: list[Form]
    still_accepted: int  # forms that worked before and work now, which are not listed
    asked: list[str]  # the build, the parser or the file of schemas
    file: str | None  # of forms, if the build was held to one instead of to logs
    saved: Saved | None = None
    stopped: str | None  # why the build or the parser was not asked about every form
    dry_run: bool
    probes: list[list[str]]  # the arguments of each start of the build
    scope: Scope | None
