"""Estimate what errors cost in retries, time and tokens."""

from __future__ import annotations

from msgspec import Struct


class Loss(Struct, frozen=True, kw_only=True):
    """What some errors cost. Seconds and tokens are estimates; see docs/suggestions.md."""

    errors: int = 0
    retries: int = 0  # further attempts at the same goal, failed or not
    help_lookups: int = 0  # looks at the help on the way
    seconds: float = 0.0
    tokens: int = 0  # new tokens: written by the agent, or read by it for the first time
    cached_tokens: int = 0  # context read again from the cache


class OperationLoss(Loss, frozen=True, kw_only=True):
    subcommand: str
    kind: str
    token: str


class MonthLoss(Loss, frozen=True, kw_only=True):
    month: str  # 2026-04, in UTC


class Cost(Loss, frozen=True, kw_only=True):
    """The loss from all of a tool's errors, and its parts."""

    operations: tuple[OperationLoss, ...] = ()  # interface errors only, the dearest first
    months: tuple[MonthLoss, ...] = ()  # in order
