"""Reconstruct a shell call: which commands failed, which ran, and which decided its status."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.classify.blame import Charge, lay_charges
from logmine.classify.broken_lines import find_broken_line
from logmine.classify.causes import (
    Cause,
    cause_by_frames,
    cause_of_hit,
    cause_of_status,
    overrule,
    reason_behind,
)
from logmine.classify.finding import Failure, Finding
from logmine.classify.landmarks import find_landmarks
from logmine.classify.overhearing import may_be_overheard, overhear
from logmine.classify.plan import Actor, Plan
from logmine.classify.predicates import has_said_yes
from logmine.classify.rulebook import RuleBook
from logmine.classify.scene import Scene
from logmine.classify.second_opinion import reconsider
from logmine.classify.signs import PLACED, SUITED, SUSPECTED, TIED
from logmine.classify.stack_traces import thrower
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category
from logmine.shell.flow import BACKGROUND, REPEATED
from logmine.shell.paths import ANYTHING, FAILS, RUNS, SKIPPED, SUCCEEDS, Paths, trace


class Inquest:
    """Narrows what each step may have done, as the evidence comes in."""

    def __init__(
        self, plan: Plan, data: bytes, ending: int, code: int | None, book: RuleBook
    ) -> None:
        """`ending` is what the whole line may have done: `SUCCEEDS`, `FAILS` or either."""
        self.plan, self.data, self.code, self.book = plan, data, code, book
        self.failed = ending == FAILS
        self.landmarks = find_landmarks(plan, data)
        self.hits: list[Hit] = []
        self.charges: list[Charge] = []
        self.failures: dict[int, Failure] = {}
        self.allowed = [ANYTHING] * len(plan.flow.commands)
        self.ending = RUNS if plan.flow.relays_status else ending
        paths = trace(plan.flow, self.allowed, self.ending)
        if paths is None:  # the shell did something that the flow does not describe
            self.ending = RUNS
        self.paths = paths or Paths(self.allowed, [])

    def hold(self, hits: list[Hit]) -> Finding:
        if broken := find_broken_line(self.plan, self.data, hits, self.failed):
            return broken
        self._assume(dict.fromkeys(self.landmarks.seen, SUCCEEDS))
        statuses = self.landmarks.statuses.items()
        self._assume({step: FAILS | SKIPPED for step, code in statuses if code})
        self.hits, self.charges = hits, lay_charges(hits, self._scene()) if hits else []
        if aborted := self._aborted():
            return aborted
        self._assume(dict.fromkeys(self.landmarks.absent, SKIPPED))
        open_charges = [charge for charge in self.charges if not self._convict(charge)]
        self._convict_by_printed_status()
        if self.failed:
            return self._decide(open_charges)
        if open_charges and not self.failures:  # a hidden failure that fits several programs
            charge = open_charges[0]
            return self._unblamed(list(charge.actors), cause_of_hit(charge.hit, self.data))
        if not self.failures and may_be_overheard(self.plan, self.data, self.book):
            self._convict_by_wording()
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
        if any(actor.identity.program == "wait" for actor in deciders):
            jobs = [actor for actor in self.plan.actors if actor.command.setting & BACKGROUND]
            deciders = [actor for actor in jobs if not actor.has("@utility")] or deciders
        if self.ending == FAILS and deciders:
            return deciders
        return [actor for actor in self.plan.actors if self.paths.fates[actor.step] & FAILS]

    def _scene(self) -> Scene:
        suspects = frozenset(actor.step for actor in self._suspects())
        suspects |= {step for step, code in self.landmarks.statuses.items() if code}
        may_fail = frozenset(step for step, fate in enumerate(self.paths.fates) if fate & FAILS)
        regions = self.landmarks.regions(len(self.allowed), len(self.data))
        return Scene(self.plan, self.data, self.landmarks, suspects, may_fail, regions)

    def _convict(self, charge: Charge) -> bool:
        """Record the failure; False if the message fits different programs equally well."""
        actors = [actor for actor in charge.actors if self.paths.fates[actor.step] & RUNS]
        if charge.score < TIED:
            if any(actor.step in self.failures for actor in actors):
                return True  # more about a failure that is known
            if len({actor.identity.program for actor in actors}) > 1:
                return False
            actors = self._rank_runs(actors)
        for actor in actors:
            if actor.step in self.failures:
                continue
            exited_zero = not self.failed and self.paths.fates[actor.step] & RUNS == SUCCEEDS
            if self._assume({actor.step: FAILS}) or (exited_zero and not self.failures):
                self.failures[actor.step] = self._failure(charge, actor)
                break
        return True

    def _convict_by_printed_status(self) -> None:
        for actor in self.plan.actors:
            code = self.landmarks.statuses.get(actor.step)
            # Behind `&&`, the status may be that of an earlier command.
            has_failed = code and self.paths.fates[actor.step] == FAILS
            if has_failed and actor.step not in self.failures and not actor.has("@predicate"):
                self.failures[actor.step] = self._failure_by_status(actor, code)

    def _convict_by_wording(self) -> None:
        scene = self._scene()
        for actor in self.plan.actors:
            cause = overhear(actor, scene, self.book)
            if cause and self._assume({actor.step: FAILS}):
                self.failures[actor.step] = Failure(actor, cause)

    def _rank_runs(self, actors: list[Actor]) -> list[Actor]:
        """Of several runs of one program that fit a message alike, the likeliest first."""
        best = next((c for c in self.charges if any(a in c.actors for a in actors)), None)
        if best is None:
            return actors
        is_pointed = best.score > PLACED + SUSPECTED + SUITED * bool(best.hit.rule.programs)
        is_early = is_pointed or not self.data[: best.hit.offset].strip()
        return sorted(
            actors if is_early else actors[::-1],
            key=lambda actor: (
                not self.paths.fates[actor.step] & FAILS,
                actor not in best.actors,
                actor.has("@report"),
            ),
        )

    def _failure(self, charge: Charge, actor: Actor) -> Failure:
        """One message may show who failed, another why, and a third that it was the wrapper."""
        own = [other for other in self.charges if actor in other.actors]
        hit = own[0].hit if len(own[0].actors) > 1 and own[0].score < TIED else charge.hit
        hit = reason_behind(hit, self.hits, actor, self.data)
        layer = charge.layer
        if layer < 0 and charge.score < TIED and hit.rule.category is not Category.WORKLOAD:
            layer = max(other.layer for other in own)
        has_started = layer >= 0 and thrower(self.data, actor.identity.program)
        if has_started or layer >= len(actor.wrappers):
            layer = -1
        decides = self.failed and actor.step in self.paths.deciders and layer < 0
        cause = overrule(hit, actor, self.code, self.data, self.book) if decides else None
        if cause is None and layer < 0 and hit.rule.id in self.book.built_in:
            cause = cause_by_frames(hit, actor, self.data)
        program = (*actor.wrappers, actor.identity)[layer].program
        argv = actor.command.layers[layer]
        cause = cause or cause_of_hit(hit, self.data, program, argv, self.hits)
        if layer < 0 and not (decides and self.book.exit_meaning(actor.identity.paths, self.code)):
            cause = reconsider(cause, actor, self._scene(), self.book)
        return Failure(actor, cause, layer)

    def _failure_by_status(self, actor: Actor, code: int | None) -> Failure:
        cause = cause_of_status(actor, code, self.data, self.book)
        return Failure(actor, reconsider(cause, actor, self._scene(), self.book))

    def _decide(self, open_charges: list[Charge]) -> Finding:
        """Find the command that gave the line its failing status."""
        suspects = self._suspects()
        if known := [actor for actor in suspects if actor.step in self.failures]:
            return self._finding(self.failures[known[-1].step])
        for charge in open_charges:
            if fitting := [actor for actor in charge.actors if actor in suspects]:
                return self._unblamed(fitting, cause_of_hit(charge.hit, self.data))
        likely = self._likeliest(suspects)
        if not likely and self.failures:  # the shell gave up on the line, as zsh does after a glob
            return self._finding(self.failures[max(self.failures)])
        # A utility fails without a word only when a signal ends it. `echo` and its like do not.
        suspects = likely or _workers(suspects) or _workers(self.plan.actors) or suspects
        if len({actor.identity.program for actor in suspects}) == 1:
            actor = min(reversed(suspects), key=lambda actor: actor.has("@report"))
            self._assume({actor.step: FAILS})
            failure = self.failures[actor.step] = self._failure_by_status(actor, self.code)
            return self._finding(failure)
        causes = {cause_of_status(actor, self.code, self.data, self.book) for actor in suspects}
        cause = causes.pop() if len(causes) == 1 else None
        return self._unblamed(
            suspects, cause or cause_of_status(None, self.code, self.data, self.book)
        )

    def _likeliest(self, suspects: list[Actor]) -> list[Actor]:
        """Leave out those that would have said so, had they failed."""
        mapped = [a for a in suspects if self.book.exit_meaning(a.identity.paths, self.code)]
        if mapped and self.code not in (1, 2):
            return mapped
        may_answer, scene = self.code in (1, None), self._scene()
        unsigned = [
            actor
            for actor in suspects
            if not actor.has("@utility")
            or (actor.fails_quietly and (may_answer or not actor.has("@predicate")))
        ]
        unsigned = [actor for actor in unsigned if not has_said_yes(actor, scene)]
        quiet = [actor for actor in unsigned if actor.fails_quietly or actor.has("@runner")]
        return quiet or unsigned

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

    def _aborted(self) -> Finding | None:
        """After a failed expansion the shell gives up on the rest of the line."""
        charge = next((c for c in self.charges if c.hit.rule.kind == "expansion"), None)
        if charge is None or (charge.score < TIED and len(charge.actors) > 1 and not self.failed):
            return None
        actor = charge.actors[0]
        if any(step > actor.step for step in self.landmarks.seen):
            return None
        self.allowed, self.ending = [ANYTHING] * len(self.allowed), RUNS
        self._assume({actor.step: FAILS})
        failure = self.failures[actor.step] = self._failure(charge, actor)
        for other in self.charges:
            if other.actors[-1].step < actor.step and other.score >= TIED:
                self._convict(other)
        fates = self._finding().fates
        after = ANYTHING if actor.command.setting & REPEATED else SKIPPED
        fates = fates[: actor.step + 1] + [after] * (len(fates) - actor.step - 1)
        return Finding(fates, self.failures, failure if self.failed else None)


def _workers(actors: Sequence[Actor]) -> list[Actor]:
    return [actor for actor in actors if not actor.has("@plumbing")]
