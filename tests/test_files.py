"""Whatever logmine writes is whole or absent, and stays its owner's."""

import os
import stat

import pytest

import logmine
from logmine.files import write_whole
from tests.builder import Log
from tests.running import finish, outcomes, start

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can chown")
USER = 4321


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def store(tmp_path, db):
    logmine.ingest(Log("old").bash("old").write(tmp_path / "old.jsonl"), db=db)
    return db


@pytest.fixture
def new_log(tmp_path):
    return Log("new").bash("new").write(tmp_path / "new.jsonl")


@pytest.mark.parametrize(
    "words",
    ["report lql", "sql 'FROM calls'", "export", "baseline save v1 --tool lql --force"],
)
def test_a_full_disk_leaves_the_earlier_file(sample_store, tmp_path, words):
    import resource
    import shlex

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    file = tmp_path / "result"
    file.write_bytes(earlier := b"PAR1" if words == "export" else b"yesterday's")
    options = ("-o", file, "--db", sample_store, "--json")
    failed = finish(start(*shlex.split(words), *options, preexec_fn=fill_disk))
    assert failed.error["kind"] == "output"
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [earlier]


def test_a_file_keeps_its_mode_and_its_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_text("old")
    file.chmod(0o640)
    link.symlink_to(file)
    write_whole(link, b"new")
    assert (link.is_symlink(), file.read_text(), mode(file)) == (True, "new", 0o640)


def test_a_new_file_has_the_usual_mode_unless_it_is_private(tmp_path):
    (tmp_path / "usual").touch()
    write_whole(tmp_path / "new", b"x")
    write_whole(tmp_path / "private", b"x", private=True)
    assert (mode(tmp_path / "new"), mode(tmp_path / "private")) == (mode(tmp_path / "usual"), 0o600)


def test_a_read_only_file_is_not_replaced(tmp_path):
    (tmp_path / "file").touch(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_whole(tmp_path / "file", b"new")


def test_standard_output_is_written_and_not_replaced(sample_store, tmp_path):
    with (tmp_path / "out").open("w+") as out:
        finish(start("sql", "SELECT 42", "-o", "/dev/stdout", "--db", sample_store, stdout=out))
        assert "42" in out.read()


def test_a_read_only_store_answers_and_is_never_replaced(store, new_log, tmp_path, cli):
    store.chmod(0o444)
    before = store.read_bytes()
    for words in (["ingest", new_log], ["forget", "--before", "now", "--yes"]):
        refused = cli(*words, "--db", store, "--json")
        assert (refused.status, "read-only" in refused.error["message"]) == (6, True)
    assert logmine.ingest(tmp_path / "old.jsonl", db=store).new_calls == 0
    assert outcomes(store) == {"old": "ok"}
    assert (store.read_bytes(), mode(store)) == (before, 0o444)


def test_a_store_that_a_group_shares_stays_shared(store, new_log):
    store.chmod(0o660)
    logmine.ingest(new_log, db=store)
    assert {mode(file) for file in store.parent.iterdir()} == {0o660}


@as_root
def test_an_ingest_by_root_leaves_the_store_and_its_lock_with_their_owner(store, new_log):
    store.with_name(f"{store.name}.lock").unlink(missing_ok=True)
    os.chown(store, USER, USER)
    logmine.ingest(new_log, db=store)
    owners = {(file.stat().st_uid, file.stat().st_gid) for file in store.parent.iterdir()}
    assert owners == {(USER, USER)}


@as_root
def test_what_sudo_makes_in_its_users_folder_is_that_users(home, new_log, monkeypatch):
    os.chown(home, USER, USER)
    monkeypatch.setenv("SUDO_UID", str(USER))
    logmine.ingest(new_log)
    assert {path.stat().st_uid for path in home.rglob("*")} == {USER}
