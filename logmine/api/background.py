"""The ingest that the hook starts. Nobody sees its output, so it leaves word of any trouble."""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path

from filelock import FileLock, Timeout

from logmine.failure import LogmineError
from logmine.files import make_private_folder
from logmine.store import freshness
from logmine.store.locations import beside, store_path

# Sessions that end together share one ingest, and their last lines have time to reach the logs.
_GATHERING_SECONDS = 2
_NICENESS = 10


def ingest_unattended(store: Path, rules: str | None = None) -> None:
    try:
        if _wait_for_turn(store):
            from logmine.api.archive import ingest

            freshness.record_warnings(store, ingest(db=store, rules=rules).warnings)
    except LogmineError as error:
        freshness.record_failure(store, error.message)
    except Exception as error:
        freshness.record_failure(store, f"{type(error).__name__}: {error}.")


def _wait_for_turn(store: Path) -> bool:
    """False if another is waiting already: it has yet to look at the logs, and will see ours."""
    make_private_folder(store.parent)
    try:
        with FileLock(beside(store, "queue"), mode=0o600, blocking=False):
            from logmine.store.draft import write_lock

            time.sleep(_GATHERING_SECONDS)
            with write_lock(store):  # until an earlier ingest has finished
                return True
    except Timeout:
        return False


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    ingest_unattended(store_path(sys.argv[1]), *sys.argv[2:])
