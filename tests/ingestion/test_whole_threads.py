"""What needs several calls comes out the same however they reached the store."""

from random import Random

import pytest

import logmine
from tests.builder import Log
from tests.running import rows

UNKNOWN = "error: unrecognized subcommand 'show'"


def session(name="s1"):
    log = Log(name).bash("tix show T-1", UNKNOWN, exit=2).bash("tix --help").bash("tix view T-1")
    return log.bash("tix sync", "HTTP 503", exit=1).bash("tix sync")


def test_a_retry_is_found_in_whichever_ingest_its_lines_come(tmp_path, db):
    random = Random(0)
    sessions = [session(f"s{number}").lines() for number in range(40)]
    early = [random.sample(lines, random.randint(1, 9)) for lines in sessions]
    (logs := tmp_path / "logs").mkdir()
    for is_early in (True, False):
        for number, lines in enumerate(sessions):
            part = [line for line in lines if (line in early[number]) is is_early]
            (logs / f"{number}-{is_early}.jsonl").write_bytes(b"".join(part))
        logmine.ingest(logs, db=db)
    report = logmine.report("tix", db=db)
    assert (report.cost.errors, report.cost.retries, report.cost.help_lookups) == (80, 80, 40)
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
