"""The hook that `logmine setup` installs, and the reminders that it leaves."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

import logmine
from logmine.api import archive, background
from logmine.ingestion import archiving, freshness
from logmine.records.fault import STRICT
from logmine.store.draft import write_lock
from logmine.store.locations import beside
from tests.builder import Log
from tests.running import outcomes

DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def log(home, monkeypatch):
    monkeypatch.setattr(background, "_GATHERING_SECONDS", 0)
    return Log().bash("tix list").write(home / ".claude" / "projects" / "app" / "s1.jsonl")


def run_hook(home, cwd):
    """It returns only when nothing holds its pipes any more, as for Claude Code."""
    settings = json.loads((home / ".claude" / "settings.json").read_text())
    [hook] = settings["hooks"]["SessionEnd"][0]["hooks"]
    words = (
        [hook["command"], *hook["args"]] if "args" in hook else ["/bin/sh", "-c", hook["command"]]
    )
    bare = {"HOME": str(home), "PATH": "", "PYTHONPATH": str(cwd)}
    ran = subprocess.run(words, input=b"{}", capture_output=True, env=bare, cwd=cwd, timeout=120)
    return ran.returncode, ran.stdout + ran.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize("version", ["2.1.100", "2.1.200"])
def test_the_hook_returns_first_and_imports_nothing_of_the_project(home, log, tmp_path, version):
    Log(version=version).bash("tix list").write(log)
    db = tmp_path / "it's $mine" / "store.duckdb"
    (tmp_path / "logmine.py").write_text("raise SystemExit")
    with write_lock(db):  # so the ingest cannot have finished
        logmine.setup(db=db, yes=True)
        assert run_hook(home, tmp_path) == (0, b"")
        assert not db.exists()
    for _ in range(1200):
        if beside(db, "ingested").exists():
            break
        time.sleep(0.1)
    assert outcomes(db) == {"tix list": "ok"}


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_the_line_for_a_shell_is_silent_once_logmine_is_uninstalled(home, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    logmine.setup(yes=True)
    assert run_hook(home, tmp_path) == (0, b"")


def test_ten_sessions_that_end_during_an_ingest_share_one_more(db, monkeypatch):
    ingests = []
    monkeypatch.setattr(freshness, "record_ingest", lambda store, **_: ingests.append(store))
    with ThreadPoolExecutor(10) as threads, write_lock(db):
        ended = as_completed([threads.submit(background.ingest_unattended, db) for _ in range(10)])
        for _ in range(9):
            next(ended)
        assert ingests == []
    assert ingests == [db]
    assert outcomes(db) == {"tix list": "ok"}


def test_a_failure_is_told_until_the_agents_folders_are_ingested(db, log, tmp_path, cli):
    background.ingest_unattended(db, str(tmp_path / "gone.toml"))
    for other in (Log("other").bash("ls").write(tmp_path / "other.jsonl"), log):
        logmine.ingest(other, db=db)
        told = cli("report", "--db", db).err.splitlines()[0]
        assert told.startswith("Warning: The ingest of ")
        assert "failed. Cannot read the rules file" in told
    logmine.ingest(log.parent.parent, db=db)
    assert cli("report", "--db", db).err == ""


def test_a_schedulers_failure_is_told_too(db, cli):
    logmine.ingest(db=db)
    assert cli("ingest", "--db", db, "--rules", "gone.toml").status
    assert "failed. Cannot read the rules file" in cli("report", "--db", db).err


@pytest.mark.parametrize("full", [["write_whole"], ["write_whole", "touch"]], ids=" ".join)
def test_a_failure_is_told_even_if_the_disk_is_full(db, cli, monkeypatch, full):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    logmine.ingest(db=db)
    with monkeypatch.context() as patch:
        patch.setattr(archive, "update", no_room)
        for name in full:
            patch.setattr(type(db) if name == "touch" else freshness, name, no_room)
        background.ingest_unattended(db)
    assert "Is the disk full?" in cli("report", "--db", db).err


def test_a_contained_bug_is_told(db, cli, monkeypatch):
    monkeypatch.delenv(STRICT)
    monkeypatch.setattr(archiving, "read_log", lambda *_: 1 / 0)
    background.ingest_unattended(db)
    assert "Please report: ZeroDivisionError" in cli("report", "--db", db).err


def test_a_bug_is_recorded_too(db, cli, monkeypatch):
    monkeypatch.setattr(archive, "update", lambda *_: 1 / 0)
    background.ingest_unattended(db)
    assert "failed. ZeroDivisionError" in cli("setup", "--db", db).err


def test_a_warning_is_told_once(db, log, cli):
    log.with_name("more.jsonl.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    background.ingest_unattended(db)
    assert "more.jsonl.gz cannot be unpacked" in cli("report", "--db", db).err
    assert cli("report", "--db", db).err == ""


def set_back(file, days):
    os.utime(file, (time.time() - days * DAY,) * 2)


def test_a_store_is_stale_a_week_after_the_last_ingest_even_if_that_found_nothing(db, log, cli):
    logmine.ingest(db=db)
    set_back(db, 40)
    set_back(beside(db, "ingested"), 6.9)
    assert cli("report", "--db", db).err == ""
    set_back(beside(db, "ingested"), 9.5)
    ran = cli("report", "--db", db, "--json")
    assert ran.json["calls"] == 1
    assert ran.err.startswith("Warning: The last ingest was 9 days ago")
    assert cli("report", "--db", db, "--logs", log).err == ""
    assert logmine.ingest(db=db).new_calls == 0
    with warnings.catch_warnings(action="error"):
        logmine.report(db=db)


def test_logs_that_are_days_newer_than_their_last_ingest_are_told(db, log, tmp_path, cli):
    other = Log("other").bash("ls").write(tmp_path / "other.jsonl")
    logmine.ingest(db=db)
    set_back(beside(db, "ingested-own"), 5.5)
    set_back(log, 4)
    assert cli("report", "--db", db).err == ""
    set_back(log, 3)
    logmine.ingest(other, db=db)
    assert "logs since their last ingest, 5 days ago" in cli("report", "--db", db).err
    logmine.ingest(db=db)
    assert cli("report", "--db", db).err == ""


def test_a_store_of_other_logs_is_not_behind_the_agents_folders(db, tmp_path, cli):
    logmine.ingest(Log("other").bash("ls").write(tmp_path / "other.jsonl"), db=db)
    set_back(beside(db, "ingested"), 5)
    assert cli("report", "--db", db).err == ""


def test_a_store_with_no_record_of_an_ingest_goes_by_its_own_time(db, tmp_path):
    logmine.ingest(db=db)
    set_back(copy := shutil.copy(db, tmp_path), 30.5)
    with pytest.warns(UserWarning, match="30 days ago"):
        logmine.sql("FROM calls", db=copy)
