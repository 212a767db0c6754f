"""Attribute a line that the shell could not parse to the command that broke it."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.classify.blame.finding import Failure, Finding
from logmine.classify.causes.cause import cause_of_hit
from logmine.classify.line.commands import Command, Line, main_command
from logmine.classify.rules.hits import Hit
from logmine.records.verdict import Category, Kind
from logmine.shell.paths import ANYTHING, SKIPPED, SUCCEEDS

# The kinds of message after which the line did not run as it is written.
_UNPARSED = (Kind.SYNTAX, Kind.QUOTING, Kind.HEREDOC, Kind.JOINED_LINES)


def find_broken_line(line: Line, data: bytes, hits: list[Hit], failed: bool) -> Finding | None:
    for hit in sorted(hits, key=lambda hit: not hit.rule.command):  # the narrower rules first
        if hit.rule.category is not Category.SHELL or hit.rule.kind not in _UNPARSED:
            continue
        flawed = [command for command in line.commands if command.source.flawed]
        heredocs = [command for command in line.commands if "<<" in command.source.redirections]
        is_first = not data[: hit.offset].strip()
        if hit.rule.kind == Kind.HEREDOC and heredocs:
            broken: Command | None = _served_by(heredocs[-1], line)
        elif hit.rule.kind == Kind.JOINED_LINES:
            signer = hit.captures.get("program")
            if not (broken := next((c for c in line.commands if c.program == signer), None)):
                continue
        elif flawed and (failed or is_first):
            broken = flawed[0]
        elif failed and not _is_about_a_script(hit, line, is_first):
            broken = _riskiest(line.commands)
        else:
            continue
        cause = cause_of_hit(hit, data, line.book)
        steps = range(len(line.flow.commands))
        if broken is None:
            return Finding([ANYTHING for _ in steps], {}, None, cause)
        # An open heredoc swallows the rest and runs. Otherwise nothing on the broken line runs,
        # and whether earlier lines do depends on the shell.
        if hit.rule.kind == Kind.JOINED_LINES or (hit.rule.kind == Kind.HEREDOC and not failed):
            before = SUCCEEDS
        else:
            before = SKIPPED if is_first else ANYTHING
        fates = [before if step < broken.step else SKIPPED for step in steps]
        failure = Failure(broken, cause)
        return Finding(fates, {broken.step: failure}, failure if failed else None)
    return None


def _is_about_a_script(hit: Hit, line: Line, is_first: bool) -> bool:
    """Whether the message comes from a script that the line ran, or a log that it showed."""
    is_in_a_file = hit.line.partition(":")[0].endswith(".sh")
    return is_in_a_file or not (is_first or line.names.isdisjoint(("@runner", "@display")))


def _served_by(command: Command, line: Line) -> Command:
    """The command that uses a heredoc: the tool, not `cat`, in `tool "$(cat <<END ...)"`."""
    outer = (other for other in line.commands[line.commands.index(command) + 1 :])
    return next((other for other in outer if other.order < command.order), command)


def _riskiest(commands: Sequence[Command]) -> Command | None:
    """Where the split found no flaw, prefer a command that has quotes or brackets."""
    risky = [command for command in commands if any(c in command.source.text for c in "`'\"(")]
    return main_command(risky or commands)
