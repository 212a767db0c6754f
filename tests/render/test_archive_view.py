import logmine
from tests.builder import Log


def said(result):
    return " ".join(str(result).split())


def test_an_ingest_tells_exports_from_logs(tmp_path):
    log, export = Log("a").bash("tix list").write(tmp_path / "a.jsonl"), tmp_path / "a.parquet"
    other = Log("b").bash("tix list").write(tmp_path / "b.jsonl")
    assert "1 new call from 1 log (" in said(logmine.ingest(log))
    logmine.export(export)
    assert "1 new call from 1 export (" in said(logmine.ingest(export, db=tmp_path / "one"))
    both = logmine.ingest(export, other, db=tmp_path / "two")
    assert "2 new calls from 1 log and 1 export (" in said(both)


def test_an_ingest_says_why_forgotten_calls_are_not_new(tmp_path):
    log = Log("a").bash("tix list")
    logmine.ingest(first := log.write(tmp_path / "a.jsonl"))
    assert "forget" not in said(logmine.ingest(first))
    logmine.forget(before="2100-01-01", yes=True)
    for path in (first, log.write(tmp_path / "copy.jsonl")):
        again = logmine.ingest(path)
        assert (again.new_calls, again.has_forgotten) == (0, True)
        assert "removed with `logmine forget` stay out" in said(again)
