"""What happened to the commands of a shell call."""

from __future__ import annotations

from msgspec import Struct

from logmine.classify.causes.cause import Cause
from logmine.classify.line.commands import Command


class Failure(Struct, frozen=True, gc=False):
    command: Command
    cause: Cause
    layer: int = -1  # the wrapper that complained; -1 is the program itself


class Finding(Struct, frozen=True, gc=False):
    fates: list[int]  # what each step may have done, in the bits of `shell.paths`
    failures: dict[int, Failure]  # by step
    decider: Failure | None = None  # gave the line its failing status
    unblamed: Cause | None = None  # why the line failed, if no command can be blamed
    suspects: frozenset[int] = frozenset()
