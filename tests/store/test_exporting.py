import polars as pl
import pytest

import logmine
from logmine.records.call import Call
from tests.builder import Log
from tests.running import SAMPLE_LOGS, archive, contents, outcomes, rows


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
NO_FLAG = "error: unexpected argument '--bad' found"
DOWN = "Error: HTTP 503"
VERDICTS = """
SELECT outcome, masked, category, kind, token, rule, evidence, did_you_mean, subcommand, argv
FROM invocations WHERE program = 'gh' ORDER BY id, position
"""
# What is private says so.
LINES = [
    ("gh export --bad; cat private", f"{NO_FLAG}\n\nUsage: gh export\n  private", 2),
    ("cat private.log; gh sync", f"error: private card declined\nprivate\n{DOWN}", 1),
    ("gh list", f"T-1 private title\n{DOWN}", 1),
    ("cat > .env <<'E'\nprivate=$(a list)\nE\ngh list", "private", 0),
    ('echo "private; \\\n(private)"; gh list', "", 0),
    ("gh issue view 7 && jq .private gone.json", f"private title\n{NO_FILE}", 2),
    ("cat private && gh issue veiw 7", f"private notes\n{NO_COMMAND}", 1),
    ("gh issue view 7 && echo next && gh issue veiw 8", f"private\nnext\n{NO_COMMAND}", 1),
    ("for n in private 8; do gh issue view $n; done", "private\nHTTP 502: Bad Gateway", 1),
    ("cd private && gh issue veiw 7 2>&1 | head -n 9", f"{NO_COMMAND}\nprivate", 0),
    ("gh issue view 7; ./private-deploy  # private", "private title", 1),
    ("A=private bash -c 'curl private.example; gh list'", "private", 0),
    ('echo "private: $(gh list)" | mail private@example.com', "", 0),
]


@pytest.fixture(scope="module")
def sent(session_home, tmp_path_factory):
    folder, log = tmp_path_factory.mktemp("sent"), Log()
    for line in LINES:
        log.bash(*line)
    logmine.ingest(log.write(folder / "a.jsonl"), db=folder / "db")
    logmine.export(folder / "gh.parquet", tool="gh", db=folder / "db")
    return folder


def test_a_tools_export_holds_nothing_of_other_commands_or_of_normal_output(sent):
    calls = pl.read_parquet(sent / "gh.parquet").sort("started_at").select("command", "output")
    assert len(calls) == len(LINES)
    assert [call for call in calls.rows() if "private" in str(call)] == []
    assert calls.rows()[1:5] == [
        ("cat _; gh sync", f"[…]\n{DOWN}"),
        ("gh list", f"[…]\n{DOWN}"),
        ("cat > _ <<'E'\n_\nE\ngh list", ""),
        ("echo _; gh list", ""),
    ]


def test_its_receiver_gets_the_same_verdicts(sent):
    assert rows(None, VERDICTS, logs=sent / "gh.parquet") == rows(sent / "db", VERDICTS)


@pytest.mark.parametrize("order", [("gh.parquet", "a.jsonl"), ("a.jsonl", "gh.parquet")])
def test_a_cut_call_never_replaces_the_whole(sent, db, order):
    for name in order:
        logmine.ingest(sent / name, db=db)
    assert archive(db) == archive(sent / "db")


def test_an_audit_does_not_take_a_cut_output_for_the_tools_own(sent):
    def heard(**source):
        checks = logmine.audit("gh", **source).to_dict()["checks"]
        return next(each for each in checks if each["promise"] == "typed_errors")["examined"]

    assert (heard(db=sent / "db"), heard(logs=sent / "gh.parquet")) == (1, 0)


@pytest.fixture
def in_pieces(sample_store, tmp_path, monkeypatch):
    monkeypatch.setattr("logmine.readers.export._ROWS_A_PIECE", 300)
    logmine.export(tmp_path / "all.parquet", db=sample_store)
    return tmp_path / "all.parquet"


def test_workers_share_an_export_and_it_counts_as_one_file(
    in_pieces, sample_store, db, with_workers
):
    summary = logmine.ingest(in_pieces, db=db)
    assert with_workers
    assert (summary.files, summary.read_files) == (1, 1)
    assert archive(db) == archive(sample_store)
    assert logmine.ingest(in_pieces, db=db).read_files == 0


def test_an_export_with_one_damaged_piece_is_tried_again(in_pieces, db):
    frame = pl.read_parquet(in_pieces)
    broken = frame.with_columns(frame["status"].scatter(400, "no status"))
    broken.write_parquet(in_pieces, metadata={"logmine_export_format": "3"})
    for _ in range(2):
        summary = logmine.ingest(in_pieces, db=db)
        assert sum("damaged Parquet file" in each for each in summary.warnings) == 1
        assert 400 <= summary.stored_calls < len(frame)
