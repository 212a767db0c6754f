"""The store may be the only copy, so each of these is done to a real process."""

import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import duckdb
import pytest

import logmine
from logmine.store.draft import write_lock
from tests.builder import Log
from tests.running import (
    SAMPLE_LOGS,
    contents,
    finish,
    kept_files,
    outcomes,
    rows,
    start,
)
from tests.store.stopping import stopped_ingests

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def store(tmp_path, db):
    logmine.ingest(Log("old").bash("old").write(tmp_path / "old.jsonl"), db=db)
    (tmp_path / "old.jsonl").unlink()
    return db


@pytest.fixture
def new_log(tmp_path):
    return Log("new").bash("new").write(tmp_path / "new.jsonl")


@posix_only
@pytest.mark.parametrize("sent", ["SIGKILL", "SIGINT"])
def test_an_ingest_stopped_at_any_moment_loses_nothing(store, new_log, sent):
    def some(lines):
        return [*range(3, lines - 20, lines // 5), *range(lines - 20, lines, 5)]

    states = set()
    for db, stopped in stopped_ingests(getattr(signal, sent), new_log, store, some):
        if sent == "SIGINT":
            assert (stopped.status, stopped.error["kind"]) == (130, "interrupted")
            assert "Traceback" not in stopped.err
        else:
            assert stopped.status == -signal.SIGKILL
        states.add(tuple(sorted(outcomes(db))))
        logmine.ingest(new_log, db=db)
        assert outcomes(db) == {"old": "ok", "new": "ok"}
    assert states == {("old",), ("new", "old")}


@posix_only
@pytest.mark.parametrize("room", [0.5, 1.1], ids=["no room to copy", "no room to grow"])
def test_a_full_disk_loses_nothing(store, room):
    import resource

    before = store.read_bytes()
    limit = int(len(before) * room)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    failed = finish(start("ingest", SAMPLE_LOGS, "--db", store, "--json", preexec_fn=fill_disk))
    assert (failed.status, failed.error["reason"]) == (6, "store_not_written")
    assert store.read_bytes() == before
    assert {file.name for file in store.parent.iterdir()} <= kept_files(store)
    assert logmine.ingest(SAMPLE_LOGS, db=store).new_calls > 2000


def test_two_ingests_at_once_both_succeed_while_readers_read(store, tmp_path):
    logs = [Log(name).bash(name).write(tmp_path / f"{name}.jsonl") for name in ("one", "two")]
    with write_lock(store):
        writers = [start("ingest", log, "--db", store, "--json") for log in logs]
        reader = finish(start("sql", "SELECT command FROM calls", "--db", store, "--json"))
        assert reader.json["rows"] == [{"command": "old"}]
        assert [writer.poll() for writer in writers] == [None, None]
    while any(writer.poll() is None for writer in writers):
        assert "old" in outcomes(store)
    assert [finish(writer).json["new_calls"] for writer in writers] == [1, 1]
    assert set(outcomes(store)) == {"old", "one", "two"}


@posix_only
def test_an_open_notebook_blocks_no_ingest_and_keeps_its_view(store, new_log):
    with logmine.connect(store) as notebook:
        assert finish(start("ingest", new_log, "--db", store, "--json")).json["new_calls"] == 1
        assert notebook.execute("SELECT command FROM calls").fetchall() == [("old",)]
        assert set(outcomes(store)) == {"old", "new"}


@posix_only
def test_another_clients_stray_log_does_not_spoil_the_store(store, new_log):
    crash = (
        "import duckdb, os, sys; db = duckdb.connect(sys.argv[1]);"
        "db.execute('CREATE TABLE mine AS SELECT 1'); os._exit(0)"
    )
    finish(start(store, prefix=[sys.executable, "-c", crash]))
    assert store.with_name(f"{store.name}.wal").exists()
    logmine.ingest(new_log, db=store)
    assert set(outcomes(store)) == {"old", "new"}


def sqlite_database(path, store):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")


def other_duckdb(path, store):
    with duckdb.connect(path) as database:
        database.execute("CREATE TABLE calls AS SELECT 1")


def newer(path, store):
    with duckdb.connect(shutil.copy(store, path)) as database:
        database.execute("UPDATE internal.store SET format = 99")


def scrambled(path, store):
    data = store.read_bytes()
    path.write_bytes(data[:16384] + bytes(byte ^ 1 for byte in data[16384:]))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path, store: path.write_text("my notes\n" * 9), "not_a_store"),
        (sqlite_database, "not_a_store"),
        (other_duckdb, "not_a_store"),
        (newer, "newer_store"),
        (lambda path, store: path.write_bytes(store.read_bytes()[:20000]), "damaged_store"),
        (scrambled, "damaged_store"),
    ],
    ids=["text", "sqlite", "other duckdb", "newer", "truncated", "scrambled"],
)
def test_a_file_that_is_no_usable_store_is_left_untouched(store, new_log, cli, make, reason):
    path = store.with_name("other.db")
    make(path, store)
    before = path.read_bytes()
    for words in (["ingest", new_log], ["report"], ["forget", "--before", "now", "--yes"]):
        refused = cli(*words, "--db", path, "--json")
        assert (refused.status, refused.error["reason"]) == (6, reason)
    assert path.read_bytes() == before


def test_damage_to_any_block_is_reported_as_such(sample_store, new_log, tmp_path, cli):
    whole, path = sample_store.read_bytes(), tmp_path / "db"
    reasons = set()
    for offset in range(12288 + 100, len(whole), 262144):
        path.write_bytes(damaged := whole[:offset] + b"\xff\0" * 8 + whole[offset + 16 :])
        for words in (["audit", "lql"], ["sql", "SELECT max(COLUMNS(*)) FROM calls"]):
            ran = cli(*words, "--db", path, "--json")
            reasons.add(ran.error["reason"] if ran.status else "unharmed")
        ran = cli("ingest", new_log, "--db", path, "--json")
        assert not ran.status or (ran.status, path.read_bytes()) == (6, damaged)
    assert reasons - {"unharmed"} == {"damaged_store"}


def test_a_folder_is_no_store(tmp_path, new_log, cli):
    assert "is a folder" in cli("ingest", new_log, "--db", tmp_path).err


@pytest.mark.parametrize("name", ["it's [x] é.db", "md:mine", ":memory:", "calls.csv"])
@posix_only
def test_any_name_will_do_for_a_store(tmp_path, new_log, monkeypatch, name):
    (tmp_path / "we[i]rd's *").mkdir()
    monkeypatch.chdir(tmp_path / "we[i]rd's *")
    logmine.ingest(new_log, db=name)
    assert rows(name, "SELECT command FROM calls") == [("new",)]
    assert os.path.isfile(name)


@posix_only
def test_a_link_to_the_store_stays_a_link(store, new_log, tmp_path):
    (tmp_path / "link").symlink_to(store)
    logmine.ingest(new_log, db=tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert set(outcomes(store)) == {"old", "new"}


def test_an_empty_file_becomes_a_store(tmp_path, new_log):
    (tmp_path / "made-by-mktemp").touch()
    assert logmine.ingest(new_log, db=tmp_path / "made-by-mktemp").new_calls == 1


def test_a_store_that_cannot_be_replaced_is_kept(store, new_log, monkeypatch):
    def refuse(source, target):
        raise PermissionError("as on Windows while a notebook has it open")

    before = contents(store)
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(logmine.LogmineError, match="close every notebook"):
        logmine.ingest(new_log, db=store)
    assert contents(store) == before
