"""Which causes of failure went, stayed or are new, in every category."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from logmine.advice.causes import commonest, count_sessions, shared_message
from logmine.analysis.stats.recurrence import LEVEL, Met, chance_of_fall
from logmine.records.recovery import Failure
from logmine.records.verdict import Category

SessionsOf = Callable[[Sequence[Failure]], Sequence[int]]
"""How many sessions of each side could have met the cause of these failures."""


class Fate(StrEnum):
    NEW = "new"
    STAYED = "stayed"
    GONE = "gone"
    UNSEEN = "unseen"  # it did not recur, but was too rare for that to show anything


class CauseChange(Struct, frozen=True, kw_only=True):
    id: str  # empty where an old baseline allows only a comparison by kind
    status: Fate
    beyond_chance: bool  # the share of sessions that met it changed by more than chance explains
    stands_out: bool  # even allowing for the number of causes that were tested
    tool: str
    command: str  # without its values; empty if only a baseline has the cause
    category: Category
    kind: str
    message: str  # with … for what differs between its calls
    before: int  # failures
    after: int
    met_before: Met
    met_after: Met
    calls: list[str]  # of both sides, the latest first


class SavedCause(Struct, frozen=True):
    """What a baseline keeps of a cause."""

    key: str
    category: str
    kind: str
    failures: int
    sessions: int


def saved_causes(failures: Iterable[Failure]) -> list[SavedCause]:
    return [
        SavedCause(key, *_kind_of(group), len(group), count_sessions(group))
        for key, group in sorted(_grouped(failures, by_kind=False).items())
    ]


def find_cause_changes(
    earlier: Sequence[Failure],
    saved: Sequence[SavedCause],
    later: Sequence[Failure],
    sessions_of: SessionsOf,
    *,
    by_kind: bool,
) -> list[CauseChange]:
    """The earlier side has either failures, or the causes that a baseline `saved` of them."""
    before, after = _grouped(earlier, by_kind=by_kind), _grouped(later, by_kind=by_kind)
    frozen = defaultdict(list)
    for each in saved:
        if not (by_kind and each.category == Category.WORKLOAD):
            frozen[f"{each.category} {each.kind}" if by_kind else each.key].append(each)
    changes = []
    for key in sorted({*before, *frozen, *after}):
        was, now, known = before.get(key, []), after.get(key, []), frozen.get(key, [])
        failures = [*was, *now]
        # Sessions that met several causes of one kind cannot be told apart, so take the fewest.
        failed = count_sessions(was) + max((each.sessions for each in known), default=0)
        counts = zip(sessions_of(failures), (failed, count_sessions(now)), strict=True)
        met = [Met(max(sessions, failed), failed) for sessions, failed in counts]
        chance = 1 if by_kind else min(chance_of_fall(*met), chance_of_fall(*met[::-1]))
        fall = Fate.GONE if chance <= LEVEL else Fate.UNSEEN
        category, kind = _kind_of(failures) if failures else (known[0].category, known[0].kind)
        change = CauseChange(
            id="" if by_kind else key,
            status=fall if not now else Fate.STAYED if failed else Fate.NEW,
            beyond_chance=chance <= LEVEL,
            stands_out=False,
            tool=commonest(each.use.tool_name for each in failures) if failures else "",
            command=commonest(each.recovery.job for each in failures) if failures else "",
            category=Category(category),
            kind=kind,
            message=shared_message(failures) if failures and not by_kind else "",
            before=len(was) + sum(each.failures for each in known),
            after=len(now),
            met_before=met[0],
            met_after=met[1],
            calls=[each.use.id for each in reversed(failures)],
        )
        changes.append((chance, change))
    # A cause in fewer sessions than this could never pass the test, so it adds no risk.
    tested = sum(each.met_before.failed + each.met_after.failed > 3 for _, each in changes)
    level = min(LEVEL, 0.05 / max(tested, 1))
    found = [replace(each, stands_out=chance <= level) for chance, each in changes]
    return sorted(
        found, key=lambda each: (list(Fate).index(each.status), -each.before - each.after)
    )


def _grouped(failures: Iterable[Failure], *, by_kind: bool) -> dict[str, list[Failure]]:
    groups = defaultdict(list)
    for each in failures:
        use, recovery = each.use, each.recovery
        if use.failed or not (by_kind or recovery.is_routine):
            groups[f"{use.category} {use.kind}" if by_kind else recovery.cause_id].append(each)
    return groups


def _kind_of(failures: Sequence[Failure]) -> tuple[str, str]:
    return commonest(
        (each.use.category or Category.OTHER, each.use.kind or "") for each in failures
    )
