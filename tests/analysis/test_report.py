from hypothesis import given, settings

from logmine.analysis.reports.report import WHO_ACTS
from logmine.analysis.stats.rates import Dimension
from logmine.records.use import ToolType
from logmine.records.verdict import Category
from tests.analysis.crowds import any_uses, crowd
from tests.analysis.stored import report_of
from tests.builder import Log, use


def test_workload_is_a_call_but_no_error_and_what_did_not_run_is_neither():
    found = report_of(
        [
            use("tix list"),
            use("tix list", "logic", masked=True),
            use("tix test", "workload", masked=True),
            use("tix list", "auth", session_id="s2"),
            use("tix list", outcome="not_run", kind="parallel", session_id="s3"),
            use("tix list", outcome="not_run", kind="hook"),
            use("tix list", outcome="not_run", kind="parallel"),
            use("tix list", outcome="unknown", kind="no_result"),
        ]
    )
    assert (found.calls, found.errors, found.error_rate, found.sessions) == (4, 2, 0.5, 2)
    assert (found.masked, found.workload, found.not_run, found.unknown) == (1, 1, 3, 1)
    assert found.categories == {"logic": 1, "auth": 1}
    assert [(row.outcome, row.kind, row.calls) for row in found.set_aside] == [
        ("not_run", "parallel", 2),
        ("not_run", "hook", 1),
        ("unknown", "no_result", 1),
    ]


@settings(max_examples=30)
@given(any_uses)
def test_every_breakdown_adds_up_to_the_totals(uses):
    found = report_of(uses, by=Dimension.MODEL)
    assert found.calls + found.not_run + found.unknown == len(uses)
    assert found.calls - found.errors - found.workload == sum(u.outcome == "ok" for u in uses)
    assert sum(row.calls for row in found.set_aside) == found.not_run + found.unknown
    assert sum(found.categories.values()) == found.errors == found.cost.errors
    assert sum(group.errors for group in found.common_errors) == found.errors
    assert sum(bucket.calls for bucket in found.trend.buckets) + found.trend.undated == found.calls
    for groups in (found.subcommands, found.groups):
        assert sum(group.calls for group in groups) == found.calls
        assert sum(group.errors for group in groups) == found.errors


def test_a_tool_that_never_ran_has_no_rate():
    found = report_of([use(outcome="not_run")])
    assert (found.error_rate, found.interval, found.first_call) == (None, None, None)


def test_subcommands_are_ranked_by_errors_and_then_by_rate():
    found = report_of(
        crowd(0, 1, 9, 2, subcommand="list")
        + crowd(1, 1, 3, 2, subcommand="view")
        + crowd(2, 1, 50, 3, subcommand="edit")
    )
    assert [group.name for group in found.subcommands] == ["edit", "view", "list"]


def test_a_shell_tool_has_no_subcommands_of_its_own():
    lines = [use("git add", subcommand="add"), use("ls", tool_type=ToolType.SHELL)]
    assert report_of(lines).subcommands == []


def test_versions_of_two_agents_are_told_apart_and_a_missing_one_is_empty():
    uses = [use(version="1.0"), use(version="1.0", agent="codex"), use()]
    names = {group.name for group in report_of(uses, by=Dimension.VERSION).groups}
    assert names == {"claude-code 1.0", "codex 1.0", ""}


def test_every_category_says_who_must_act():
    assert set(WHO_ACTS) == set(Category)


def test_a_report_says_how_many_of_its_errors_are_guesses(tmp_path, cli):
    log = Log("s").bash("tix pop", "This folder does not hold a stack of drafts", exit=1)
    log.bash("tix pop", "Error: no such draft", exit=1).bash("tox list").write(tmp_path / "s.jsonl")
    for tool in ([], ["tix"]):
        assert cli("report", *tool, "--logs", tmp_path, "--json").json["guessed"] == 1
        assert "1 error judged by wording" in cli("report", *tool, "--logs", tmp_path).out
    assert "Guessed" not in cli("report", "tox", "--logs", tmp_path).out
