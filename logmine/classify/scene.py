"""What is known of a shell call before its messages are charged to commands."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.landmarks import Landmarks
from logmine.classify.plan import Plan


class Scene(Struct, frozen=True, gc=False):
    plan: Plan
    data: bytes
    landmarks: Landmarks
    suspects: frozenset[int]  # the steps that may have given the line a failing status
    may_fail: frozenset[int]  # the steps whose failure fits the line's status
    regions: list[range]  # by step, the offsets at which its output can lie
