import pytest
from hypothesis import given, settings

from tests.advice.stories import ok, rejected, tool_call
from tests.analysis.crowds import any_uses
from tests.analysis.stored import errors_of_tix, report_of, stored
from tests.builder import use

USES = [
    use("tix fine"),
    use("tix flag", "interface", subcommand="pr view", kind="unknown_flag", token="--all"),
    use("tix value", "interface", kind="invalid_value", token="T-12"),
    use("tix tests", "workload", kind="tests"),
    use("tix cancelled", outcome="not_run", kind="parallel"),
    use("tix slow", "other", kind="timeout", rule="status.timed_out"),
    use("tix background", outcome="unknown", kind="timeout"),
    use("tix odd", "other", rule="fallback.unexplained", evidence="flux is low"),
]


def listed(uses=USES, **filters):
    return errors_of_tix(stored(uses) if isinstance(uses, list) else uses, **filters)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "odd slow value flag"),
        ({"category": "interface"}, "value flag"),
        ({"subcommand": " pr  view"}, "flag"),
        ({"subcommand": "", "category": "interface"}, "value"),
        ({"token": "T-12"}, "value"),
        ({"token": "<id>"}, "value"),
        ({"category": "workload"}, "tests"),
        ({"kind": "parallel"}, "cancelled"),
        ({"kind": "timeout"}, "slow"),
        ({"category": "auth"}, ""),
    ],
)
def test_filters_choose_calls_and_the_latest_comes_first(filters, expected):
    found = listed(**filters)
    assert [call.command.split()[1] for call in found.calls] == expected.split()
    assert found.errors == len(found.calls)


def test_messages_that_no_rule_explains_are_gathered():
    assert [group.message for group in listed().unclassified] == ["flux is low"]


def test_a_guess_from_the_wording_is_among_them():
    guess = use("tix pop", "logic", rule="wording.logic", certainty="guess", evidence="no drafts")
    known = use("tix get", "logic", rule="general.not-found", evidence="not found")
    assert [group.message for group in listed([guess, known]).unclassified] == ["no drafts"]


@settings(max_examples=15)
@given(any_uses)
def test_each_figure_of_a_report_leads_to_as_many_calls(uses):
    report, uses = report_of(uses), stored(uses)
    assert listed(uses).errors == report.errors
    assert listed(uses, category="workload").errors == report.workload
    assert listed(uses, masked=True).errors == report.masked
    assert listed(uses, outcome="not_run").errors == report.not_run
    assert listed(uses, outcome="unknown").errors == report.unknown
    for category, errors in report.categories.items():
        assert listed(uses, category=category).errors == errors
    for group in report.subcommands:
        assert listed(uses, subcommand=group.name).errors == group.errors


def test_a_reason_that_is_also_a_kind_of_error_is_told_by_its_outcome():
    assert [call.command for call in listed(kind="timeout", outcome="unknown").calls] == [
        "tix background"
    ]
    assert [call.command for call in listed(outcome="not_run").calls] == ["tix cancelled"]


@pytest.mark.parametrize(
    ("uses", "token"),
    [
        ([rejected("find '- an item'", "- an item")], "<text>"),
        ([tool_call("nope", "query", "unknown_subcommand")], "nope"),
        (
            [
                rejected("put fern north", "fern"),
                ok("put north fern"),
                rejected("put moss south", "moss"),
                ok("put south moss"),
            ],
            "<value>",
        ),
    ],
)
def test_a_candidate_leads_to_its_calls_whatever_stands_for_its_token(uses, token):
    [found] = report_of(uses, min_attempts=1).candidates
    assert found.token == token
    chosen = listed(uses, subcommand=found.subcommand, kind=found.kind, token=token)
    assert chosen.errors == found.attempts == sum(each.failed for each in uses)
