import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.advice.history import forms_of, in_the_same_form, wanted_successes
from logmine.grammar.words import shape_of
from tests.advice.pure import failures_of
from tests.advice.stories import ok, rejected, tool_call
from tests.analysis.stored import stored, threads
from tests.builder import use


def forms(*uses):
    return forms_of(failures_of(threads(uses)))


def has_worked(failure, uses):
    failed = forms(failure)
    return any(in_the_same_form(failed, stored(uses).successes(wanted_successes(failed))))


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("<id>", ["ENG-12", "job_7", "T12", "org/repo#3", "4f2a9c1", "cus_9s6XKzk", "bd-a3f8"]),
        ("<id>", ["0b7e2c1a-55d0-4c0e-9a57-3f1d2e4b6a88", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "v1.2"]),
        ("<number>", ["7", "#42", "-5", "1.5"]),
        ("<path>", ["src/app.py", "notes.md", "..", "C:\\work", "~/My Files/a"]),
        ("<url>", ["https://example.com/a"]),
        ("<text>", ["Fix the login form", "x" * 5000]),
    ],
)
def test_a_word_that_only_names_a_thing_counts_by_its_shape(shape, words):
    assert {shape_of(word) for word in words} == {shape}


@pytest.mark.parametrize(
    "word", ["blocked-by", "--team", "--ipv6", "utf-8", "sha256", "s3", "In Progress", "defaced"]
)
def test_a_name_counts_as_itself(word):
    assert shape_of(word) == word


@given(st.text())
def test_a_shape_is_its_own_shape(word):
    assert shape_of(shape_of(word)) == shape_of(word)


def test_only_interface_errors_are_operations():
    (operation,) = forms(rejected("link A-1 B-2 blocks", "B-2"))
    assert operation == ("link", "invalid_value", "<id>", "tix")
    assert not forms(use("tix create --label x", "logic", token="x"), ok("list"))


@pytest.mark.parametrize(
    ("failure", "same_form", "other_form"),
    [
        (rejected("show T-1", "show"), ok("show T-2"), ok("search show")),
        (rejected("edit T-1 --team A", "--team"), ok("edit T-2 --team=B"), ok("list --team A")),
        (rejected("list --json", "--json"), ok("list --json"), ok("--json list", "list")),
        (rejected("view T-1 --all", "--all"), ok("view --all T-2"), ok("view --all --help")),
        (rejected("link A-1 B-2 blocks", "B-2"), ok("link C-3 D-4 dup"), ok("link A-1 blocks B-2")),
        (rejected("list --state open", "open"), ok("list --state=open"), ok("list --label open")),
        (rejected("list --json a,b", "b"), ok("list --json b,c"), ok("list --json a")),
        (rejected("list -n 5000", "5000"), ok("list -n 2000"), ok("list -n 50")),
        (rejected("add x", "--team", "missing_argument"), ok("add y"), ok("add x --team A")),
        (rejected("rm T-1", None, "needs_terminal"), ok("rm T-2"), ok("rm T-1 --yes")),
        (
            tool_call("get", "key", "unknown_flag", "key"),
            tool_call("get", "key"),
            tool_call("get", "id"),
        ),
    ],
)
def test_an_operation_has_worked_only_in_the_form_that_failed(failure, same_form, other_form):
    assert has_worked(failure, [other_form, same_form])
    assert not has_worked(failure, [other_form, failure])


def test_a_call_that_did_not_run_has_not_worked():
    failure = rejected("show T-1", "show")
    later = [ok("show T-1", outcome="not_run")]
    assert not has_worked(failure, later)


def test_a_form_holds_no_logged_value():
    assert [*forms(rejected("link SECRET-1 SECRET-2 private", "SECRET-2")).values()] == [
        ["<id> <id> _"]
    ]
