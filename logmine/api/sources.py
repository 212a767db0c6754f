"""Open a store, or logs as if they were one, with every verdict given by the present rules."""

from __future__ import annotations

import os
import shlex
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.fingerprints import archive_stamp, current_stamp
from logmine.ingestion.freshness import reminders
from logmine.records.fault import Fault, Stage
from logmine.render.views.archive import fault_in_words
from logmine.store.loading import stored_faults
from logmine.store.locations import rules_path, store_path
from logmine.store.snapshot import Stamp, open_snapshot, read_stamp

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from logmine.ingestion.summary import IngestSummary

Location = str | os.PathLike[str]


def open_source(
    db: Location | None,
    logs: Sequence[str],
    rules: Location | None,
    stack: ExitStack,
    *,
    needs_verdicts: bool = True,
) -> Connection:
    """Closing `stack` removes the temporary store, if one was needed."""
    if logs:
        store = _temporary_store(stack)
        _report_on_logs(
            logs, update(store, existing_paths(logs), rules_path(rules), needs_verdicts)
        )
        return open_snapshot(store)
    for reminder in reminders(store_path(db)):
        warnings.warn(reminder, stacklevel=2)
    connection = _open_current(store_path(db), rules_path(rules), stack, needs_verdicts)
    _warn_of(stored_faults(connection) if needs_verdicts else [])
    return connection


def update(
    store: Path, paths: Sequence[str], rules: Path | None, needs_verdicts: bool = True
) -> IngestSummary:
    from logmine.ingestion.run import update_store
    from logmine.render.progress import progress_bar

    with progress_bar() as progress:
        return update_store(store, paths, rules, progress, needs_verdicts=needs_verdicts)


def existing_paths(paths: Sequence[str]) -> list[str]:
    expanded = [os.path.expanduser(path) for path in paths]
    for path in expanded:
        if not os.path.exists(path):
            message = f"There is no file or folder {path!r}."
            hint = f"ls {shlex.quote(os.path.dirname(path.rstrip(os.sep)) or '.')}"
            raise LogmineError(ErrorKind.INPUT, "missing_path", message, hint)
    return expanded


def _warn_of(faults: Iterable[Fault]) -> None:
    for fault in faults:
        warnings.warn(fault_in_words(fault), stacklevel=3)


def _report_on_logs(logs: Sequence[str], summary: IngestSummary) -> None:
    from logmine.readers.detect import NO_LOG

    _warn_of(summary.faults)
    unread = {file.reason: file.path for file in summary.passed_over_files}
    for reason, path in unread.items():
        if not (reason in NO_LOG and summary.stored_calls):
            warnings.warn(f"{path} was passed over: {reason}", stacklevel=2)
    for warning in summary.warnings:
        warnings.warn(warning, stacklevel=2)
    if summary.skipped_lines:
        damaged = f"{summary.skipped_lines:,}, the first in {summary.damaged[0].path}"
        warnings.warn(f"Damaged lines were skipped: {damaged}", stacklevel=2)
    if not summary.stored_calls:
        message = f"No tool call was found in {', '.join(logs)}. Name your agents' log folders."
        raise LogmineError(ErrorKind.NO_DATA, "no_calls_in_logs", message, "logmine ingest")


def _open_current(
    store: Path, rules: Path | None, stack: ExitStack, needs_verdicts: bool
) -> Connection:
    wanted = current_stamp(rules) if needs_verdicts else archive_stamp()
    if connection := _open_if_it_serves(store, wanted):
        return connection
    try:
        summary = update(store, [], rules, needs_verdicts)
        _warn_of(fault for fault in summary.faults if fault.stage is Stage.REDACTING_AGAIN)
    except LogmineError as error:
        if error.reason not in ("store_not_written", "store_in_use"):
            raise
    if connection := _open_if_it_serves(store, wanted):
        return connection
    # The store cannot be written, or another process has just applied other rules to it.
    import shutil

    copy = _temporary_store(stack)
    shutil.copyfile(store, copy)
    update(copy, [], rules, needs_verdicts)
    return open_snapshot(copy)


def _open_if_it_serves(store: Path, wanted: Stamp) -> Connection | None:
    connection = open_snapshot(store)
    if read_stamp(connection).serves(wanted):
        return connection
    connection.close()
    return None


def _temporary_store(stack: ExitStack) -> Path:
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="logmine-", ignore_cleanup_errors=True)
    return Path(stack.enter_context(folder)) / "store.duckdb"
