"""Files of format 1 must open for good. Their calls are synthetic; never regenerate them."""

import gzip
from datetime import UTC, datetime

import polars as pl
import pytest

import logmine
from tests.builder import Log
from tests.running import ROOT, contents, rows

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
FORGOTTEN = Log("forgotten").bash("tix secret")


@pytest.fixture
def store(tmp_path):
    path = tmp_path / "store.duckdb"
    path.write_bytes(gzip.decompress((FIXTURES / "store.duckdb.gz").read_bytes()))
    return path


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


def test_an_export_opens_whole(store, tmp_path, db):
    logmine.ingest(FIXTURES / "export.parquet", db=db)
    assert contents(db) == contents(store)
    released = pl.read_parquet(FIXTURES / "export.parquet").sort("id")
    for source in (store, db):
        logmine.export(tmp_path / "now.parquet", db=source)
        assert (
            pl.read_parquet(tmp_path / "now.parquet")[released.columns].sort("id").equals(released)
        )
