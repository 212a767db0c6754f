"""What tools told an agent around a failure: a hint, or the very form that then failed."""

import re

from logmine.grammar.words import asks_for_help
from logmine.records.verdict import Misuse
from logmine.recovery.attempts import Attempt, job_of
from logmine.recovery.knowledge import reads_as
from logmine.recovery.search import Thread, issued_together

_LINES_BELOW = 12  # of the line that states the cause
_MOST_CALLS = 150  # that are looked back over
_LONGEST_LINE = 170
_DENIAL = re.compile(r"(?i)\b(?:no|not|never|don't|unknown|unrecogni[sz]ed|removed|instead of)\b")


def hint_in(output: str, message: str) -> str:
    """The first line, from the message on, that tells its reader what to do."""
    start = output.find(message[:60]) if message else -1
    for line in output[start : start + 2000].split("\n")[:_LINES_BELOW] if start >= 0 else ():
        if line.lower().startswith(("usage", "options:", "flags:", "commands:")):
            break  # a help text advises on everything
        if reads_as("advice", line[:600]) and not reads_as("pointer", line[:600]):
            return " ".join(line.split())[:_LONGEST_LINE]
    return ""


def taught_by(failed: Attempt, thread: Thread) -> tuple[str, ...]:
    """The id, command and line of an earlier output that showed the rejected verb or flag."""
    run, token = failed.run, failed.run.token or ""
    if (
        run.kind not in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)
        or token not in failed.words
    ):
        return ()
    for call, verdict in reversed(thread[max(failed.place - _MOST_CALLS, 0) : failed.place]):
        if verdict.token == token and verdict.program == run.program:
            break  # an earlier failure has the source, and its own message repeats the form
        if (
            token not in call.output
            or token in (call.command or "")
            or issued_together(call, failed.call)
        ):
            continue
        command = re.escape(f"{run.program} {run.subcommand}".strip())
        between = " " if run.kind == Misuse.UNKNOWN_SUBCOMMAND else r" (?:[^`|;&\n]{0,80}[ \[])?"
        own = [each for each in verdict.invocations if each.program == run.program]
        is_help = bool(own) and all(
            asks_for_help(e.argv) and e.subcommand == run.subcommand for e in own
        )
        start = rf"(?<![\w-]){command}{between}" + r"|^ +(?:-\w, )?" * is_help
        shows_it = re.compile(rf"(?:{start}){re.escape(token)}(?![\w-])").search
        for line in (line[:400] for line in call.output.split("\n") if token in line):
            if shows_it(line) and not _DENIAL.search(line):
                main = [each for each in verdict.invocations if each.program == verdict.program]
                source = job_of(call, next(iter(own or main), verdict)) + " --help" * is_help
                return call.id, source, line.strip()[:_LONGEST_LINE]
    return ()
