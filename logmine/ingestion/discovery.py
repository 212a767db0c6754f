"""Find the files under some paths, and tell which have changed since they were read."""

import os
import stat
import time
import zlib
from collections.abc import Container, Iterable, Iterator
from hashlib import blake2b

from msgspec import Struct

from logmine.ingestion.fingerprints import readers_fingerprint
from logmine.store.loading import KnownFile

# A write within one tick of the file system's clock leaves a file's times as they were.
_COARSEST_TICK_NS = 2 * 10**9
_JOURNAL = "-wal"  # SQLite's, where the newest rows wait


class FoundFile(Struct, frozen=True, gc=False):
    path: str
    name: str  # for people: the path or, for a file from an archive, its place in that
    size: int
    key: str
    signature: str
    is_settled: bool  # whether any later write is sure to change the signature
    rows: range | None = None  # for a piece of an export


def find_files(paths: Iterable[str], warnings: list[str]) -> list[FoundFile]:
    statuses: dict[str, os.stat_result] = {}
    visited: set[str] = set()
    for path in paths:
        statuses.update(_walk(os.path.realpath(path), visited, warnings))
    now = time.time_ns()
    return [
        _found(path, status, now)
        for path, status in sorted(statuses.items())
        if not is_companion(path, statuses)
    ]


def is_companion(path: str, others: Container[str]) -> bool:
    """Whether it is one of the files that SQLite keeps beside a database, and reads with it."""
    return path.endswith((_JOURNAL, "-shm")) and path[:-4] in others


def is_unchanged(file: FoundFile, known: KnownFile | None) -> bool:
    if known is None or known.signature != file.signature:
        return False
    try:
        return known.checksum is None or known.checksum == checksum(file.path)
    except OSError:
        return False


def checksum(path: str) -> int:
    total = 0
    for name in filter(os.path.isfile, (path, path + _JOURNAL)):
        with open(name, "rb") as file:
            while block := file.read(2**20):
                total = zlib.crc32(block, total)
    return total


def _walk(top: str, visited: set[str], warnings: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    pending = [top]
    while pending:
        path = pending.pop()
        if path in visited:
            continue
        visited.add(path)
        try:
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode):
                with os.scandir(path) as entries:
                    pending += [
                        os.path.realpath(entry) if entry.is_symlink() else entry.path
                        for entry in entries
                    ]
            elif stat.S_ISREG(status.st_mode):
                yield path, status
            elif path == top or path.endswith((".jsonl", ".json")):
                warnings.append(f"{path} is not a regular file, and was passed over")
        except OSError as error:
            warnings.append(f"{path} cannot be read: {error.strerror}")


def _found(path: str, status: os.stat_result, now: int) -> FoundFile:
    statuses = [status]
    if os.access(path + _JOURNAL, os.F_OK):
        try:
            statuses.append(os.stat(path + _JOURNAL))
        except OSError:
            statuses.pop(0)  # it was being folded into the database: match no signature
    marks = [(each.st_size, each.st_mtime_ns, each.st_ctime_ns, each.st_ino) for each in statuses]
    # No program can set a file's change time back. Windows reports its creation time instead.
    is_old = all(now - each.st_ctime_ns > _COARSEST_TICK_NS for each in statuses)
    return FoundFile(
        path=path,
        name=path,
        size=status.st_size,
        key=_hash(os.fsencode(path)),
        signature=_hash(f"{readers_fingerprint()}{marks}".encode()),
        is_settled=is_old and os.name == "posix",
    )


def _hash(data: bytes) -> str:
    return blake2b(data, digest_size=10).hexdigest()
