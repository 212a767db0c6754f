"""A project is chosen by a call's own folder and by its session's, by every command alike."""

from datetime import timedelta
from hashlib import sha256

import polars as pl
import pytest

import logmine
from logmine.store.projects import match_projects
from tests.builder import START, Log
from tests.running import outcomes

ACME = "/home/dev/clients/acme"
OUTSIDE = {"tix home", "tix neighbour"}


def moving(session, *steps):
    log = Log(session)
    for folder, command in steps:
        log.envelope["cwd"] = folder
        log.bash(command)
        log.now += timedelta(days=1)
    return log


@pytest.fixture
def store(tmp_path, db):
    logs = [
        moving("enters", ("/home/dev", "tix home"), (ACME, "tix a"), (f"{ACME}/api", "tix b")),
        moving("leaves", (f"{ACME}/api", "tix c"), ("/tmp", "tix d")),
        moving("beside", (f"{ACME}-tools", "tix neighbour")),
    ]
    logmine.ingest([log.write(tmp_path / f"{n}.jsonl") for n, log in enumerate(logs)], db=db)
    return db


@pytest.mark.parametrize("name", [ACME, f"{ACME}/", "clients/acme", "acme"])
def test_a_filter_an_exclusion_and_forget_choose_the_same_calls(store, tmp_path, name):
    assert logmine.report("tix", project=name, db=store).calls == 4
    summary = logmine.export(tmp_path / "out.parquet", exclude_project=name, db=store)
    exported = pl.read_parquet(tmp_path / "out.parquet")
    assert (set(exported["command"]), summary.excluded_calls) == (OUTSIDE, 4)
    assert f"{ACME}/" not in str(exported.rows()).replace("'", "/")
    removal = logmine.forget(project=name, yes=True, db=store)
    assert dict(removal.projects["project", "calls"].rows()) == {ACME: 1, f"{ACME}/api": 3}
    assert set(outcomes(store)) == OUTSIDE
    assert b"acme/api" not in store.read_bytes()


def test_a_call_keeps_its_own_folder_when_its_sessions_first_call_is_forgotten(store):
    logmine.forget(session="enters", before=START + timedelta(hours=1), yes=True, db=store)
    assert logmine.report("tix", project=ACME, db=store).calls == 4


def test_taking_ones_own_partial_export_back_loses_no_folder(store, tmp_path):
    logmine.export(tmp_path / "out.parquet", tool="tix", db=store)
    logmine.ingest(tmp_path / "out.parquet", db=store)
    assert logmine.report("tix", project=ACME, db=store).calls == 4


def test_a_result_without_its_request_goes_with_its_own_folder(tmp_path, db):
    log = moving("s", ("/home/dev", "tix home"))
    log.envelope["cwd"] = ACME
    log.result("toolu_01" + "o" * 22, "Exit code 1\nstray giraffe", error=True)
    logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    assert b"giraffe" in db.read_bytes()
    assert logmine.forget(project="acme", yes=True, db=db).removed
    assert b"giraffe" not in db.read_bytes()


def test_calls_from_elsewhere_that_name_the_folder_are_pointed_out(store, tmp_path, cli):
    log = moving("x", ("/srv", "cat ~/clients/acme/plan.md"), ("/srv", "ls ~/clients/acme-tools"))
    logmine.ingest(log.write(tmp_path / "x.jsonl"), db=store)
    for words in (["export", "-o", tmp_path / "x", "--exclude-project"], ["forget", "--project"]):
        (call,) = cli(*words, "acme", "--db", store, "--json").json["mentioned_in"]
        assert logmine.show(call, db=store).command == "cat ~/clients/acme/plan.md"
        assert "1 call from other folders" in cli(*words, "acme", "--db", store).out


@pytest.mark.parametrize("name", ["clients/acne", "cme", " "])
def test_an_exclusion_that_matches_nothing_says_so(store, tmp_path, cli, name):
    ran = cli("export", "-o", tmp_path / "x", "--exclude-project", name, "--db", store, "--json")
    assert ran.json["excluded_calls"] == 0
    assert f"No stored call has the project {name!r} to leave out" in ran.err


@pytest.mark.parametrize(
    ("name", "folder", "matches"),
    [
        ("c:/users/dev/ACME", r"C:\Users\dev\acme\api", True),
        (r"clients\acme", r"C:\clients\acme", True),
        (".config", "/home/dev/.config/app", True),
        ("clients//acme/.", f"{ACME}/api", True),
        ("/", ACME, True),
        (ACME, sha256(ACME.encode()).hexdigest(), True),
        ("/clients/acme", ACME, False),
        ("clients/ACME", ACME, False),
    ],
)
def test_folders_as_people_type_them(name, folder, matches):
    assert match_projects(name, [folder]) == [folder] * matches


def test_a_folder_here_is_found_through_a_link(tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    monkeypatch.chdir(tmp_path)
    logged = [str((tmp_path / "real" / "api").resolve())]
    assert match_projects("link", logged) == match_projects("./link", logged) == logged
