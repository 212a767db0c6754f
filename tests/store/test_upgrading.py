"""A store outlives logmine's releases: its format is migrated, and its calls are redacted again."""

import os
import shutil
import signal

import duckdb
import polars as pl
import pytest

import logmine
from logmine.ingestion import archiving, fingerprints
from logmine.store.snapshot import STORE_FORMAT, stamp_of
from tests.builder import Log
from tests.running import (
    FORMAT_1,
    SAMPLE_LOGS,
    contents,
    kept_files,
    outcomes,
    released_store,
    rows,
)
from tests.store.stopping import stopped_ingests

SECRET = b"zebra4711"
COMMAND = "echo [REDACTED] | tix secret set DEPLOY"


@pytest.fixture
def former(tmp_path):
    """A store of format 1. A call and a result hold a secret that its release did not know."""
    path = released_store(FORMAT_1, tmp_path / "former")
    with duckdb.connect(path) as store:
        store.execute(
            "UPDATE internal.archive SET command = 'echo zebra4711 | tix secret set DEPLOY',"
            " output = 'cannot use zebra4711' WHERE command = 'tix list';"
            "INSERT INTO internal.archive BY NAME SELECT * REPLACE ('lone' AS id, NULL AS tool,"
            " 'JWT=zebra4711' AS output) FROM internal.archive WHERE tool = 'Read'"
        )
    assert SECRET in path.read_bytes()
    return path


def test_any_command_upgrades_the_store_and_leaves_no_old_bytes(former):
    assert COMMAND in outcomes(former)
    assert stamp_of(former).format == STORE_FORMAT
    assert not any(SECRET in file.read_bytes() for file in former.parent.iterdir())
    assert rows(former, "SELECT output FROM internal.archive WHERE id = 'lone'") == [
        ("JWT=[REDACTED]",)
    ]
    upgraded = former.stat()
    assert logmine.ingest([], db=former).reclassified is False
    assert former.stat().st_ino == upgraded.st_ino


def test_a_read_only_store_answers_as_if_upgraded(former, tmp_path):
    former.chmod(0o444)
    before = former.read_bytes()
    assert rows(former, "SELECT count(*), count(arguments) FROM calls") == [(4, 0)]
    assert logmine.forget(project="app", db=former).calls == 4
    logmine.export(tmp_path / "all.parquet", db=former)
    assert SECRET.decode() not in str(pl.read_parquet(tmp_path / "all.parquet").rows())
    assert former.read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_an_upgrade_killed_at_any_moment_leaves_the_old_store_or_the_new(former, tmp_path):
    log = Log("new").bash("new").write(tmp_path / "new.jsonl")
    finished = shutil.copy(former, tmp_path / "finished")
    logmine.ingest(log, db=finished)
    formats, expected = set(), contents(finished)

    def some(lines):
        return {*range(3, lines, lines // 9), lines - 12, lines - 2}

    for db, stopped in stopped_ingests(signal.SIGKILL, log, former, some):
        assert stopped.status == -signal.SIGKILL
        formats.add(stamp_of(db).format)
        assert db.read_bytes() == former.read_bytes() or contents(db) == expected
        logmine.ingest(log, db=db)
        assert contents(db) == expected
        assert {file.name for file in db.parent.iterdir()} <= kept_files(db)
    assert formats == {1, STORE_FORMAT}


def test_a_call_of_format_1_is_chosen_by_its_own_folder(former):
    with duckdb.connect(former) as store:
        store.execute(
            "UPDATE internal.archive SET project = project || '/acme' WHERE tool = 'Read'"
        )
    assert logmine.forget(project="acme", yes=True, db=former).calls == 1
    assert "Read" not in outcomes(former)


def test_a_better_redactor_reaches_the_stored_calls(tmp_path, db, monkeypatch):
    log = Log().bash("echo zebra4711 | tix secret set DEPLOY").bash("gone")
    with monkeypatch.context() as earlier:
        earlier.setattr(archiving, "redact_call", lambda call: call)
        digest = fingerprints._digest
        earlier.setattr(
            fingerprints,
            "_digest",
            lambda *names: "old" if names == ("redact",) else digest(*names),
        )
        logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    assert SECRET in db.read_bytes()
    assert set(outcomes(db)) == {COMMAND, "gone"}
    assert SECRET not in db.read_bytes()
    assert logmine.ingest(tmp_path / "a.jsonl", db=db).read_files == 0


def test_workers_redact_again_and_change_nothing_else(sample_store, tmp_path, with_workers):
    copy = shutil.copy(sample_store, tmp_path)
    with duckdb.connect(copy) as store:
        store.execute("UPDATE internal.store SET redactor = 'old'")
    assert logmine.ingest(SAMPLE_LOGS, db=copy).new_calls == 0
    assert contents(copy) == contents(sample_store)
