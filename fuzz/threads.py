"""Fuzz whole sessions, from the log to the last answer: `python -m fuzz.threads 120`.

The argument is the seconds to run for. A failure leaves its logs in the folder that it names.
"""

import os
import shutil
import sys
import time
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import logmine
from logmine.records.fault import STRICT
from tests.threads import ask_everything, random_session

SESSIONS_A_STORE = 3000


def main(seconds: float) -> None:
    os.environ[STRICT] = "1"
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        folder, random = Path(mkdtemp(prefix="logmine-fuzz-")), Random()
        print(folder)
        os.environ["LOGMINE_RULES"] = os.devnull
        for number in range(SESSIONS_A_STORE):
            random_session(f"s{number}", random).write(folder / "logs" / f"{number}.jsonl")
        logmine.ingest(folder / "logs", db=folder / "store.duckdb")
        ask_everything(folder / "store.duckdb")
        shutil.rmtree(folder)


if __name__ == "__main__":
    main(float(sys.argv[1]))
