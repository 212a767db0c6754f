import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logmine.classify.verdicts import classify, classify_all
from logmine.records.call import Reason, Status
from tests.classify.calls import BOOK, assert_coherent, run, shell_call, use_tool

PIECES = st.sampled_from([
    "tix", "list", "--wide", "git", "ls", "cat", "echo", "grep", "wait", "exit", "sudo", "uv run",
    "bash -c", "set -e", "x=", "$x", "&&", "||", ";", "|", "&", "\n", "(", ")", "{", "}", "$(", "`",
    "'", '"', "''", "\\", "<<E", "E", "2>&1", ">f", "if", "then", "fi", "for i in a; do", "done",
    "!", 'echo "rc=$?"',
])  # fmt: skip
EXAMPLES = [getattr(each, "output", each) for rule in BOOK.rules for each in rule.examples]
LINES = st.lists(PIECES | st.text(max_size=3), max_size=14).map(" ".join)
OUTPUTS = st.lists(st.sampled_from(EXAMPLES) | st.text(max_size=9), max_size=3).map("\n".join)


@settings(max_examples=400)
@given(
    LINES,
    OUTPUTS,
    st.sampled_from(Status),
    st.sampled_from([None, None, *Reason]),
    st.sampled_from([None, 1, 2, 127]),
    st.sampled_from(["bash", "powershell"]),
)
def test_any_call_gets_a_coherent_verdict(line, output, status, reason, code, shell):
    if reason not in (Reason.MALFORMED, Reason.NOT_STARTED):
        ending = {"status": status, "reason": reason, "exit_code": code}
        assert_coherent(shell_call(line, output, shell=shell, **ending))


@given(st.lists(st.tuples(LINES, OUTPUTS, st.sampled_from(Status)), max_size=6))
def test_a_verdict_does_not_depend_on_the_calls_judged_with_it(parts):
    calls = [shell_call(line, output, status=status) for line, output, status in parts]
    assert classify_all(calls, BOOK) == [classify(call, BOOK) for call in calls]


@given(OUTPUTS)
def test_any_failure_of_a_tool_has_a_category(output):
    assert use_tool("Edit", output).category


@given(OUTPUTS)
def test_a_file_shown_by_cat_never_makes_a_neighbour_fail(output):
    verdict = run("tix list && cat notes", f"T-1 open\n{output}")
    assert verdict.invocations[0].outcome == "ok"


@pytest.mark.parametrize("status", [Status.SUCCEEDED, Status.FAILED, Status.TIMED_OUT])
@pytest.mark.parametrize("piece", ["(", "$(", "a|", "<<E ", "'", 'x="', "sudo ", "\ud800\0", "if "])
def test_a_huge_line(piece, status):
    assert_coherent(shell_call(piece * 30_000, "error: " * 20_000, status=status))


@pytest.mark.parametrize("status", [Status.SUCCEEDED, Status.FAILED])
def test_many_commands_with_many_messages(status):
    line = "; ".join(f"tix{n} view 'a b' | head; echo {n}" for n in range(60))
    assert_coherent(shell_call(line, "\n".join(EXAMPLES), status=status))


@given(
    frame=st.sampled_from(["{}", "cd a && {}", "test -f a && {}", "{} | head", "{} || true"]),
    command=st.sampled_from(["tix list", "git status", "rg -n a src", "npm test"]),
    output=st.sampled_from(["", "error: unknown option '-n'", "fatal: not a git repository"]),
)  # fmt: skip
def test_without_a_status_a_command_that_can_count_as_an_error_can_count_as_a_success(
    frame, command, output
):
    loud, quiet = (
        run(frame.format(command), printed, status=Status.UNREPORTED, exit_code=None).invocations
        for printed in (output, "")
    )
    assert all(each.outcome == "ok" for each in quiet if loud[each.position].failed)
