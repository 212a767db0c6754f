"""Run jobs on every core, or only here if they are too small to repay starting a process.

Workers are plain `python -m` processes. multiprocessing would import the caller's main module
again, which breaks in an unguarded script, and forking is unsafe once DuckDB has threads.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.jobs import Done, Job

_BYTES_WORTH_WORKERS = 24 * 2**20
_MOST_PROCESSES = 8


@contextmanager
def running(jobs: Sequence[Job]) -> Iterator[Iterator[Done]]:
    """Start the workers at once, and yield an iterator over the jobs as they finish."""
    waiting = deque(jobs)
    answers: SimpleQueue[Done | Exception] = SimpleQueue()
    workers: list[subprocess.Popen[bytes]] = []
    feeders = []
    try:
        for _ in range(_worker_count(jobs)):
            workers.append(_start_worker())
            feeders.append(threading.Thread(target=_feed, args=(workers[-1], waiting, answers)))
            feeders[-1].start()
        yield (_next_done(waiting, answers) for _ in jobs)
    finally:
        for worker in workers:
            worker.kill()
        for feeder in feeders:
            feeder.join()


def most_processes() -> int:
    return min(_cores(), _MOST_PROCESSES)


def spare_cores(jobs: Sequence[Job]) -> int:
    """The cores that the workers leave to this process. More threads than that only add work."""
    return _cores() - _worker_count(jobs)


def _worker_count(jobs: Sequence[Job]) -> int:
    is_worth_it = jobs and sum(job.size for job in jobs) >= _BYTES_WORTH_WORKERS
    return min(most_processes(), len(jobs)) - 1 if is_worth_it else 0


def _next_done(waiting: deque[Job], answers: SimpleQueue[Done | Exception]) -> Done:
    """This process has a core too, so it does a job itself instead of waiting for one."""
    from logmine.ingestion.work import do_job

    try:
        job = waiting.popleft() if answers.empty() else None
    except IndexError:
        job = None
    return do_job(job) if job else _next_answer(answers)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "logmine.ingestion.work"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )


def _feed(
    worker: subprocess.Popen[bytes], waiting: deque[Job], answers: SimpleQueue[Done | Exception]
) -> None:
    assert worker.stdin is not None
    assert worker.stdout is not None
    with suppress(IndexError, OSError), worker:
        while True:
            job = waiting.popleft()
            try:
                pickle.dump(job, worker.stdin)
                worker.stdin.flush()
                answers.put(pickle.load(worker.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                worker.kill()
                answers.put(_worker_died(worker.wait()))
                return


def _worker_died(status: int) -> LogmineError:
    return LogmineError(
        ErrorKind.INTERNAL,
        "worker_died",
        f"A worker process ended with status {status}: it was killed, ran out of memory or could "
        "not start.",
        "logmine ingest",
    )


def _next_answer(answers: SimpleQueue[Done | Exception]) -> Done:
    while True:
        with suppress(Empty):  # on Windows, only a wait with a time limit lets Ctrl-C through
            answer = answers.get(timeout=0.2)
            if isinstance(answer, Exception):
                raise answer
            return answer
