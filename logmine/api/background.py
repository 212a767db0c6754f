"""The ingest that the hook starts. Nobody sees its output, so it leaves word of any trouble."""

import os
import sys
import time
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from logmine.files import make_private_folder
from logmine.ingestion import freshness
from logmine.records.fault import Fault
from logmine.render.views.archive import fault_in_words
from logmine.store.locations import beside, store_path

# Sessions that end together share one ingest, and their last lines have time to reach the logs.
_GATHERING_SECONDS = 2
_NICENESS = 10


def ingest_unattended(store: Path, rules: str | None = None) -> None:
    try:
        if _wait_for_turn(store):
            from logmine.api.archive import ingest

            summary = ingest(db=store, rules=rules).to_dict()
            faults = msgspec.convert(summary["faults"], list[Fault])
            freshness.record_warnings(store, [*map(fault_in_words, faults), *summary["warnings"]])
    except Exception as error:
        freshness.record_failure(store, error)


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
