"""What became of the cause behind each applied line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from logmine.advice.causes import Exposure, count_sessions
from logmine.analysis.stats.recurrence import Met, State
from logmine.records.recovery import Failure
from logmine.records.tally import History, Session

# A tool is out of use after this long, if other work went on meanwhile.
_IDLE, _LEAST_OTHER_SESSIONS = timedelta(days=30), 10


class Spare(StrEnum):
    """Why a line can go."""

    WORKS_NOW = "works_now"
    UNUSED = "unused"


class AppliedLine(Struct, frozen=True, kw_only=True):
    id: str
    line: str
    file: str
    applied_at: datetime
    tools: list[str]  # whose sessions are counted
    state: State
    before: Met
    after: Met
    can_go: Spare | None


def sessions_before(at: datetime, causes: Iterable[Sequence[Failure]]) -> list[int]:
    """For each cause that can get a line, the sessions that had met it by then."""
    return [
        count_sessions(each for each in group if each.use.started_at and each.use.started_at < at)
        for group in causes
        if not (group[-1].recovery.is_routine or group[-1].recovery.is_explained)
    ]


def judge_line(
    at: datetime,
    tools: set[str],
    failures: Sequence[Failure],
    sessions: Sequence[Session],
    history: History,
) -> tuple[Met, Met, Spare | None]:
    """An agent reads its instructions when a session starts, so the start decides its side."""
    failed = {each.use.session for each in failures}
    exposed = Exposure(sessions).to(failures, tools)
    exposed.update(each for each in sessions if (each.agent, each.id) in failed)
    using = [(each.start, (each.agent, each.id)) for each in exposed if each.start]
    before, after = (
        {key for start, key in using if (start < at) is is_earlier} for is_earlier in (True, False)
    )
    last = max([at, *(start for start, _ in using)])
    others = [each.start for each in sessions if each.start and each.start > last]
    spare = None
    if history.worked_since and not history.worked_before:
        spare = Spare.WORKS_NOW
    elif failures and len(others) >= _LEAST_OTHER_SESSIONS and max(others) - last >= _IDLE:
        spare = Spare.UNUSED
    return Met(len(before), len(before & failed)), Met(len(after), len(after & failed)), spare
