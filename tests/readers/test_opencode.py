import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from logmine.ingestion.run import update_store
from logmine.readers.reading import Unreadable
from tests.readers.logs import (
    ID,
    NOON_MS,
    OTHER_ID,
    calls,
    ending,
    only_call,
    opencode_export,
    opencode_part,
    read_path,
    warnings,
)

FAILURE = opencode_part("boom", 2)
SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory, version);
    CREATE TABLE message (id, session_id, data);
    CREATE TABLE part (id, message_id, session_id, data);
    CREATE TABLE session_message (id, session_id, type, seq, data);
    CREATE TABLE credential (secret);
    CREATE TABLE event (data);
    INSERT INTO session VALUES ('ses_1', NULL, '/work/app', '1.2.0');
    INSERT INTO message VALUES ('msg_ses_1', 'ses_1', '{"modelID": "model-a"}');
"""
INSERT_PART = "INSERT INTO part VALUES ('prt_1', 'msg_ses_1', 'ses_1', ?)"
WRITER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
for line in sys.stdin:
    database.execute(sys.argv[2], [line])
    print(flush=True)
"""


def read(part):
    return only_call([opencode_export(part)])


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "data #1?" / "opencode.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(SCHEMA)
    return path


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


@contextmanager
def running_client(path):
    """Another process that keeps the database open, so that its rows stay in the log."""
    command = [sys.executable, "-c", WRITER, path, INSERT_PART]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as client:

        def write(part):
            print(json.dumps(part), file=client.stdin, flush=True)
            client.stdout.readline()

        yield write


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_call_has_its_sessions_context():
    call = only_call([opencode_export(FAILURE, parentID="ses_0")])
    assert (call.agent, call.session_id, call.subagent_id) == ("opencode", "ses_0", "ses_1")
    assert (call.project, call.model, call.version) == ("/work/app", "model-a", "1.2.0")
    assert (call.command, call.started_at, call.finished_at) == ("tool run", NOON_MS, NOON_MS + 40)


@pytest.mark.parametrize(
    ("output", "exit", "expected"),
    [
        ("boom", 2, ("failed", None, 2, "boom")),
        ("(no output)", 0, ("succeeded", None, 0, "")),
        ("a", None, ("unreported", None, None, "a")),
        ("a\n\n<bash_metadata>\nterminated command after exceeding timeout 9 ms\n</bash_metadata>",
         None, ("timed_out", None, None, "a")),
        ("a\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>",
         None, ("not_run", "interrupted", None, "a")),
    ],
)  # fmt: skip
def test_a_completed_status_hides_the_exit(output, exit, expected):
    assert ending(read(opencode_part(output, exit))) == expected


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("The user rejected permission with this feedback: PRIVATE", ("not_run", "rejected")),
        ("The user has specified a rule which prevents this", ("not_run", "denied")),
        ("Tool execution aborted", ("not_run", "interrupted")),
        ("The bash tool was called with invalid arguments: no", ("failed", "malformed")),
        ("Error: ask a person first", ("not_run", "hook")),
        ("This command references paths outside of /work/app", ("not_run", "denied")),
        ("NotFound: FileSystem.access (/work/app/gone)", ("failed", "not_started")),
        ("ENOENT: no such file or directory, uv_spawn 'cmd.exe'", ("failed", "not_started")),
        ("Invalid timeout value: -1", ("failed", "malformed")),
    ],
)
def test_an_error_status_is_not_always_a_failure(error, expected):
    call = read(opencode_part(error=error))
    assert (call.status, call.reason) == expected
    assert "PRIVATE" not in call.output


def test_a_files_body_is_not_kept():
    call = read(opencode_part("PRIVATE", tool="write", input={"filePath": "a", "text": "PRIVATE"}))
    assert (call.target, call.status) == ("a", "succeeded")
    assert "PRIVATE" not in repr(call)


def test_a_running_call_keeps_its_id_when_it_ends():
    running = read(opencode_part(status="running", input={}))
    assert (running.id, running.status) == (read(FAILURE).id, "pending")


def test_redacted_ids_differ_between_calls_but_not_in_a_fork():
    part = opencode_part(call_id="REDACTED")
    parts = [part, part, opencode_part(call_id="REDACTED", time={"end": NOON_MS + 99})]
    own, fork = (
        {call.id for call in calls([opencode_export(*parts, session=session)])}
        for session in ("ses_1", "ses_2")
    )
    assert len(own) == 3
    assert fork == own


@pytest.mark.parametrize(
    "change", [{"state": {"status": "done"}}, {"type": "tool-invocation", "tool": 1}]
)
def test_an_unknown_form_of_call_warns_with_the_version(change):
    found = warnings([opencode_export(FAILURE | change, version="9.0.0")])
    assert found == ["holds calls that logmine cannot read (opencode 9.0.0)"]


@pytest.mark.parametrize(
    ("session_file", "part_file"),
    [
        ("session/project/ses_1.json", "part/msg_ses_1/prt_1.json"),
        ("info/ses_1.json", "part/ses_1/msg_ses_1/prt_1.json"),
    ],
)
def test_the_tree_of_files_gives_the_same_call_as_an_export(tmp_path, session_file, part_file):
    export = opencode_export(FAILURE)
    for name, value in {
        session_file: export["info"],
        "message/ses_1/msg_ses_1.json": export["messages"][0]["info"],
        part_file: {"sessionID": "ses_1", "messageID": "msg_ses_1", **FAILURE},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(json.dumps(value, indent=2))
    assert list(read_path(tmp_path / part_file)[1].calls.values()) == [read(FAILURE)]


def test_the_database_gives_the_same_call_as_an_export_and_is_left_untouched(database):
    execute(database, INSERT_PART, json.dumps(FAILURE))
    before = contents(database.parent)
    assert list(read_path(database)[1].calls.values()) == [read(FAILURE)]
    assert contents(database.parent) == before


def test_only_session_tables_are_read(database, monkeypatch):
    tables, connect = set(), sqlite3.connect

    def authorise(action, table, *_):
        if action == sqlite3.SQLITE_READ:
            tables.add(table)
        return sqlite3.SQLITE_OK

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_authorizer(authorise)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    read_path(database)
    assert tables == {"sqlite_master", "session", "message", "part", "session_message"}


@pytest.mark.parametrize("copied", [None, ("", "-wal"), ("", "-wal", "-shm")])
def test_rows_that_are_only_in_the_write_ahead_log_are_read(database, tmp_path, copied):
    with running_client(database) as write:
        write(FAILURE)
        assert ID.encode() not in database.read_bytes()
        path = database
        if copied:
            path = tmp_path / "backup" / "copy.db"
            path.parent.mkdir()
            for suffix in copied:
                shutil.copyfile(f"{database}{suffix}", f"{path}{suffix}")
        before = contents(path.parent)
        assert list(read_path(path)[1].calls.values()) == [read(FAILURE)]
        assert contents(path.parent) == before


def test_an_ingest_notices_a_change_that_is_only_in_the_write_ahead_log(database, tmp_path):
    with running_client(database) as write:
        for call_id in (ID, OTHER_ID):
            write(opencode_part(call_id=call_id))
            assert update_store(tmp_path / "store.duckdb", [str(database)], None).new_calls == 1


def test_version_2_holds_calls_in_messages_and_ends_background_ones_later(database):
    state = {
        "status": "completed",
        "input": {"command": "tool run"},
        "metadata": {"status": "running", "shellID": "sh_1"},
    }
    messages = {
        "assistant": {"content": [{"type": "tool", "id": ID, "name": "shell", "state": state}]},
        "synthetic": {"text": "Done\nOutput:\nboom", "metadata": {"shellID": "sh_1", "exit": 3}},
    }
    statuses = []
    for position, (kind, data) in enumerate(messages.items()):
        insert = "INSERT INTO session_message VALUES ('m', 'ses_1', ?, ?, ?)"
        execute(database, insert, kind, position, json.dumps(data))
        statuses += map(ending, read_path(database)[1].calls.values())
    assert statuses == [("running", "background", None, ""), ("failed", None, 3, "boom")]


def test_a_damaged_row_is_counted_and_the_rest_are_read(database):
    execute(database, INSERT_PART, '{"type": "tool", "sta')
    execute(database, INSERT_PART, json.dumps(FAILURE))
    _, reading = read_path(database)
    assert (len(reading.calls), reading.skipped_lines) == (1, [1])


def test_another_programs_database_is_no_log(tmp_path):
    execute(tmp_path / "other.db", "CREATE TABLE notes (text)")
    assert read_path(tmp_path / "other.db")[0] is None


def test_a_damaged_database_is_reported(database):
    database.write_bytes(database.read_bytes()[:200])
    with pytest.raises(Unreadable, match="SQLite database that cannot be read"):
        read_path(database)


def test_the_calls_that_a_script_made_are_calls():
    made = [
        {"tool": "desk.get", "status": "completed", "input": {"id": 1}},
        {"tool": "desk.get", "status": "error", "input": {"id": 9}},
    ]
    metadata = {"toolCalls": made, "error": True}
    part = opencode_part("No ticket\n\nLogs:\nPRIVATE", tool="execute", metadata=metadata)
    _, *found = calls([opencode_export(part)])
    assert [(call.tool, call.arguments, call.status, call.output) for call in found] == [
        ("mcp__desk__get", '{"id":1}', "succeeded", ""),
        ("mcp__desk__get", '{"id":9}', "failed", "No ticket"),
    ]
