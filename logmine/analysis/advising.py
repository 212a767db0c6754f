"""Load what advice needs, and have it worked out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logmine.advice.causes import by_cause
from logmine.advice.history import (
    background_of,
    forms_of,
    in_the_same_form,
    wanted_names,
    wanted_successes,
)
from logmine.advice.lessons import Lessons, find_lessons
from logmine.advice.operations import Burden, burden_of
from logmine.records.cause import Cause, CauseType
from logmine.records.recovery import Failure
from logmine.records.tally import History
from logmine.records.verdict import Misuse
from logmine.store.queries import Uses


class Advice(NamedTuple):
    failures: Sequence[Failure]  # those that count, and failing tests and builds
    causes: Mapping[str, Sequence[Failure]]  # by id, with every program that failed in a call
    histories: Mapping[Cause, History]
    lessons: Lessons
    burden: Burden


def advise(uses: Uses, calls: int, min_attempts: int) -> Advice:
    """`calls` are those among the uses that ran."""
    failures, counted = uses.failures(of_each_program=True), uses.failures()
    is_named, groups = bool(uses.tool_name), by_cause(failures)
    # What happened once needs no history, unless the user asks about that very tool.
    asked = {cause: group for cause, group in groups.items() if is_named or len(group) > 1}
    wanted = [
        e for cause, group in asked.items() if cause.type is CauseType.OPERATION for e in group
    ]
    forms, names = forms_of(wanted), wanted_names(asked.values())
    successes = in_the_same_form(forms, uses.successes(wanted_successes(forms, wanted)))
    lacks_tool = any(e.use.kind == Misuse.UNKNOWN_SUBCOMMAND and not e.use.argv for e in failures)
    background = background_of(
        asked,
        successes,
        uses.sightings(names) if names else [],
        uses.count_all_calls() if names else 0,
        uses.answering_servers() if lacks_tool else (),
    )
    lessons = find_lessons(groups, background, is_named=is_named, min_attempts=min_attempts)
    errors = [each for each in counted if each.use.failed]
    burden = burden_of(errors, background.histories, calls, min_attempts)
    causes = {group[0].recovery.cause_id: group for group in groups.values()}
    return Advice(counted, causes, background.histories, lessons, burden)
