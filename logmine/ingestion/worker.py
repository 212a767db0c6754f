"""The program that a worker runs: jobs come pickled on stdin, and answers leave on stdout."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import tempfile
import traceback

from logmine.failure import LogmineError
from logmine.ingestion.work import do_job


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
