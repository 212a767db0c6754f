import shutil
from datetime import timedelta

import pytest

import logmine
from logmine.ingestion import fingerprints, run
from logmine.store import loading
from logmine.store.locations import default_rules_path
from tests.builder import START, Log
from tests.running import contents, finish, rows, start

RULES = """
[[rule]]
id = "tix.frozen"
category = "auth"
kind = "frozen"
pattern = 'the moon is frosty'
"""
VERDICT = "SELECT category, rule FROM calls"


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.toml").write_text(RULES)
    return tmp_path / "rules.toml"


@pytest.fixture
def store(tmp_path, db):
    log = Log().bash("tix show T-1", "the moon is frosty", exit=1).write(tmp_path / "a.jsonl")
    logmine.ingest(log, db=db)
    log.unlink()
    return db


def test_changed_rules_apply_with_no_logs_present(store, rules):
    assert logmine.report("tix", db=store).categories == {"other": 1}
    assert logmine.report("tix", db=store, rules=rules).categories == {"auth": 1}
    assert logmine.report("tix", db=store).categories == {"other": 1}


def test_the_users_own_file_is_found_and_its_edits_are_noticed(store):
    default_rules_path().parent.mkdir(parents=True)
    default_rules_path().write_text(RULES)
    assert rows(store, VERDICT) == [("auth", "tix.frozen")]
    default_rules_path().write_text(RULES.replace('"auth"', '"api"'))
    assert rows(store, VERDICT) == [("api", "tix.frozen")]


def test_an_ingest_under_new_rules_judges_the_old_calls_too(store, rules, tmp_path):
    later = Log("s2").bash("tix list", "the moon is frosty", exit=1).write(tmp_path / "b.jsonl")
    assert logmine.ingest(later, db=store, rules=rules).reclassified
    assert rows(store, VERDICT, rules=rules) == [("auth", "tix.frozen")] * 2


def test_a_broken_rules_file_leaves_the_store_as_it_was(store, rules):
    rules.write_text(RULES.replace("frosty", "(frosty"))
    before = store.read_bytes()
    with pytest.raises(logmine.LogmineError, match=r"tix\.frozen") as raised:
        logmine.report("tix", db=store, rules=rules)
    assert raised.value.kind is logmine.ErrorKind.RULES
    assert store.read_bytes() == before


def test_a_store_that_cannot_be_written_is_judged_in_a_copy(store, rules, unprivileged):
    before = store.read_bytes()
    store.parent.chmod(0o500)
    words = ("report", "tix", "--db", store, "--rules", rules, "--json")
    assert finish(start(*words, prefix=unprivileged)).json["categories"] == {"auth": 1}
    assert store.read_bytes() == before


def test_workers_judge_again_as_an_ingest_did(sample_store, tmp_path, with_workers, monkeypatch):
    copy = shutil.copy(sample_store, tmp_path / "db")
    monkeypatch.setattr(loading, "_ROWS_A_DUMP", 1000)
    with monkeypatch.context() as patch:
        patch.setattr(run, "verdicts_fingerprint", lambda rules: "another release")
        assert logmine.ingest([], db=copy).reclassified
    assert with_workers
    assert contents(copy) == contents(sample_store)


def test_a_comment_in_the_rules_is_no_change_to_a_baseline(store, rules, tmp_path):
    def warned():
        warnings = logmine.compare(baseline="v1", db=store, rules=rules).warnings
        return any(each.startswith("The rules have changed") for each in warnings)

    logmine.save_baseline("v1", "tix", db=store, rules=rules)
    later = Log("s2", start=START + timedelta(days=1)).bash("tix list")
    logmine.ingest(later.write(tmp_path / "b.jsonl"), db=store, rules=rules)
    rules.write_text(f"# About tix.\n\n{RULES}")
    assert not warned()
    rules.write_text(RULES.replace('"auth"', '"api"'))
    assert warned()


def test_comments_and_docstrings_are_no_part_of_what_code_means():
    def meaning(code):
        return fingerprints._without_comments(".py", code)

    assert meaning('"""One."""\nx = 1  # why') == meaning('"""Two."""\n\nx = (1)')
    assert meaning("x = 1") != meaning("x = 2")
