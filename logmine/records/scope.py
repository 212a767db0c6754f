"""Which calls a result counts, and under which rules."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace


class Scope(Struct, frozen=True, kw_only=True):
    """Several values of one filter are alternatives; different filters must all hold."""

    since: datetime | None = None  # included
    until: datetime | None = None  # left out
    projects: tuple[str, ...] = ()
    excluded_projects: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    timezone: str = "UTC"  # the local zone's name, for output; `astimezone()` converts to it
    rules: str = ""  # the fingerprint of the classifier and rules that gave the verdicts

    def during(self, since: datetime | None, until: datetime | None) -> Scope:
        """The part of this scope that also lies between these times."""
        return replace(
            self,
            since=max(filter(None, (self.since, since)), default=None),
            until=min(filter(None, (self.until, until)), default=None),
        )
