"""What happened to a line's commands, where the harness, the shell or a wrapper ended it."""

from collections.abc import Sequence

from msgspec import Struct

from logmine.classify.causes.cause import StatedCause, cause_of_hit, cause_of_rule
from logmine.classify.line.commands import Command, Line, main_command
from logmine.classify.line.run import CLOSED_PIPE_EXITS, Run
from logmine.classify.rules.hits import Hit, Output
from logmine.classify.rules.output import clean, line_at
from logmine.classify.rules.patterns import compiled
from logmine.grammar.words import asks_for_help
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category, Kind, Misuse
from logmine.shell.flow import BACKGROUND, FED, PIPED
from logmine.shell.paths import ANYTHING, RUNS, SKIPPED, SUCCEEDS, trace

_LINES_OF_A_REFUSAL = 3
_SIGNALLED = (130, 137, 143)
_STOPPED_PIPELINE = (-1, 255)  # by PowerShell's `Select-Object -First`

# The kinds of message after which the line did not run as it is written.
_UNPARSED = (Kind.SYNTAX, Kind.QUOTING, Kind.HEREDOC, Kind.JOINED_LINES)


class FailedStep(Struct, frozen=True, gc=False):
    command: Command
    cause: StatedCause
    layer: int = -1  # the wrapper that complained; -1 is the program itself


class Finding(Struct, frozen=True, gc=False):
    fates: list[int]  # what each step may have done, in the bits of `shell.paths`
    failures: dict[int, FailedStep]  # by step
    decider: FailedStep | None = None  # gave the line its failing status
    unblamed: StatedCause | None = None  # why the line failed, if no command can be blamed
    suspects: frozenset[int] = frozenset()


def failing_noise(call: Call, line: Line, output: Output) -> Hit | None:
    """A hook's message that may explain the exit status, or that is a command's only output."""
    for hit in output.noise:
        if call.status is Status.FAILED and (call.exit_code or 1) in hit.rule.exit_codes:
            return hit
        workers = {command.program for command in line.commands if not command.has("@plumbing")}
        if hit.captures.get("program") in workers and not output.data.strip():
            return hit
    return None


def _stopped_by(failure: FailedStep, before: int, line: Line, *, decides: bool = True) -> Finding:
    """The line ended with this failure. `before` is what the earlier steps may have done."""
    step, size = failure.command.step, len(line.flow.commands)
    fates = [before] * step + [SKIPPED] * (size - step)
    return Finding(fates, {step: failure}, failure if decides else None)


def failure_outside(cause: StatedCause, line: Line, finding: Finding | None = None) -> Finding:
    """No command is blamed. `finding` is what the commands did, if they were started at all."""
    steps = range(len(line.flow.commands))
    if finding is None or cause.kind == Kind.NOT_STARTED:
        return Finding([SKIPPED for _ in steps], {}, None, cause)
    suspects = frozenset(() if cause.kind == Kind.HARNESS else steps)
    return Finding(finding.fates, {}, None, cause, suspects)


def find_killed_shell(call: Call, run: Run) -> Finding | None:
    """`pkill -f NAME` also ends the shell that runs it, whose own command line holds NAME."""
    line = run.line
    for rule in line.book.by_exit_code.get(call.exit_code or 0, ()):
        if rule.kind != Kind.KILLED or not rule.command:
            continue
        match = next(compiled(rule.command).matches(clean(call.command or "")), None)
        name = match and match.captures.get("program")
        killer = next((command for command in line.commands if command.program == name), None)
        if killer and not _went_on(killer, run):
            before = SUCCEEDS if line.runs_through else ANYTHING
            return _stopped_by(FailedStep(killer, cause_of_rule(rule)), before, line)
    return None


def _went_on(killer: Command, run: Run) -> bool:
    """Whether there is output that only a later command can have printed."""
    earlier = [command for command in run.line.commands if command.step < killer.step]
    is_quiet = all(command.has("@silent") or command.step in run.echoed for command in earlier)
    has_output = bool(run.printed().strip(b"\n"))
    return max(run.echoed, default=-1) > killer.step or (is_quiet and has_output)


def is_harmless_status(call: Call, line: Line, output: Output) -> bool:
    """Whether a failing status comes of what the agent asked for, and shows no failure."""
    programs = [command.program for command in line.commands]
    if call.exit_code in _SIGNALLED:  # `serve & ...; kill $!; wait`
        return programs[-1:] == ["wait"] and not {"kill", "pkill"}.isdisjoint(programs)
    if any(command.setting & PIPED for command in line.commands):
        is_cut = call.shell == "powershell" and " -first " in output.command.lower()
        is_signal = call.exit_code in (_STOPPED_PIPELINE if is_cut else CLOSED_PIPE_EXITS)
        return is_signal or (
            line.flow.relays_status
            and any(hit.rule.kind == Kind.CLOSED_PIPE for hit in output.noise)
        )
    argv = line.commands[0].argv if len(programs) == 1 else ()
    return len(argv) == 2 and asks_for_help(argv) and output.data.lower().startswith(b"usage")


def signing_wrapper(line: Line, data: bytes) -> tuple[Command, int] | None:
    """The command and layer of a wrapper whose own name starts a short output."""
    for command in line.commands:
        for layer, wrapper in enumerate(command.wrappers):
            name, first = wrapper.program, line_at(data, 0)
            signatures = (f"{name}: ", f"[{name}] ", f"try '{name} ", f"{name} error")
            if first.lower().startswith(signatures):
                is_whole = data.strip().count(b"\n") < _LINES_OF_A_REFUSAL
                return (command, layer) if is_whole and not line.book.is_aside(first) else None
    return None


def find_timeout(call: Call, run: Run, hits: list[Hit]) -> Finding | None:
    """None for a line that went on in the background, with no prompt in sight."""
    if call.status is Status.RUNNING and call.reason is not Reason.TIMEOUT:
        return None
    cause = _prompt(run, hits)
    if cause is None and call.status is Status.RUNNING:
        return None
    cause = cause or StatedCause(Category.OTHER, Kind.TIMEOUT, "status.timed_out")

    line, size = run.line, len(run.regions)
    after = max(run.echoed, default=-1)
    before = min((step for step in run.not_echoed if step > after), default=size)
    waiting = [c for c in line.commands if after < c.step < before and not c.setting & BACKGROUND]
    slow = [command for command in waiting if not command.has("@utility")]
    if cause.category is Category.OTHER:
        slow = [each for each in slow if each.has("@runner") or each.has("@remote")] or slow
    slow = [command for command in slow if not command.has("@report")] or slow
    suspects = slow or [
        command
        for command in waiting
        if not command.setting & FED
        and (not command.has("@plumbing") or command.program in ("sleep", "wait"))
    ]
    first = suspects[0].step if suspects else 0
    allowed = [SUCCEEDS | SKIPPED if step < first else ANYTHING for step in range(size)]
    paths = trace(line.flow, allowed, RUNS)
    fates = (paths.fates if paths else allowed)[:first] + [ANYTHING] * (size - first)
    if len({command.program for command in suspects}) != 1:
        return Finding(fates, {}, None, cause, frozenset(command.step for command in suspects))
    failure = FailedStep(suspects[0], cause)
    return Finding(fates, {first: failure}, failure)


def _prompt(run: Run, hits: list[Hit]) -> StatedCause | None:
    for hit in hits:
        if hit.rule.kind == Misuse.NEEDS_TERMINAL:
            return cause_of_hit(hit, run)
    last = line_at(run.data, run.data.rstrip().rfind(b"\n") + 1)
    if run.line.book.phrase("prompt").occurs_in(last.encode()):
        return StatedCause(Category.INTERFACE, Misuse.NEEDS_TERMINAL, "status.prompt", last)
    return None


def find_broken_line(run: Run, hits: list[Hit], failed: bool) -> Finding | None:
    line = run.line
    for hit in sorted(hits, key=lambda hit: not hit.rule.command):  # the narrower rules first
        if hit.rule.category is not Category.SHELL or hit.rule.kind not in _UNPARSED:
            continue
        flawed = [command for command in line.commands if command.source.flawed]
        heredocs = [command for command in line.commands if "<<" in command.source.redirections]
        is_first = not run.data[: hit.offset].strip()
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
        cause = cause_of_hit(hit, run)
        if broken is None:
            return Finding([ANYTHING] * len(run.regions), {}, None, cause)
        # An open heredoc swallows the rest and runs. Otherwise nothing on the broken line runs,
        # and whether earlier lines do depends on the shell.
        if hit.rule.kind == Kind.JOINED_LINES or (hit.rule.kind == Kind.HEREDOC and not failed):
            before = SUCCEEDS
        else:
            before = SKIPPED if is_first else ANYTHING
        return _stopped_by(FailedStep(broken, cause), before, line, decides=failed)
    return None


def _is_about_a_script(hit: Hit, line: Line, is_first: bool) -> bool:
    """Whether the message comes from a script that the line ran, or a log that it showed."""
    is_in_a_file = hit.line.partition(":")[0].endswith(".sh")
    return is_in_a_file or not (is_first or line.names.isdisjoint(("@runner", "@display")))


def _served_by(command: Command, line: Line) -> Command:
    """The command that uses a heredoc: the tool, not `cat`, in `tool "$(cat <<END ...)"`."""
    outer = (c for c in line.commands if c.step > command.step and c.order < command.order)
    return next(outer, command)


def _riskiest(commands: Sequence[Command]) -> Command | None:
    """Where the split found no flaw, prefer a command that has quotes or brackets."""
    risky = [command for command in commands if any(c in command.source.text for c in "`'\"(")]
    return main_command(risky or commands)
