import pytest

from logmine.classify.verdicts import classify
from logmine.ingestion.archiving import redacted_again
from logmine.records.call import BEFORE_GENERATIONS, Call, Reason, Status
from tests.classify.calls import BOOK

SHELL = {"tool": "bash", "shell": "bash", "command": "tix list"}
REFUSED = {"status": Status.NOT_RUN, "reason": Reason.HOOK, **SHELL}
UNREPORTED = {"status": Status.UNREPORTED, **SHELL}
FRAME = (
    "Command: tix list\nChunk ID: 1\nWall time: 1 seconds\nProcess exited with code 3\nOutput:\n"
)


@pytest.mark.parametrize(
    ("agent", "stored", "output", "expected"),
    [
        ("codex", UNREPORTED, "", "ok"),
        ("codex", UNREPORTED, "Error: unknown flag: --wide\nError: not logged in", "error"),
        ("codex", UNREPORTED, FRAME, "error"),
        ("gemini", UNREPORTED, "", "unknown"),
        ("pi", REFUSED, "[Command timed out after 9 seconds]\n\n\nWall time: 9.0 seconds", "error"),
        ("pi", REFUSED, "3 passed, 1 failed", "error"),
        ("pi", REFUSED, "Ask before you list.", "not_run"),
        ("pi", {"status": Status.FAILED, "exit_code": 1, **SHELL}, "Ask before you list.", "error"),
        ("pi", {"status": Status.FAILED, "tool": "edit"}, "Write a test first.", "not_run"),
        ("pi", {"status": Status.FAILED, "tool": "edit"}, "Could not find edits[0] in a", "error"),
        ("copilot", {"status": Status.SUCCEEDED, "tool": "run_in_terminal"}, "", "unknown"),
    ],
)  # fmt: skip
def test_a_call_whose_log_is_gone_gets_the_right_outcome(agent, stored, output, expected):
    call = Call(id="", agent=agent, output=output, **stored, **BEFORE_GENERATIONS)
    (call,) = redacted_again([call], [])
    assert classify(call, BOOK).outcome == expected
