"""Files that the real clients wrote. tests/fixtures/recorded/README.md says how."""

import pytest

import logmine
from tests.readers.logs import read_path
from tests.running import ROOT

RECORDED = ROOT / "tests" / "fixtures" / "recorded"
RUNS = [sorted(folder.iterdir()) for folder in sorted(RECORDED.glob("*/"))]  # the files of each
# How each command of a run ended, in order: its exit, or else why it has none.
COMMANDS = {
    "claude-code/log.jsonl": "0 2 0 denied hook 0 background 1 0",
    "claude-code/stream.jsonl": "0 2 0 denied hook 0 background 1 0",
    "claude-code/trajectory.json": "0 2 0 denied hook 0 background background 0",
    "codex/log.jsonl": "0 2 0 denied hook 0 0 stopped 1 background",
    "codex/stream.jsonl": "0 2 0 0 0 stopped 1 pending",
    "codex/trajectory.json": "0 2 0 denied hook 0 0 stopped 1 background",
    "copilot/log.jsonl": "0 2 0 denied hook 0 malformed background 1 1 0 background 1",
    "copilot/stream.jsonl": "0 2 0 denied hook 0 malformed background 1 1 0 background 1",
    "copilot/trajectory.json": "0 2 0 denied hook 0 malformed background 1 1 0 background 1",
    "gemini/log.jsonl": "0 2 hook 2 denied 0 not_started malformed",
    "gemini/trajectory.json": "0 2 pending 2 pending 0 pending pending",
    "opencode/stream.jsonl": "0 2 hook 0 not_started 0 malformed",
    "opencode/trajectory.json": (
        "unreported unreported hook unreported not_started unreported malformed"
    ),
    "pi/log.jsonl": "0 2 0 hook 0 timed_out malformed 143 3",
    "pi/stream.jsonl": "0 2 0 hook 0 timed_out malformed 143 3",
    "pi/trajectory.json": "0 2 0 hook 0 timed_out malformed 143 3",
}
CALLS = {"claude-code": 16, "codex": 16, "copilot": 24, "gemini": 14, "opencode": 13, "pi": 16}


def recorded(name):
    _, reading = read_path(RECORDED / name)
    assert (reading.skipped_lines, reading.warnings) == ([], [])
    return list(reading.calls.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_the_ending_that_the_script_gave_it(name):
    found = recorded(name)
    assert {call.agent for call in found} == {name.partition("/")[0]}
    endings = [
        call.reason or (call.status if call.exit_code is None else str(call.exit_code))
        for call in found
        if call.shell
    ]
    assert endings == COMMANDS[name].split()


@pytest.mark.parametrize("name", [name for name in COMMANDS if name.endswith(".jsonl")])
def test_an_mcp_servers_answer_its_unflagged_failure_and_its_error_are_told_apart(name):
    answer, unflagged, error = [call for call in recorded(name) if "desk" in call.tool][:3]
    assert (answer.status, answer.output, answer.arguments) == ("succeeded", "", '{"id":1}')
    assert (unflagged.status, "No ticket 2" in unflagged.output) == ("succeeded", True)
    assert (error.status, error.output) == ("failed", "No ticket 3")


@pytest.mark.parametrize(
    "name", ["claude-code/log.jsonl", "claude-code/stream.jsonl", "codex/log.jsonl"]
)
def test_a_hooks_rewrite_is_kept(name):
    rewrites = [(c.command, c.executed_command) for c in recorded(name) if c.executed_command]
    assert rewrites == [("tix ls", "tix list")]


@pytest.mark.parametrize("agent", ["claude-code", "codex", "copilot", "pi"])
def test_a_call_has_its_folder_model_and_tokens(agent):
    call = recorded(f"{agent}/log.jsonl")[0]
    assert (call.project, call.cwd, bool(call.model)) == ("/home/dev/app", "/home/dev/app", True)
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == (100, 900, 20)


@pytest.mark.parametrize("order", [1, -1])
def test_a_run_counts_once_whichever_of_its_files_is_read_first(order, db):
    for name in ["log.jsonl", "stream.jsonl", "trajectory.json"][::order]:
        logmine.ingest(*RECORDED.glob(f"*/{name}"), db=db)
    with logmine.connect(db) as connection:
        counts = connection.sql("SELECT agent, count(*) FROM calls GROUP BY agent").fetchall()
    assert dict(counts) == CALLS
