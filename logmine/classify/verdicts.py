"""The verdict on a call: a pure function of that call and the rule book."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import asdict

from logmine.classify.causes import Cause, cause_of_hit, unexplained
from logmine.classify.finding import Failure, Finding
from logmine.classify.inquest import Inquest
from logmine.classify.invocations import all_alike, judge_invocations
from logmine.classify.masking import may_hide_failure
from logmine.classify.overhearing import may_be_overheard
from logmine.classify.plan import Plan, plan_line
from logmine.classify.rulebook import RuleBook
from logmine.classify.schema import Tier
from logmine.classify.stalls import find_stall
from logmine.classify.transcript import Hit, Search, clean, find_hits
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category, Invocation, Outcome, Verdict
from logmine.shell.paths import FAILS, RUNS, SUCCEEDS

_SET_ASIDE = {
    Status.PENDING: (Outcome.UNKNOWN, "no_result"),
    Status.RUNNING: (Outcome.UNKNOWN, Reason.BACKGROUND.value),
    Status.UNREPORTED: (Outcome.UNKNOWN, "unreported"),
    Status.NOT_RUN: (Outcome.NOT_RUN, Reason.DENIED.value),
}
_UNJUDGED = (Status.NOT_RUN, Status.PENDING)
# Clients take a final exit 1 of these for an answer, and do not always log that they did.
_PARDONED = frozenset(("grep", "egrep", "fgrep", "rg", "find", "diff", "test", "["))


def classify(call: Call, book: RuleBook) -> Verdict:
    return classify_all([call], book)[0]


def classify_all(calls: Sequence[Call], book: RuleBook) -> list[Verdict]:
    """Each step is taken for all calls in turn: staying in the cache saves a third of the time."""
    plans = [
        None
        if call.command is None or call.reason is Reason.MALFORMED
        else plan_line(call.command, call.shell or "bash", book)
        for call in calls
    ]
    outputs = [clean(call.output) if call.output else b"" for call in calls]
    found = find_hits(list(map(_search, calls, plans, outputs)), book)
    return [
        _shell_verdict(call, plan, data, hits, book) if plan else _tool_verdict(call, data, hits)
        for call, plan, data, hits in zip(calls, plans, outputs, found, strict=True)
    ]


def _search(call: Call, plan: Plan | None, data: bytes) -> Search | None:
    """None where no message could change the verdict."""
    if not data or call.status in _UNJUDGED:
        return None
    if plan is None:
        tool = call.tool or ""
        return Search(data, frozenset((tool, tool.rpartition("__")[0], "@tool")))
    if call.status is Status.SUCCEEDED and not may_hide_failure(plan, data, _ending(call, plan)):
        return None
    return Search(data, plan.names)


def _shell_verdict(call: Call, plan: Plan, data: bytes, hits: list[Hit], book: RuleBook) -> Verdict:
    if call.status in _UNJUDGED:
        return _set_aside(call, plan)
    if call.reason is Reason.NOT_STARTED:
        cause = Cause(
            Category.SHELL, "not_started", "status.not_started", unexplained(data).evidence
        )
        skipped = all_alike(plan, Outcome.NOT_RUN, "skipped")
        return Verdict(outcome=Outcome.ERROR, invocations=skipped, **asdict(cause))
    if call.status in (Status.TIMED_OUT, Status.RUNNING):
        stall = find_stall(call, plan, data, hits)
        return _verdict(call, plan, stall, book) if stall else _set_aside(call, plan)
    is_plain = not hits and plan.runs_through and "$?" not in (call.command or "")
    if call.status is Status.SUCCEEDED and is_plain and not may_be_overheard(plan, data, book):
        return _healthy(plan, all_alike(plan, Outcome.OK))
    finding = Inquest(plan, data, _ending(call, plan), call.exit_code, book).hold(hits)
    if call.status is Status.UNREPORTED and not finding.failures:
        return _set_aside(call, plan)
    return _verdict(call, plan, finding, book)


@lru_cache(maxsize=256)
def _healthy_tool(tool: str | None) -> Verdict:
    return Verdict(outcome=Outcome.OK, program=tool)


def _ending(call: Call, plan: Plan) -> int:
    if call.status is Status.FAILED:
        return FAILS
    if call.status is Status.UNREPORTED or call.reason is Reason.PARDONED:
        return RUNS
    return RUNS if plan.actors and plan.actors[-1].identity.program in _PARDONED else SUCCEEDS


def _verdict(call: Call, plan: Plan, finding: Finding, book: RuleBook) -> Verdict:
    logged_success = call.status is Status.SUCCEEDED
    decider: Failure | None = finding.decider
    if decider is None and finding.unblamed is None and finding.failures:
        decider = finding.failures[min(finding.failures)]
    invocations, blamed = judge_invocations(plan, finding, decider, logged_success, book)
    if blamed:
        fields = asdict(blamed)
        del fields["position"], fields["argv"]
        return Verdict(invocations=invocations, **fields)
    if finding.unblamed:
        cause = asdict(finding.unblamed)
        return Verdict(
            outcome=Outcome.ERROR, masked=logged_success, invocations=invocations, **cause
        )
    return _healthy(plan, invocations)


def _healthy(plan: Plan, invocations: tuple[Invocation, ...]) -> Verdict:
    return _of_main_program(plan, Outcome.OK, None, invocations)


def _set_aside(call: Call, plan: Plan) -> Verdict:
    outcome, kind = _why_set_aside(call)
    return _of_main_program(plan, outcome, kind, all_alike(plan, outcome, kind))


def _of_main_program(
    plan: Plan, outcome: Outcome, kind: str | None, invocations: tuple[Invocation, ...]
) -> Verdict:
    main = plan.main and plan.main.identity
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


def _tool_verdict(call: Call, data: bytes, hits: list[Hit]) -> Verdict:
    """For a built-in or MCP tool, and for any call that the harness turned away."""
    if call.status is Status.SUCCEEDED:
        return _healthy_tool(call.tool)
    if call.status in _SET_ASIDE:
        outcome, kind = _why_set_aside(call)
        return Verdict(outcome=outcome, kind=kind, program=call.tool)
    hit = min(hits, key=_tool_precedence, default=None)
    if call.status is Status.TIMED_OUT:
        cause = Cause(Category.OTHER, "timeout", "status.timed_out")
    elif hit:
        cause = cause_of_hit(hit, data, others=hits)
    else:
        cause = unexplained(data)
    if call.reason is Reason.MALFORMED and cause.category is Category.OTHER:
        cause = Cause(Category.INTERFACE, "invalid_value", "status.malformed", cause.evidence)
    return Verdict(outcome=Outcome.ERROR, program=call.tool, **asdict(cause))
