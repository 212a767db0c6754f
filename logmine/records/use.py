"""The unit of every report: a call as it concerns one tool."""

from __future__ import annotations

from datetime import datetime

from logmine.records.verdict import Category, Invocation, Judgement, Outcome


class Use(Judgement, frozen=True, kw_only=True, gc=False):
    """A call that used the tool, counted once however often the tool appears in it.

    The judgement is the tool's own: in `lql list | jq '.['` it is `ok` for lql. For an MCP
    server, `subcommand` is the name of the server's tool.
    """

    id: str
    call_id: str
    agent: str
    session_id: str
    subagent_id: str = ""
    message_id: str | None = None
    project: str | None = None
    model: str | None = None
    version: str | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None
    tool: str = "Bash"
    command: str | None = None
    argv: tuple[str, ...] = ()  # of the invocation that the judgement comes from
    invocations: tuple[Invocation, ...] = ()  # all of this tool's, in order
    commands_in_call: int = 1  # of any program
    parameters: tuple[str, ...] = ()
    target: str | None = None
    exit_code: int | None = None  # of the whole line
    input_chars: int = 0
    output_chars: int = 0
    input_tokens: int = 0  # this call's equal share of its message's usage, so sums count it once
    cached_tokens: int = 0
    output_tokens: int = 0
    output: str = ""  # loaded only for the analyses that ask for it

    @property
    def ran(self) -> bool:
        """Whether it is in the denominator of the error rate."""
        return self.outcome is Outcome.OK or self.outcome is Outcome.ERROR

    @property
    def failed(self) -> bool:
        """Whether it is in the numerator of the error rate."""
        return self.outcome is Outcome.ERROR and self.category is not Category.WORKLOAD

    @property
    def session(self) -> tuple[str, str]:
        return self.agent, self.session_id
