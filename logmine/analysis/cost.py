"""Estimate what errors cost in retries, time and tokens."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC
from itertools import zip_longest

from msgspec import Struct

from logmine.analysis.episodes import Episode, thread_of
from logmine.analysis.operations import Operation
from logmine.records.use import Use

_CHARS_PER_TOKEN = 4
# Anything longer is taken for a person away from the keyboard, or for other work.
_LONGEST_RUN = 600.0
_LONGEST_PAUSE = 60.0
_LONGEST_COMPLAINT = 4000  # characters; beyond that, a line's output is taken for other commands'


class Loss(Struct, frozen=True, kw_only=True):
    """What some errors cost. Seconds and tokens are estimates; see docs/suggestions.md."""

    errors: int = 0
    retries: int = 0  # further attempts at the same goal, failed or not
    help_lookups: int = 0  # looks at the help on the way
    seconds: int = 0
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


def estimate_cost(
    episodes: Sequence[Episode], groups: Mapping[Operation, Sequence[Episode]]
) -> Cost:
    """Charge each failure, and each look at the help that it caused, exactly once."""
    attempted = {each.failure.id: key for key, group in groups.items() for each in group}
    total: Counter[str] = Counter()
    operations: dict[Operation, Counter[str]] = defaultdict(Counter)
    months: dict[str, Counter[str]] = defaultdict(Counter)
    for failure, loss in _losses(episodes):
        total.update(loss)
        if operation := attempted.get(failure.id):
            operations[operation].update(loss)
        if failure.started_at:
            months[f"{failure.started_at.astimezone(UTC):%Y-%m}"].update(loss)
    dearest = sorted(operations, key=lambda key: (-operations[key]["tokens"], key))
    return Cost(
        **total,
        operations=tuple(
            OperationLoss(
                subcommand=key.subcommand, kind=key.kind, token=key.token, **operations[key]
            )
            for key in dearest
        ),
        months=tuple(MonthLoss(month=month, **months[month]) for month in sorted(months)),
    )


def _losses(episodes: Sequence[Episode]) -> Iterator[tuple[Use, dict[str, int]]]:
    charged = {episode.failure.id for episode in episodes}
    retries: set[str] = set()
    clocks: dict[tuple[str, str, str], float] = defaultdict(float)
    for episode in episodes:
        failure, retry = episode.failure, episode.retry.use if episode.retry else None
        lookups = [use for use in episode.lookups if use.id not in charged]
        charged.update(use.id for use in lookups)
        wasted = [failure, *lookups]
        seconds = 0.0
        for use, following in zip_longest(wasted, [*lookups, retry]):
            start, end = _span(use, following)
            # Calls of one batch wait together: the clock keeps their time from counting twice.
            clock = clocks[thread_of(use)]
            seconds += max(0.0, end - max(start, clock))
            clocks[thread_of(use)] = max(clock, end)
        loss = {
            "errors": 1,
            "retries": int(retry is not None and retry.id not in retries),
            "help_lookups": len(lookups),
            "seconds": round(seconds),
            "tokens": sum(map(_new_tokens, wasted)),
            "cached_tokens": sum(use.cached_tokens for use in wasted),
        }
        retries.update([retry.id] if retry else [])
        yield failure, loss


def _span(use: Use, following: Use | None) -> tuple[float, float]:
    """From a wasted call's start until the agent's next step towards the goal."""
    if use.started_at is None:
        return 0.0, 0.0
    start = use.started_at.timestamp()
    end = min((use.finished_at or use.started_at).timestamp(), start + _LONGEST_RUN)
    if use.masked and use.commands_in_call > 1 and use.kind != "needs_terminal":
        start = end  # the line went on, and its time is that of the other commands
    if following and following.started_at:
        end = min(following.started_at.timestamp(), end + _LONGEST_PAUSE)
    return start, end


def _new_tokens(use: Use) -> int:
    # Logs often hold a placeholder for the output tokens, so the call's size is their floor.
    written = max(use.output_tokens, use.input_chars // _CHARS_PER_TOKEN)
    is_shared = use.commands_in_call > 1
    read = min(use.output_chars, _LONGEST_COMPLAINT) if is_shared else use.output_chars
    return written + read // _CHARS_PER_TOKEN
