import logmine
from tests.builder import Log


def test_a_rate_that_may_be_anything_gets_no_row_unless_all_are_so(tmp_path):
    refusal = "error: unexpected argument '--all' found"
    Log("a").bash("tix list --all", refusal, 2).bash("tix show --all", refusal, 2).write(
        tmp_path / "a.jsonl"
    )
    alone = logmine.report("tix", logs=tmp_path).to_markdown()
    assert "| show | 1 | 1 | 100.0% |\n" in alone
    for name in "bcd":
        Log(name).bash("tix list").write(tmp_path / f"{name}.jsonl")
    both = logmine.report("tix", logs=tmp_path).to_markdown()
    assert ("| list | 1 | 4 |" in both, "| show | 1 |" in both) == (True, False)
    assert "1 row with 1 error" in both
