"""What an agent did after a failure. Like a verdict, it is rebuilt from the archive."""

from __future__ import annotations

from msgspec import Struct

from logmine.records.use import Use


class Loss(Struct, frozen=True, kw_only=True, gc=False):
    """What some errors cost. Seconds and tokens are estimates; see docs/suggestions.md."""

    errors: int = 0
    retries: int = 0  # further attempts at the same goal, failed or not
    help_lookups: int = 0  # looks at the help on the way
    seconds: int = 0
    tokens: int = 0  # new tokens: written by the agent, or read by it for the first time
    cached_tokens: int = 0  # context read again from the cache


class FollowUp(Loss, frozen=True, kw_only=True, gc=False):
    """A failed call has one as a whole, and one for each program that failed in it."""

    program: str | None  # None for the whole call
    retry_id: str | None  # the next attempt at the same goal; None if the agent gave up
    retry_position: int | None
    fix_id: str | None  # the attempt that worked in the end, after any further failures
    fix_position: int | None
    after_help: bool  # the agent had read this subcommand's help before an interface error


class Failure(Struct, frozen=True, gc=False):
    """A failed use. Only an interface error comes with the uses that its follow-up names."""

    use: Use
    follow_up: FollowUp
    retry: Use | None = None
    fix: Use | None = None
