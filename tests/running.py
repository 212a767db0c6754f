"""Run logmine as its users do, and look into what it stored."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import logmine
from logmine.store.snapshot import open_snapshot

ROOT = Path(__file__).parent.parent
SAMPLE_LOGS = ROOT / "sample_logs"
FORMATS = sorted((ROOT / "tests" / "fixtures").glob("format-*"))
FORMAT_1, FORMAT_2, FORMAT_3 = FORMATS
FIX = "2026-04-29T19:22:30+02:00"
COMMAND = [sys.executable, "-m", "logmine"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def error(self):
        return self.json["error"]


def released_store(fixtures, folder):
    """A copy of the store that a release of that format wrote."""
    path = folder / "store.duckdb"
    folder.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress((fixtures / "store.duckdb.gz").read_bytes()))
    return path


def start(*words, prefix=COMMAND, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    if "preexec_fn" in settings:  # under a limit on file size, Python would cache half a module
        pipes["env"] = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.Popen([*prefix, *map(str, words)], **pipes | settings)


def finish(process):
    out, err = process.communicate(timeout=120)
    return Ran(process.returncode, out, err)


def kept_files(db):
    """The names of all that an ingest may leave in the store's folder."""
    return {db.name, f"{db.name}.lock", f"{db.name}.ingested"}


def rows(db, query, **source):
    with logmine.connect(db, **source) as connection:
        return connection.execute(query).fetchall()


def contents(db):
    """All that users can see of a store."""
    queries = "FROM calls ORDER BY id", "FROM invocations ORDER BY id, position"
    with logmine.connect(db) as connection:
        return tuple(connection.execute(query).fetchall() for query in queries)


def archive(db):
    """What the logs said, with no verdict asked for."""
    with open_snapshot(Path(db)) as connection:
        return connection.execute("FROM internal.archive ORDER BY id").fetchall()


def outcomes(db):
    return dict(rows(db, "SELECT coalesce(command, tool), outcome FROM calls"))
