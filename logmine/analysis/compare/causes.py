"""Which causes of failure went, stayed or are new, in every category."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum

from msgspec import Struct

from logmine.analysis.advice.operations import operation_of
from logmine.analysis.compare.digests import digest
from logmine.records.follow_up import Failure
from logmine.records.verdict import Category

# If this many failures were due at the old rate, chance gives none in under 5% of cases.
_DUE = 3


class Fate(StrEnum):
    NEW = "new"
    STAYED = "stayed"
    GONE = "gone"
    UNSEEN = "unseen"  # it did not recur, but was too rare for that to show anything


class CauseCount(Struct, frozen=True, kw_only=True):
    """One cause on one side. A baseline keeps neither `command` nor `message` nor `calls`."""

    key: str  # a digest
    category: Category
    kind: str
    failures: int
    sessions: int
    tool: str = ""
    command: str = ""
    message: str = ""
    calls: list[str] = []


class CauseChange(Struct, frozen=True, kw_only=True):
    status: Fate
    tool: str
    command: str  # without its values; empty if only a baseline has the cause
    category: Category
    kind: str
    message: str  # of the latest failure
    before: int
    after: int
    calls: list[str]  # of both sides, the latest first


def count_causes(failures: Iterable[Failure]) -> list[CauseCount]:
    groups = defaultdict(list)
    for each in failures:
        use, follow_up = each.use, each.follow_up
        operation = operation_of(use)
        cause = repr(operation) if operation else follow_up.cause
        groups[cause or f"{use.kind} in {follow_up.label or use.program}"].append(each)
    return [
        CauseCount(
            key=digest(cause),
            category=group[-1].use.category or Category.OTHER,
            kind=group[-1].use.kind or "",
            failures=len(group),
            sessions=len({each.use.session for each in group}),
            tool=group[-1].use.tool_name,
            command=group[-1].follow_up.label or group[-1].use.program or "",
            message=group[-1].use.evidence or "",
            calls=[each.use.id for each in reversed(group)],
        )
        for cause, group in sorted(groups.items())
    ]


def find_cause_changes(
    before: Sequence[CauseCount], after: Sequence[CauseCount], growth: float
) -> list[CauseChange]:
    """`growth` is the later side's calls over the earlier side's."""
    earlier, later = ({each.key: each for each in side} for side in (before, after))
    changes = []
    for key, cause in (earlier | later).items():
        was, now = earlier.get(key), later.get(key)
        if was and not now:  # sessions are counted, since failures come in runs
            status = Fate.GONE if was.sessions * growth >= _DUE else Fate.UNSEEN
        else:
            status = Fate.STAYED if was else Fate.NEW
        # A failing test is known only where something cured it, so ask for two sessions.
        if cause.category is not Category.WORKLOAD or max(e.sessions for e in (was, now) if e) > 1:
            changes.append(
                CauseChange(
                    status=status,
                    tool=cause.tool,
                    command=cause.command,
                    category=cause.category,
                    kind=cause.kind,
                    message=cause.message,
                    before=was.failures if was else 0,
                    after=now.failures if now else 0,
                    calls=[id for side in (now, was) if side for id in side.calls],
                )
            )
    return sorted(
        changes, key=lambda each: (list(Fate).index(each.status), -each.before - each.after)
    )
