"""Do one job, in the main process or in a worker.

As a program this is the worker: jobs come pickled on stdin, and answers leave on stdout.
"""

import gc
import os
import pickle
import signal
import sys
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from logmine.failure import LogmineError
from logmine.ingestion.archiving import read_file, redacted_again
from logmine.ingestion.jobs import Done, Job, Rules
from logmine.records.call import Call
from logmine.records.fault import Fault
from logmine.records.merge import late_part, merge
from logmine.store.rows import unjudged_row

_ROW_FILE_BYTES = 16 * 2**20
_BUFFER_BYTES = 2**17
_CALLS_AT_ONCE = 4096  # are judged together, which is faster


def do_job(job: Job) -> Done:
    row_files: list[Path] = []
    unjudged: list[Call] = []
    faults: list[Fault] = []

    def write(calls: Sequence[Call], rules: Rules | None = job.rules) -> None:
        rows = _rows(calls, rules)
        for first in rows:
            row_files.append(job.stem.with_name(f"{job.stem.name}-{len(row_files)}.json"))
            with row_files[-1].open("wb", _BUFFER_BYTES) as file:
                size = file.write(first)
                while size < _ROW_FILE_BYTES and (row := next(rows, None)):
                    size += file.write(row)

    def flush() -> None:
        write(_ended(unjudged))
        unjudged.clear()

    def keep(calls: list[Call], is_whole: bool) -> None:
        """A thread that is cut would be judged again, so a file in pieces waits for the store."""
        if not is_whole:
            write(calls, None)
            return
        unjudged.extend(calls)
        if len(unjudged) >= _CALLS_AT_ONCE:
            flush()

    if job.dump:
        calls = msgspec.json.Decoder(Call).decode_lines(job.dump.read_bytes())
        write(list(redacted_again(calls, faults)) if job.redacts else calls)
        job.dump.unlink()
    files = [read_file(log, keep, faults) for log in job.logs]
    flush()
    return Done(size=job.size, row_files=row_files, files=files, faults=faults)


def _rows(calls: Sequence[Call], rules: Rules | None) -> Iterator[bytes]:
    if not (rules and calls):
        return map(unjudged_row, calls)
    from logmine.ingestion.judging import book_of, judged_rows

    return judged_rows(calls, book_of(rules))


def _ended(calls: list[Call]) -> list[Call]:
    """The store would join these calls to their endings too, but then judge their threads again."""
    endings = {call.id: call for call in calls if call.tool is None}
    try:
        return [
            merge(call, late_part(call, endings[call.task_id])) if call.task_id in endings else call
            for call in calls
        ]
    except Exception:
        return calls  # the store meets the same fault, and reports it


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.set_threshold(1_000_000)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)  # nothing is left to clean up, and the parent may be waiting
        tempfile.tempdir = str(job.stem.parent)  # a worker may be killed; its parent cleans up
        answer: object
        try:
            answer = do_job(job)
        except (OSError, LogmineError) as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"A worker failed:\n{traceback.format_exc()}")
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
