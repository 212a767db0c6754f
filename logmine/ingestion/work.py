"""Do one job, in a worker or in the main process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec

from logmine.ingestion.discovery import FoundFile, checksum
from logmine.ingestion.jobs import Done, FileResult, Job
from logmine.ingestion.judging import storable
from logmine.readers.detect import read_log
from logmine.readers.reading import Reading, Unreadable
from logmine.records.call import Call
from logmine.records.merge import with_late_ending
from logmine.store.loading import Judge, KnownFile

_ROW_FILE_BYTES = 16 * 2**20
_BUFFER_BYTES = 2**17
_CALLS_AT_ONCE = 4096  # are judged together, which is faster


def do_job(job: Job, judge: Judge) -> Done:
    row_files: list[Path] = []
    unjudged: list[Call] = []

    def write(calls: Sequence[Call]) -> None:
        rows = iter(judge(calls))
        for first in rows:
            row_files.append(job.stem.with_name(f"{job.stem.name}-{len(row_files)}.json"))
            with row_files[-1].open("wb", _BUFFER_BYTES) as file:
                size = file.write(first)
                while size < _ROW_FILE_BYTES and (row := next(rows, None)):
                    size += file.write(row)

    def flush() -> None:
        write(_ended(list(map(storable, unjudged))))
        unjudged.clear()

    def keep(calls: Iterable[Call]) -> None:
        unjudged.extend(calls)  # all at once, since a thread that is cut must be judged again
        if len(unjudged) >= _CALLS_AT_ONCE:
            flush()

    if job.dump:
        calls = msgspec.json.Decoder(Call).decode_lines(job.dump.read_bytes())
        write(list(map(storable, calls)) if job.redacts else calls)
        job.dump.unlink()
    files = [_read(log, keep) for log in job.logs]
    flush()
    return Done(size=job.size, row_files=row_files, files=files)


def _ended(calls: list[Call]) -> list[Call]:
    """The store would join these calls to their endings too, but then judge their threads again."""
    endings = {call.id: call for call in calls if call.tool is None}
    return [
        with_late_ending(call, endings[call.task_id]) if call.task_id in endings else call
        for call in calls
    ]


def _read(log: FoundFile, keep: Callable[[Iterable[Call]], None]) -> FileResult:
    reading = Reading(overflow=keep)
    known = None
    try:
        # Taken first, so that a write during the reading shows as a change next time.
        content_mark = None if log.is_settled else checksum(log.path)
        agent = read_log(Path(log.path), reading)
        known = KnownFile(log.key, log.signature, content_mark, agent, reading.passed_over)
    except Unreadable as error:
        reading.warn(str(error))
    except OSError as error:
        reading.warn(f"cannot be read: {error.strerror or error}")
    keep(reading.calls.values())
    return FileResult(
        path=log.name, known=known, skipped_lines=reading.skipped_lines, warnings=reading.warnings
    )
