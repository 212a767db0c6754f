"""Reconstruct a shell call: which commands failed, which ran, and which decided its status."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.blame import TIED, Charge, Scene, lay_charges
from logmine.classify.causes import Cause, cause_of_hit, cause_of_status, overrule
from logmine.classify.landmarks import find_landmarks
from logmine.classify.plan import Actor, Plan, main_actor
from logmine.classify.rulebook import RuleBook
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category
from logmine.shell.flow import REPEATED
from logmine.shell.paths import ANYTHING, FAILS, RUNS, SKIPPED, SUCCEEDS, Paths, trace

_UNPARSED = ("syntax", "quoting", "heredoc")  # kinds of the shell's messages that name no command


class Failure(Struct, frozen=True, gc=False):
    actor: Actor
    cause: Cause
    layer: int = -1  # the wrapper that complained; -1 is the program itself


class Finding(Struct, frozen=True, gc=False):
    fates: list[int]  # what each step may have done
    failures: dict[int, Failure]  # by step
    decider: Failure | None = None  # gave the line its failing status
    unblamed: Cause | None = None  # why the line failed, if no command can be blamed
    suspects: frozenset[int] = frozenset()


class Inquest:
    """Narrows what each step may have done, as the evidence comes in."""

    def __init__(
        self, plan: Plan, data: bytes, ending: int, code: int | None, book: RuleBook
    ) -> None:
        """`ending` is what the whole line may have done: `SUCCEEDS`, `FAILS` or either."""
        self.plan, self.data, self.code, self.book = plan, data, code, book
        self.failed = ending == FAILS
        self.landmarks = find_landmarks(plan, data)
        self.failures: dict[int, Failure] = {}
        self.allowed = [ANYTHING] * len(plan.flow.commands)
        self.ending = RUNS if plan.flow.relays_status else ending
        paths = trace(plan.flow, self.allowed, self.ending)
        if paths is None:  # the shell did something that the flow does not describe
            self.ending = RUNS
        self.paths = paths or Paths(self.allowed, [])

    def hold(self, hits: list[Hit]) -> Finding:
        if broken := self._broken_line(hits):
            return broken
        self._assume(dict.fromkeys(self.landmarks.seen, SUCCEEDS))
        charges = lay_charges(hits, self._scene()) if hits else []
        if aborted := self._aborted(charges):
            return aborted
        self._assume(dict.fromkeys(self.landmarks.absent, SKIPPED))
        open_charges = [charge for charge in charges if not self._convict(charge)]
        if self.failed:
            return self._decide(open_charges)
        return self._finding()

    def _assume(self, facts: dict[int, int]) -> bool:
        """Take on facts about steps, unless they contradict what is known."""
        if not facts:
            return True
        allowed = self.allowed.copy()
        for step, fate in facts.items():
            allowed[step] &= fate
        paths = trace(self.plan.flow, allowed, self.ending)
        if paths:
            self.allowed, self.paths = allowed, paths
        return paths is not None

    def _suspects(self) -> list[Actor]:
        if not self.failed:
            return []
        deciders = [actor for actor in self.plan.actors if actor.step in self.paths.deciders]
        if self.ending == FAILS and deciders:
            return deciders
        return [actor for actor in self.plan.actors if self.paths.fates[actor.step] & FAILS]

    def _scene(self) -> Scene:
        suspects = frozenset(actor.step for actor in self._suspects())
        hidden = frozenset(step for step, fate in enumerate(self.paths.fates) if fate & FAILS)
        return Scene(self.plan, self.data, self.landmarks, suspects, hidden)

    def _convict(self, charge: Charge) -> bool:
        """Record the failure; False if the message fits different programs equally well."""
        actors = [actor for actor in charge.actors if self.paths.fates[actor.step] & RUNS]
        if charge.score < TIED:
            if any(actor.step in self.failures for actor in actors):
                return True  # more about a failure that is known
            if len({actor.identity.program for actor in actors}) > 1:
                return False
            actors.reverse()
        for actor in actors:
            if actor.step in self.failures:
                continue
            exited_zero = not self.failed and self.paths.fates[actor.step] & RUNS == SUCCEEDS
            if self._assume({actor.step: FAILS}) or (exited_zero and not self.failures):
                self.failures[actor.step] = self._failure(charge, actor)
                break
        return True

    def _failure(self, charge: Charge, actor: Actor) -> Failure:
        layer = charge.layer if charge.layer < len(actor.wrappers) else -1
        decides = self.failed and actor.step in self.paths.deciders and layer < 0
        cause = overrule(charge.hit, actor, self.code, self.book) if decides else None
        program = (*actor.wrappers, actor.identity)[layer].program
        argv = actor.command.layers[layer]
        return Failure(actor, cause or cause_of_hit(charge.hit, self.data, program, argv), layer)

    def _decide(self, open_charges: list[Charge]) -> Finding:
        """Find the command that gave the line its failing status."""
        suspects = self._suspects()
        if known := [actor for actor in suspects if actor.step in self.failures]:
            return self._finding(self.failures[known[-1].step])
        for charge in open_charges:
            if fitting := [actor for actor in charge.actors if actor in suspects]:
                return self._unblamed(fitting, cause_of_hit(charge.hit, self.data))
        suspects = self._likeliest(suspects)
        if len({actor.identity.program for actor in suspects}) == 1:
            actor = suspects[-1]
            self._assume({actor.step: FAILS})
            failure = Failure(actor, cause_of_status(actor, self.code, self.data, self.book))
            self.failures[actor.step] = failure
            return self._finding(failure)
        causes = {cause_of_status(actor, self.code, self.data, self.book) for actor in suspects}
        cause = causes.pop() if len(causes) == 1 else None
        return self._unblamed(
            suspects, cause or cause_of_status(None, self.code, self.data, self.book)
        )

    def _likeliest(self, suspects: list[Actor]) -> list[Actor]:
        """Leave out those that would have said so, had they failed."""
        mapped = [a for a in suspects if (a.identity.program, self.code) in self.book.exit_codes]
        if mapped and self.code not in (1, 2):
            return mapped
        may_answer = self.code in (1, None)
        unsigned = [
            actor
            for actor in suspects
            if not actor.has("@utility")
            or (actor.fails_quietly and (may_answer or not actor.has("@predicate")))
        ]
        quiet = [actor for actor in unsigned if actor.fails_quietly or actor.has("@runner")]
        return quiet or unsigned or [a for a in suspects if not a.has("@plumbing")] or suspects

    def _unblamed(self, suspects: list[Actor], cause: Cause) -> Finding:
        steps = frozenset(actor.step for actor in suspects)
        self._presume_success(but=steps)
        return Finding(self.paths.fates, self.failures, None, cause, steps)

    def _finding(self, decider: Failure | None = None) -> Finding:
        self._presume_success(but=frozenset(self.failures))
        return Finding(self.paths.fates, self.failures, decider)

    def _presume_success(self, but: frozenset[int]) -> None:
        """A command that complains when it fails, and did not complain, succeeded if it ran."""
        fates = self.paths.fates
        self._assume({
            actor.step: SUCCEEDS | SKIPPED
            for actor in self.plan.actors
            if fates[actor.step] & SUCCEEDS and actor.step not in but and not actor.fails_quietly
        })  # fmt: skip

    def _broken_line(self, hits: list[Hit]) -> Finding | None:
        """A line that the shell could not parse is charged to the command that broke it."""
        actors = list(self.plan.actors)
        for hit in hits:
            if hit.rule.category is not Category.SHELL or hit.rule.kind not in _UNPARSED:
                continue
            heredocs = [actor for actor in actors if "<<" in actor.command.source.redirections]
            flawed = [actor for actor in actors if actor.command.source.flawed]
            if hit.rule.kind == "heredoc" and heredocs:
                culprit: Actor | None = heredocs[-1]
            elif self.failed or (flawed and hit.offset == 0):
                culprit = flawed[0] if flawed else _likely_broken(actors)
            else:
                continue
            cause = cause_of_hit(hit, self.data)
            if culprit is None:
                return Finding(self.allowed, {}, None, cause)
            # An open heredoc swallows the rest and runs. Otherwise nothing on the broken line
            # runs, and whether earlier lines do depends on the shell.
            before = SUCCEEDS if hit.rule.kind == "heredoc" and not self.failed else SKIPPED
            if before == SKIPPED and self.data[: hit.offset].strip():
                before = ANYTHING
            fates = [
                before if step < culprit.step else SKIPPED for step in range(len(self.allowed))
            ]
            failure = Failure(culprit, cause)
            return Finding(fates, {culprit.step: failure}, failure if self.failed else None)
        return None

    def _aborted(self, charges: list[Charge]) -> Finding | None:
        """After a failed expansion the shell gives up on the rest of the line."""
        charge = next((c for c in charges if c.hit.rule.kind == "expansion"), None)
        if charge is None or charge.score < TIED and len(self.plan.actors) > 1 and not self.failed:
            return None
        actor = charge.actors[0]
        if any(step > actor.step for step in self.landmarks.seen):
            return None
        self.allowed, self.ending = [ANYTHING] * len(self.allowed), RUNS
        self._assume({actor.step: FAILS})
        failure = self.failures[actor.step] = self._failure(charge, actor)
        for other in charges:
            if other.actors[-1].step < actor.step and other.score >= TIED:
                self._convict(other)
        fates = self._finding().fates
        after = ANYTHING if actor.command.setting & REPEATED else SKIPPED
        fates = fates[: actor.step + 1] + [after] * (len(fates) - actor.step - 1)
        return Finding(fates, self.failures, failure if self.failed else None)


def _likely_broken(actors: list[Actor]) -> Actor | None:
    """The command with the most to get wrong, where the split found no flaw."""
    risky = [actor for actor in actors if any(c in actor.command.source.text for c in "`'\"(")]
    return main_actor(risky or actors)
