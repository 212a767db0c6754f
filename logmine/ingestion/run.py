"""Bring a store up to date with some files, and with the rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from os.path import getsize
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.discovery import FoundFile, find_files, is_unchanged
from logmine.ingestion.fingerprints import archive_stamp, differ_only_in_rules, verdicts_fingerprint
from logmine.ingestion.jobs import Done, FileResult, Job, Rules
from logmine.ingestion.members import joined, known_contents, open_archives
from logmine.ingestion.summary import AgentCount, Damage, IngestSummary, PassedOver
from logmine.records.fault import Fault
from logmine.store import loading, snapshot
from logmine.store.engine import Connection
from logmine.store.loading import KnownFile
from logmine.store.locations import scratch_path
from logmine.store.snapshot import Stamp

if TYPE_CHECKING:
    from logmine.classify.rules.book import RuleBook

Progress = Callable[[str, int, int], None]  # what is being done, bytes done, bytes in all

_SMALLEST_JOB_BYTES = 4 * 2**20
_JOB_BYTES = 48 * 2**20
_SMALLEST_LOAD_BYTES = 8 * 2**20
_LOAD_BYTES = 48 * 2**20  # of rows at a time: more is faster, but takes memory


@dataclass
class _Run:
    """One attempt at an update, and what it has found so far."""

    rules: Rules | None  # None to leave the calls without verdicts
    progress: Progress
    files: list[FileResult] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    calls_before: dict[str, int] = field(default_factory=dict)
    calls_after: dict[str, int] = field(default_factory=dict)
    reclassified: bool = False
    has_forgotten: bool = False

    @property
    def stamp(self) -> Stamp:
        return replace(archive_stamp(), fingerprint=self.rules.fingerprint if self.rules else "")


def no_progress(step: str, done: int, total: int) -> None:
    pass


def update_store(
    store: Path,
    paths: Sequence[str],
    rules: Path | None,
    progress: Progress = no_progress,
    *,
    needs_verdicts: bool = True,
) -> IngestSummary:
    """With no paths, this only brings the format, the redaction and the verdicts up to date.

    The two stages share one pass. If judging cannot be done at all, as with a mistake in the rules,
    the archive gets a pass of its own before the error is raised.
    """
    try:
        return _update(store, paths, _Run(Rules(rules, verdicts_fingerprint(rules)), progress))
    except Exception as error:
        if isinstance(error, LogmineError) and not _may_be_of_judging(error):
            raise
        summary = _update(store, paths, _Run(None, progress))
        if needs_verdicts:
            raise
        return summary


def _may_be_of_judging(error: LogmineError) -> bool:
    return error.kind in (ErrorKind.RULES, ErrorKind.INTERNAL) or error.reason == "unreadable_rules"


def _update(store: Path, paths: Sequence[str], run: _Run) -> IngestSummary:
    found = find_files(paths, run.warnings)
    known: dict[str, KnownFile] = {}
    changed, must_write = found, True
    if snapshot.exists(store):
        with snapshot.reporting_damage(store), snapshot.open_snapshot(store) as connection:
            stored = snapshot.read_stamp(connection)
            if stored.format == run.stamp.format:
                known = loading.known_files(connection)
                run.has_forgotten = loading.has_forgotten(connection)
            changed = [file for file in found if not is_unchanged(file, known.get(file.key))]
            if not (must_write := bool(changed) or not stored.serves(run.stamp)):
                run.calls_before = run.calls_after = loading.calls_by_agent(connection)
    if must_write:
        _write(store, changed, paths, run)
    elif scratch_path(store).exists():
        from logmine.store.draft import remove_leftovers

        remove_leftovers(store)
    changed_keys = {file.key for file in changed}
    unchanged = known_contents([file for file in found if file.key not in changed_keys], known)
    return _summary(store, unchanged, run)


def _write(store: Path, changed: list[FoundFile], named: Sequence[str], run: _Run) -> None:
    from logmine.ingestion.pool import running, spare_cores
    from logmine.store.draft import draft, write_lock

    if run.rules and run.rules.file:
        _book(run)  # a mistake in a user's rules is found before any work
    with write_lock(store, lambda: run.progress("Waiting for another logmine", 0, 0)) as scratch:
        stored = snapshot.stamp_of(store) if snapshot.exists(store) else None
        anew = stored is not None and not stored.has_archive_of(run.stamp)
        opened = open_archives(changed, named, scratch, lambda step: run.progress(step, 0, 0))
        run.warnings += opened.warnings
        jobs = list(_reading_jobs(opened.files, run.rules, scratch))
        # The workers start first, and read while DuckDB is imported and the store is copied.
        with running(jobs) as finished, draft(store, scratch, stored, anew=anew) as connection:
            add_rows = partial(loading.add_rows, connection, scratch=scratch, faults=run.faults)
            if stored != run.stamp:
                kept = stored.fingerprint if stored and not anew else ""
                is_edit = differ_only_in_rules(kept, run.stamp.fingerprint)
                loading.restamp(connection, run.stamp, _book(run), is_edit=is_edit)
            if anew:
                dumps = loading.dump_old_calls(connection, scratch)
                _rework(dumps, "Upgrading the store", run, add_rows, redacts=True)
            run.calls_before = loading.calls_by_agent(connection)
            with loading.on_threads(connection, spare_cores(jobs)):
                for batch in _batches(finished, jobs, "Reading logs", run):
                    add_rows(batch)
            run.files = joined(run.files)
            read = [file.known for file in run.files if file.known]
            loading.finish(connection, read + opened.read_whole(read), scratch, run.faults)
            if run.rules:
                _judge_stale_threads(connection, scratch, run)
            run.calls_after = loading.calls_by_agent(connection)
    run.reclassified = stored != run.stamp and bool(run.rules and run.calls_before)


def _book(run: _Run) -> RuleBook | None:
    if run.rules is None:
        return None
    from logmine.ingestion.judging import book_of

    return book_of(run.rules)


def _judge_stale_threads(connection: Connection, scratch: Path, run: _Run) -> None:
    dumps = loading.dump_stale_calls(connection, scratch)
    add_verdicts = partial(loading.add_verdicts, connection)
    _rework(dumps, "Classifying stored calls", run, add_verdicts, redacts=False)
    loading.correct_subcommands(connection)
    run.faults += loading.stored_faults(connection)


def _rework(
    dumps: list[Path], step: str, run: _Run, load: Callable[[list[Path]], None], *, redacts: bool
) -> None:
    """Send stored calls through the workers, and load their rows."""
    from logmine.ingestion.pool import running

    jobs = [
        Job(dump=it, redacts=redacts, rules=run.rules, stem=it.with_suffix(""), size=getsize(it))
        for it in dumps
    ]
    if jobs:
        with running(jobs) as finished:
            for batch in _batches(finished, jobs, step, run):
                load(batch)


def _reading_jobs(logs: list[FoundFile], rules: Rules | None, scratch: Path) -> Iterator[Job]:
    """Large jobs are more efficient, and small ones at the end let the workers finish together."""
    from logmine.ingestion.pool import most_processes

    group: list[FoundFile] = []
    size, left, shares = 0, sum(log.size for log in logs), 2 * most_processes()
    for number, log in enumerate(sorted(logs, key=lambda log: -log.size), start=1):
        group.append(log)
        size += log.size
        if size >= min(max(left // shares, _SMALLEST_JOB_BYTES), _JOB_BYTES) or number == len(logs):
            yield Job(logs=tuple(group), rules=rules, stem=scratch / f"rows-{number}", size=size)
            group, size, left = [], 0, left - size


def _batches(
    finished: Iterator[Done], jobs: Sequence[Job], step: str, run: _Run
) -> Iterator[list[Path]]:
    """The row files of finished jobs, in loads of a bounded size."""
    total = sum(job.size for job in jobs)
    batch: list[Path] = []
    batch_bytes = done_bytes = loaded_bytes = 0
    run.progress(step, 0, total)
    for done in finished:
        run.files += done.files
        run.faults += done.faults
        done_bytes += done.size
        run.progress(step, done_bytes, total)
        for row_file in done.row_files:
            batch.append(row_file)
            batch_bytes += row_file.stat().st_size
            # Loads shrink towards the end, since the last one leaves the other cores idle.
            is_due = done_bytes - loaded_bytes > 2 * (total - done_bytes)
            if batch_bytes >= (_SMALLEST_LOAD_BYTES if is_due else _LOAD_BYTES):
                yield batch
                batch, batch_bytes, loaded_bytes = [], 0, done_bytes
    if batch:
        yield batch


def _summary(store: Path, unchanged: list[tuple[str, KnownFile]], run: _Run) -> IngestSummary:
    read = [(file.path, file.known) for file in run.files if file.known]
    files = Counter(file.agent for _, file in unchanged + read if file.agent)
    passed_over = [
        PassedOver(path=path, reason=file.passed_over or "holds no log")
        for path, file in sorted(unchanged + read, key=itemgetter(0))
        if not file.agent
    ]
    new_calls = Counter(run.calls_after) - Counter(run.calls_before)
    return IngestSummary(
        store=str(store),
        files=files.total(),
        read_files=sum(file.agent is not None for _, file in read),
        passed_over=len(passed_over),
        passed_over_files=passed_over,
        new_calls=new_calls.total(),
        stored_calls=sum(run.calls_after.values()),
        skipped_lines=sum(len(file.skipped_lines) for file in run.files),
        damaged=[
            Damage(path=file.path, lines=file.skipped_lines)
            for file in run.files
            if file.skipped_lines
        ],
        agents={
            agent: AgentCount(files=files[agent], new_calls=new_calls[agent])
            for agent in sorted(files.keys() | new_calls.keys())
        },
        reclassified=run.reclassified,
        has_forgotten=run.has_forgotten,
        faults=_tallied(run.faults),
        warnings=run.warnings + [f"{it.path} {text}" for it in run.files for text in it.warnings],
    )


def _tallied(faults: list[Fault]) -> list[Fault]:
    """One for each stage and exception."""
    alike: dict[tuple[str, str], list[Fault]] = {}
    for fault in sorted(faults, key=astuple):
        alike.setdefault((fault.stage, fault.error), []).append(fault)
    return [replace(its[0], count=sum(it.count for it in its)) for its in alike.values()]
