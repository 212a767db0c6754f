"""Test cases for the tool's author, from the commands behind each suggestion."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from logmine.analysis.advice import MIN_ATTEMPTS
from logmine.analysis.corrections import Action
from logmine.analysis.episodes import find_episodes, group_episodes
from logmine.analysis.findings import find_changes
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
    for finding in find_changes(group_episodes(find_episodes(uses)), min_attempts):
        action = finding.correction.action
        is_missing = action is Action.IMPLEMENT  # what worked then was a makeshift
        cases += [
            RegressionCase(
                action=action,
                subcommand=finding.operation.subcommand,
                kind=finding.operation.kind,
                token=finding.correction.token or finding.operation.token,
                failed=episode.failure.argv,
                worked=None if is_missing or episode.fix is None else episode.fix.argv,
            )
            for episode in (finding.episodes if is_missing else finding.witnesses)
            if episode.failure.argv
        ]
    return list(dict.fromkeys(cases))
