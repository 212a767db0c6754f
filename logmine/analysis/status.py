"""What became of the cause behind each applied line."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from logmine.advice.causes import Exposure, count_sessions, tools_of
from logmine.advice.lessons import works_now
from logmine.analysis.advising import Advice
from logmine.analysis.stats.recurrence import Met, State, state_of
from logmine.installation.instructions import block_in
from logmine.records.recovery import Failure
from logmine.records.tally import History, Session
from logmine.store.queries import Uses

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


def judge_lines(files: Sequence[Path], uses: Uses, advice: Advice) -> list[AppliedLine]:
    lines = [(file, line) for file in files for line in block_in(file).lines]
    tools = {
        line.id: {*line.tools.split(","), *tools_of(advice.causes.get(line.id, ()))} - {""}
        for _, line in lines
    }
    sessions = uses.sessions(set().union(*tools.values())) if lines else []
    exposure = Exposure(sessions)
    rivals = {at: _sessions_before(at, advice) for at in {line.applied_at for _, line in lines}}
    judged = []
    for file, line in lines:
        at, failures = line.applied_at, advice.causes.get(line.id, ())
        failed = {each.use.session for each in failures}
        exposed = exposure.to(failures, tools[line.id])
        exposed.update(each for each in sessions if (each.agent, each.id) in failed)
        # An agent reads its instructions when a session starts, so the start decides its side.
        starts = {(each.agent, each.id): each.start for each in exposed if each.start}
        earlier = {key for key, start in starts.items() if start < at}
        before, after = (Met(len(e), len(e & failed)) for e in (earlier, starts.keys() - earlier))
        judged.append(
            AppliedLine(
                id=line.id,
                line=line.text,
                file=str(file),
                applied_at=at,
                tools=sorted(tools[line.id]),
                state=state_of(before, after, rivals[at]),
                before=before,
                after=after,
                can_go=_spare(failures, advice, sessions, max([at, *starts.values()])),
            )
        )
    return judged


def _sessions_before(at: datetime, advice: Advice) -> list[int]:
    """For each cause that can get a line, the sessions that had met it by then."""
    return [
        count_sessions(each for each in group if each.use.started_at and each.use.started_at < at)
        for group in advice.causes.values()
        if not (group[-1].recovery.is_routine or group[-1].recovery.is_explained)
    ]


def _spare(
    failures: Sequence[Failure], advice: Advice, sessions: Sequence[Session], last_use: datetime
) -> Spare | None:
    if not failures:
        return None
    if works_now(failures, advice.histories.get(failures[0].recovery.cause, History())):
        return Spare.WORKS_NOW
    others = [each.start for each in sessions if each.start and each.start > last_use]
    is_idle = len(others) >= _LEAST_OTHER_SESSIONS and max(others) - last_use >= _IDLE
    return Spare.UNUSED if is_idle else None
