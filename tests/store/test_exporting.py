import polars as pl
import pytest

import logmine
from logmine.records.call import Call
from tests.builder import Log
from tests.running import SAMPLE_LOGS, contents, outcomes, rows


@pytest.fixture
def store(tmp_path, db):
    log = Log().bash("tix list", "private titles").bash("ls", "private files")
    log.bash("tix show 1 | head", "error: unrecognized subcommand 'show'\n\nUsage: tix <COMMAND>")
    usage = {"input_tokens": 100, "output_tokens": 40}
    log.bash("tix nope", "boom", exit=1, message="both", usage=usage)
    log.bash("pwd", message="both", usage=usage)
    logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    return db


def test_merged_exports_equal_the_merged_logs(sample_store, tmp_path, db):
    first, *others = sorted((SAMPLE_LOGS / "projects").iterdir())
    exports = [tmp_path / "ann.parquet", tmp_path / "bob.parquet"]
    logmine.export(exports[0], logs=[first, others[0]])
    logmine.export(exports[1], logs=others)
    logmine.ingest(*exports, db=db)
    assert contents(db) == contents(sample_store)
    assert (
        logmine.report("lql", db=db).to_json() == logmine.report("lql", db=sample_store).to_json()
    )


def test_merging_again_changes_nothing(store, tmp_path):
    before = contents(store)
    logmine.export(tmp_path / "all.parquet", db=store)
    logmine.export(tmp_path / "tix.parquet", tool="tix", db=store)
    assert (
        logmine.ingest(tmp_path / "all.parquet", tmp_path / "tix.parquet", db=store).new_calls == 0
    )
    assert contents(store) == before


def test_a_result_meets_its_request_from_another_export(tmp_path, db):
    other = Log("other").bash("ls").lines()
    for number, line in enumerate(Log().bash("tix list").lines()):
        (tmp_path / "log.jsonl").write_bytes(b"".join([*other, line]))
        logmine.export(tmp_path / f"{number}.parquet", logs=tmp_path / "log.jsonl")
    logmine.ingest(tmp_path / "0.parquet", tmp_path / "1.parquet", db=db)
    assert outcomes(db) == {"ls": "ok", "tix list": "ok"}


def test_a_tools_export_holds_its_calls_and_only_their_failures_output(store, tmp_path):
    summary = logmine.export(tmp_path / "tix.parquet", tool="tix", db=store)
    frame = pl.read_parquet(tmp_path / "tix.parquet").sort("started_at")
    assert frame.columns == list(Call.__struct_fields__)
    assert frame["started_at"].dtype == pl.Datetime(time_zone="UTC")
    assert frame["command"].to_list() == ["tix list", "tix show 1 | head", "tix nope"]
    assert [bool(text) for text in frame["output"]] == [False, True, True]
    assert (summary.calls, summary.outputs, summary.projects) == (3, 2, ["/home/dev/app"])


def test_successful_output_is_exported_if_asked_for(store, tmp_path):
    logmine.export(tmp_path / "tix.parquet", tool="tix", with_output=True, db=store)
    assert "private titles" in pl.read_parquet(tmp_path / "tix.parquet")["output"].to_list()


def test_a_tools_author_gets_the_figures_that_its_user_has(store, tmp_path):
    logmine.export(tmp_path / "tix.parquet", tool="tix", db=store)
    sent = logmine.report("tix", logs=tmp_path / "tix.parquet")
    assert sent.to_dict() == logmine.report("tix", db=store).to_dict()
    assert (sent.errors, sent.masked) == (2, 1)


def test_filters_limit_an_export(sample_store, tmp_path):
    logmine.export(tmp_path / "shop.parquet", project="shop", db=sample_store)
    assert set(pl.read_parquet(tmp_path / "shop.parquet")["project"]) == {"/home/dev/shop"}


def test_a_missing_folder_is_an_output_error(store, tmp_path, cli):
    assert (
        cli("export", "-o", tmp_path / "no" / "x", "--db", store, "--json").error["kind"]
        == "output"
    )


NO_FILE = "jq: error: Could not open gone.json: No such file or directory"
NO_COMMAND = """unknown command "veiw" for "gh issue"

Did you mean this?
\tview"""


@pytest.mark.parametrize(
    ("command", "output", "exit", "kept"),
    [
        ("gh issue view 7 && jq . gone.json", f"private title\n{NO_FILE}", 2,
         f"[…]\n{NO_FILE}"),
        ("cat notes && gh issue veiw 7", f"private notes\n{NO_COMMAND}", 1,
         f"[…]\n{NO_COMMAND}"),
        ("gh issue veiw 7; cat notes", f"{NO_COMMAND}\nprivate notes", 0, f"{NO_COMMAND}\n[…]"),
        ("gh issue view 7 && echo next && gh issue veiw 8", f"my\ntitle\nnext\n{NO_COMMAND}", 1,
         f"[…]\nnext\n{NO_COMMAND}"),
        ("for n in 7 8; do gh issue view $n; done", "private title\nHTTP 502: Bad Gateway", 1,
         "[…]\nHTTP 502: Bad Gateway"),
        ("cd app && gh issue veiw 7 2>&1 | head -n 9", f"{NO_COMMAND}\nMore.", 0,
         f"{NO_COMMAND}\nMore."),
        ("gh issue view 7; ./deploy", "private title", 1, ""),
    ],
)  # fmt: skip
def test_a_tools_export_holds_no_output_of_what_worked(tmp_path, command, output, exit, kept):
    log = Log().bash(command, output, exit).write(tmp_path / "a.jsonl")
    logmine.export(file := tmp_path / "gh.parquet", tool="gh", logs=log)
    assert pl.read_parquet(file)["output"].to_list() == [kept]
    verdicts = "SELECT outcome, category, token FROM invocations WHERE program = 'gh'"
    assert rows(None, verdicts, logs=file) == rows(None, verdicts, logs=log)
