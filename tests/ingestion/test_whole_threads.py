"""What needs several calls comes out the same however they reached the store."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logmine
from tests.builder import Log
from tests.running import rows

UNKNOWN = "error: unrecognized subcommand 'show'"


def session():
    log = Log().bash("tix show T-1", UNKNOWN, exit=2).bash("tix --help").bash("tix view T-1")
    return log.bash("tix sync", "HTTP 503", exit=1).bash("tix sync")


@settings(max_examples=8)
@given(st.permutations(range(10)), st.integers(1, 9))
def test_a_retry_is_found_in_whichever_ingest_its_lines_come(tmp_path_factory, order, cut):
    folder, lines = tmp_path_factory.mktemp("parts"), session().lines()
    for number, part in enumerate((order[:cut], order[cut:])):
        (folder / f"{number}.jsonl").write_bytes(b"".join(lines[n] for n in sorted(part)))
        logmine.ingest(folder, db=folder / "store.duckdb")
    report = logmine.report("tix", db=folder / "store.duckdb")
    assert (report.cost.errors, report.cost.retries, report.cost.help_lookups) == (2, 2, 1)
    assert report.suggestions["target"][0] == "view"


def test_a_retry_that_is_forgotten_or_filtered_out_is_not_shown(tmp_path, db):
    log = Log(cwd="/work/app").bash("tix show T-1", UNKNOWN, exit=2)
    log.envelope["cwd"] = "/work/client"
    logmine.ingest(log.bash("tix view T-1").write(tmp_path / "a.jsonl"), db=db)
    assert "tix view" in logmine.suggest("tix", db=db).to_json()
    assert "tix view" not in logmine.suggest("tix", exclude_project="client", db=db).to_json()
    logmine.forget(project="client", yes=True, db=db)
    assert logmine.report("tix", db=db).cost.retries == 0


@pytest.mark.parametrize(
    ("worked", "typed", "path"),
    [
        (["mol show m-1"], "mol ready --gated", "mol ready"),
        ([], "mol ready --gated", "mol"),
        (["mol show m-1", "mol m-1"], "mol ready --gated", "mol"),
        (["mol show m-1"], "mol m-1 --gated", "mol"),
    ],
)
def test_a_path_is_corrected_by_what_successful_calls_show(tmp_path, db, worked, typed, path):
    failed = Log().bash(f"bd {typed}", "Error: unknown flag: --gated", exit=1)
    logmine.ingest(failed.write(tmp_path / "a.jsonl"), db=db)
    later = Log("s2")
    for words in worked:
        later.bash(f"bd {words}")
    logmine.ingest(later.write(tmp_path / "b.jsonl"), db=db)
    for view in ("calls", "invocations"):
        assert rows(db, f"SELECT subcommand FROM {view} WHERE outcome = 'error'") == [(path,)]
    assert logmine.errors("bd", subcommand=path, db=db).errors == 1


def test_a_rejected_word_never_becomes_part_of_the_path(tmp_path):
    log = Log().bash("bd mol show m-1")
    log.bash("bd mol redy", 'Error: unknown command "redy" for "bd mol"', exit=1)
    found = logmine.errors("bd", logs=log.write(tmp_path / "a.jsonl")).calls
    assert found.select("subcommand", "token").rows() == [("mol", "redy")]
