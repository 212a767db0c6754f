"""Test cases for the tool's author, from the commands behind each suggestion."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.advice.choices import Choice
from logmine.analysis.advice.episodes import Episode
from logmine.analysis.advice.suggestion import MISSING
from logmine.records.remedy import Action


class RegressionCase(Struct, frozen=True, kw_only=True):
    """Once the change is made, `failed` should be accepted and do what `worked` does."""

    action: Action
    subcommand: str
    kind: str
    token: str
    failed: tuple[str, ...]
    worked: tuple[str, ...] | None  # None where no command did the same job


def regression_cases(choices: Sequence[Choice]) -> list[RegressionCase]:
    """The distinct commands behind the suggestions. Only a CLI has any."""
    cases = []
    for choice in choices:
        action = choice.correction.action
        is_missing = action in MISSING  # what worked then was a makeshift
        cases += [
            RegressionCase(
                action=action,
                subcommand=choice.operation.subcommand,
                kind=choice.operation.kind,
                token=choice.correction.token or choice.operation.token,
                failed=episode.goal.attempt.command,
                worked=None if is_missing else _equivalent(episode),
            )
            for episode in (choice.episodes if is_missing else choice.witnesses)
            if episode.failure.argv
        ]
    return list(dict.fromkeys(cases))


def _equivalent(episode: Episode) -> tuple[str, ...] | None:
    """What worked, with the failed command's wording wherever the agent also reworded a value."""
    fix = episode.fix
    if fix is None or episode.bypass:  # a pipe or a variable is no part of an argv
        return None
    return (fix.command[0], *fix.words) if fix.is_reworded else fix.command
