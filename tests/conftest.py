import gc
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

import logmine
from logmine.cli.main import main
from logmine.ingestion import pool, run
from logmine.records.fault import STRICT
from tests.running import COMMAND, SAMPLE_LOGS, Ran, finish, start

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

HOME_VARIABLES = (
    "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
    "WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA",
)  # fmt: skip
# By their form, so that those of a new reader are covered too.
LOCATION_VARIABLE = re.compile(r"(?:XDG|LOGMINE|GIT)_.*|.*_(?:HOME|DIR|DB)")


def pytest_collection():
    """What is made while collecting lives to the end, so no garbage collection need look at it."""
    gc.disable()


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


def isolate(patch, folder):
    for name in list(os.environ):
        if LOCATION_VARIABLE.fullmatch(name) or name in ("COLUMNS", "FORCE_COLOR"):
            patch.delenv(name)
    for name in HOME_VARIABLES:
        patch.setenv(name, str(folder))
    patch.setenv(STRICT, "1")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keep shared fixtures, too, away from the logs and settings of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder := tmp_path_factory.mktemp("home"))
        yield folder


@pytest.fixture(autouse=True)
def home(session_home, monkeypatch):
    """Not by `tmp_path_factory`, which lists all the earlier folders to number each new one."""
    with TemporaryDirectory(dir=session_home.parent, ignore_cleanup_errors=True) as folder:
        isolate(monkeypatch, folder)
        yield Path(folder)


@pytest.fixture(scope="session")
def sample_store(session_home, tmp_path_factory):
    """The sample logs, ingested once. A test that writes must copy it."""
    store = tmp_path_factory.mktemp("sample") / "store.duckdb"
    logmine.ingest(SAMPLE_LOGS, db=store)
    return store


@pytest.fixture(scope="session")
def store_of(session_home, tmp_path_factory):
    """Gives the store of some `Log`s, which tests with the same logs share and must not change."""
    stores = {}

    def ingested_once(*logs):
        if (key := repr([log.records for log in logs])) not in stores:
            folder = tmp_path_factory.mktemp("shared")
            files = [log.write(folder / f"s{n}.jsonl") for n, log in enumerate(logs)]
            logmine.ingest(*files, db=folder / "store.duckdb")
            stores[key] = folder / "store.duckdb"
        return stores[key]

    return ingested_once


@pytest.fixture
def db(tmp_path):
    return tmp_path / "data" / "store.duckdb"


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run_words(*words):
        status = main([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    return run_words


@pytest.fixture
def with_workers(monkeypatch):
    """Make even small logs go to two workers. Returns the list of those started."""
    started = []
    start_worker = pool._start_worker

    def start_and_record():
        started.append(start_worker())
        return started[-1]

    monkeypatch.setattr(run, "_JOB_BYTES", 200_000)
    monkeypatch.setattr(pool, "_BYTES_WORTH_WORKERS", 0)
    monkeypatch.setattr(pool, "_cores", lambda: 3)
    monkeypatch.setattr(pool, "_start_worker", start_and_record)
    return started


@pytest.fixture
def unprivileged():
    """A logmine command for which file permissions hold, even if the tests run as root."""
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    if os.geteuid() != 0:
        return COMMAND
    drop = ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search"]
    if not shutil.which("setpriv") or finish(start("true", prefix=drop)).status:
        pytest.skip("root cannot give up its rights here")
    return drop + COMMAND
