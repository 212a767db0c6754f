"""The verdict on a call: a pure function of that call and the rule book."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import asdict

from logmine.classify.blame.finding import Failure, Finding
from logmine.classify.blame.masked import may_hide_failure
from logmine.classify.blame.masked_by_wording import wording_may_show_failure
from logmine.classify.blame.resolve import Resolver
from logmine.classify.blame.timeouts import find_timeout
from logmine.classify.causes.cause import Cause, cause_of_hit, unexplained
from logmine.classify.invocations import all_alike, judge_invocations
from logmine.classify.line.commands import Line, read_line
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Hit, Search, find_hits
from logmine.classify.rules.output import clean
from logmine.classify.rules.schema import Tier
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category, Invocation, Kind, Misuse, Outcome, SetAside, Verdict
from logmine.shell.paths import FAILS, RUNS, SUCCEEDS

_SET_ASIDE: dict[Status, tuple[Outcome, str]] = {
    Status.PENDING: (Outcome.UNKNOWN, SetAside.NO_RESULT),
    Status.RUNNING: (Outcome.UNKNOWN, Reason.BACKGROUND.value),
    Status.UNREPORTED: (Outcome.UNKNOWN, SetAside.UNREPORTED),
    Status.NOT_RUN: (Outcome.NOT_RUN, Reason.DENIED.value),
}
_UNJUDGED = (Status.NOT_RUN, Status.PENDING)


def classify(call: Call, book: RuleBook) -> Verdict:
    return classify_all([call], book)[0]


def classify_all(calls: Sequence[Call], book: RuleBook) -> list[Verdict]:
    """Take each step for all calls in turn. That suits the CPU cache, and is a third faster."""
    lines = [
        None
        if call.command is None or call.reason is Reason.MALFORMED
        else read_line(call.command, call.shell or "bash", book)
        for call in calls
    ]
    outputs = [clean(call.output) if call.output else b"" for call in calls]
    found = find_hits(list(map(_search, calls, lines, outputs)), book)
    return [
        _shell_verdict(call, line, data, hits) if line else _tool_verdict(call, data, hits, book)
        for call, line, data, hits in zip(calls, lines, outputs, found, strict=True)
    ]


def _search(call: Call, line: Line | None, data: bytes) -> Search | None:
    """None where no message could change the verdict."""
    if not data or call.status in _UNJUDGED:
        return None
    if line is None:
        tool = call.tool or ""
        return Search(data, frozenset((tool, tool.rpartition("__")[0], "@tool")))
    if call.status is Status.SUCCEEDED and not may_hide_failure(line, data, _ending(call, line)):
        return None
    return Search(data, line.names)


def _shell_verdict(call: Call, line: Line, data: bytes, hits: list[Hit]) -> Verdict:
    if call.status in _UNJUDGED:
        return _set_aside(call, line)
    if call.reason is Reason.NOT_STARTED:
        cause = Cause(
            Category.SHELL, Kind.NOT_STARTED, "status.not_started", unexplained(data).evidence
        )
        skipped = all_alike(line, Outcome.NOT_RUN, SetAside.SKIPPED)
        return Verdict(outcome=Outcome.ERROR, invocations=skipped, **asdict(cause))
    if call.status in (Status.TIMED_OUT, Status.RUNNING):
        timeout = find_timeout(call, line, data, hits)
        return _verdict(call, line, timeout) if timeout else _set_aside(call, line)
    is_plain = not hits and line.runs_through and "$?" not in (call.command or "")
    if call.status is Status.SUCCEEDED and is_plain and not wording_may_show_failure(line, data):
        return _healthy(line, all_alike(line, Outcome.OK))
    finding = Resolver(line, data, _ending(call, line), call.exit_code).resolve(hits)
    if call.status is Status.UNREPORTED and not finding.failures:
        return _set_aside(call, line)
    return _verdict(call, line, finding)


@lru_cache(maxsize=256)
def _healthy_tool(tool: str | None) -> Verdict:
    return Verdict(outcome=Outcome.OK, program=tool)


def _ending(call: Call, line: Line) -> int:
    if call.status is Status.FAILED:
        return FAILS
    if call.status is Status.UNREPORTED or call.reason is Reason.PARDONED:
        return RUNS
    return RUNS if line.commands and line.commands[-1].has("@pardoned") else SUCCEEDS


def _verdict(call: Call, line: Line, finding: Finding) -> Verdict:
    logged_success = call.status is Status.SUCCEEDED
    decider: Failure | None = finding.decider
    if decider is None and finding.unblamed is None and finding.failures:
        decider = finding.failures[min(finding.failures)]
    invocations, blamed = judge_invocations(line, finding, decider, logged_success)
    if blamed:
        fields = asdict(blamed)
        del fields["position"], fields["argv"]
        return Verdict(invocations=invocations, **fields)
    if finding.unblamed:
        cause = asdict(finding.unblamed)
        return Verdict(
            outcome=Outcome.ERROR, masked=logged_success, invocations=invocations, **cause
        )
    return _healthy(line, invocations)


def _healthy(line: Line, invocations: tuple[Invocation, ...]) -> Verdict:
    return _of_main_program(line, Outcome.OK, None, invocations)


def _set_aside(call: Call, line: Line) -> Verdict:
    outcome, kind = _why_set_aside(call)
    return _of_main_program(line, outcome, kind, all_alike(line, outcome, kind))


def _of_main_program(
    line: Line, outcome: Outcome, kind: str | None, invocations: tuple[Invocation, ...]
) -> Verdict:
    main = line.main and line.main.identity
    return Verdict(
        outcome=outcome,
        kind=kind,
        program=main.program if main else None,
        subcommand=main.subcommand if main else "",
        invocations=invocations,
    )


def _why_set_aside(call: Call) -> tuple[Outcome, str]:
    outcome, kind = _SET_ASIDE[call.status]
    return outcome, call.reason.value if call.reason else kind


def _tool_precedence(hit: Hit) -> tuple[bool, bool, bool, int, bool]:
    """A tool's first line is its message. What follows often quotes the caller's own text."""
    rule = hit.rule
    own_words = rule.tier is Tier.EXACT and bool(rule.programs)
    return rule.tier is not Tier.USER, not own_words, hit.offset > 0, hit.rank, not rule.programs


def _tool_verdict(call: Call, data: bytes, hits: list[Hit], book: RuleBook) -> Verdict:
    """Judge a built-in or MCP tool, or any call that the harness turned away."""
    if call.status is Status.SUCCEEDED:
        return _healthy_tool(call.tool)
    if call.status in _SET_ASIDE:
        outcome, kind = _why_set_aside(call)
        return Verdict(outcome=outcome, kind=kind, program=call.tool)
    hit = min(hits, key=_tool_precedence, default=None)
    if call.status is Status.TIMED_OUT:
        cause = Cause(Category.OTHER, Kind.TIMEOUT, "status.timed_out")
    elif hit:
        cause = cause_of_hit(hit, data, book, others=hits)
    else:
        cause = unexplained(data)
    if call.reason is Reason.MALFORMED and cause.category is Category.OTHER:
        cause = Cause(Category.INTERFACE, Misuse.INVALID_VALUE, "status.malformed", cause.evidence)
    return Verdict(outcome=Outcome.ERROR, program=call.tool, **asdict(cause))
