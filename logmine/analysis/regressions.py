"""Test cases for the tool's author, from the commands behind each suggestion."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.advice import MIN_ATTEMPTS
from logmine.analysis.corrections import Action
from logmine.analysis.episodes import Episode, find_episodes, group_episodes
from logmine.analysis.findings import weigh_evidence
from logmine.analysis.history import histories_of
from logmine.records.use import Use


class RegressionCase(Struct, frozen=True, kw_only=True):
    """Once the change is made, `failed` should be accepted and do what `worked` does."""

    action: Action
    subcommand: str
    kind: str
    token: str
    failed: tuple[str, ...]
    worked: tuple[str, ...] | None  # None where no command did the same job


def regression_cases(
    uses: Sequence[Use], *, min_attempts: int = MIN_ATTEMPTS
) -> list[RegressionCase]:
    """The distinct commands behind `advise`'s suggestions. Only a CLI has any."""
    cases = []
    groups = group_episodes(find_episodes(uses))
    for finding in weigh_evidence(groups, histories_of(groups, uses), min_attempts):
        action = finding.correction.action
        is_missing = action is Action.IMPLEMENT  # what worked then was a makeshift
        cases += [
            RegressionCase(
                action=action,
                subcommand=finding.operation.subcommand,
                kind=finding.operation.kind,
                token=finding.correction.token or finding.operation.token,
                failed=episode.goal.attempt.command,
                worked=None if is_missing else _equivalent(episode),
            )
            for episode in (finding.episodes if is_missing else finding.witnesses)
            if episode.failure.argv
        ]
    return list(dict.fromkeys(cases))


def _equivalent(episode: Episode) -> tuple[str, ...] | None:
    """What worked, with the failed command's wording wherever the agent also reworded a value."""
    fix = episode.fix
    if fix is None or episode.bypass:  # a pipe or a variable is no part of an argv
        return None
    return (fix.command[0], *fix.words) if fix.is_reworded else fix.command
