"""One agent's calls in order, as each tool that failed among them sees them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from logmine.records.call import Call
from logmine.records.use import ToolType, Use, blamed_argv, leads_of
from logmine.records.verdict import Invocation, Judgement, Outcome, Verdict

Thread = Sequence[tuple[Call, Verdict]]
"""The calls of one session or subagent. A subagent sees neither its parent's nor its siblings'."""


class Step(NamedTuple):
    """A call in which one tool ran."""

    call: Call
    verdict: Verdict
    lead: Judgement  # the tool's own: the verdict, or one of its invocations

    @property
    def argv(self) -> tuple[str, ...]:
        """Empty unless the tool is a program."""
        return self.lead.argv if isinstance(self.lead, Invocation) else ()

    def use(self, run: Judgement | None = None) -> Use:
        """As the store would give it, for the lead or for another of the program's invocations."""
        call, fields = self.call, asdict(run or self.lead)
        tool_type = ToolType.PROGRAM
        if fields.pop("invocations", None) is not None:
            _, _, name = (call.tool or "").removeprefix("mcp__").partition("__")
            tool_type = ToolType.SERVER if name else ToolType.TOOL
            if call.command is not None:
                tool_type, fields["argv"] = ToolType.SHELL, blamed_argv(self.verdict)
            elif name:
                fields["subcommand"] = name
        return Use(
            id=call.id,
            call_id=call.call_id,
            agent=call.agent,
            session_id=call.session_id,
            tool=call.tool or "",
            tool_type=tool_type,
            command=call.command,
            parameters=call.parameters,
            arguments=call.arguments,
            target=call.target,
            **fields,
        )

    def invocations(self) -> list[Invocation]:
        """All those of the program; none if the tool is not a program."""
        if self.lead is self.verdict:
            return []
        return [each for each in self.verdict.invocations if each.program == self.lead.program]


def threads_of(judged: Iterable[tuple[Call, Verdict]]) -> Iterator[Thread]:
    threads = defaultdict(list)
    for pair in judged:
        threads[pair[0].agent, pair[0].session_id, pair[0].subagent_id].append(pair)
    for thread in threads.values():
        thread.sort(key=lambda pair: (pair[0].started_at is None, pair[0].started_at, pair[0].id))
        yield thread


def steps_of_failing_tools(thread: Thread) -> Iterator[list[Step]]:
    errors = [pair for pair in thread if pair[1].outcome is Outcome.ERROR]
    tools = {_tool_of(call) for call, verdict in errors if verdict.failed}
    programs = {run.program for _, verdict in errors for run in verdict.invocations if run.failed}
    steps: dict[tuple[bool, str | None], list[Step]] = defaultdict(list)
    for call, verdict in thread if errors else ():
        if verdict.ran and (tool := _tool_of(call)) in tools:
            steps[False, tool].append(Step(call, verdict, verdict))
        if runs := [run for run in verdict.invocations if run.program in programs]:
            for program, lead in leads_of(runs).items():
                if lead.ran and program is not None:
                    steps[True, program].append(Step(call, verdict, lead))
    yield from steps.values()


def issued_together(one: Call, other: Call) -> bool:
    return one.message_id is not None and one.message_id == other.message_id


def _tool_of(call: Call) -> str:
    """An MCP tool is searched with its whole server, since a retry may name another tool."""
    return "__".join((call.tool or "").split("__")[:2])
