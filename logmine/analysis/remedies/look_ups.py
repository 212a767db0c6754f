"""A name that the agent guessed wrong, and the command whose output gave it the right one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.analysis.remedies.purpose import label_of
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.grammar.mentions import mentions
from logmine.grammar.vocabulary import may_write
from logmine.records.remedy import Action, Remedy

_NAME = re.compile(r"\w[\w.-]{2,60}")
_LONGEST = 1000  # characters of a command that are compared
_MOST_NEW_NAMES = 3


def look_up(sequel: Sequel) -> Iterator[Remedy]:
    failure = sequel.failure
    label, typed = label_of(failure), _names_in(failure)
    for place, retry in enumerate(sequel.later if failure.argv else ()):
        if retry.lead.program != failure.lead.program or label_of(retry) != label:
            continue
        names = _names_in(retry)
        new = names - typed
        if not new or len(new) > _MOST_NEW_NAMES or len(typed - names) > _MOST_NEW_NAMES:
            continue
        for step in reversed(sequel.later[:place]):
            is_source = step.lead.program == step.verdict.program and step.call is not retry.call
            is_told = any(mentions(step.call.output, name) for name in new - _names_in(step))
            if is_source and is_told and step.argv and _only_looks(step):
                worked = sequel.is_cured_in(retry)
                yield Remedy(Action.LOOK_UP, label_of(step), "", worked, step.call.id)
                break
        return


def _only_looks(step: Step) -> bool:
    return not step.lead.failed and not any(map(may_write, label_of(step).split()[1:]))


def _names_in(step: Step) -> set[str]:
    return set(_NAME.findall(" ".join(step.argv[1:])[:_LONGEST]))
