"""From a figure to the calls behind it."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import astuple

from logmine.analysis.reports.errors import ErrorFilter, ErrorList, FailedCall, list_errors
from logmine.api.result import Result
from logmine.api.selection import (
    Selection,
    Source,
    checking_arguments,
    opened,
    refuse_empty_store,
    selected,
)
from logmine.api.values import one_of
from logmine.nearest import did_you_mean, nearest
from logmine.records.verdict import Category, Outcome
from logmine.render.data import to_csv
from logmine.render.views.call import call_document
from logmine.render.views.errors import errors_document
from logmine.store.detail import has_cause, load_detail
from logmine.store.queries import select_uses

if TYPE_CHECKING:
    import polars


class Errors(Result):
    """Failed calls, the latest first, and the same calls grouped by their message."""

    _record: ErrorList
    errors: int
    calls: polars.DataFrame
    messages: polars.DataFrame
    unclassified: polars.DataFrame

    def to_csv(self) -> str:
        """The calls, in cells that a spreadsheet will not run as formulas."""
        return to_csv(FailedCall.__struct_fields__, map(astuple, self._record.calls[: self._limit]))


@checking_arguments
def errors(
    tool: str | None = None,
    *,
    category: str | None = None,
    kind: str | None = None,
    subcommand: str | None = None,
    token: str | None = None,
    masked: bool = False,
    outcome: str | None = None,
    grep: str | None = None,
    **selection: Unpack[Selection],
) -> Errors:
    """The failed calls of a tool, or of all tools, that have these values.

    Args:
        category: `workload` lists the failures that a report counts beside its errors.
        kind: Such as `unknown_flag`, or a reason for setting a call aside, such as `parallel`.
        subcommand: The whole path, such as `pr view`, or `""` for none.
        token: As typed, or a placeholder such as `<id>`.
        masked: Only the errors that the exit status hid.
        outcome: `not_run` or `unknown` lists the calls that a report sets aside.
        grep: Text in the error's message or in the command, in any case.
        selection: As for `report`.
    """
    set_aside = [Outcome.NOT_RUN, Outcome.UNKNOWN]
    wanted = ErrorFilter(
        tool=tool,
        category=None if category is None else one_of(list(Category), category, "--category"),
        kind=kind and kind.strip().replace("-", "_").replace(" ", "_"),
        subcommand=subcommand,
        token=token,
        masked=masked,
        outcome=None if outcome is None else one_of(set_aside, outcome, "--outcome"),
        grep=grep,
    )
    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope)
        found = list_errors(uses, wanted)
        if not found.calls:
            known = uses.names()
            if not known:
                refuse_empty_store(scope)
            for column, field in enumerate(("kind", "subcommand", "token")):
                _warn_if_misspelt(field, getattr(found, field), {row[column] for row in known})
    return Errors(found, errors_document, selection)


@checking_arguments
def show(call_id: str, **source: Unpack[Source]) -> Result:
    """A cause, with its counts and three episodes; or one call in full, with those around it.

    Args:
        call_id: A cause's id. Or a call's `id` or `call_id`, or enough of its start.
        source: `db`, `logs` and `rules`.
    """
    with opened(source) as connection:
        if has_cause(connection, id := call_id.strip()):
            from logmine.api.advice import show_cause

            return show_cause(connection, id, source)
        detail = load_detail(connection, id)
    return Result(detail, call_document, source)


def _warn_if_misspelt(field: str, typed: str | None, known: set[str | None]) -> None:
    if typed and typed not in known and (near := nearest(typed, filter(None, known))):
        warnings.warn(f"No call has the {field} {typed!r}.{did_you_mean(near)}", stacklevel=4)
