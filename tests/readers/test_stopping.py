import pytest

from logmine.records.merge import merge
from tests.builder import Log
from tests.readers import logs
from tests.readers.logs import OTHER_ID, calls

STOPPED, FAILED = ("running", "stopped"), ("failed", None)


def launch(log, task="b1", command="kite serve"):
    return log.bash(command, f"Command running in background with ID: {task}.")


def fail(log, code, task="b1"):
    summary = f"<summary>Background command failed with exit code {code}</summary>"
    content = f"<task-notification><task-id>{task}</task-id><status>failed</status>{summary}"
    return log.add("queue-operation", content=content)


def endings(records):
    return [(call.status, call.reason) for call in calls(records)]


@pytest.mark.parametrize(
    ("tool", "name"), [("KillShell", "shell_id"), ("KillBash", "shell_id"), ("TaskStop", "task_id")]
)
@pytest.mark.parametrize("code", [1, 137])
def test_a_task_that_the_agent_stopped_has_not_failed_however_it_exits(tool, name, code):
    log = launch(launch(Log()), "b2").request(OTHER_ID, tool, {name: "b1"})
    fail(log, code).result(OTHER_ID, "Stopped")  # the notice can come before the stop's result
    assert endings(fail(fail(log, code), code, "b2").records)[:2] == [STOPPED, FAILED]


def test_stopping_a_task_that_has_failed_already_changes_nothing():
    refused = launch(Log()).request(OTHER_ID, "TaskStop", {"task_id": "b1"})
    refused.result(OTHER_ID, "Task b1 is not running", error=True)
    late = fail(launch(Log()), 1).request(OTHER_ID, "TaskStop", {"task_id": "b1"})
    assert endings(fail(refused, 1).records)[0] == endings(fail(late, 1).records)[0] == FAILED


@pytest.mark.parametrize(
    ("command", "code", "expected"),
    [
        ("pkill -f kite", 143, [STOPPED, FAILED]),
        ("kill 4711", 143, [STOPPED, STOPPED]),
        ("lsof -ti:8100 | xargs kill -9", 137, [STOPPED, STOPPED]),
        ("fuser -k 8100/tcp 2>/dev/null", 137, [STOPPED, STOPPED]),
        ("pkill -f kite", 1, [FAILED, FAILED]),
        ("kill -0 4711", 137, [FAILED, FAILED]),
        ("cat skill.md", 137, [FAILED, FAILED]),
    ],
)
def test_a_kill_command_explains_a_death_by_signal(command, code, expected):
    log = launch(launch(Log()), "b2", "tix export").bash(command)
    assert endings(fail(fail(log, code), code, "b2").records)[:2] == expected


def test_a_kill_before_the_launch_explains_nothing():
    assert endings(fail(launch(Log().bash("pkill kite")), 137).records)[1] == FAILED


def test_a_copy_that_shows_only_the_exit_does_not_undo_the_stop():
    plain = calls(fail(launch(Log()), 143).records)[0]
    known = calls(fail(launch(Log()).bash("pkill kite"), 143).records)[0]
    assert merge(plain, known).reason == merge(known, plain).reason == "stopped"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [(["\x03"], STOPPED), (["\x03", ""], STOPPED), (["\x03", "go\n"], FAILED), ([""], FAILED)],
)
def test_ctrl_c_typed_into_a_codex_process(typed, expected):
    records = [logs.codex_header(), logs.codex_request("exec_command", {"cmd": "kite serve"})]
    call_id = logs.ID
    for number, keys in enumerate(typed):
        records.append(logs.codex_chunk("running with session ID 7", call_id=call_id))
        call_id = f"{OTHER_ID}{number}"
        records.append(logs.codex_request("write_stdin", {"session_id": 7, "chars": keys}, call_id))
    assert endings([*records, logs.codex_chunk("exited with code 1", "", call_id)]) == [expected]


def test_ctrl_c_typed_by_a_code_mode_script():
    script = logs.codex_script(r'await tools.write_stdin({session_id: 7, chars: "\u0003"})')
    header = logs.codex_header(history_mode="paginated")
    assert endings([header, script, logs.codex_item("kite serve", 130)]) == [STOPPED]


def test_a_gemini_process_that_the_agent_killed():
    started = logs.gemini_call("Command moved to background (PID: 19). Output hidden.")
    kill = logs.gemini_call("Output: (empty)", call_id=OTHER_ID, args={"command": "kill 19"})
    listing = "- [PID 19] EXITED: `tool run` (Exit Code: 143)"
    poll = logs.gemini_call(listing, name="list_background_processes", call_id="call_3")
    assert endings([logs.gemini_header(), logs.gemini_message(started, kill, poll)])[0] == STOPPED
