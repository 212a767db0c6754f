import logmine
from tests.builder import Log


def test_a_broken_promise_has_a_remedy_its_calls_and_its_whole_evidence(tmp_path):
    log, message = Log(), f"error: unexpected argument '--all' found, {'and so on, ' * 9}to the end"
    for number in range(6):
        log.bash(f"tix show T-{number} --all", message, 2)
    audit = logmine.audit("tix", logs=log.write(tmp_path / "a.jsonl"))
    page = audit.to_html()
    assert (page.count("To do:"), page.count("<samp>"), page.count("to the end</samp>")) == (
        1,
        6,
        6,
    )
    assert "Show the 6 calls" in page
    assert "All 6 calls are listed by --json" in str(audit)
    assert [len(each["calls"]) for each in audit.to_dict()["checks"]] == [0, 0, 6, 0, 0, 0]
