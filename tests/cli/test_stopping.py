import os
import signal
import sys

import pytest

import logmine
from tests.builder import Log
from tests.running import finish, start

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

ENDLESS = "SELECT count(*) FROM range(1000000000000000) AS each(n) WHERE n % 7 = 3"
# Runs logmine with an endless query in place of the named SQL, and says when either query begins.
ANNOUNCING = """
import signal, sys
from logmine.__main__ import run
from logmine.store import engine, selects

slow, statement = sys.argv.pop(1), engine._statement

def endless(*_):
    print("begun", file=sys.stderr, flush=True)
    return "SELECT * FROM range(1000000000000000) WHERE range < 0"

signal.signal(signal.SIGINT, signal.default_int_handler)
engine._statement = lambda name: endless() if name == slow else statement(name)
selects._check_is_a_query = endless
sys.exit(run())
"""


@pytest.fixture
def log(tmp_path):
    return Log().bash("tix list").write(tmp_path / "a.jsonl")


def stopped(number, slow, *words, **settings):
    process = start(slow, *words, "--json", prefix=[sys.executable, "-c", ANNOUNCING], **settings)
    try:
        assert process.stderr.readline() == "begun\n"
        with pytest.raises(Exception, match="timed out"):
            process.wait(0.3)
        process.send_signal(number)
        return finish(process)
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("slow", "words"),
    [
        ("", ["sql", ENDLESS]),
        ("describe_export", ["export", "-o", "out.parquet"]),
        ("copy_survivors", ["forget", "--before", "now", "--yes"]),
    ],
    ids=["sql", "export", "forget"],
)
def test_ctrl_c_during_a_query_stops_the_command_plainly(log, db, tmp_path, slow, words):
    logmine.ingest(log, db=db)
    before = db.read_bytes()
    ran = stopped(signal.SIGINT, slow, *words, "--db", db, cwd=tmp_path)
    assert (ran.status, ran.error["kind"], ran.err) == (130, "interrupted", "")
    assert db.read_bytes() == before


@pytest.mark.parametrize("slow", ["", "insert_calls"], ids=["querying", "ingesting"])
def test_sigterm_leaves_no_temporary_folder(log, tmp_path, monkeypatch, slow):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    ran = stopped(signal.SIGTERM, slow, "sql", ENDLESS, "--logs", log)
    assert (ran.status, ran.out, ran.err) == (-signal.SIGTERM, "", "")
    assert list((tmp_path / "temporary").iterdir()) == []
