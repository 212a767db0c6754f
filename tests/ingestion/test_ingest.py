import json
import os
import shutil
import stat
import sys

import pytest

import logmine
from logmine.ingestion import discovery, pool
from tests.builder import Log
from tests.running import SAMPLE_LOGS, contents, finish, outcomes, rows, start

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def logs(tmp_path):
    return tmp_path / "logs"


def test_with_no_path_the_agents_own_folders_are_searched(home, tmp_path, db, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "work"))
    Log("a").bash("one").write(home / ".claude/projects/app/a.jsonl")
    Log("b").bash("two").write(home / ".config/claude/projects/app/b.jsonl")
    Log("c").bash("three").write(tmp_path / "work/projects/app/c.jsonl")
    assert logmine.ingest(db=db).to_dict()["agents"] == {
        "claude-code": {"files": 3, "new_calls": 3}
    }


def test_finding_no_logs_says_where_it_looked(home, db):
    summary = logmine.ingest(db=db)
    assert summary.files == 0
    assert str(home / ".claude" / "projects") in summary.warnings[0]


def test_a_missing_path_is_refused_before_a_store_is_made(logs, db):
    with pytest.raises(logmine.LogmineError, match="no file or folder") as raised:
        logmine.ingest(logs, db=db)
    assert raised.value.kind is logmine.ErrorKind.INPUT
    assert not db.parent.exists()


def test_nothing_new_leaves_the_file_alone(logs, db):
    Log().bash("git status").write(logs / "a.jsonl")
    logmine.ingest(logs, db=db)
    written = db.stat()
    again = logmine.ingest(logs, db=db)
    assert (again.files, again.read_files, again.new_calls, again.stored_calls) == (1, 0, 0, 1)
    assert (db.stat().st_ino, db.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


def test_a_result_that_arrives_later_completes_its_call(logs, db):
    log = Log().request("toolu_01aaaaaaaaaaaaaaaaaaaaaa", "Bash", {"command": "git psuh"})
    log.write(logs / "a.jsonl")
    logmine.ingest(logs, db=db)
    assert outcomes(db) == {"git psuh": "unknown"}
    message = "Exit code 1\ngit: 'psuh' is not a git command. See 'git --help'."
    log.result("toolu_01aaaaaaaaaaaaaaaaaaaaaa", message, error=True).write(logs / "a.jsonl")
    assert logmine.ingest(logs, db=db).new_calls == 0
    assert rows(db, "SELECT outcome, token FROM calls") == [("error", "psuh")]


def test_a_line_that_is_being_written_is_read_once_it_is_whole(logs, db):
    file = Log().bash("one").bash("two").write(logs / "a.jsonl")
    whole = file.read_bytes()
    file.write_bytes(whole[:-40])
    logmine.ingest(logs, db=db)
    assert outcomes(db) == {"one": "ok", "two": "unknown"}
    file.write_bytes(whole)
    assert logmine.ingest(logs, db=db).skipped_lines == 0
    assert outcomes(db) == {"one": "ok", "two": "ok"}


@pytest.mark.parametrize(
    "change",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes().splitlines(keepends=True)[0]),
        lambda file: file.rename(file.with_name("moved.jsonl")),
        lambda file: shutil.copy(file, file.with_name("copy.jsonl")),
    ],
    ids=["deleted", "emptied", "truncated", "moved", "copied"],
)
def test_calls_outlive_whatever_happens_to_their_log(logs, db, change):
    file = Log().bash("one", "fine").bash("two", "boom", exit=1).write(logs / "a.jsonl")
    logmine.ingest(logs, db=db)
    before = contents(db)
    change(file)
    assert logmine.ingest(logs, db=db).new_calls == 0
    assert contents(db) == before


@pytest.mark.parametrize("tick", [0, 10**12], ids=["an old file", "within one clock tick"])
def test_a_rewrite_with_the_same_size_and_time_is_noticed(logs, db, monkeypatch, tick):
    monkeypatch.setattr(discovery, "_COARSEST_TICK_NS", tick)
    file = Log("a").bash("one").write(logs / "a.jsonl")
    old = file.stat()
    logmine.ingest(logs, db=db)
    Log("b").bash("two").write(file)
    os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert file.stat().st_size == old.st_size
    assert logmine.ingest(logs, db=db).new_calls == 1


def test_damaged_lines_are_counted_and_located(logs, db):
    first, second, *rest = Log().bash("one").bash("two").lines()
    logs.mkdir()
    (logs / "a.jsonl").write_bytes(b"".join([first, second, first[:-30] + b"\n", *rest]))
    summary = logmine.ingest(logs, db=db).to_dict()
    assert (summary["new_calls"], summary["skipped_lines"]) == (2, 1)
    assert summary["damaged"] == [{"path": str(logs / "a.jsonl"), "lines": [3]}]


def test_a_secret_never_reaches_the_stores_folder(logs, db):
    secret = "ghp_" + "a1B2" * 9
    Log().bash(f"gh auth login --token {secret}", f"bad {secret}", exit=1).write(logs / "a.jsonl")
    logmine.ingest(logs, db=db)
    assert secret not in json.dumps(contents(db), default=str)
    assert not any(secret.encode() in file.read_bytes() for file in db.parent.iterdir())


@posix_only
def test_only_its_owner_can_read_the_store(logs, db):
    Log().bash("one").write(logs / "a.jsonl")
    logmine.ingest(logs, db=db)
    assert stat.S_IMODE(db.stat().st_mode) == 0o600
    assert stat.S_IMODE(db.parent.stat().st_mode) == 0o700


@posix_only
def test_odd_files_are_passed_over_and_the_rest_is_read(logs, db):
    Log("a").bash("one").write(logs / "it's [a] *é* \n$(x).jsonl")
    Log("b").bash("two").write(logs / "b.jsonl")
    (logs / "binary.jsonl").write_bytes(bytes(range(256)) * 100)
    (logs / "folder-loop").symlink_to(logs)
    (logs / "self.jsonl").symlink_to(logs / "self.jsonl")
    os.mkfifo(logs / "pipe.jsonl")
    summary = logmine.ingest(logs, db=db)
    assert (summary.files, summary.new_calls, summary.passed_over) == (2, 2, 1)
    assert sorted(warning.split()[0] for warning in summary.warnings) == [
        str(logs / "pipe.jsonl"),
        str(logs / "self.jsonl"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_text(logs, db, cli):
    file = Log().bash("one").write(logs / os.fsdecode(b"caf\xe9.jsonl"))
    file.write_bytes(file.read_bytes() + b'{"tool_use"\n')
    assert cli("ingest", logs, "--db", db, "--json").json["new_calls"] == 1
    assert "1 new call" in cli("ingest", logs, "--db", db.with_name("other")).out


def test_an_unreadable_file_gets_a_warning_and_another_try(logs, db, unprivileged):
    locked = Log("a").bash("one").write(logs / "a.jsonl")
    Log("b").bash("two").write(logs / "b.jsonl")
    locked.chmod(0)
    summary = finish(start("ingest", logs, "--db", db, "--json", prefix=unprivileged)).json
    assert summary["new_calls"] == 1
    assert summary["warnings"] == [f"{locked} cannot be read: Permission denied"]
    locked.chmod(0o600)
    assert logmine.ingest(logs, db=db).new_calls == 1


def test_a_few_files_start_no_worker(logs, db, monkeypatch):
    monkeypatch.setattr(pool, "_start_worker", lambda: pytest.fail("a worker was started"))
    for name in "abcde":
        Log(name).bash(name).write(logs / f"{name}.jsonl")
    assert logmine.ingest(logs, db=db).new_calls == 5


def test_workers_store_what_one_process_stores(sample_store, db, with_workers):
    logmine.ingest(SAMPLE_LOGS, db=db)
    assert len(with_workers) == 2
    assert contents(db) == contents(sample_store)


def test_a_worker_that_dies_fails_the_ingest_and_changes_nothing(db, with_workers, monkeypatch):
    start_worker = pool._start_worker

    def start_and_kill():
        worker = start_worker()
        worker.kill()
        return worker

    monkeypatch.setattr(pool, "_start_worker", start_and_kill)
    with pytest.raises(logmine.LogmineError, match="A worker process ended"):
        logmine.ingest(SAMPLE_LOGS, db=db)
    assert not db.exists()
