"""Advice on judged calls, with no store: this stands in for the queries that load its input."""

from datetime import UTC, datetime
from functools import cache
from types import SimpleNamespace

from msgspec.structs import asdict

from logmine.advice.causes import by_cause
from logmine.advice.history import background_of, forms_of, in_the_same_form, wanted_successes
from logmine.advice.lessons import find_lessons
from logmine.advice.operations import MIN_ATTEMPTS, burden_of
from logmine.classify.rules.book import load_rulebook
from logmine.records.recovery import Failure
from logmine.records.tally import Success
from logmine.records.use import ToolType, Use
from logmine.records.verdict import Invocation, Outcome
from logmine.recovery.threads import recoveries_in
from logmine.render.suggestions import agents_block, regression_cases, suggestions_of, unsolved_of

book = cache(load_rulebook)


def _use(call, run):
    fields = {name: value for name, value in asdict(run).items() if name != "invocations"}
    server, _, name = call.tool.rpartition("__")
    if isinstance(run, Invocation):
        fields |= {"tool_type": ToolType.PROGRAM, "tool_name": run.program}
    elif server:
        fields |= {"tool_type": ToolType.SERVER, "tool_name": server, "subcommand": name}
    else:
        fields |= {"tool_type": ToolType.SHELL if call.shell else ToolType.TOOL}
        fields |= {"tool_name": call.tool}
    names = "id call_id agent session_id project tool command parameters arguments target"
    time = call.started_at and datetime.fromtimestamp(call.started_at / 1000, UTC)
    return Use(**fields, **{name: getattr(call, name) for name in names.split()}, started_at=time)


def failures_of(threads):
    found = []
    for thread in threads:
        recoveries = recoveries_in(thread, book())
        for call, verdict in thread:
            for recovery in (each for each in recoveries.get(call.id, ()) if each.is_primary):
                runs = [run for run in verdict.invocations if run.outcome is Outcome.ERROR]
                run = next((run for run in runs if run.program == recovery.program), verdict)
                found.append(Failure(_use(call, run), recovery))
    return sorted(found, key=lambda each: (each.use.started_at, each.use.id))


def advice_on(threads, tool=None, min_attempts=MIN_ATTEMPTS):
    threads = list(threads)
    failures = failures_of(threads)
    judged = [pair for thread in threads for pair in thread]
    fixes = wanted_successes({}, failures).fixes
    worked = [
        _use(call, run)
        for call, verdict in judged
        for run in verdict.invocations or [verdict]
        if run.outcome is Outcome.OK
    ]
    successes = [
        Success(u.tool_name, u.tool_type, u.subcommand, u.argv, u.parameters, *[u.started_at] * 2)
        for u in worked
        if u.id not in fixes
    ]
    groups, alike = by_cause(failures), in_the_same_form(forms_of(failures), successes)
    background = background_of(groups, alike, [], 0, {use.tool_name for use in worked})
    lessons = find_lessons(groups, background, is_named=bool(tool), min_attempts=min_attempts)
    errors, calls = [e for e in failures if e.use.failed], sum(its.ran for _, its in judged)
    suggestions = suggestions_of(lessons, tool)
    notes = [each.agent_note for each in suggestions if each.agent_note and not each.worked_since]
    return SimpleNamespace(
        **asdict(burden_of(errors, background.histories, calls, min_attempts)),
        suggestions=suggestions,
        unsolved=list(map(unsolved_of, lessons.unsolved)),
        block=agents_block(tool, notes),
        cases=[
            case
            for pair in zip(lessons.solved, suggestions, strict=True)
            for case in regression_cases(*pair)
        ],
    )
