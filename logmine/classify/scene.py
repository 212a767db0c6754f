"""What is known of a shell call before its messages are charged to commands."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.landmarks import Landmarks
from logmine.classify.plan import Actor, Plan


class Scene(Struct, frozen=True, gc=False):
    plan: Plan
    data: bytes
    landmarks: Landmarks
    suspects: frozenset[int]  # the steps that may have given the line a failing status
    may_fail: frozenset[int]  # the steps whose failure fits the line's status
    regions: list[range]  # by step, the offsets at which its output can lie

    def just_before(self, actor: Actor) -> list[Actor]:
        """The earlier commands whose output no landmark sets apart from this one's."""
        after = max((step for step in self.landmarks.seen if step < actor.step), default=-1)
        return [other for other in self.plan.actors if after < other.step < actor.step]
