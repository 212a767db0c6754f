"""What to change so that fewer calls fail."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import asdict, replace

from logmine.advice.causes import repository_of
from logmine.advice.lessons import Lessons
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.advising import Advice, advise
from logmine.analysis.reports.cause import CauseDetail, episodes_of
from logmine.api.result import Result
from logmine.api.selection import (
    Selection,
    Source,
    checking_arguments,
    opened,
    refuse_empty_store,
    selected,
    several,
)
from logmine.api.values import BadValue, at_least_one
from logmine.failure import ErrorKind, LogmineError
from logmine.installation.dismissed import dismissed_ids, save_dismissed
from logmine.installation.instructions import applied_ids, known_files, project_folder
from logmine.phrasing import plural
from logmine.records.scope import Scope
from logmine.records.suggestion import Suggestion
from logmine.records.use import ToolType
from logmine.render.suggestions import agents_block, regression_cases, suggestions_of, unsolved_of
from logmine.render.users import hiding
from logmine.render.views.advice import WorkOrder, advice_document
from logmine.render.views.cause import cause_document, within_size
from logmine.render.views.evidence import Evidence
from logmine.render.views.instructions import Dismissal, dismissal_document
from logmine.store.detail import has_cause, load_sequel
from logmine.store.engine import Connection
from logmine.store.queries import select_uses

if TYPE_CHECKING:
    import polars


class Suggestions(Result):
    """The recurring causes: those with a remedy, and those without."""

    _record: WorkOrder
    suggestions: polars.DataFrame
    unsolved: polars.DataFrame
    candidates: polars.DataFrame

    def __init__(self, record: WorkOrder, advice: Advice, selection: Selection) -> None:
        evidence = Evidence(advice.failures, record.scope, causes=advice.causes)
        super().__init__(record, partial(advice_document, evidence=evidence), selection)
        self._advice = advice

    def to_markdown(self) -> str:
        """A brief that a coding agent can carry out in the tool's repository."""
        from logmine.render.markdown import to_markdown
        from logmine.render.views.brief import brief_document

        with hiding(self._users):
            return to_markdown(replace(brief_document(self._record), limit=self._limit))

    def to_agents(self) -> str:
        """Lines for an AGENTS.md or CLAUDE.md. Over several projects, those that hold in all."""
        record = self._record
        due = lines_due(record.suggestions, self._advice, record.scope)
        return agents_block(record.tool, [each.agent_note or "" for each in due])

    def to_cases(self) -> str:
        """Regression cases as JSON Lines: the argv that failed, and the argv that worked."""
        pairs = zip(self._advice.lessons.solved, self._record.suggestions, strict=True)
        return "".join(
            f"{json.dumps(case)}\n" for pair in pairs for case in regression_cases(*pair)
        )


@checking_arguments
def suggest(
    tool: str | None = None, *, min_attempts: int = MIN_ATTEMPTS, **selection: Unpack[Selection]
) -> Suggestions:
    """What to change so that fewer calls fail, the greatest saving first.

    With no tool it covers them all. The options are those of `report`.
    """
    at_least_one(min_attempts, "--min-attempts")
    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope)
        advice = advise(uses, calls := uses.count_ran(), min_attempts)
        if not (tool or calls or uses.count_all_calls()):
            refuse_empty_store(scope)
    tool = tool if uses.tool_type is ToolType.TOOL else uses.tool_name  # as agents call it
    advice = advice._replace(lessons=lessons_to_show(advice.lessons))
    folders = [Path(each).expanduser() for each in several(selection.get("project"))]
    folders = [each for each in folders if each.is_dir()] or [project_folder(Path.cwd())]
    applied = applied_ids(file for each in (*folders, None) for file in known_files(each))
    record = WorkOrder(
        tool=tool,
        suggestions=tuple(
            replace(each, applied=each.id in applied)
            for each in suggestions_of(advice.lessons, tool)
        ),
        unsolved=tuple(map(unsolved_of, advice.lessons.unsolved)),
        scope=scope,
        **asdict(advice.burden),
    )
    return Suggestions(record, advice, selection)


@checking_arguments
def dismiss(ids: str | Sequence[str], *, undo: bool = False, **source: Unpack[Source]) -> Result:
    """Hide causes from `suggest`, `apply` and a report's advice, in every store. No count changes.

    Args:
        undo: Show them again.
        source: `db`, `logs` and `rules`, in which the ids are checked.
    """
    chosen, before = cause_ids(ids), dismissed_ids()
    if unknown := [id for id in chosen if id not in before]:
        with opened(source) as connection:
            for id in unknown:
                if not has_cause(connection, id):
                    raise unknown_cause(id)
    save_dismissed(after := before - {*chosen} if undo else before | {*chosen})
    return Result(Dismissal(ids=chosen, undo=undo, dismissed=sorted(after)), dismissal_document)


def show_cause(connection: Connection, id: str, source: Source) -> Result:
    advice = advise(select_uses(connection, None, Scope()), 0, MIN_ATTEMPTS)
    failures, facts = advice.causes[id], asdict(unsolved_of(advice.causes[id]))
    tasks = {each.id: each.task for each in reversed(suggestions_of(advice.lessons, None))}
    detail = CauseDetail(
        **{name: facts[name] for name in facts.keys() & CauseDetail.__struct_fields__},
        recovered=sum(bool(each.recovery.fix_id) for each in failures),
        last_seen=failures[-1].use.started_at,
        task=tasks.get(id),
        episodes=episodes_of(failures, partial(load_sequel, connection)),
    )
    return Result(within_size(detail), cause_document, source)


def lessons_to_show(lessons: Lessons) -> Lessons:
    hidden = dismissed_ids()
    return Lessons(
        [each for each in lessons.solved if each.cause.id not in hidden],
        [each for each in lessons.unsolved if each[0].recovery.cause_id not in hidden],
    )


def advice_to_show(advice: Advice, tool: str | None) -> tuple[Suggestion, ...]:
    return suggestions_of(lessons_to_show(advice.lessons), tool)


def lines_due(
    suggestions: Sequence[Suggestion], advice: Advice, scope: Scope, *, everywhere: bool = False
) -> list[Suggestion]:
    """Those with a line that holds in all of the scope, or `everywhere`."""
    projects = {repository_of(each.use.project) for each in advice.failures}
    is_one_project = not everywhere and (scope.projects or len(projects) < 2)
    due = [each for each in suggestions if each.agent_note and not each.worked_since]
    kept = [each for each in due if is_one_project or not each.holds_in]
    if left_out := len(due) - len(kept):
        message = f"Left out: {plural(left_out, 'line')} for single projects. Use --project DIR."
        warnings.warn(message, stacklevel=3)
    return kept


def cause_ids(ids: str | Sequence[str] | None) -> list[str]:
    chosen = [id.lower() for text in several(ids) for id in text.replace(",", " ").split()]
    for id in chosen:
        if not re.fullmatch("[0-9a-f]{8}", id):
            raise BadValue("ID", id, "give a cause's id, as `logmine suggest` shows it", "3f9a1c07")
    return list(dict.fromkeys(chosen))


def unknown_cause(id: str) -> LogmineError:
    message = f"None of these calls met a cause with the id {id}."
    return LogmineError(ErrorKind.NO_DATA, "unknown_cause", message, "logmine suggest")
