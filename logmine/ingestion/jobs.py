"""The pieces of work that a worker takes, and what it answers."""

from pathlib import Path

from msgspec import Struct

from logmine.ingestion.discovery import FoundFile
from logmine.records.fault import Fault
from logmine.store.loading import KnownFile


class Rules(Struct, frozen=True):
    """What calls are judged by: the built-in rules, and the user's file if there is one."""

    file: Path | None
    fingerprint: str


class Job(Struct, frozen=True, kw_only=True):
    """Read `logs`, or judge the archived calls in `dump` again, and write rows beside `stem`."""

    logs: tuple[FoundFile, ...] = ()
    dump: Path | None = None
    redacts: bool = False  # the calls in `dump`, before it judges them
    rules: Rules | None  # None to archive the calls with no verdict
    stem: Path
    size: int


class FileResult(Struct, frozen=True, kw_only=True):
    path: str
    key: str
    known: KnownFile | None  # None if it could not be read, so that the next ingest tries again
    skipped_lines: list[int] = []
    warnings: list[str] = []


class Done(Struct, frozen=True, kw_only=True):
    size: int
    row_files: list[Path]
    files: list[FileResult]
    faults: list[Fault]
