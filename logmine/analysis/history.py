"""Whether an operation has also succeeded, in the very form in which it failed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from logmine.analysis.episodes import Episode
from logmine.analysis.operations import Operation, form_of, operation_of, successes
from logmine.records.use import Use


class History(Struct, frozen=True, kw_only=True):
    worked_before: bool  # its first failure
    worked_since: bool  # its last failure


def histories_of(
    groups: Mapping[Operation, Sequence[Episode]], uses: Sequence[Use]
) -> dict[Operation, History]:
    forms: dict[Operation, set[str]] = defaultdict(set)
    group_of: dict[Operation, Operation] = {}  # a group may pool several operations
    for group, episodes in groups.items():
        for episode in episodes:
            operation = operation_of(episode.failure) or group
            forms[operation].add(form_of(episode.failure))
            group_of[operation] = group
    # A correction can have the failure's form: `copy A B` and `copy B A`.
    corrections = {
        (group, each.fix.use.id)
        for group, episodes in groups.items()
        for each in episodes
        if each.fix and not each.worked_unchanged
    }
    first: dict[Operation, int] = {}
    last: dict[Operation, int] = {}
    for operation, index in successes(forms, uses):
        group = group_of[operation]
        if (group, uses[index].id) not in corrections:
            first.setdefault(group, index)
            last[group] = index
    place = {use.id: index for index, use in enumerate(uses) if use.failed}
    return {
        group: History(
            worked_before=first.get(group, len(uses)) < place[episodes[0].failure.id],
            worked_since=last.get(group, -1) > place[episodes[-1].failure.id],
        )
        for group, episodes in groups.items()
    }
