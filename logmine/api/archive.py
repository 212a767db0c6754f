"""Put calls into the store, copy them out, and remove them."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from logmine.api.result import Result
from logmine.api.selection import Selection, checking_arguments, opened, selected, several
from logmine.api.sources import Location, existing_paths, update
from logmine.api.values import BadValue, Time, instant
from logmine.failure import ErrorKind, LogmineError, missing
from logmine.ingestion import freshness
from logmine.render.views.archive import export_document, ingest_document, removal_document
from logmine.store.engine import Connection
from logmine.store.locations import baselines_folder, rules_path, store_path


@checking_arguments
def ingest(
    *paths: Location | Sequence[Location], db: Location | None = None, rules: Location | None = None
) -> Result:
    """Add the new calls in logs and exports to the store.

    Args:
        paths: Files, folders or archives. With none, every agent's own log folders are searched.
        db: The store. The default is `LOGMINE_DB`, else one in the user's data folder.
        rules: A rules file. The default is `LOGMINE_RULES`, else the user's `rules.toml`.
    """
    from logmine.readers.detect import default_roots

    store, roots = store_path(db), list(dict.fromkeys(map(str, default_roots())))
    own = list(filter(os.path.exists, roots))
    found = existing_paths([path for each in paths for path in several(each)]) if paths else own
    searched = found if paths else roots
    is_own = not paths or (bool(own) and all(_lies_in(root, found) for root in own))
    try:
        summary = update(store, found, rules_path(rules))
    except Exception as error:
        if isinstance(error, LogmineError) and error.kind is ErrorKind.RULES:
            error.message += "\nThe calls are archived all the same."
        if is_own and freshness.follows_own_folders(store):  # a scheduler's run has no reader
            freshness.record_failure(store, error)
        raise
    freshness.record_ingest(store, of_own_folders=is_own)
    if not summary.files:
        nothing = f"No agent's log was found in {', '.join(searched)}"
        summary = replace(summary, warnings=[*summary.warnings, nothing])
    return Result(summary, ingest_document, {"db": db, "rules": rules})


def _lies_in(path: str, folders: Sequence[str]) -> bool:
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


@checking_arguments
def export(
    output: Location,
    *,
    tool: str | None = None,
    with_output: bool = False,
    force: bool = False,
    **selection: Unpack[Selection],
) -> Result:
    """Write calls to a Parquet file that `ingest` can merge into another store.

    Args:
        output: The file.
        tool: Only the calls that use this tool, cut to its own commands and error lines.
        with_output: Keep those calls whole, with their other commands and all their output.
        force: Replace the file whatever it holds, and not only an export that has no other calls.
        selection: As for `report`.
    """
    from logmine.api.overwriting import writing_export
    from logmine.store.exporting import write_export

    if os.fspath(output) == "-" or Path(output).suffix.lower() in (".csv", ".json", ".jsonl"):
        cause = "an export is a Parquet file. For CSV or JSON, use `logmine sql`"
        raise BadValue("--output", output, cause, "calls.parquet")
    file = Path(os.path.realpath(os.path.expanduser(output)))
    with (
        selected(selection, needs_verdicts=tool is not None) as (connection, scope),
        writing_export(file, force=force) as draft,
    ):
        rules = rules_path(selection.get("rules"))
        written = write_export(connection, draft, tool, scope, rules, with_output=with_output)
    return Result(replace(written, file=str(file)), export_document)


@checking_arguments
def forget(
    *,
    project: Location | Sequence[Location] | None = None,
    session: str | Sequence[str] | None = None,
    before: Time | None = None,
    yes: bool = False,
    db: Location | None = None,
) -> Result:
    """Remove the calls that meet all the given conditions, so that no ingest brings them back.

    Args:
        project: A folder with all below it: its path, or any part of that, such as its name.
        session: A session's id, or enough of its start to tell it from the others.
        before: A date, a time or a duration ago. The date itself is kept.
        yes: Remove them. Without it, the result only shows what would go.
        db: The store.
    """
    from logmine.store.forgetting import Criteria, preview_removal, remove_calls

    criteria = Criteria(
        projects=several(project),
        sessions=several(session),
        before=None if before is None else instant(before, "--before"),
    )
    names = criteria.projects + criteria.sessions
    if not (names or criteria.before) or not all(name.strip() for name in names):
        message = "Say what to forget with --project, --session or --before, and a value."
        hint = "logmine forget --before 365d"
        raise missing(message, hint)
    with opened({"db": db}, needs_verdicts=False) as connection:
        removal = preview_removal(connection, criteria)
        counted = list(_baselines_that_count_them(connection)) if removal.calls else []
    if yes:
        store = store_path(db)
        refresh = partial(update, store, [], rules_path(), needs_verdicts=False)
        refresh()  # the preview may have come from an updated copy
        removal = remove_calls(store, criteria)
        refresh()  # gives the calls that are left their verdicts, if the rules allow
    return Result(replace(removal, baselines=counted), removal_document)


def _baselines_that_count_them(connection: Connection) -> Iterator[str]:
    if not baselines_folder().exists():
        return  # which spares the import of all the analysis
    from logmine.api.baselines import saved_baselines
    from logmine.store.forgetting import may_have_used

    for saved in saved_baselines():
        if not (saved.tool and saved.until):
            warnings.warn(f"A baseline was not checked: {saved.problem}", stacklevel=2)
        elif may_have_used(connection, saved.tool, saved.until):
            yield saved.name
