import pytest

from tests.advice.stories import ok, rejected, tool_call, typed
from tests.analysis.crowds import compared, on_day

TEAM = rejected("update T-1 --team web", "--team")


def changes(earlier, later):
    found = compared(on_day(-1, ok("list"), *earlier), on_day(1, ok("list"), *later))
    return [(each.token, each.before, each.after, each.status) for each in found.changes]


@pytest.mark.parametrize(
    ("later", "after", "status"),
    [
        ([ok("update T-9 --team ops")], 0, "fixed"),
        ([ok("update T-9 --team=ops")], 0, "fixed"),
        ([], 0, "untried"),
        ([ok("update T-9 --state done")], 0, "untried"),
        ([ok("list --team ops")], 0, "untried"),
        ([ok("update --team ops --help")], 0, "untried"),
        ([ok("update T-9 --team ops", outcome="not_run")], 0, "untried"),
        ([typed("tix update T-9 --team ops", "auth", subcommand="update")], 0, "untried"),
        ([TEAM, ok("update T-9 --team ops")], 1, "persisting"),
    ],
)
def test_an_operation_is_fixed_only_if_the_same_form_has_worked(later, after, status):
    assert changes([TEAM, TEAM], later) == [("--team", 2, after, status)]


def test_a_success_before_the_split_shows_no_fix():
    assert changes([TEAM, ok("update T-9 --team ops")], []) == [("--team", 1, 0, "untried")]


def test_an_order_of_arguments_is_fixed_only_when_that_order_works():
    earlier = [rejected("relate T-1 T-2 blocks", "T-2")]
    assert changes(earlier, [ok("relate T-3 blocks T-4")]) == [("<id>", 1, 0, "untried")]
    assert changes(earlier, [ok("relate T-3 T-4 blocks")]) == [("<id>", 1, 0, "fixed")]


def test_a_parameter_of_an_mcp_tool_can_be_fixed():
    earlier = [tool_call("search", "query limit", "unknown_flag", "limit")]
    assert changes(earlier, [tool_call("search", "query limit")]) == [("limit", 1, 0, "fixed")]


def test_changes_are_in_order_of_status():
    show, get, raw = (rejected(f"{verb} T-1", verb) for verb in ("show", "get", "raw"))
    assert changes([get, TEAM, show], [raw, TEAM, ok("show T-2")]) == [
        ("show", 1, 0, "fixed"),
        ("--team", 1, 1, "persisting"),
        ("raw", 0, 1, "new"),
        ("get", 1, 0, "untried"),
    ]


def test_words_that_a_report_pools_are_one_change():
    earlier = [
        rejected("put fern north", "fern"),
        ok("put north fern"),
        rejected("put moss south", "moss"),
        ok("put south moss"),
    ]
    assert changes(earlier, [ok("put north moss")]) == [("<value>", 2, 0, "untried")]
    assert changes(earlier, [ok("put moss north")]) == [("<value>", 2, 0, "fixed")]
    assert changes(earlier, [rejected("put moss east", "moss")]) == [
        ("<value>", 2, 1, "persisting")
    ]
