"""Find the sessions in OpenCode's database, exports, headless runs and older JSON files.

Only the session tables of the database are read. Its other tables hold accounts and keys.
"""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from logmine.readers.jsonl import objects, side_file
from logmine.readers.loose import embedded, mapping, mappings, text
from logmine.readers.opencode import AGENT
from logmine.readers.opencode.session import OpenCodeSession
from logmine.readers.reading import NotALog, Reading, Unreadable

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
_PARTS = """
    SELECT part.session_id, part.message_id, CAST(message.data AS TEXT), CAST(part.data AS TEXT),
           part.rowid
    FROM part LEFT JOIN message ON message.id = part.message_id
    WHERE instr(part.data, '"tool')
    ORDER BY part.rowid
"""
_MESSAGES = """
    SELECT session_id, id, type, CAST(data AS TEXT), rowid FROM session_message
    WHERE type IN ('assistant', 'synthetic')
    ORDER BY session_id, seq
"""

_FILE_NAME = re.compile(r"[\w-]{1,100}")


def read_database(path: Path, reading: Reading) -> None:
    try:
        with _opened(path.resolve()) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            _read_tables(database, reading)
    except (sqlite3.Error, UnicodeError) as error:
        raise Unreadable(f"is a SQLite database that cannot be read: {error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Open with the write-ahead log. Plain `mode=ro` would create or change files beside it."""
    log, index = Path(f"{path}-wal"), Path(f"{path}-shm")
    if not log.is_file() or log.stat().st_size == 0:
        with _connect(path, "immutable=1") as database:
            yield database
    elif index.is_file():
        with _connect(path, "mode=ro&readonly_shm=1") as database:
            yield database
    else:  # SQLite cannot use the log without building its index
        with TemporaryDirectory(prefix="logmine-") as folder:
            copy = shutil.copyfile(path, Path(folder, "copy"))
            shutil.copyfile(log, Path(folder, "copy-wal"))
            with _connect(copy, "mode=ro") as database:
                yield database


def _connect(path: Path, options: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?{options}", uri=True))


def _read_tables(database: sqlite3.Connection, reading: Reading) -> None:
    database.execute("BEGIN")  # one snapshot, while OpenCode goes on writing
    tables = {name for (name,) in database.execute(_TABLES)}
    has_parts = {"part", "message", "session"} <= tables and _has_data(database, "part")
    has_messages = "session_message" in tables and _has_data(database, "session_message")
    if not has_parts and not has_messages:
        if {"session", "project", "session_share"} <= tables or "session_v2" in tables:
            reading.not_understood(AGENT, None)
            return
        raise NotALog("a SQLite database that is not OpenCode's")
    known = {
        info["id"]: OpenCodeSession(info, reading)
        for table in ("session", "session_v2")
        if table in tables
        for info in _sessions(database, table)
    }

    def session(session_id: object) -> OpenCodeSession:
        if session_id not in known:
            known[session_id] = OpenCodeSession({"id": session_id}, reading)
        return known[session_id]

    if has_parts:
        for session_id, message_id, message, part, row in database.execute(_PARTS):
            info = {**mapping(embedded(message)), "id": message_id}
            session(session_id).take_part(info, _decoded(part, row, reading))
    if has_messages:
        for session_id, message_id, kind, data, row in database.execute(_MESSAGES):
            message = {**_decoded(data, row, reading), "id": message_id, "type": kind}
            session(session_id).take_message(message)


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    return {column[1] for column in database.execute(f"PRAGMA table_info({table})")}


def _has_data(database: sqlite3.Connection, table: str) -> bool:
    return {"session_id", "data"} <= _columns(database, table)


def _sessions(database: sqlite3.Connection, table: str) -> Iterator[dict[str, Any]]:
    present = _columns(database, table)
    wanted = ("id", "parent_id", "directory", "version")
    columns = ", ".join(name if name in present else "NULL" for name in wanted)
    for row in database.execute(f"SELECT {columns} FROM {table}"):
        yield dict(zip(("id", "parentID", "directory", "version"), row, strict=True))


def _decoded(data: object, row: int, reading: Reading) -> dict[str, Any]:
    value = mapping(embedded(data))
    if not value:
        reading.skipped_lines.append(row)
    return value


def read_file(path: Path, reading: Reading) -> None:
    for record in objects(path, reading, (b'"tool',)):
        if record.get("type") == "tool":
            _read_part(path, record, reading)
            continue
        if part := mapping(record.get("part")):  # from `opencode run --format json`
            OpenCodeSession({}, reading).take_part({}, part)
            continue
        session = OpenCodeSession(mapping(record.get("info")), reading)
        for message in mappings(record.get("messages")):
            if "parts" not in message:
                session.take_message(message)
            for part in mappings(message.get("parts")):
                session.take_part(mapping(message.get("info")), part)


def _read_part(path: Path, part: dict[str, Any], reading: Reading) -> None:
    """Each part has a file, and so have its message and its session."""
    session_id, message_id = text(part.get("sessionID")), text(part.get("messageID"))
    session: dict[str, Any] = {}
    message: dict[str, Any] = {}
    if _FILE_NAME.fullmatch(session_id) and _FILE_NAME.fullmatch(message_id):
        above = path.absolute().parent.parent
        if above.name == session_id:  # the oldest layout: session/part/SESSION/MESSAGE/PART.json
            storage = above.parent.parent
            session = _load(storage / "info" / f"{session_id}.json")
        else:  # storage/part/MESSAGE/PART.json
            storage = above.parent
            session = next(map(_load, storage.glob(f"session/*/{session_id}.json")), {})
        message = _load(storage / "message" / session_id / f"{message_id}.json")
    OpenCodeSession({"id": session_id, **session}, reading).take_part(message, part)


def _load(path: Path) -> dict[str, Any]:
    return mapping(embedded(side_file(path)))
