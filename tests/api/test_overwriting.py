"""No command replaces a file that may be the only copy, unless it is told to."""

import gzip
import json
import shutil

import polars as pl
import pytest
import zstandard

import logmine
from tests.builder import Log
from tests.running import FORMAT_1, FORMAT_2, ROOT, finish, released_store, start

RECORDED = ROOT / "tests" / "fixtures" / "recorded"
LOG = b"".join(Log().bash("tix list").lines())
BASELINE = (FORMAT_1 / "baseline.json").read_bytes()
WRITERS = ["sql FROM\tcalls\tLIMIT\t1", "export", "baseline save v1 lql"]
PRECIOUS = {
    "log": (LOG, "a log"),
    "log after a warning": (b"npm warn\r\n" + LOG, "a log"),
    "log with a mark": (b"\xef\xbb\xbf" + LOG, "a log"),
    "log of an unknown agent": (b'{"said": "a"}\r\n{"said": "b"}\r\n', "a log"),
    "log as one value": ((RECORDED / "codex" / "trajectory.json").read_bytes(), "a log"),
    "log as an array": (json.dumps(Log().bash("ls").records, indent=2).encode(), "a log"),
    "compressed log": (zstandard.compress(LOG), "a log"),
    "archive": (gzip.compress(LOG), "not text"),
    "log in UTF-16": (LOG.decode().encode("utf-16"), "not text"),
    "baseline": (BASELINE, "a baseline"),
    "baseline on one line": (json.dumps(json.loads(BASELINE)).encode(), "a baseline"),
    "half a baseline": (BASELINE[:300], "a baseline"),
    "export 1": ((FORMAT_1 / "export.parquet").read_bytes(), "an export"),
    "export 2": ((FORMAT_2 / "export.parquet").read_bytes(), "an export"),
    "half an export": ((FORMAT_2 / "export.parquet").read_bytes()[:999], "a Parquet file"),
    "rules": (b'[[rule]]\nid = "mine"\n', "a TOML file"),
}


@pytest.fixture
def file(tmp_path, sample_store, monkeypatch):
    monkeypatch.setenv("LOGMINE_DB", str(sample_store))
    return tmp_path / "out"


def refusal(cli, line, file):
    before = file.read_bytes()
    error = cli(*line.split(" "), "-o", file, "--json").error
    assert (error["kind"], file.read_bytes()) == ("output", before)
    assert not list(file.parent.glob(".logmine-*"))
    return error["message"]


@pytest.mark.parametrize("line", WRITERS[:2])
@pytest.mark.parametrize("name", PRECIOUS)
def test_a_file_is_told_by_its_content(cli, file, line, name):
    content, reason = PRECIOUS[name]
    file.write_bytes(content)
    assert reason in refusal(cli, line, file)


@pytest.mark.parametrize("line", WRITERS)
def test_a_store_and_a_foreign_table_yield_only_to_force(cli, file, line):
    shutil.move(released_store(FORMAT_2, file.parent), file)
    assert "a store" in refusal(cli, line, file)
    pl.DataFrame({"id": ["a"]}).write_parquet(file)
    assert "a Parquet file" in refusal(cli, line, file)
    before = file.read_bytes()
    assert cli(*line.split(" "), "-o", file, "--force").status == 0
    assert file.read_bytes() != before


@pytest.mark.parametrize("line", WRITERS)
def test_an_empty_file_is_filled(cli, file, line):
    file.touch()
    assert cli(*line.split(" "), "-o", file).status == 0
    assert file.stat().st_size


@pytest.mark.parametrize("line", WRITERS[1:])
def test_only_a_result_replaces_plain_text(cli, file, line):
    file.write_text("Notes")
    assert "a text file" in refusal(cli, line, file)


def test_instructions_are_kept_under_any_name_that_leads_to_them(cli, file):
    (instructions := file.with_name("CLAUDE.local.md")).write_text("Mine")
    file.symlink_to(instructions)
    assert "instructions" in refusal(cli, "report", file)


def test_a_result_is_renewed_in_every_format(cli, file):
    lines = [f"suggest lql --format {each}" for each in ("text", "markdown", "html", "cases")]
    for line in [*lines, "errors --format csv", "report --json", "sql FROM\tcalls --json"]:
        assert cli(*line.split(" "), "-o", file).status == 0, line
    assert cli(*WRITERS[0].split(" "), "-o", file).status == 0


def test_an_export_gives_way_only_to_one_with_all_that_it_has(tmp_path):
    log = Log().bash("tix list", "T-1").bash("tix show", "no such command", 2)
    logs, file = log.write(tmp_path / "a.jsonl"), tmp_path / "backup[1]"
    logmine.export(file, tool="tix", logs=logs)
    logmine.export(file, logs=logs)
    with pytest.raises(logmine.LogmineError, match="the output of 1 call that the new one lacks"):
        logmine.export(file, tool="tix", logs=logs)
    log.bash("ls").write(logs)
    assert logmine.export(file, logs=logs).file == str(file)
    with pytest.raises(logmine.LogmineError, match="with 1 call that the new one lacks"):
        logmine.export(file, tool="tix", with_output=True, logs=logs)
    assert logmine.export(file, tool="tix", force=True, logs=logs).calls == 2


def test_a_call_that_a_better_file_replaced_is_not_missed(tmp_path):
    stream, log = (RECORDED / "codex" / name for name in ("stream.jsonl", "log.jsonl"))
    logmine.export(file := tmp_path / "out", logs=stream)
    earlier = set(pl.read_parquet(file)["id"])
    logmine.export(file, logs=[stream, log])
    assert earlier - set(pl.read_parquet(file)["id"])


def test_standard_output_is_added_to_when_the_shell_opened_it_so(file):
    file.write_bytes(LOG)
    with file.open("ab") as stdout:
        assert finish(start("sql", "SELECT 1", "-o", "/dev/stdout", stdout=stdout)).status == 0
    assert file.read_bytes().startswith(LOG)
    assert file.read_bytes() != LOG
