"""Bring a store up to date with some files, and with the rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from logmine.ingestion.discovery import FoundFile, find_files, is_unchanged
from logmine.ingestion.fingerprints import current_stamp
from logmine.ingestion.jobs import Done, FileResult, Job
from logmine.ingestion.members import known_contents, open_archives
from logmine.ingestion.summary import AgentCount, Damage, IngestSummary, PassedOver
from logmine.store import loading, snapshot
from logmine.store.loading import Judge, KnownFile
from logmine.store.locations import scratch_path
from logmine.store.snapshot import Stamp

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

Progress = Callable[[str, int, int], None]  # what is being done, bytes done, bytes in all

_SMALLEST_JOB_BYTES = 4 * 2**20
_JOB_BYTES = 48 * 2**20
_SMALLEST_LOAD_BYTES = 8 * 2**20
_LOAD_BYTES = 48 * 2**20  # of rows at a time: more is faster, but takes memory


class _Change(NamedTuple):
    files: list[FileResult]
    calls_before: dict[str, int]
    calls_after: dict[str, int]
    reclassified: bool


def no_progress(step: str, done: int, total: int) -> None:
    pass


def update_store(
    store: Path, paths: Sequence[str], rules: Path | None, progress: Progress = no_progress
) -> IngestSummary:
    """With no paths, this only brings the format, the redaction and the verdicts up to date."""
    stamp = current_stamp(rules)
    warnings: list[str] = []
    found = find_files(paths, warnings)
    known: dict[str, KnownFile] = {}
    change = None
    if snapshot.exists(store):
        with snapshot.reporting_damage(store), snapshot.open_snapshot(store) as connection:
            stored = snapshot.read_stamp(connection)
            if stored.format == stamp.format:
                known = loading.known_files(connection)
            if stored == stamp:
                calls = loading.calls_by_agent(connection)
                change = _Change([], calls, calls, reclassified=False)
    changed = [file for file in found if not is_unchanged(file, known.get(file.key))]
    if changed or change is None:
        change = _write(store, changed, paths, rules, progress, warnings)
    elif scratch_path(store).exists():
        from logmine.store.draft import remove_leftovers

        remove_leftovers(store)
    changed_keys = {file.key for file in changed}
    unchanged = known_contents([file for file in found if file.key not in changed_keys], known)
    return _summary(store, unchanged, change, warnings)


def _write(
    store: Path,
    changed: list[FoundFile],
    named: Sequence[str],
    rules: Path | None,
    progress: Progress,
    warnings: list[str],
) -> _Change:
    from logmine.ingestion.pool import running, spare_cores
    from logmine.store.draft import draft, write_lock

    judge = _lazy_judge(rules)
    stamp = current_stamp(rules)
    files: list[FileResult] = []
    with write_lock(store, lambda: progress("Waiting for another logmine", 0, 0)) as scratch:
        stored = snapshot.stamp_of(store) if snapshot.exists(store) else None
        anew = stored is not None and not _has_same_archive(stored, stamp)
        opened = open_archives(changed, named, scratch, lambda step: progress(step, 0, 0))
        warnings += opened.warnings
        jobs = list(_reading_jobs(opened.files, rules, scratch))
        # The workers start first, and read while DuckDB is imported and the store is copied.
        with running(jobs, judge) as finished, draft(store, scratch, anew=anew) as connection:
            if stored != stamp:
                loading.clear_verdicts(connection)
                loading.stamp(connection, stamp)
            if anew:
                _redact_again(connection, rules, scratch, judge, progress)
            before = loading.calls_by_agent(connection)
            with loading.on_threads(connection, spare_cores(jobs)):
                for batch in _batches(finished, jobs, "Reading logs", progress, files):
                    loading.add_rows(connection, batch, scratch)
            read = [file.known for file in files if file.known]
            loading.finish(connection, read + opened.read_whole(read), scratch)
            _judge_again(connection, rules, scratch, judge, progress)
            loading.correct_subcommands(connection)
            after = loading.calls_by_agent(connection)
    return _Change(files, before, after, reclassified=stored != stamp and bool(before))


def _has_same_archive(stored: Stamp, current: Stamp) -> bool:
    return (stored.format, stored.redactor) == (current.format, current.redactor)


def _redact_again(
    connection: Connection, rules: Path | None, scratch: Path, judge: Judge, progress: Progress
) -> None:
    """Fill a new draft with the old store's calls, as today's redactor leaves them."""
    from logmine.ingestion.pool import running

    jobs = _dump_jobs(loading.dump_old_calls(connection, scratch), rules, redacts=True)
    with running(jobs, judge) as finished:
        for batch in _batches(finished, jobs, "Upgrading the store", progress, []):
            loading.add_rows(connection, batch, scratch)


def _judge_again(
    connection: Connection, rules: Path | None, scratch: Path, judge: Judge, progress: Progress
) -> None:
    from logmine.ingestion.pool import running

    if jobs := _dump_jobs(loading.dump_stale_calls(connection, scratch), rules, redacts=False):
        with running(jobs, judge) as finished:
            for batch in _batches(finished, jobs, "Classifying stored calls", progress, []):
                loading.add_verdicts(connection, batch)


def _dump_jobs(dumps: list[Path], rules: Path | None, *, redacts: bool) -> list[Job]:
    return [
        Job(dump=it, redacts=redacts, rules=rules, stem=it.with_suffix(""), size=it.stat().st_size)
        for it in dumps
    ]


def _lazy_judge(rules: Path | None) -> Judge:
    """Loaded on first use, so that the workers need not wait for it."""

    @cache
    def load() -> Judge:
        from logmine.ingestion.judging import judge_with

        return judge_with(rules)

    if rules:
        load()  # a mistake in a user's rules is reported before any work
    return lambda calls: load()(calls)


def _reading_jobs(logs: list[FoundFile], rules: Path | None, scratch: Path) -> Iterator[Job]:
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
    finished: Iterator[Done],
    jobs: Sequence[Job],
    step: str,
    progress: Progress,
    files: list[FileResult],
) -> Iterator[list[Path]]:
    """The row files of finished jobs in loads of a bounded size. Their results go to `files`."""
    total = sum(job.size for job in jobs)
    batch: list[Path] = []
    batch_bytes = done_bytes = loaded_bytes = 0
    progress(step, 0, total)
    for done in finished:
        files += done.files
        done_bytes += done.size
        progress(step, done_bytes, total)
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


def _summary(
    store: Path, unchanged: list[tuple[str, KnownFile]], change: _Change, warnings: list[str]
) -> IngestSummary:
    results = sorted(change.files, key=lambda file: file.path)
    read = [(file.path, file.known) for file in results if file.known]
    files = Counter(file.agent for _, file in unchanged + read if file.agent)
    passed_over = [
        PassedOver(path=path, reason=file.passed_over or "holds no log")
        for path, file in sorted(unchanged + read, key=itemgetter(0))
        if not file.agent
    ]
    new_calls = Counter(change.calls_after) - Counter(change.calls_before)
    return IngestSummary(
        store=str(store),
        files=files.total(),
        read_files=sum(file.agent is not None for _, file in read),
        passed_over=len(passed_over),
        passed_over_files=passed_over,
        new_calls=new_calls.total(),
        stored_calls=sum(change.calls_after.values()),
        skipped_lines=sum(len(file.skipped_lines) for file in results),
        damaged=[
            Damage(path=file.path, lines=file.skipped_lines)
            for file in results
            if file.skipped_lines
        ],
        agents={
            agent: AgentCount(files=files[agent], new_calls=new_calls[agent])
            for agent in sorted(files.keys() | new_calls.keys())
        },
        reclassified=change.reclassified,
        warnings=warnings + [f"{file.path} {text}" for file in results for text in file.warnings],
    )
