import pytest

from tests.readers.logs import (
    COPILOT_START,
    ID,
    OTHER_ID,
    calls,
    copilot_call,
    copilot_event,
    ending,
    only_call,
    warnings,
)

WAITING = copilot_call("one\n<command with shellId: 7 is still running after 30 seconds. Use it.>")


def notice(code):
    return copilot_event("system.notification", kind={"shellId": "7", "exitCode": code})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("boom\n<exited with exit code 2>", ("failed", None, 2, "boom")),
        ("<shellId: 3 completed with exit code 0>", ("succeeded", None, 0, "")),
        ("<exited with exit code 1>\n<exited with exit code 0>",
         ("succeeded", None, 0, "<exited with exit code 1>")),
        ("no\n<shellId: 3 completed with exit code 1>\n<sandbox is active here>",
         ("failed", None, 1, "no")),
        ("Output too large to read at once (1 MB). Saved to: /t\n\nPreview (first 9 chars):\na\n"
         "<exited with exit code 0>", ("succeeded", None, 0, "a")),
        ("a\n<waiting for command with sessionId: 1 to exit after 9 seconds>",
         ("running", "timeout", None, "a")),
        ("<command started in background with shellId: 1>", ("running", "background", None, "")),
        ("Command not executed. The 'pkill' command is not allowed.",
         ("not_run", "denied", None, "")),
        ("words alone", ("unreported", None, None, "words alone")),
    ],
)  # fmt: skip
def test_success_is_true_whatever_became_of_a_command(content, expected):
    assert ending(only_call([COPILOT_START, *copilot_call(content)])) == expected


def test_a_structured_exit_wins_over_the_text():
    result = {"content": "a", "contents": [{"type": "shell_exit", "exitCode": 3}]}
    assert only_call([COPILOT_START, *copilot_call("", end={"result": result})]).exit_code == 3


def test_a_later_look_and_a_notice_end_the_command_once():
    last = "two\n<command with id: 7 exited with exit code 3>"
    look = copilot_call(last, tool="read_powershell", call_id=OTHER_ID, shellId="7")
    command, poll = calls([COPILOT_START, *WAITING, *look, notice(3)])
    assert ending(command) == ("failed", None, 3, "one\ntwo")
    assert ending(poll) == ("succeeded", None, None, "")


@pytest.mark.parametrize(
    "between",
    [
        [copilot_event("session.resume")],
        copilot_call("<exited with exit code 0>", call_id=OTHER_ID, shellId="7"),
    ],
)
def test_a_shells_id_that_is_used_again_no_longer_names_the_old_command(between):
    assert calls([COPILOT_START, *WAITING, *between, notice(3)])[0].status == "running"


def test_a_command_that_the_agent_stopped_has_not_failed():
    stop = copilot_call(
        "<command with id: 7 stopped>", tool="stop_bash", call_id=OTHER_ID, shellId="7"
    )
    assert calls([COPILOT_START, *WAITING, *stop, notice(1)])[0].reason == "stopped"


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("denied-interactively-by-user", "rejected"),
        ("denied-by-rules", "denied"),
        ("approved", "interrupted"),
    ],
)
def test_a_refused_or_aborted_call_has_no_completion(kind, reason):
    answer = copilot_event("permission.completed", toolCallId=ID, result={"kind": kind})
    call = only_call([COPILOT_START, WAITING[0], answer, copilot_event("abort")])
    assert (call.status, call.reason) == ("not_run", reason)


def test_a_users_feedback_and_a_patchs_body_are_not_kept():
    error = {"message": "The user rejected this tool call. User feedback: PRIVATE"}
    start, end = copilot_call("", tool="apply_patch", end={"success": False, "error": error})
    start["data"]["arguments"] = "*** Begin Patch\n*** Add File: a.py\n+PRIVATE"
    call = only_call([COPILOT_START, start, end])
    assert (call.reason, call.target) == ("rejected", "a.py")
    assert "PRIVATE" not in repr(call)


def test_what_the_user_typed_is_not_a_call():
    typed = copilot_event("tool.user_requested", toolCallId=ID)
    assert calls([COPILOT_START, typed, *WAITING]) == []
    assert calls([COPILOT_START, *copilot_call("a", end={"isUserRequested": True})]) == []


def test_a_subagents_call_has_the_model_and_tokens_of_its_message():
    asked = copilot_event("assistant.message", toolRequests=[{"toolCallId": ID}], outputTokens=9)
    start, end = copilot_call("<exited with exit code 0>", end={"model": "model-a"})
    start["data"]["parentToolCallId"] = OTHER_ID
    call = only_call([COPILOT_START, asked, start, end])
    assert (call.subagent_id, call.model, call.output_tokens) == (OTHER_ID, "model-a", 9)


def test_a_call_without_a_tools_name_warns():
    assert warnings([COPILOT_START, copilot_event("tool.execution_start", toolCallId=ID)])
