import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.advice.causes import group_errors
from tests.advice.pure import failures_of
from tests.analysis.stored import threads
from tests.builder import use


def said(message, command="tix view", category="logic", **fields):
    return use(command, category, evidence=message, **fields)


def messages(*uses):
    return [(group.message, group.errors) for group in group_errors(failures_of(threads(uses)))]


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ('Label "bug" not found', 'Label "needs info" not found', 'Label "…" not found'),
        ("no issue T-1.", "no issue OPS-204.", "no issue …."),
        ("cannot open src/a.py: gone", "cannot open b.md: gone", "cannot open …: gone"),
        ("bad option `x'", "bad option `y'", "bad option `…'"),
        ("can't find 'a' in 'main'", "can't find 'b' in 'main'", "can't find '…' in 'main'"),
        ("took  3 s (limit 10)", "took 14 s (limit 10)", "took … s (limit 10)"),
    ],
)
def test_only_what_differs_between_the_messages_is_blanked(one, other, shared):
    assert messages(said(one), said(other)) == [(shared, 2)]


def test_an_echo_of_an_argument_is_blanked():
    uses = [said(f"no team {name}", f"tix view {name}") for name in ("web", "ops")]
    assert messages(*uses) == [("no team …", 2)]


def test_different_flags_and_verbs_are_different_errors():
    uses = [
        said(f"unexpected '{token}'", f"tix {token}", "interface", token=token)
        for token in ("--team", "--title", "show", "get")
    ]
    assert len(messages(*uses)) == 4


def test_http_statuses_are_different_errors():
    assert len(messages(*(said(f"HTTP {status}", category="api") for status in (429, 502)))) == 2


@pytest.mark.parametrize(("category", "groups"), [("interface", 2), ("api", 1)])
def test_only_an_interface_error_belongs_to_its_subcommand(category, groups):
    uses = [said("no", category=category, subcommand=name) for name in ("list", "view")]
    assert len(messages(*uses)) == groups


def test_the_commonest_group_comes_first_with_its_latest_call_as_the_example():
    uses = [said("other"), said("no T-1"), said("no T-2", "tix view T-2", session_id="s2")]
    first, _ = group_errors(failures_of(threads(uses)))
    assert (first.errors, first.sessions, first.example_id) == (2, 2, uses[2].id)
    assert (first.example, first.example_message) == ("tix view T-2", "no T-2")


@given(st.lists(st.none() | st.text("'\"`a1/ .:…\n", max_size=8), max_size=8))
def test_any_messages_are_each_in_one_group(texts):
    assert sum(count for _, count in messages(*map(said, texts))) == len(texts)
