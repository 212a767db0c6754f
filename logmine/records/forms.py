"""What agents typed to one tool, with the calls that are alike counted together."""

from msgspec import Struct

from logmine.records.verdict import Category, Outcome


class Typed(Struct, frozen=True, kw_only=True):
    """An invocation of a program, or a call of an MCP tool, and how it went."""

    outcome: Outcome
    failed: bool  # it counts as an error
    category: Category | None = None
    kind: str | None = None
    token: str | None = None
    subcommand: str = ""  # for an MCP server, the name of its tool
    argv: tuple[str, ...] = ()
    arguments: str | None = None  # of an MCP tool, as JSON
    parameters: tuple[str, ...] = ()  # their names
    message: str = ""  # with which the tool rejected the call

    @property
    def worked(self) -> bool:
        """Failing tests, too, show that the tool took the call."""
        return self.outcome is Outcome.OK or self.category is Category.WORKLOAD

    @property
    def rejected(self) -> bool:
        return self.category is Category.INTERFACE


class ExampleCall(Struct, frozen=True, kw_only=True):
    """One call of a group."""

    id: str
    command: str | None = None
    shell: str | None = None
    argvs: tuple[tuple[str, ...], ...] = ()  # with their values, one for each invocation
    output: str = ""  # an export may leave it out
    output_chars: int = 0
    evidence: str | None = None  # the line that shows its failure


class CallGroup(Struct, frozen=True, kw_only=True):
    """Calls that ran, typed the same forms, and ended in the same way."""

    calls: int
    failed: bool
    invocations: tuple[Typed, ...]
    examples: tuple[ExampleCall, ...]  # a few, the simplest first
