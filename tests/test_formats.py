"""Files of a released format must open for good. Their calls are synthetic; never remake them."""

from datetime import UTC, datetime

import polars as pl
import pytest

import logmine
from logmine.store.snapshot import STORE_FORMAT, open_snapshot
from tests.builder import Log
from tests.readers.logs import THREAD, exec_command, jsonl
from tests.running import FORMAT_1, FORMAT_2, FORMAT_3, FORMATS, contents, released_store, rows

FORGOTTEN = Log("forgotten").bash("tix secret")


@pytest.fixture
def store(tmp_path):
    return released_store(FORMAT_1, tmp_path)


def test_a_store_opens_whole(store):
    query = "SELECT tool, command, target, exit_code, outcome, token FROM calls ORDER BY started_at"
    assert rows(store, query) == [
        ("Bash", "tix show T-1", None, 2, "error", "show"),
        ("Bash", "tix view T-1 --token [REDACTED]", None, 0, "ok", None),
        ("Read", None, "/home/dev/app/é.md", None, "ok", None),
        ("Bash", "tix list", None, None, "unknown", None),
    ]
    query = "SELECT DISTINCT agent, session_id, project, model, version FROM calls"
    assert rows(store, query) == [("claude-code", "s1", "/home/dev/app", "model-a", "2.1.100")]
    report = logmine.report("tix", db=store)
    assert report.first_call == datetime(2026, 3, 2, 9, 0, 1, tzinfo=UTC)
    assert report.suggestions["target"].to_list() == ["view"]


def test_a_store_still_knows_its_calls_and_what_it_forgot(store, tmp_path):
    late = Log().result("toolu_01" + "p" * 22, "T-1").write(tmp_path / "late.jsonl")
    again = Log().bash("tix show T-1", exit=2).write(tmp_path / "again.jsonl")
    assert (
        logmine.ingest(late, again, FORGOTTEN.write(tmp_path / "f.jsonl"), db=store).new_calls == 0
    )
    assert logmine.report("tix", db=store).calls == 3


def test_a_store_of_format_2_opens_whole(tmp_path):
    store = released_store(FORMAT_2, tmp_path)
    sent = '{"apiKey":"[REDACTED]","deep":{"on":true},"id":"7"}'
    query = "SELECT command, cwd, arguments, outcome, masked FROM calls ORDER BY started_at"
    assert rows(store, query) == [
        ("tix show T-1", "/home/dev/app", None, "error", False),
        ("tix view T-1", "/home/dev/app/é", None, "ok", False),
        (None, "/home/dev/app/é", sent, "error", True),
        ("tix list", None, None, "ok", False),
    ]
    assert logmine.ingest(FORGOTTEN.write(tmp_path / "f.jsonl"), db=store).new_calls == 0


def test_a_store_of_format_3_opens_whole(tmp_path):
    store = released_store(FORMAT_3, tmp_path)
    query = "SELECT command, arguments, outcome FROM calls ORDER BY started_at"
    assert rows(store, query) == [
        ("tix show T-1", None, "error"),
        ("tix view T-1", None, "ok"),
        (None, '{"id":"7"}', "error"),
        ("tix list", None, "unknown"),
    ]
    stream = tmp_path / "stream.jsonl"  # the same session, with ids of its own
    stream.write_bytes(jsonl([THREAD | {"thread_id": "forgotten"}, exec_command("tix secret", 0)]))
    assert logmine.ingest(stream, FORGOTTEN.write(tmp_path / "f.jsonl"), db=store).new_calls == 0


def test_the_archives_columns_change_only_with_the_format(tmp_path, sample_store):
    def columns(store):
        with open_snapshot(store) as connection:
            tables = ("store", "archive", "files", "forgotten", "forgotten_sessions")
            return [connection.execute(f"DESCRIBE internal.{it}").fetchall() for it in tables]

    assert columns(sample_store) == columns(released_store(FORMATS[STORE_FORMAT - 1], tmp_path))


@pytest.mark.parametrize("fixtures", [FORMAT_1, FORMAT_2], ids=lambda folder: folder.name)
def test_todays_reading_corrects_an_older_store_or_export(fixtures, tmp_path, db):
    log = Log().request(Log().next_id(), "Bash", {"command": "tix show T-2"})
    log.result(Log().next_id(), "The user doesn't want to proceed with this tool use.", error=True)
    log = log.write(tmp_path / "a.jsonl")
    store = released_store(fixtures, tmp_path)
    query = "SELECT command, outcome, exit_code FROM calls ORDER BY started_at LIMIT 1"
    assert rows(store, query) == [("tix show T-1", "error", 2)]
    for source, into in ((log, store), (log, db), (fixtures / "export.parquet", db)):
        logmine.ingest(source, db=into)
    assert rows(store, query) == rows(db, query) == [("tix show T-2", "not_run", None)]


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_an_export_opens_whole(folder, tmp_path, db):
    store = released_store(folder, tmp_path)
    logmine.ingest(folder / "export.parquet", db=db)
    assert contents(db) == contents(store)
    released = pl.read_parquet(folder / "export.parquet").sort("id")
    for source in (store, db):
        logmine.export(tmp_path / "now.parquet", db=source)
        assert (
            pl.read_parquet(tmp_path / "now.parquet")[released.columns].sort("id").equals(released)
        )
