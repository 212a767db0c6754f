"""What an agent did after a failure. Like a verdict, it is rebuilt from the archive."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from logmine.records.remedy import Remedy
from logmine.records.use import Use

# How three kinds of cause begin. A path or a program follows.
REWRITTEN_TO = "rewritten to "
NO_PATH = "no path "
TROUBLE_IN = "trouble in "


class Loss(Struct, frozen=True, kw_only=True, gc=False):
    """What some errors cost. Seconds and tokens are estimates; see docs/suggestions.md."""

    errors: int = 0
    retries: int = 0  # further attempts at the same goal, failed or not
    help_lookups: int = 0  # looks at the help on the way
    seconds: int = 0
    tokens: int = 0  # new tokens: written by the agent, or read by it for the first time
    cached_tokens: int = 0  # context read again from the cache


class FollowUp(Loss, frozen=True, kw_only=True, gc=False):
    """There is one for a failed call as a whole, and one for each program that failed in it."""

    program: str | None  # None for the whole call
    retry_id: str | None = None  # the next attempt at the same goal; None if the agent gave up
    retry_position: int | None = None
    fix_id: str | None = None  # the attempt that worked in the end, after any further failures
    fix_position: int | None = None
    after_help: bool = False  # the agent had read the subcommand's help before an interface error
    cause: str = ""  # equal for failures with one cause; empty where nothing shows it
    label: str = ""  # the failed command without its values: `git push`, `npm run lint`
    subject: str = ""  # the typed word or path that the message is about
    remedies: tuple[Remedy, ...] = ()
    is_primary: bool = False  # the one that stands for its call among those of all tools
    is_utility: bool = False  # a standard tool such as `cat`, which nobody will change for agents
    is_ordinary: bool = False  # a part of everyday work, such as a merge conflict


class Failure(Struct, frozen=True, gc=False):
    """A failed use with its follow-up. `retry` and `fix` are loaded only for an interface error."""

    use: Use
    follow_up: FollowUp
    retry: Use | None = None
    fix: Use | None = None

    def with_remedies_of(self, calls: Collection[str | None]) -> Failure:
        remedies = tuple(each for each in self.follow_up.remedies if each.id in calls)
        return replace(self, follow_up=replace(self.follow_up, remedies=remedies))
