import json

import pytest

from logmine.readers import jsonl as jsonl_module
from logmine.readers.reading import Unreadable
from tests.readers.logs import (
    ID,
    NOON,
    NOON_MS,
    atif_step,
    calls,
    ending,
    only_call,
    read_bytes,
    read_path,
    trajectory,
)

RUN = {"command": "tool run"}
PROMPT = "root@box:/app# "


def tagged(code, output=""):
    return f"<returncode>{code}</returncode>\n<output>\n{output}</output>"


def typed(screen, *keys):
    step = atif_step([{"keystrokes": each} for each in keys], f"New Terminal Output:\n\n{screen}")
    return calls([trajectory("terminus-2", step)])


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (tagged(2, "boom"), ("failed", None, 2, "boom")),
        (tagged(0, tagged(1)[:26]), ("succeeded", None, 0, tagged(1)[:26])),
        ('{"returncode": 1, "output_head": "a", "output_tail": "b"}', ("failed", None, 1, "a\nb")),
        ("<exception>It timed out after 30 seconds</exception>\n" + tagged(-1, "a"),
         ("timed_out", None, None, "a")),
        ("a\n[The command completed with exit code 3.]\n[Current working directory: /app]",
         ("failed", None, 3, "a\n")),
        ("Exit code: 2", ("unreported", None, None, "Exit code: 2")),
        ('{"exit_code": 1}', ("unreported", None, None, '{"exit_code": 1}')),
    ],
)  # fmt: skip
def test_an_exit_is_read_only_from_a_known_frame(result, expected):
    assert ending(only_call([trajectory("mini-swe-agent", atif_step([RUN], result))])) == expected


def test_a_call_has_its_steps_context():
    metrics = {"prompt_tokens": 100, "cached_tokens": 60, "completion_tokens": 5}
    step = atif_step([RUN], tagged(0), timestamp=NOON, model_name="model-a", metrics=metrics)
    call = only_call([trajectory("mini-swe-agent", step, session_id="s1")])
    assert (call.agent, call.session_id, call.call_id) == ("mini-swe-agent", "s1", "call_1_1")
    assert (call.model, call.started_at, call.undated) == ("model-a", NOON_MS, False)
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == (40, 60, 5)
    assert only_call([trajectory("mini-swe-agent", atif_step([RUN]))]).undated


def test_results_pair_off_by_id_or_else_in_order_and_one_for_several_is_nobodys():
    def exits(step):
        return [call.exit_code for call in calls([trajectory("a", step)])]

    step = atif_step([RUN, RUN], tagged(1), tagged(2))
    assert exits(step) == [1, 2]
    step["observation"]["results"][0]["source_call_id"] = "call_1_2"
    assert exits(step) == [2, 1]
    assert exits(atif_step([RUN, RUN], tagged(1))) == [None, None]


def test_made_up_ids_differ_between_runs_that_share_a_session_and_stay_as_a_run_grows():
    first, second = atif_step([RUN], tagged(1)), atif_step([RUN], tagged(0))
    runs = [trajectory("a", *steps, session_id="s") for steps in ([first], [second], [first] * 2)]
    one, other, grown = ({call.id for call in calls([run])} for run in runs)
    assert not one & other
    assert one < grown


def test_an_older_conversion_of_claude_code_has_its_error_flag_on_the_step():
    content = "Exit code 2\nboom\n\n[error] tool reported failure"
    extra = {"tool_result_is_error": True, "cwd": "/app"}
    failed = atif_step([RUN], content, tool="Bash", extra=extra)
    worked = atif_step([RUN], 'a\n\n[stdout]\na\n[metadata] {"b": 1}', tool="Bash")
    first, second = calls([trajectory("claude-code", failed, worked)])
    assert (ending(first), first.cwd) == (("failed", None, 2, "boom"), "/app")
    assert ending(second) == ("succeeded", None, 0, "a")


def test_an_older_conversion_of_codex_has_the_exit_beside_the_output():
    extra = {"tool_metadata": {"exit_code": 2}}
    step = atif_step([{"command": ["bash", "-lc", "a"]}], "boom", tool="shell", extra=extra)
    assert ending(only_call([trajectory("codex", step)])) == ("failed", None, 2, "boom")


def test_each_command_gets_its_own_part_of_a_screen_and_no_exit():
    screen = f"{PROMPT}tix get\nerror: no\n{PROMPT}echo $?\nExit code: 2\n{PROMPT}\n\n"
    first, second = typed(screen, "tix get\n", "echo $?\n")
    assert (first.command, first.cwd) == ("tix get", "/app")
    assert ending(first) == ("unreported", None, None, "error: no\n")
    assert ending(second) == ("unreported", None, None, "Exit code: 2\n")


@pytest.mark.parametrize(
    ("screen", "keys", "output"),
    [
        (f"{PROMPT}echo long\n words\nlong words\n{PROMPT}", "echo long words\n", "long words\n"),
        (f"{PROMPT}cat <<E\n> error: a\n> E\nb\n{PROMPT}", "cat <<E\nerror: a\nE\n", "b\n"),
        (f"{PROMPT}ls\nold\n{PROMPT}ls\nnew\n{PROMPT}", "ls\n", "new\n"),
        (f"{PROMPT}cd a\n{PROMPT}ls\nb\n{PROMPT}", "cd a\nls\n", "b\n"),
        ("$ ls\na\n$", "ls\n", "a\n"),
        (f"the end\n{PROMPT}", "make\n", "the end\n"),
    ],
)
def test_the_echo_of_a_command_is_not_its_output(screen, keys, output):
    assert [call.output for call in typed(screen, keys)] == [output]


def test_waiting_single_keys_and_finishing_are_not_calls():
    assert typed(PROMPT, "", "C-c", "q", "y\n") == []
    assert calls([trajectory("terminus-2", atif_step([{}], tool="mark_task_complete"))]) == []


def test_copied_steps_are_skipped_and_subagents_belong_to_the_parents_session():
    inner = trajectory("a", atif_step([RUN]), trajectory_id="inner")
    copied = atif_step([RUN], is_copied_context=True)
    call = only_call([trajectory("a", copied, session_id="s1", subagent_trajectories=[inner])])
    assert (call.session_id, call.subagent_id) == ("s1", "inner")


@pytest.mark.parametrize(("reference", "count"), [("next.json", 2), ("../agent/next.json", 1)])
def test_a_continuation_is_followed_only_within_the_folder(tmp_path, reference, count):
    (folder := tmp_path / "agent").mkdir()
    for name, following in [("first.json", reference), ("next.json", "first.json")]:
        run = trajectory("a", atif_step([RUN], name), continued_trajectory_ref=following)
        (folder / name).write_text(json.dumps(run, indent=2))
    assert len(read_path(folder / "first.json")[1].calls) == count


def test_a_trajectory_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(jsonl_module, "MAX_LINE_BYTES", 100)
    with pytest.raises(Unreadable, match="over 100 bytes"):
        read_bytes(json.dumps(trajectory("a", atif_step([RUN], ID)), indent=2).encode())
