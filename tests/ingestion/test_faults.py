"""A bug in one stage costs one file, call or opinion. The other calls are stored and answer."""

import subprocess
import sys

import polars as pl
import pytest

import logmine
from logmine.classify import verdicts
from logmine.ingestion import archiving, fingerprints, judging, run
from logmine.records.fault import STRICT
from logmine.store import loading
from tests.builder import Log
from tests.running import FORMAT_1, FORMAT_2, archive, contents, outcomes, released_store, rows

UNKNOWN = "error: unrecognized subcommand 'show'"
ALL = {"tix show 1": "error", "tix view 1": "ok", "tix poison": "ok", "ls": "ok"}


@pytest.fixture
def logs(tmp_path):
    first = Log("a").bash("tix show 1", UNKNOWN, exit=2).bash("tix view 1")
    first.bash("tix poison", "poison").write(tmp_path / "logs" / "a.jsonl")
    return Log("b").bash("ls").write(tmp_path / "logs" / "b.jsonl").parent


@pytest.fixture
def plant(home, monkeypatch):
    """Make a function raise on whatever holds a word, until `plant.undo()`."""

    def plant_bug(module, name, word="output='poison"):
        function = getattr(module, name)

        def faulty(*arguments):
            if word in repr(arguments):
                raise KeyError("a secret")
            return function(*arguments)

        patch.delenv(STRICT, raising=False)
        patch.setattr(module, name, faulty)

    with pytest.MonkeyPatch.context() as patch:
        plant_bug.undo = patch.undo
        yield plant_bug


def test_a_call_that_cannot_be_judged_is_set_aside_and_named(logs, db, plant, cli):
    plant(verdicts, "_output")
    ran = cli("ingest", logs, "--db", db, "--json")
    (fault,) = ran.json["faults"]
    assert (ran.status, fault["stage"], fault["count"]) == (0, "judging", 1)
    assert fault["error"].startswith("KeyError at classify/verdicts.py:")
    assert "a secret" not in ran.out
    assert cli("show", fault["example"], "--db", db, "--json").json["command"] == "tix poison"

    report = cli("report", "tix", "--db", db)
    assert "1 set aside: met a bug in logmine" in report.out
    assert "left 1 call set aside as unknown, until a later release" in report.err
    assert fault["example"] in report.err
    with pytest.warns(UserWarning, match="A bug in logmine"):
        assert outcomes(db) == ALL | {"tix poison": "unknown"}
    assert cli("suggest", "tix", "--db", db, "--json").json["suggestions"][0]["target"] == "view"


@pytest.mark.filterwarnings("ignore:A bug in logmine")
@pytest.mark.parametrize(
    ("word", "changed"), [("tix view", {"tix view 1": "unknown"}), ("'a'", None)]
)
def test_a_thread_that_cannot_be_followed_up_keeps_what_verdicts_it_can(
    logs, db, plant, word, changed
):
    plant(judging, "recoveries_in", word)
    faults = logmine.ingest(logs, db=db).faults
    if changed:
        assert faults.select("stage", "count").rows() == [("following_up", 2), ("judging", 1)]
        report = logmine.report("tix", db=db)
        assert (report.errors, report.categories, report.cost.retries) == (1, {"interface": 1}, 0)
    assert outcomes(db) == ALL | (changed or dict.fromkeys(list(ALL)[:3], "unknown"))


@pytest.mark.parametrize("place", [(verdicts, "_output"), (judging, "recoveries_in")])
def test_a_later_release_judges_them_again(logs, db, tmp_path, plant, monkeypatch, place):
    logmine.ingest(logs, db=tmp_path / "sound")
    plant(*place)
    with monkeypatch.context() as earlier:
        earlier.setattr(run, "verdicts_fingerprint", lambda rules: "an earlier release")
        assert len(logmine.ingest(logs, db=db).faults)
    plant.undo()
    assert archive(db) == archive(tmp_path / "sound")
    assert contents(db) == contents(tmp_path / "sound")


@pytest.mark.parametrize(
    ("name", "word", "stage", "stored"),
    [("read_log", "a.jsonl", "reading", 1), ("redact_call", "poison", "redacting", 3)],
)
def test_a_file_that_meets_a_bug_is_tried_again(logs, db, plant, cli, name, word, stage, stored):
    plant(archiving, name, word)
    for _ in range(2):
        summary = logmine.ingest(logs, db=db)
        assert (summary.stored_calls, summary.faults["stage"].to_list()) == (stored, [stage])
    assert "Please report: KeyError at ingestion/archiving.py" in " ".join(repr(summary).split())
    assert "Please report" in cli("report", "--logs", logs).err
    plant.undo()
    assert logmine.ingest(logs, db=db).read_files == 1
    assert outcomes(db) == ALL


def test_copies_that_cannot_be_merged_leave_the_stored_one(logs, db, plant):
    logmine.ingest(logs, db=db)
    again = (logs / "a.jsonl").read_text().replace("2.1.100", "2.1.101")
    (logs / "c.jsonl").write_text(again)
    plant(loading, "merge")
    assert logmine.ingest(logs, db=db).faults.select("stage", "count").rows() == [("merging", 1)]
    assert outcomes(db) == ALL


def test_a_stored_call_that_cannot_be_redacted_again_is_kept(logs, db, plant, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(fingerprints, "_digest", lambda *names: "old")
        logmine.ingest(logs, db=db)
    plant(archiving, "redact_call")
    with pytest.warns(UserWarning, match="left 1 call redacted only as an earlier release"):
        assert outcomes(db) == ALL


def test_in_the_tests_nothing_is_contained(logs, db, plant, monkeypatch):
    plant(verdicts, "_output")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(STRICT, "1")
        with pytest.raises(KeyError):
            logmine.ingest(logs, db=db)
    assert len(archive(db)) == len(ALL)


@pytest.mark.parametrize(("text", "status"), [("[[rule]]\nid = 1", 5), (None, 3)])
def test_a_mistake_in_the_rules_is_told_after_the_calls_are_archived(logs, db, cli, text, status):
    rules = logs.with_name("rules.toml")
    if text:
        rules.write_text(text)
    ran = cli("ingest", logs, "--db", db, "--rules", rules)
    assert (ran.status, "archived all the same" in ran.err) == (status, bool(text))
    assert cli("export", "-o", logs / "all.parquet", "--db", db, "--rules", rules).status == 0
    for file in logs.iterdir():
        file.unlink()
    assert outcomes(db) == ALL


WITHOUT_OPINIONS = """
import sys
sys.modules.update(dict.fromkeys(["logmine.classify", "logmine.shell", "logmine.analysis"]))
import logmine

db, logs, out = sys.argv[1:]
logmine.export(f"{out}/old.parquet", db=db)
try:
    logmine.ingest(logs, db=db)
except ImportError:
    print(logmine.forget(session="b", yes=True, db=db).calls)
    logmine.export(f"{out}/new.parquet", project="app", db=db)
"""


@pytest.mark.parametrize("fixtures", [FORMAT_1, FORMAT_2], ids=lambda folder: folder.name)
def test_the_archive_works_with_no_classifier_at_all(logs, tmp_path, fixtures):
    db = released_store(fixtures, tmp_path)
    words = [sys.executable, "-c", WITHOUT_OPINIONS, db, logs, tmp_path]
    assert subprocess.run(words, stdout=subprocess.PIPE, check=True, text=True).stdout == "1\n"
    assert pl.read_parquet(tmp_path / "old.parquet")["tool"].count() == 4
    assert "tix poison" in pl.read_parquet(tmp_path / "new.parquet")["command"]
    assert rows(db, "SELECT count(*) FROM calls") == [(7,)]
