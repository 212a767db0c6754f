"""Where an agent learned a form that was then rejected: in the output of an earlier call."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.analysis.remedies.purpose import label_of
from logmine.analysis.retries.threads import Step, Thread, issued_together
from logmine.grammar.words import asks_for_help
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Misuse, Verdict

_MOST_CALLS = 150  # that are looked back over
_LONGEST_LINE = 160
_DENIAL = re.compile(r"(?i)\b(?:no|not|never|don't|unknown|unrecogni[sz]ed|removed|instead of)\b")


def origin(failure: Step, thread: Thread, place: int) -> Iterator[Remedy]:
    run, token = failure.lead, failure.lead.token
    if run.kind not in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG):
        return
    if not token or token not in (word.partition("=")[0] for word in failure.argv):
        return
    command = re.escape(f"{run.program} {run.subcommand}".strip())
    between = " " if run.kind == Misuse.UNKNOWN_SUBCOMMAND else r" (?:[^`|;&\n]{0,80}[ \[])?"
    whole = rf"{re.escape(token)}(?![\w-])"
    spelled_out = re.compile(rf"(?<![\w-]){command}{between}{whole}")
    listed = re.compile(rf"^ +(?:-\w, )?{whole}")
    for call, verdict in reversed(thread[max(place - _MOST_CALLS, 0) : place]):
        if verdict.token == token and verdict.program == run.program:
            return  # an earlier failure has the origin, and its own message repeats the form
        if (
            token not in call.output
            or token in (call.command or "")
            or issued_together(call, failure.call)
        ):
            continue
        is_its_help = _is_help_of(failure, verdict)
        for line in (line[:400] for line in call.output.split("\n") if token in line):
            is_shown = spelled_out.search(line) or (is_its_help and listed.match(line))
            if is_shown and not _DENIAL.search(line):
                source = _source(Step(call, verdict, verdict), run.program)
                yield Remedy(
                    Action.CORRECT_TEXT, source, id=call.id, quote=line.strip()[:_LONGEST_LINE]
                )
                return


def _is_help_of(failure: Step, verdict: Verdict) -> bool:
    runs = [run for run in verdict.invocations if asks_for_help(run.argv)]
    wanted = failure.lead.program, failure.lead.subcommand
    return bool(runs) and all((run.program, run.subcommand) == wanted for run in runs)


def _source(step: Step, program: str | None) -> str:
    """The command that printed it: the tool itself if it ran, or else the line's main program."""
    runs = step.verdict.invocations
    for wanted in (program, step.verdict.program):
        for run in (run for run in runs if run.program == wanted):
            files = [word for word in run.argv[1:] if word.endswith((".md", ".txt"))][:1]
            extra = ["--help"] if asks_for_help(run.argv) else files
            return " ".join([label_of(step._replace(lead=run)), *extra])
    return label_of(step)
