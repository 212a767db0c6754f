"""One cause, with a few stories of what agents did about it: enough to word a remedy from."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from logmine.records.recovery import Failure
from logmine.records.verdict import Category, Outcome
from logmine.store.detail import Neighbour

_EPISODES, _STEPS = 3, 4
_LINES = 4  # of output


class Episode(Struct, frozen=True, kw_only=True):
    id: str  # of the failed call
    typed: str
    output: str  # from the message on
    steps: list[str]  # the last before the fix or, with none, the first after the failure
    worked: str | None


class CauseDetail(Struct, frozen=True, kw_only=True):
    id: str
    tool: str
    category: Category
    kind: str
    message: str
    attempts: int
    sessions: int
    projects: int
    recovered: int  # the failures after which the same job worked
    last_seen: datetime | None
    task: str | None
    episodes: list[Episode]


def episodes_of(
    failures: Sequence[Failure], load: Callable[[str, str | None], tuple[str, list[Neighbour]]]
) -> list[Episode]:
    """`load` gives a call's output, and the steps from it to its fix."""
    chosen: list[Failure] = []
    for _ in range(min(_EPISODES, len(failures))):
        rest = (each for each in reversed(failures) if each not in chosen)
        chosen.append(max(rest, key=lambda each: _worth(each, chosen)))
    episodes = []
    for each in chosen:
        use, recovery = each.use, each.recovery
        output, steps = load(use.id, recovery.fix_id)
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        at = next((n for n, line in enumerate(lines) if recovery.message[:40] in line), 0)
        episodes.append(
            Episode(
                id=use.id,
                typed=recovery.typed,
                output="\n".join(lines[at : at + _LINES]),
                steps=list(map(_in_short, steps[-_STEPS:] if recovery.fix_id else steps[:_STEPS])),
                worked=recovery.fix or None,
            )
        )
    return episodes


def _worth(failure: Failure, chosen: Sequence[Failure]) -> tuple[bool, ...]:
    """A story with a fix says most, and one that differs from those chosen."""
    recovery = failure.recovery
    return (
        all(failure.use.session != other.use.session for other in chosen),
        bool(recovery.distance and recovery.edits),
        bool(recovery.distance),
        all(recovery.edits != other.recovery.edits for other in chosen),
        all(recovery.typed != other.recovery.typed for other in chosen),
    )


def _in_short(step: Neighbour) -> str:
    text = step.command or f"{step.tool} {(step.target or '').rpartition('/')[2]}".strip()
    return f"(failed) {text}" if step.outcome is Outcome.ERROR else text
