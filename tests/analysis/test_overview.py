import pytest

import logmine
from tests.builder import Log


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overview")
    first, second = Log("s1"), Log("s2")
    first.bash("tix list | jq .", "[]")
    first.bash("tix list --all", "error: unexpected argument '--all' found", 2)
    first.bash("git show x", "fatal: bad revision 'x'", 128)
    second.bash("tix list --old", "error: unexpected argument '--old' found", 2, model="model-b")
    second.request(second.next_id(), "Bash", {"command": "tix sync"})
    logs = [log.write(folder / f"{n}.jsonl") for n, log in enumerate((first, second))]
    logmine.ingest(logs, db=folder / "store.duckdb")
    return folder / "store.duckdb"


def test_the_totals_count_whole_calls_and_the_rows_rank_programs(db):
    overview = logmine.report(db=db).to_dict()
    assert [overview[name] for name in ("calls", "errors", "sessions", "unknown")] == [4, 3, 2, 1]
    rows = [(row["tool"], row["errors"], row["calls"]) for row in overview["tools"]]
    assert rows == [("tix", 2, 3), ("git", 1, 1), ("jq", 0, 1)]


def test_each_row_agrees_with_the_tools_own_report(db):
    for row in logmine.report(db=db).to_dict()["tools"]:
        report = logmine.report(row["tool"], db=db).to_dict()
        report |= {"is_program": True, "interface": report["categories"].get("interface", 0)}
        assert row == {name: report[name] for name in row}


def test_all_calls_can_be_split_by_model(db):
    overview = logmine.report(by="model", db=db)
    groups = [(row["name"], row["errors"], row["calls"]) for row in overview.to_dict()["groups"]]
    assert groups == [("model-a", 2, 3), ("model-b", 1, 1)]
    assert "model-b" in repr(overview)


def test_all_calls_can_be_held_to_a_limit(db):
    logmine.report(db=db).check(max_error_rate="75%")
    with pytest.raises(logmine.LogmineError, match="3 of 4 calls failed") as raised:
        logmine.report(db=db).check(max_error_rate="74%")
    assert raised.value.hint == "logmine errors"
