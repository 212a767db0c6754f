"""Charge a line that the shell could not parse to the command that broke it."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.classify.causes import cause_of_hit
from logmine.classify.finding import Failure, Finding
from logmine.classify.plan import Actor, Plan, main_actor
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category
from logmine.shell.paths import ANYTHING, SKIPPED, SUCCEEDS

_UNPARSED = ("syntax", "quoting", "heredoc")  # kinds of the shell's messages that name no command


def find_broken_line(plan: Plan, data: bytes, hits: list[Hit], failed: bool) -> Finding | None:
    for hit in hits:
        if hit.rule.category is not Category.SHELL or hit.rule.kind not in _UNPARSED:
            continue
        flawed = [actor for actor in plan.actors if actor.command.source.flawed]
        heredocs = [actor for actor in plan.actors if "<<" in actor.command.source.redirections]
        is_first = not data[: hit.offset].strip()
        if hit.rule.kind == "heredoc" and heredocs:
            culprit: Actor | None = _served_by(heredocs[-1], plan)
        elif flawed and (failed or is_first):
            culprit = flawed[0]
        elif failed and not _is_about_a_script(hit, plan, is_first):
            culprit = _riskiest(plan.actors)
        else:
            continue
        cause = cause_of_hit(hit, data)
        steps = range(len(plan.flow.commands))
        if culprit is None:
            return Finding([ANYTHING for _ in steps], {}, None, cause)
        # An open heredoc swallows the rest and runs. Otherwise nothing on the broken line runs,
        # and whether earlier lines do depends on the shell.
        if hit.rule.kind == "heredoc" and not failed:
            before = SUCCEEDS
        else:
            before = SKIPPED if is_first else ANYTHING
        fates = [before if step < culprit.step else SKIPPED for step in steps]
        failure = Failure(culprit, cause)
        return Finding(fates, {culprit.step: failure}, failure if failed else None)
    return None


def _is_about_a_script(hit: Hit, plan: Plan, is_first: bool) -> bool:
    """A message from a script that the line ran, or from a log that it showed."""
    is_in_a_file = hit.line.partition(":")[0].endswith(".sh")
    return is_in_a_file or not (is_first or plan.names.isdisjoint(("@runner", "@display")))


def _served_by(actor: Actor, plan: Plan) -> Actor:
    """In `tool "$(cat <<END ...)"` the broken line is the tool's."""
    outer = (other for other in plan.actors[plan.actors.index(actor) + 1 :])
    return next((other for other in outer if other.command.order < actor.command.order), actor)


def _riskiest(actors: Sequence[Actor]) -> Actor | None:
    """The command with the most to get wrong, where the split found no flaw."""
    risky = [actor for actor in actors if any(c in actor.command.source.text for c in "`'\"(")]
    return main_actor(risky or actors)
