"""The output of headless runs of Claude Code and Codex."""

import json

import pytest

from logmine.records.merge import merge
from tests.builder import Log
from tests.readers.logs import (
    ID,
    NOON_MS,
    THREAD,
    as_stream,
    calls,
    ending,
    exec_command,
    exec_item,
    jsonl,
    only_call,
    read_bytes,
    warnings,
)


def test_a_claude_code_stream_takes_its_folder_and_version_from_its_first_record():
    call = only_call(as_stream(Log(parent_tool_use_id="toolu_a").bash("ls", "boom", 2).records))
    assert (call.session_id, call.subagent_id, call.version) == ("s1", "toolu_a", "2.1.41")
    assert (call.project, call.cwd, call.exit_code) == ("/work/app", "/work/app", 2)


def test_the_files_time_stands_in_and_keeps_the_calls_in_order():
    found = calls(as_stream(Log().bash("first").bash("second").records))
    assert [(c.started_at, c.undated) for c in found] == [(NOON_MS, True), (NOON_MS + 1, True)]


def test_a_dated_result_dates_its_call():
    records = as_stream(Log().bash("ls").records)
    records[-1]["timestamp"] = "2026-03-02T12:00:05Z"
    call = only_call(records)
    assert (call.started_at, call.undated, call.finished_at) == (NOON_MS + 5000, False, None)


def test_the_transcripts_time_wins_over_an_earlier_stand_in():
    log = Log().bash("ls")
    log.records[0]["timestamp"] = "2027-01-01T00:00:00Z"
    logged = only_call(log.records)
    assert merge(only_call(as_stream(log.records)), logged) == logged


def test_a_streams_details_are_read_under_their_own_name():
    details = {"returnCodeInterpretation": "No matches found"}
    log = Log().request(ID, "Bash", {"command": "grep a"}).result(ID, "", tool_use_result=details)
    assert only_call(as_stream(log.records)).reason == "pardoned"


def test_the_list_of_denials_tells_a_refusal_in_unknown_words_from_an_error():
    log = Log().request(ID, "Edit", {}).result(ID, "Outside office hours", error=True)
    log.add("result", permission_denials=[{"tool_use_id": ID}])
    assert ending(only_call(as_stream(log.records))) == ("not_run", "unapproved", None, "")


def test_the_github_actions_array_gives_the_streams_calls():
    records = as_stream(Log().bash("ls", "boom", 2).records)
    _, reading = read_bytes(json.dumps(records, indent=2).encode())
    assert list(reading.calls.values()) == calls(records)


@pytest.mark.parametrize(
    "records", [as_stream(Log().bash("ls").records), [THREAD, exec_command("ls", 0)]]
)
def test_a_warning_that_the_client_printed_into_the_file_costs_only_its_line(records):
    _, reading = read_bytes(b'Reading "prompt" from stdin...\n' + jsonl(records))
    assert (len(reading.calls), reading.skipped_lines) == (1, [1])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/bin/zsh -lc 'a | b'", ("bash", "a | b")),
        ("""bash -lc "echo 'a b'\"""", ("bash", "echo 'a b'")),
        ("bash -lc ls -la", ("bash", "ls -la")),
        ("ls 'a b'", ("bash", "ls 'a b'")),
        (r'"C:\\Program Files\\pwsh.exe" -Command ls', ("powershell", "ls")),
    ],
)
def test_codex_prints_a_command_with_its_wrapper(line, expected):
    call = only_call([THREAD, exec_item("command_execution", "item_0", command=line)])
    assert (call.shell, call.command) == expected


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (exec_command("a", 2, "boom"), ("failed", None, 2, "boom")),
        (exec_command("a", 2.0, "boom"), ("failed", None, 2, "boom")),
        (exec_command("a", "0", status="completed"), ("succeeded", None, 0, "")),
        (exec_command("a", None, event="item.started"), ("pending", None, None, "")),
        (exec_command("a", None, status="completed"), ("unreported", None, None, "")),
        (exec_command("a", -1, status="declined"), ("not_run", "rejected", None, "")),
        (exec_command("a", 124, "command timed out after 9 milliseconds\nb"),
         ("timed_out", None, None, "b")),
        (exec_command("a", 130, "up\r\n^C"), ("running", "stopped", 130, "up\r\n^C")),
        (exec_item("file_change", "item_0", status="failed"), ("failed", None, None, "")),
    ],
)  # fmt: skip
def test_the_ending_of_a_codex_item(item, expected):
    assert ending(only_call([THREAD, item, {"type": "turn.failed"}])) == expected


def test_the_first_versions_names_are_read():
    item = {"id": "item_0", "item_type": "command_execution", "command": "ls", "exit_code": 0}
    call = only_call(
        [{"type": "session.created", "session_id": "t1"}, {"type": "item.completed", "item": item}]
    )
    assert (call.session_id, call.status) == ("t1", "succeeded")


def test_item_ids_differ_between_threads_and_runs_wherever_the_runs_are_saved():
    def run(thought, thread=THREAD, code=0):
        said = exec_item("reasoning", "item_0", text=thought)
        started = exec_command("ls", None, item_id="item_1", event="item.started")
        return [thread, said, started, exec_command("ls", code, item_id="item_1")]

    runs = [run("a"), run("b"), run("a", code=1), run("a", {**THREAD, "thread_id": "t2"})]
    apart = [only_call(records).id for records in runs]
    assert len(set(apart)) == 4
    assert [call.id for call in calls([event for records in runs for event in records])] == apart
    assert len(calls(run("a") + run("a"))) == 2


def test_the_time_in_a_threads_id_stands_in():
    stamp = f"{NOON_MS - 5000:012x}"
    thread = {**THREAD, "thread_id": f"{stamp[:8]}-{stamp[8:]}-7000-8000-000000000000"}
    call = only_call([thread, exec_command("ls", 0)])
    assert (call.started_at, call.undated) == (NOON_MS - 5000, True)


def test_a_turns_calls_share_what_it_added_to_the_running_total():
    def turn(total, *items):
        usage = {"input_tokens": total, "cached_input_tokens": total // 2, "output_tokens": total}
        return [THREAD, *items, {"type": "turn.completed", "usage": usage}]

    first = turn(40, exec_command("a", 0), exec_command("b", 0, item_id="item_1"))
    found = calls(first + turn(100, exec_command("c", 0)))
    assert [(c.input_tokens, c.output_tokens) for c in found] == [(10, 20), (10, 20), (30, 60)]


def test_an_unknown_kind_of_codex_call_warns():
    assert warnings([THREAD, exec_item("browser_call", "item_0")])
