"""The verdict on a call: a pure function of that call and the rule book."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress
from operator import not_

from msgspec.structs import asdict, replace

from logmine.classify.blame.findings import (
    Finding,
    failing_noise,
    failure_outside,
    find_killed_shell,
    find_timeout,
    is_harmless_status,
    signing_wrapper,
)
from logmine.classify.blame.masked import may_hide_failure
from logmine.classify.blame.masked_by_wording import wording_may_show_failure
from logmine.classify.blame.resolve import Resolver
from logmine.classify.causes.cause import StatedCause, cause_of_hit
from logmine.classify.causes.evidence import telling_line
from logmine.classify.invocations import error_fields, invocations_of, outcome_in
from logmine.classify.line.commands import Line, read_line
from logmine.classify.line.rewrites import line_as_logged, line_as_shown
from logmine.classify.line.run import run_of
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Output, find_hits
from logmine.classify.rules.output import clean
from logmine.classify.rules.schema import ANY_PROGRAM
from logmine.classify.tools.failures import cause_of_failure, tool_output
from logmine.records.call import Call, Reason, Status, is_mcp
from logmine.records.verdict import Category, Invocation, Kind, Outcome, SetAside, Verdict
from logmine.shell.paths import FAILS, RUNS, SUCCEEDS

_SET_ASIDE: dict[Status, tuple[Outcome, str]] = {
    Status.PENDING: (Outcome.UNKNOWN, SetAside.NO_RESULT),
    Status.RUNNING: (Outcome.UNKNOWN, Reason.BACKGROUND.value),
    Status.UNREPORTED: (Outcome.UNKNOWN, SetAside.UNREPORTED),
    Status.NOT_RUN: (Outcome.NOT_RUN, Reason.DENIED.value),
}
_UNFLAGGED = (Status.SUCCEEDED, Status.UNREPORTED)


def classify(call: Call, book: RuleBook) -> Verdict:
    return classify_all([call], book)[0]


def classify_all(calls: Sequence[Call], book: RuleBook) -> list[Verdict]:
    """Over half of all calls are a tool's plain success, which needs no look."""
    is_plain = [c.status is Status.SUCCEEDED and c.command is None and not c.output for c in calls]
    others = iter(_verdicts(list(compress(calls, map(not_, is_plain))), book))
    pairs = zip(calls, is_plain, strict=True)
    return [_healthy_tool(call.tool) if plain else next(others) for call, plain in pairs]


def _verdicts(calls: Sequence[Call], book: RuleBook) -> list[Verdict]:
    """Take each step for all calls in turn. That suits the CPU cache, and is a third faster."""
    lines = [_line(call, book) for call in calls]
    outputs = list(map(_output, calls, lines))
    find_hits([output for output in outputs if output.names], book)
    return [
        _shell_verdict(call, line, output) if line else _tool_verdict(call, output, book)
        for call, line, output in zip(calls, lines, outputs, strict=True)
    ]


def _is_judged(call: Call) -> bool:
    if call.status is Status.UNREPORTED:
        return call.reason is not Reason.UNSEEN
    return call.status not in (Status.NOT_RUN, Status.PENDING)


def _line(call: Call, book: RuleBook) -> Line | None:
    if call.command is None or call.reason is Reason.MALFORMED:
        return None
    shell = call.shell or "bash"
    typed = read_line(call.command, shell, book)
    if call.executed_command and _is_judged(call):
        return line_as_logged(typed, call.executed_command, shell)
    return typed


def _output(call: Call, line: Line | None) -> Output:
    """It names the programs whose rules to try: none where no message could change the verdict."""
    data = tool_output(call.output) if call.command is None else clean(call.output)
    if not data or not _is_judged(call):
        names: frozenset[str] = frozenset()
    elif line is None:
        names = frozenset((call.tool or "", (call.tool or "").rpartition("__")[0], "@tool"))
    elif call.status in _UNFLAGGED and not may_hide_failure(line, data, _ending(call, line)):
        names = frozenset()
    else:
        names = line.names or frozenset([ANY_PROGRAM])
    is_flagged = call.command is None or call.status not in _UNFLAGGED or "$?" in call.command
    return Output(data, call.command or "", names, is_flagged)


def _shell_verdict(call: Call, line: Line, output: Output) -> Verdict:
    if output.names and (shown := line_as_shown(line, output.data)):
        verdict = _line_verdict(call, shown, output)
        if verdict.outcome is Outcome.ERROR and verdict.program in shown.names - line.names:
            return verdict
    return _line_verdict(call, line, output)


def _line_verdict(call: Call, line: Line, output: Output) -> Verdict:
    is_judged = _is_judged(call)
    if is_judged and _is_healthy(call, line, output):
        return _alike(line, Outcome.OK)
    finding = _finding(call, line, output) if is_judged else None
    if finding is None:
        return _alike(line, *_why_set_aside(call))
    masked, failures, decider = call.status is Status.SUCCEEDED, finding.failures, finding.decider
    if failures and not (decider or finding.unblamed):
        decider = failures[min(failures)]
    runs = invocations_of(line, partial(outcome_in, finding), failures, None if masked else decider)
    if decider:
        return Verdict(masked=masked, invocations=runs, **error_fields(decider, line.book))
    if cause := finding.unblamed:
        return Verdict(outcome=Outcome.ERROR, masked=masked, invocations=runs, **asdict(cause))
    return _of_main_program(line, Outcome.OK, None, runs)


def _is_healthy(call: Call, line: Line, output: Output) -> bool:
    """A quick test that settles most calls: every command ran, and nothing speaks of a failure."""
    if output.is_flagged or output.hits or not line.runs_through:
        return False
    if output.names and wording_may_show_failure(line, output.data, _ending(call, line)):
        return False
    return not (failing_noise(call, line, output) or signing_wrapper(line, output.data))


def _finding(call: Call, line: Line, output: Output) -> Finding | None:
    """None for a line that is still running."""
    run, hits = run_of(line, output.data), output.hits
    if call.reason is Reason.NOT_STARTED:
        evidence = output.noise[0].line if output.noise else telling_line(run.data, line.book)
        cause = StatedCause(Category.SHELL, Kind.NOT_STARTED, "status.not_started", evidence)
        return failure_outside(cause, line)
    if call.status is Status.FAILED and call.exit_code and is_harmless_status(call, line, output):
        call = replace(call, status=Status.UNREPORTED, reason=None, exit_code=None)
    if call.status is not Status.TIMED_OUT and (killed := find_killed_shell(call, run)):
        return killed
    if noise := failing_noise(call, line, output):
        finding = Resolver(run, RUNS, None).resolve(hits)  # the status tells nothing
        if finding.failures or finding.unblamed:
            return finding
        return failure_outside(cause_of_hit(noise, run), line, finding)
    if call.status in (Status.TIMED_OUT, Status.RUNNING):
        return find_timeout(call, run, hits)
    is_vague = call.shell == "powershell" and call.exit_code == 1  # its status for any failure
    finding = Resolver(run, _ending(call, line), None if is_vague else call.exit_code).resolve(hits)
    if call.status is Status.UNREPORTED and not (finding.failures or finding.unblamed):
        # In `a && b`, b would have counted had it failed. So it counts here too.
        return Resolver(run, SUCCEEDS, None).resolve([])
    return finding


@lru_cache(maxsize=256)
def _healthy_tool(tool: str | None) -> Verdict:
    return Verdict(outcome=Outcome.OK, program=tool)


def _ending(call: Call, line: Line) -> int:
    if call.status is Status.FAILED:
        return FAILS
    if call.status is Status.UNREPORTED or call.reason is Reason.PARDONED:
        return RUNS
    return RUNS if line.commands and line.commands[-1].has("@pardoned") else SUCCEEDS


def _alike(line: Line, outcome: Outcome, kind: str | None = None) -> Verdict:
    invocations = invocations_of(line, lambda _: (outcome, kind), {})
    return _of_main_program(line, outcome, kind, invocations)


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
    return outcome, call.reason.value if call.reason and call.reason is not Reason.UNSEEN else kind


def _tool_verdict(call: Call, output: Output, book: RuleBook) -> Verdict:
    """Judge a built-in or MCP tool, or any call that the harness turned away."""
    is_masked = call.status is Status.SUCCEEDED
    if not _is_judged(call) or call.status is Status.RUNNING:
        outcome, kind = _why_set_aside(call)
        return Verdict(outcome=outcome, kind=kind, program=call.tool)
    # Of a result with no error flag, a reader keeps the text only if it shows a failure.
    if call.status in _UNFLAGGED and not (call.output and (is_mcp(call) or not is_masked)):
        return _healthy_tool(call.tool)
    cause = cause_of_failure(call, output, book)
    return Verdict(outcome=Outcome.ERROR, program=call.tool, masked=is_masked, **asdict(cause))
