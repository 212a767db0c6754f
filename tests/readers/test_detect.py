import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from logmine.readers import detect
from logmine.readers.detect import UNKNOWN, default_roots
from tests.builder import Log
from tests.conftest import LOCATION_VARIABLE
from tests.readers import logs
from tests.readers.logs import ID, jsonl, only_call, read_bytes


def logs_showing(output):
    return {
        "claude-code": Log().bash("tool run", output, call_id=ID).records,
        "codex": [
            logs.codex_header(),
            logs.codex_request("exec_command", {"cmd": "tool run"}),
            logs.codex_chunk("exited with code 0", output),
        ],
        "gemini": [logs.gemini_header(), logs.gemini_message(logs.gemini_call(output))],
        "opencode": [logs.opencode_export(logs.opencode_part(output))],
        "copilot": [logs.COPILOT_START, *logs.copilot_call(output)],
        "pi": [logs.PI_HEADER, logs.pi_request(), logs.pi_result(output)],
        "atif": [logs.trajectory("other", logs.atif_step([{"command": "ls"}], output))],
    }


PLAIN = logs_showing("")


@pytest.mark.parametrize("agent", PLAIN)
def test_a_log_is_known_by_its_content_even_when_it_quotes_the_others(agent):
    quoted = b'\n{"parentUuid":null}\n' + b"".join(map(jsonl, PLAIN.values()))
    assert read_bytes(jsonl(logs_showing(quoted.decode())[agent]))[0] == agent


def test_one_call_id_from_different_agents_gives_different_ids():
    assert len({only_call(records).id for records in PLAIN.values()}) == len(PLAIN)


ASKED = {"content": [{"type": "tool_use", "id": ID, "name": "Shell", "input": {"command": "ls"}}]}
QWEN = {"parentUuid": None, "sessionId": "s", "type": "user", "message": {"parts": []}}


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"notes\n", UNKNOWN),
        (b"\x89PNG\0\xff", UNKNOWN),
        (b'{"name": "app"}\n{"a"', UNKNOWN),
        (b'[{"type": "user"}]', UNKNOWN),
        (jsonl([{"event": {"type": "assistant", "tool_use_id": ID}}]), UNKNOWN),
        (jsonl([{"role": "assistant", "message": ASKED}]),
         "Cursor's transcripts record no results"),
        (jsonl([{"type": "assistant", "session_id": "s", "message": {}},
                {"type": "tool_call", "subtype": "started", "session_id": "s"}]), "Cursor's"),
        (jsonl([{"type": "session_start", "id": "s"}, {"type": "message", "message": ASKED}]),
         "Factory Droid"),
        (jsonl([QWEN]), "Qwen Code"),
        (jsonl([{"type": "session.start", "data": {"vscodeVersion": "1"}, "timestamp": "t"}]),
         "VS Code's Copilot Chat"),
        (jsonl([{"type": "system", "session_id": "s", "qwen_code_version": "1"}]), "Qwen Code"),
        (jsonl([{"type": "init", "session_id": "s", "timestamp": "t"}]), "Gemini CLI's headless"),
        (jsonl([{"type": "result", "session_id": "s", "num_turns": 3}]), "stream-json"),
        (jsonl([{"id": "0", "msg": {"type": "task_started"}}]), "codex exec"),
        (jsonl(PLAIN["claude-code"]).decode().encode("utf-16"), "UTF-16"),
    ],
)  # fmt: skip
def test_any_other_file_is_passed_over_with_the_reason(data, reason):
    agent, reading = read_bytes(data)
    assert (agent, reading.calls, reading.skipped_lines, reading.warnings) == (None, {}, [], [])
    assert reason in reading.passed_over


def test_the_usual_places_are_under_the_home_folder(home):
    made = [
        ".gemini/tmp/app/chats",
        ".cache/.gemini/tmp/app/chats",
        ".local/share/opencode/opencode-beta.db",
        ".copilot/session-state/s1/events.jsonl",
        ".copilot/session-state/s2.jsonl",
    ]
    for name in made:
        (home / name).mkdir(parents=True)
    assert {root.relative_to(home).as_posix() for root in default_roots()} == {
        *made,
        ".claude/projects",
        ".pi/agent/sessions",
        ".config/claude/projects",
        ".codex/sessions",
        ".codex/archived_sessions",
        ".local/share/opencode/opencode.db",
        ".local/share/opencode/storage/part",
    }


@pytest.mark.parametrize(
    ("variable", "below"),
    [
        ("CLAUDE_CONFIG_DIR", "projects"),
        ("XDG_CONFIG_HOME", "claude/projects"),
        ("CODEX_HOME", "sessions"),
        ("GEMINI_CLI_HOME", ".gemini/tmp/app/chats"),
        ("XDG_DATA_HOME", "opencode/opencode.db"),
        ("OPENCODE_DB", ""),
        ("COPILOT_HOME", "session-state/s1/events.jsonl"),
        ("PI_CODING_AGENT_DIR", "sessions"),
        ("PI_CODING_AGENT_SESSION_DIR", ""),
    ],
)
def test_each_agents_location_variable_is_honoured(variable, below, tmp_path, monkeypatch):
    (tmp_path / below).mkdir(parents=True, exist_ok=True)
    monkeypatch.setenv(variable, str(tmp_path))
    assert tmp_path / below in default_roots()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_pis_session_folder_may_be_set_for_the_user_or_the_project(
    home, tmp_path, monkeypatch, encoding
):
    monkeypatch.chdir(tmp_path)
    for folder, chosen in ((home / ".pi/agent", "~/talks"), (tmp_path / ".pi", "kept")):
        folder.mkdir(parents=True)
        (folder / "settings.json").write_text(f'{{"sessionDir": "{chosen}"}}', encoding)
    assert {home / "talks", tmp_path / "kept"} <= set(default_roots())


def test_no_test_inherits_a_variable_that_points_a_reader_at_real_logs(monkeypatch):
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(os.environ, "get", lambda name, default=None: asked.append(name) or default)
        default_roots()
    assert "CODEX_HOME" in asked
    assert all(map(LOCATION_VARIABLE.fullmatch, asked))


def test_claude_config_dir_may_list_several_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{tmp_path / 'a'}, {tmp_path / 'b'}")
    assert {tmp_path / "a/projects", tmp_path / "b/projects"} <= set(default_roots())


def test_the_reader_in_the_docs_works(monkeypatch):
    page = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text(encoding="utf-8")
    reader = SimpleNamespace()
    exec(page.partition("```python")[2].partition("```")[0], vars(reader))
    monkeypatch.setattr(detect, "READERS", (reader, *detect.READERS))
    call = only_call([{"acme_version": "1", "run_id": ID, "command": "tool run", "exit": 2}])
    assert (call.agent, call.command, call.status) == ("acme", "tool run", "failed")


def test_finding_logs_imports_no_agents_parser():
    code = "import sys, logmine.readers.detect; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parsers = [
        name for name in loaded if name.startswith("logmine.readers") and name.count(".") > 2
    ]
    assert parsers == []
    assert not {"sqlite3", "pyarrow", "zstandard"} & set(loaded)
