"""Decide which command of a line printed each message.

Where a command may have given the line its failing status, any message can be its own. Every other
command is presumed healthy, and error text near it is taken for content unless `masking` objects.
"""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.masking import shows_content, shows_failure
from logmine.classify.plan import Actor
from logmine.classify.scene import Scene
from logmine.classify.schema import RANKS, Tier
from logmine.classify.signs import NAMED, PLACED, SUSPECTED, TIED, UNFIT, best_layer, speakers_of
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category


class Charge(Struct, frozen=True, gc=False):
    """A message, with the commands that fit it best: usually one."""

    hit: Hit
    actors: tuple[Actor, ...]
    layer: int  # which wrapper of the first command complained; -1 is the program itself
    score: int


def lay_charges(hits: list[Hit], scene: Scene) -> list[Charge]:
    """One charge for each line that shows a failure, the most telling first."""
    charges = [charge for hit in hits if (charge := _charge(hit, scene))]
    # Of the rules that match one line: by tier, by the strong signs, then the more specific.
    charges.sort(key=lambda c: (c.hit.rank, -(c.score // TIED), not c.hit.rule.programs))
    by_line: dict[int, Charge] = {}
    for charge in charges:
        by_line.setdefault(charge.hit.offset, charge)
    return sorted(by_line.values(), key=_precedence)


def _precedence(charge: Charge) -> tuple[bool, int, int, int]:
    hit, category, exact = charge.hit, charge.hit.rule.category, RANKS[Tier.EXACT]
    # A command that never started, or a utility that signs a complaint, settles where the line
    # stopped. Other messages may yet be content.
    is_open = charge.score < NAMED or not (
        category is Category.SHELL or charge.actors[0].has("@utility")
    )
    rejects_a_typed_word = charge.score >= TIED and "token" in hit.captures
    if category is Category.SHELL and not is_open:
        return is_open, -1, 0, hit.offset
    if category is Category.INTERFACE and rejects_a_typed_word and hit.rank > exact:
        return is_open, exact, 1, hit.offset
    # That a script failed says less than any other message of its tier.
    return is_open, hit.rank, 2 * (hit.rule.kind == "script_failed"), hit.offset


def _charge(hit: Hit, scene: Scene) -> Charge | None:
    is_bare_finding = hit.rule.tier is Tier.VAGUE and hit.rule.category is Category.WORKLOAD
    if is_bare_finding and any(map(shows_content, scene.plan.actors)):
        return None  # `grep -n` prints `file:3: text` too
    speakers = speakers_of(hit, scene.data)
    fits: list[tuple[int, int, Actor]] = []
    is_claimed = False  # as content, by a command that the message is about
    for actor in scene.plan.actors:
        score, layer = best_layer(hit, speakers, actor)
        if score == UNFIT:
            continue
        suspected = actor.step in scene.suspects
        if suspected or shows_failure(hit, score, actor, scene):
            score += PLACED * (hit.offset in scene.regions[actor.step]) + SUSPECTED * suspected
            fits.append((score, layer, actor))
        elif score >= TIED and not actor.has("@utility"):
            is_claimed = True
    if not fits:
        return None
    best, layer, fittest = max(fits, key=lambda fit: fit[0])
    if is_claimed and best < TIED and fittest.step not in scene.suspects:
        return None
    return Charge(hit, tuple(actor for score, _, actor in fits if score == best), layer, best)
