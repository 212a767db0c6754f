"""Bring files of rows into a draft, so that it holds the merge of all that it was ever given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from logmine.records.call import Call
from logmine.records.fault import Fault, Stage, contain
from logmine.records.merge import late_part, merge
from logmine.store.columns import column_types
from logmine.store.engine import Connection, exact_glob, fetch, run, value
from logmine.store.rows import Row, unjudged_row
from logmine.store.snapshot import Stamp

if TYPE_CHECKING:
    from logmine.classify.rules.book import RuleBook

_ROWS_A_DUMP = 8192


class KnownFile(Struct, frozen=True, gc=False):
    """A file that has been read. Its path is hashed, so that forgetting leaves no name behind."""

    key: str
    signature: str
    checksum: int | None  # only where the signature cannot be trusted to show a change
    agent: str | None
    passed_over: str | None = None  # why it has no agent


class _Copy(Struct, gc=False):
    is_stored: bool
    call: Call


class _LateEnding(Struct, gc=False):
    call: Call
    ending: Call


def known_files(connection: Connection) -> dict[str, KnownFile]:
    return {file.key: file for file in fetch(connection, "known_files", KnownFile)}


def calls_by_agent(connection: Connection) -> dict[str, int]:
    return dict(run(connection, "calls_by_agent").fetchall())


def has_forgotten(connection: Connection) -> bool:
    return bool(value(connection, "has_forgotten"))


@contextmanager
def on_threads(connection: Connection, count: int) -> Iterator[None]:
    connection.execute(f"SET threads = {count}")
    yield
    connection.execute("RESET threads")


def stored_faults(connection: Connection) -> list[Fault]:
    return fetch(connection, "stored_faults", Fault)


def add_rows(
    connection: Connection, files: Sequence[Path], scratch: Path, faults: list[Fault]
) -> None:
    """Most rows are new or known, and go in bulk. Those that differ from another copy merge."""
    _stage(connection, files)
    if has_forgotten(connection):
        run(connection, "drop_forgotten_rows")
    run(connection, "drop_known_rows")
    copies = defaultdict(list)
    for copy in fetch(connection, "contested_copies", _Copy):
        copies[copy.call.id].append(copy)
    run(connection, "insert_calls")
    run(connection, "insert_verdicts")
    _replace(connection, list(_changed_merges(copies.values(), faults)), scratch)


def finish(
    connection: Connection, files: list[KnownFile], scratch: Path, faults: list[Fault]
) -> None:
    """Do what needs all the rows: count each run once, and join calls to their late endings."""
    run(connection, "drop_lesser_copies")
    late = fetch(connection, "late_endings", _LateEnding)
    pairs = ([_Copy(True, it.call), _Copy(False, late_part(it.call, it.ending))] for it in late)
    _replace(connection, list(_changed_merges(pairs, faults)), scratch)
    run(connection, "index_sessions")
    run(connection, "remember_files", files=msgspec.json.encode(files).decode())


def dump_stale_calls(connection: Connection, scratch: Path) -> list[Path]:
    """Write the threads that must be judged again to files of JSON lines. None is split."""
    run(connection, "drop_stale_verdicts")
    return _dump_threads(run(connection, "stale_calls"), scratch)


def dump_old_calls(connection: Connection, scratch: Path) -> list[Path]:
    """Likewise for every row of the store that a new draft replaces."""
    return _dump_threads(run(connection, "old_calls"), scratch)


def _dump_threads(cursor: Connection, scratch: Path) -> list[Path]:
    rows = chain.from_iterable(iter(lambda: cursor.fetchmany(_ROWS_A_DUMP), []))
    dumps: list[Path] = []
    size = _ROWS_A_DUMP
    for _, thread in groupby(rows, key=itemgetter(0)):
        if size >= _ROWS_A_DUMP:
            dumps.append(scratch / f"calls-{len(dumps)}.json")
            size = 0
        lines = [f"{text}\n".encode() for _, text in thread]
        size += len(lines)
        with dumps[-1].open("ab") as file:
            file.writelines(lines)
    return dumps


def correct_subcommands(connection: Connection) -> None:
    run(connection, "correct_subcommands")


def restamp(connection: Connection, stamp: Stamp, book: RuleBook | None, *, is_edit: bool) -> None:
    """Make way for the verdicts of `book`. An edit of the user's rules leaves most as they are."""
    run(connection, "stamp", fingerprint=stamp.fingerprint, redactor=stamp.redactor)
    if book is None:
        run(connection, "create_verdicts")
        return
    from logmine.classify.rules.reach import RuleEntry, entries_of, reach_of_change

    if is_edit and (reach := reach_of_change(fetch(connection, "stored_rules", RuleEntry), book)):
        run(connection, "mark_reached", **msgspec.structs.asdict(reach))
    else:
        run(connection, "create_verdicts")
    run(connection, "remember_rules", entries=msgspec.json.encode(entries_of(book)).decode())


def add_verdicts(connection: Connection, files: Sequence[Path]) -> None:
    _stage(connection, files)
    run(connection, "insert_verdicts")


def _changed_merges(groups: Iterable[list[_Copy]], faults: list[Fault]) -> Iterator[Call]:
    for copies in groups:
        stored = next((copy.call for copy in copies if copy.is_stored), None)
        try:
            merged = reduce(merge, (copy.call for copy in copies))
        except Exception as error:
            merged = stored or max((copy.call for copy in copies), key=lambda it: bool(it.tool))
            faults.append(Fault(Stage.MERGING, contain(error), merged.id))
        if merged != stored:
            yield merged


def _replace(connection: Connection, calls: list[Call], scratch: Path) -> None:
    if not calls:
        return
    file = scratch / "merged.json"
    file.write_bytes(b"".join(map(unjudged_row, calls)))
    _stage(connection, [file])
    run(connection, "delete_staged")
    run(connection, "insert_calls")


def _stage(connection: Connection, files: Sequence[Path]) -> None:
    run(connection, "stage_rows", files=list(map(exact_glob, files)), columns=column_types(Row))
    for file in files:
        file.unlink()
