"""What the store makes of files without times, of a run's copies, and of files it cannot use."""

import os
import shutil
from datetime import UTC, datetime

import pytest

import logmine
from tests.builder import Log
from tests.readers.logs import THREAD, as_stream, exec_command, jsonl
from tests.readers.test_recorded import RECORDED
from tests.running import rows

JUNE = datetime(2026, 6, 15, tzinfo=UTC).timestamp()


@pytest.fixture
def undated(tmp_path, db):
    """One call in March by its log, and two in a stream that was saved in June."""
    dated = Log("dated").bash("tix list").write(tmp_path / "dated.jsonl")
    stream = tmp_path / "stream.txt"
    stream.write_bytes(jsonl(as_stream(Log().bash("tix list").bash("tix view").records)))
    os.utime(stream, (JUNE, JUNE))
    logmine.ingest(dated, stream, db=db)
    return db


def test_a_time_filter_goes_by_the_stand_in_and_says_what_it_left_out(cli, undated):
    kept = cli("report", "tix", "--db", undated, "--since", "2026-06-01", "--json")
    assert (kept.json["calls"], kept.err) == (2, "")
    dropped = cli("report", "tix", "--db", undated, "--until", "2026-06-01", "--json")
    assert dropped.json["calls"] == 1
    assert "left out 2 of the stored calls" in " ".join(dropped.err.split())


def test_a_comparison_says_that_stand_ins_chose_the_side(undated):
    warnings = logmine.compare("tix", at="2026-05-01", db=undated).warnings
    assert any("no time for 2 calls" in each for each in warnings)


def test_ids_that_recur_neither_collide_nor_double_when_a_file_is_moved(tmp_path, db):
    for name in ("a", "b"):
        run = [THREAD | {"thread_id": name}, exec_command("ls", 0)]
        (tmp_path / name).write_bytes(jsonl(run))
    assert logmine.ingest(tmp_path / "a", tmp_path / "b", db=db).new_calls == 2
    assert logmine.ingest(shutil.move(tmp_path / "a", tmp_path / "c"), db=db).stored_calls == 2


def test_a_stream_does_not_bring_back_a_forgotten_session(tmp_path, db):
    logmine.ingest(RECORDED / "codex", db=db)
    logmine.forget(project="/home/dev/app", yes=True, db=db)
    logmine.ingest(shutil.copy(RECORDED / "codex" / "stream.jsonl", tmp_path), db=db)
    assert rows(db, "SELECT count(*) FROM calls") == [(0,)]


def test_a_file_that_is_passed_over_is_named_with_the_reason_at_every_ingest(cli, tmp_path, db):
    Log().bash("ls").write(tmp_path / "logs" / "good.jsonl")
    run = tmp_path / "logs" / "run.jsonl"
    run.write_text("{}", encoding="utf-16")
    for _ in range(2):
        (file,) = cli("ingest", run.parent, "--db", db, "--json").json["passed_over_files"]
        assert (file["path"], "UTF-16" in file["reason"]) == (str(run), True)
    assert "UTF-16" in cli("ingest", run.parent, "--db", db).out
    assert "UTF-16" in cli("report", "--logs", run.parent).err
