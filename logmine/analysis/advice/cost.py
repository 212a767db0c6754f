"""Add up what errors cost, for a tool, for each operation and for each month."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter

from msgspec import convert
from msgspec.structs import asdict

from logmine.analysis.advice.episodes import Episode
from logmine.analysis.advice.operations import Operation
from logmine.records.follow_up import Failure, Loss


class OperationLoss(Loss, frozen=True, kw_only=True):
    subcommand: str
    kind: str
    token: str
    tool: str = ""


class MonthLoss(Loss, frozen=True, kw_only=True):
    month: str  # 2026-04, in UTC


class Cost(Loss, frozen=True, kw_only=True):
    """The loss from all of a tool's errors, and its parts."""

    operations: tuple[OperationLoss, ...] = ()  # interface errors only, the dearest first
    months: tuple[MonthLoss, ...] = ()  # in order


def estimate_cost(
    failures: Sequence[Failure], groups: Mapping[Operation, Sequence[Episode]]
) -> Cost:
    losses = {each.use.id: each.follow_up for each in failures}
    months: dict[str, list[Loss]] = defaultdict(list)
    for each in failures:
        if time := each.use.started_at:
            months[f"{time.year:04}-{time.month:02}"].append(each.follow_up)
    operations = [
        convert(
            asdict(key) | add_up([losses[each.failure.id] for each in groups[key]]), OperationLoss
        )
        for key in sorted(groups)
    ]
    return Cost(
        **add_up([each.follow_up for each in failures]),
        operations=tuple(sorted(operations, key=lambda each: -each.tokens)),
        months=tuple(MonthLoss(month=month, **add_up(months[month])) for month in sorted(months)),
    )


def add_up(losses: Sequence[Loss]) -> dict[str, int]:
    return {name: sum(map(attrgetter(name), losses)) for name in Loss.__struct_fields__}
