from datetime import timedelta

import duckdb
import pytest

import logmine
from logmine.store.locations import baselines_folder
from tests.builder import START, Log
from tests.readers.test_recorded import RECORDED, RUNS
from tests.running import outcomes, rows

ROLLOUT = RECORDED / "codex" / "log.jsonl"


@pytest.fixture
def logs(tmp_path):
    secret = Log("secret-1", cwd="/work/merger").bash("acquire zebracorp", "price agreed")
    secret.result("toolu_01" + "o" * 22, "Exit code 1\nstray giraffe", error=True)
    secret.write(tmp_path / "logs" / "merger" / "a.jsonl")
    long = Log("public-1").bash("early")
    long.now += timedelta(days=2)
    long.envelope["cwd"] = "/home/dev/app/src"
    long.bash("late").write(tmp_path / "logs" / "b.jsonl")
    return tmp_path / "logs"


@pytest.fixture
def store(logs, db):
    logmine.ingest(logs, db=db)
    return db


def test_without_yes_nothing_is_removed(store):
    before = store.read_bytes()
    preview = logmine.forget(project="merger", db=store)
    assert (preview.removed, preview.calls) == (False, 1)
    assert store.read_bytes() == before


@pytest.mark.parametrize("what", [{"project": "/work"}, {"session": "secret"}])
def test_calls_leave_the_files_bytes_too(store, what):
    traces = (b"zebracorp", b"price agreed", b"giraffe", b"merger", b"secret-1")
    assert all(trace in store.read_bytes() for trace in traces)
    assert logmine.forget(**what, yes=True, db=store).removed
    left = b"".join(file.read_bytes() for file in store.parent.iterdir())
    assert [trace for trace in traces if trace in left] == []
    assert set(outcomes(store)) == {"early", "late"}


def test_no_log_or_export_brings_them_back(store, logs):
    logmine.export(logs / "backup.parquet", db=store)
    logmine.forget(project="merger", yes=True, db=store)
    logmine.forget(before=START + timedelta(days=1), yes=True, db=store)
    (logs / "merger").rename(logs / "moved")
    assert logmine.ingest(logs, db=store).new_calls == 0
    assert set(outcomes(store)) == {"late"}
    assert b"giraffe" not in store.read_bytes()


def test_the_other_calls_stay_as_they_were(store):
    query = "SELECT * EXCLUDE (cwd) FROM calls"
    late = rows(store, f"{query} WHERE command = 'late'")
    logmine.forget(before=START + timedelta(days=1), yes=True, db=store)
    assert rows(store, query) == late
    assert rows(store, "SELECT project, cwd FROM calls") == [("/home/dev/app", "/home/dev/app/src")]


@pytest.mark.parametrize("kind", sorted({file.name for files in RUNS for file in files}))
def test_no_other_record_of_the_same_run_brings_them_back(kind, db):
    """Each run is of another agent, so they can share a store."""
    files = [file for files in RUNS if kind in {each.name for each in files} for file in files]
    assert logmine.ingest([file for file in files if file.name == kind], db=db).new_calls
    sessions = [session for (session,) in rows(db, "SELECT DISTINCT session_id FROM calls")]
    logmine.forget(session=sessions, yes=True, db=db)
    assert logmine.ingest(files, db=db).stored_calls == 0


def test_a_session_goes_on_after_its_start_was_forgotten_in_another_kind_of_file(db):
    logmine.ingest(RECORDED / "codex" / "stream.jsonl", db=db)
    times = sorted(rows(None, "SELECT started_at FROM calls", logs=ROLLOUT))
    logmine.forget(before=times[3][0], yes=True, db=db)
    logmine.ingest(ROLLOUT, db=db)
    assert sorted(rows(db, "SELECT started_at FROM calls")) == times[3:]


def test_a_store_that_kept_only_ids_learns_their_session_from_the_log(db):
    logmine.ingest(ROLLOUT, db=db)
    logmine.forget(project="app", yes=True, db=db)
    with duckdb.connect(db) as store:
        store.execute("DELETE FROM internal.forgotten_sessions; DELETE FROM internal.files")
    logmine.ingest(ROLLOUT, db=db)
    assert logmine.ingest(RECORDED / "codex" / "stream.jsonl", db=db).stored_calls == 0


def test_the_baselines_that_counted_them_are_named(store, cli):
    logmine.save_baseline("the deal", "acquire", db=store)
    logmine.save_baseline("other", "early", db=store)
    assert logmine.forget(project="merger", db=store).baselines == ["the deal"]
    told = cli("forget", "--project", "merger", "--yes", "--db", store).out
    assert "logmine baseline delete 'the deal'" in " ".join(told.split())


def test_a_baseline_that_cannot_be_read_is_not_taken_to_be_unaffected(store):
    logmine.save_baseline("whole", "acquire", db=store)
    (baselines_folder() / "damaged.json").write_text("[")
    with pytest.warns(UserWarning, match="not checked: .*damaged.json is damaged"):
        assert logmine.forget(project="merger", db=store).baselines == ["whole"]


def test_all_conditions_must_hold(store):
    assert logmine.forget(project="app", before=START + timedelta(days=1), db=store).calls == 1
    assert not logmine.forget(project="app", session="secret-1", yes=True, db=store).removed


@pytest.mark.parametrize(
    ("what", "reason"),
    [
        ({}, "missing_argument"),
        ({"project": ""}, "missing_argument"),
        ({"session": " "}, "missing_argument"),
        ({"project": "mreger"}, "unknown_project"),
        ({"session": "nobody"}, "unknown_session"),
    ],
)
def test_a_vague_request_removes_nothing(store, what, reason):
    with pytest.raises(logmine.LogmineError) as raised:
        logmine.forget(**what, yes=True, db=store)
    assert raised.value.reason == reason
    assert len(outcomes(store)) == 3
