"""Reconstruct a shell call: which commands failed, which ran, and which decided its status."""

from collections.abc import Sequence

from msgspec.structs import replace

from logmine.classify.blame.attribution import Attribution, attribute_hits
from logmine.classify.blame.findings import FailedStep, Finding, find_broken_line, signing_wrapper
from logmine.classify.blame.masked_by_wording import masked_cause, objects, wording_may_show_failure
from logmine.classify.blame.scores import PLACED, SUITED, SUSPECTED, TIED
from logmine.classify.causes.by_wording import refine_by_wording
from logmine.classify.causes.cause import (
    StatedCause,
    cause_by_exit_code,
    cause_by_frames,
    cause_of_hit,
    cause_of_status,
    reason_behind,
    unexplained,
)
from logmine.classify.causes.evidence import cause_line, origin_of_trace
from logmine.classify.line.commands import Command
from logmine.classify.line.run import Run, has_said_yes
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.output import line_at
from logmine.records.verdict import Category, Kind
from logmine.shell.flow import BACKGROUND, REPEATED
from logmine.shell.paths import ANYTHING, FAILS, RUNS, SKIPPED, SUCCEEDS, Paths, trace


class Resolver:
    """Works out which commands of a line ran and failed, one piece of evidence at a time."""

    def __init__(self, run: Run, ending: int, code: int | None) -> None:
        """`ending` is what the whole line may have done: `SUCCEEDS`, `FAILS` or either."""
        self.run, self.line, self.data, self.book = run, run.line, run.data, run.line.book
        self.code, self.failed = code, ending == FAILS
        self.hits: list[Hit] = []
        self.attributions: list[Attribution] = []
        self.failures: dict[int, FailedStep] = {}
        self.allowed = [ANYTHING] * len(run.regions)
        self.ending = RUNS if self.line.flow.relays_status else ending
        paths = trace(self.line.flow, self.allowed, self.ending)
        if paths is None:  # the shell did something that the flow does not describe
            self.ending = RUNS
        self.paths = paths or Paths(self.allowed, [])

    def resolve(self, hits: list[Hit]) -> Finding:
        if broken := find_broken_line(self.run, hits, self.failed):
            return broken
        self._assume(dict.fromkeys(self.run.echoed, SUCCEEDS))
        statuses = self.run.statuses.items()
        self._assume({step: FAILS | SKIPPED for step, code in statuses if code})
        self.hits, self.attributions = hits, attribute_hits(hits, self._run()) if hits else []
        if aborted := self._aborted():
            return aborted
        self._assume(dict.fromkeys(self.run.not_echoed, SKIPPED))
        ambiguous = [found for found in self.attributions if not self._blame(found)]
        self._blame_by_printed_status()
        if not self.failures and (signed := signing_wrapper(self.line, self.data)):
            self._blame_wrapper(*signed)
        if self.failed:
            return self._decide(ambiguous)
        if ambiguous and not self.failures:  # a hidden failure that fits several programs
            return self._unblamed(ambiguous[0].commands, cause_of_hit(ambiguous[0].hit, self.run))
        if not self.failures and wording_may_show_failure(self.line, self.data, self.ending):
            self._blame_by_wording()
        return self._finding()

    def _assume(self, facts: dict[int, int]) -> bool:
        """Record what some steps did, unless that contradicts what is known."""
        if not facts:
            return True
        allowed = self.allowed.copy()
        for step, fate in facts.items():
            allowed[step] &= fate
        paths = trace(self.line.flow, allowed, self.ending)
        if paths:
            self.allowed, self.paths = allowed, paths
        return paths is not None

    def _suspects(self) -> list[Command]:
        if not self.failed:
            return []
        deciders = [each for each in self.line.commands if each.step in self.paths.deciders]
        if any(command.program == "wait" for command in deciders):
            jobs = [command for command in self.line.commands if command.setting & BACKGROUND]
            deciders = [command for command in jobs if not command.has("@utility")] or deciders
        if self.ending == FAILS and deciders:
            return deciders
        return [command for command in self.line.commands if self.paths.fates[command.step] & FAILS]

    def _run(self) -> Run:
        """With what is known so far of which steps failed."""
        suspects = frozenset(command.step for command in self._suspects())
        suspects |= {step for step, code in self.run.statuses.items() if code}
        may_fail = frozenset(step for step, fate in enumerate(self.paths.fates) if fate & FAILS)
        return replace(self.run, suspects=suspects, may_fail=may_fail)

    def _blame(self, found: Attribution) -> bool:
        """Record the failure; False if the message fits different programs equally well."""
        commands = [command for command in found.commands if self.paths.fates[command.step] & RUNS]
        if found.score < TIED:
            if any(command.step in self.failures for command in commands):
                return True  # more about a failure that is known
            if len({command.program for command in commands}) > 1:
                return False
            commands = self._rank_runs(commands)
        for command in commands:
            if command.step in self.failures:
                continue
            exited_zero = not self.failed and self.paths.fates[command.step] & RUNS == SUCCEEDS
            if self._assume({command.step: FAILS}) or (exited_zero and not self.failures):
                self._record_message(found, command)
                break
        return True

    def _blame_by_printed_status(self) -> None:
        for command in self.line.commands:
            code = self.run.statuses.get(command.step)
            # Behind `&&`, the status may be that of an earlier command.
            has_failed = code and self.paths.fates[command.step] == FAILS
            if has_failed and command.step not in self.failures and not command.has("@predicate"):
                self._record(command, cause_of_status(command, code, self.run))

    def _blame_wrapper(self, command: Command, layer: int) -> None:
        message = line_at(self.data, 0)
        if (self.failed or objects(message)) and self._assume({command.step: FAILS}):
            self._record(command, unexplained(message), layer)

    def _blame_by_wording(self) -> None:
        run = self._run()
        for command in self.line.commands:
            cause = masked_cause(command, run)
            if cause and self._assume({command.step: FAILS}):
                self._record(command, cause)

    def _rank_runs(self, commands: list[Command]) -> list[Command]:
        """Of several runs of one program that fit a message alike, the likeliest first."""
        best = next((c for c in self.attributions if any(a in c.commands for a in commands)), None)
        if best is None:
            return commands
        is_pointed = best.score > PLACED + SUSPECTED + SUITED * bool(best.hit.rule.programs)
        is_early = is_pointed or not self.data[: best.hit.offset].strip()
        return sorted(
            commands if is_early else commands[::-1],
            key=lambda command: (
                not self.paths.fates[command.step] & FAILS,
                command not in best.commands,
                command.has("@report"),
            ),
        )

    def _record_message(self, found: Attribution, command: Command) -> FailedStep:
        """One message may show who failed, another why, and a third that it was the wrapper."""
        own = [other for other in self.attributions if command in other.commands]
        hit = own[0].hit if len(own[0].commands) > 1 and own[0].score < TIED else found.hit
        hit = reason_behind(hit, self.hits, command, self.data)
        layer = found.layer
        if layer < 0 and found.score < TIED and hit.rule.category is not Category.WORKLOAD:
            layer = max(other.layer for other in own)
        has_started = layer >= 0 and origin_of_trace(self.data, command.program)
        if has_started or layer >= len(command.wrappers):
            layer = -1
        decides = self.failed and command.step in self.paths.deciders and layer < 0
        cause = cause_by_exit_code(hit, command, self.code, self.run) if decides else None
        if cause is None and layer < 0 and hit.rule.id in self.book.built_in:
            cause = cause_by_frames(hit, command, self.data)
        cause = cause or cause_of_hit(hit, self.run, command.as_layer(layer), self.hits)
        is_settled = decides and self.book.exit_meaning(command.identity.paths, self.code)
        return self._record(command, cause, layer, is_settled=bool(is_settled))

    def _record(
        self, command: Command, cause: StatedCause, layer: int = -1, *, is_settled: bool = False
    ) -> FailedStep:
        if not is_settled:
            cause = refine_by_wording(cause, command.as_layer(layer), self.run)
        evidence = cause_line(cause.evidence, self.run.printed(command, cause.evidence), self.book)
        self.failures[command.step] = FailedStep(command, replace(cause, evidence=evidence), layer)
        return self.failures[command.step]

    def _decide(self, ambiguous: list[Attribution]) -> Finding:
        """Find the command that gave the line its failing status."""
        suspects = self._suspects()
        if known := [command for command in suspects if command.step in self.failures]:
            return self._finding(self.failures[known[-1].step])
        for found in ambiguous:
            if fitting := [command for command in found.commands if command in suspects]:
                return self._unblamed(fitting, cause_of_hit(found.hit, self.run))
        if not self.failures and (last := _shells_last_word(self.hits, self.data)):
            return self._unblamed(suspects, cause_of_hit(last, self.run))
        likely, run = self._likeliest(suspects), self.run
        if not likely and self.failures:  # the shell gave up on the line, as zsh does after a glob
            return self._finding(self.failures[max(self.failures)])
        # A signal can end a utility without a message, but not a builtin such as `echo`.
        suspects = likely or _workers(suspects) or _workers(self.line.commands) or suspects
        if len({command.program for command in suspects}) == 1:
            command = min(reversed(suspects), key=lambda command: command.has("@report"))
            self._assume({command.step: FAILS})
            return self._finding(self._record(command, cause_of_status(command, self.code, run)))
        causes = {cause_of_status(command, self.code, run) for command in suspects}
        cause = causes.pop() if len(causes) == 1 else cause_of_status(None, self.code, run)
        return self._unblamed(suspects, cause)

    def _likeliest(self, suspects: list[Command]) -> list[Command]:
        """Leave out the commands that would have printed a message if they had failed."""
        mapped = [a for a in suspects if self.book.exit_meaning(a.identity.paths, self.code)]
        if mapped and self.code not in (1, 2):
            return mapped
        may_answer = self.code in (1, None)
        unsigned = [
            command
            for command in suspects
            if not command.has("@utility")
            or (command.fails_quietly and (may_answer or not command.has("@predicate")))
        ]
        unsigned = [command for command in unsigned if not has_said_yes(command, self.run)]
        quiet = [command for command in unsigned if command.fails_quietly or command.has("@runner")]
        return quiet or unsigned

    def _unblamed(self, suspects: Sequence[Command], cause: StatedCause) -> Finding:
        steps = frozenset(command.step for command in suspects)
        self._presume_success(but=steps)
        cause = replace(cause, evidence=cause_line(cause.evidence, self.data, self.book))
        return Finding(self.paths.fates, self.failures, None, cause, steps)

    def _finding(self, decider: FailedStep | None = None) -> Finding:
        self._presume_success(but=frozenset(self.failures))
        return Finding(self.paths.fates, self.failures, decider)

    def _presume_success(self, but: frozenset[int]) -> None:
        """A command that complains when it fails, and did not complain, succeeded if it ran."""
        fates = self.paths.fates
        steps = (command.step for command in self.line.commands if not command.fails_quietly)
        presumed = [step for step in steps if fates[step] & SUCCEEDS and step not in but]
        self._assume(dict.fromkeys(presumed, SUCCEEDS | SKIPPED))

    def _aborted(self) -> Finding | None:
        """After a failed expansion the shell gives up on the rest of the line."""
        found = next((c for c in self.attributions if c.hit.rule.kind == Kind.EXPANSION), None)
        if found is None or (found.score < TIED and len(found.commands) > 1 and not self.failed):
            return None
        command = found.commands[0]
        if any(step > command.step for step in self.run.echoed):
            return None
        self.allowed, self.ending = [ANYTHING] * len(self.allowed), RUNS
        self._assume({command.step: FAILS})
        failure = self._record_message(found, command)
        for other in self.attributions:
            if other.commands[-1].step < command.step and other.score >= TIED:
                self._blame(other)
        fates = self._finding().fates
        after = ANYTHING if command.setting & REPEATED else SKIPPED
        fates = fates[: command.step + 1] + [after] * (len(fates) - command.step - 1)
        return Finding(fates, self.failures, failure if self.failed else None)


def _shells_last_word(hits: list[Hit], data: bytes) -> Hit | None:
    """The shell's closing complaint about a word that no command is known to hold."""
    own = (hit for hit in hits if hit.rule.category is Category.SHELL and "word" in hit.captures)
    return next((hit for hit in own if b"\n" not in data[hit.offset :].rstrip()), None)


def _workers(commands: Sequence[Command]) -> list[Command]:
    return [command for command in commands if not command.has("@plumbing")]
