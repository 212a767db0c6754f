"""Let the files in an archive take its place in an ingest.

The store remembers the archive, so that it is not unpacked twice, and each file in it under the
archive's key and a number, so that a later summary can still count them.
"""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.archives import Member, TooLarge, Unpacker, is_archive, size_limit
from logmine.ingestion.discovery import FoundFile, checksum, is_companion
from logmine.ingestion.jobs import FileResult
from logmine.readers import export
from logmine.store.loading import KnownFile

_LOG_BYTES_A_CALL = 10_000


@dataclass
class Opened:
    files: list[FoundFile] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    archives: list[KnownFile] = field(default_factory=list)  # those that could be unpacked whole

    def read_whole(self, read: Iterable[KnownFile]) -> list[KnownFile]:
        """The archives that were read whole. Any other is tried again at the next ingest."""
        unread = {file.key for file in self.files} - {file.key for file in read}
        unfinished = set(map(_archive_key, unread))
        return [archive for archive in self.archives if archive.key not in unfinished]


def open_archives(
    files: Iterable[FoundFile], named: Iterable[str], scratch: Path, announce: Callable[[str], None]
) -> Opened:
    """An archive that is too large is an error if the user named it, and otherwise a warning."""
    opened = Opened()
    for file in files:
        if not is_archive(Path(file.path)):
            opened.files.append(file)
            continue
        announce("Unpacking")
        limit = size_limit(file.size)
        try:
            _open(file, scratch / file.key, limit, opened)
        except TooLarge:
            shutil.rmtree(scratch / file.key, ignore_errors=True)
            message = (
                f"{file.path} unpacks to more than {limit / 2**20:,.0f} MiB, the limit for an "
                "archive of its size. If you trust it, unpack it and name the folder."
            )
            if file.path in map(os.path.realpath, named):
                hint = "logmine ingest --help"
                raise LogmineError(ErrorKind.INPUT, "archive_too_large", message, hint) from None
            opened.warnings.append(message)
    opened.files = [piece for file in opened.files for piece in _pieces(file)]
    return opened


def joined(results: Iterable[FileResult]) -> list[FileResult]:
    """One result for each file. An export is known only if all its pieces were read."""
    files: dict[tuple[str, str], FileResult] = {}
    for result in results:
        if other := files.get((result.path, result.key)):
            warnings = list(dict.fromkeys(other.warnings + result.warnings))
            result = replace(result, known=other.known and result.known, warnings=warnings)
        files[result.path, result.key] = result
    return [files[place] for place in sorted(files)]


def known_contents(
    files: Iterable[FoundFile], known: Mapping[str, KnownFile]
) -> list[tuple[str, KnownFile]]:
    """What the store knows of these unchanged files. An archive's files have its path."""
    members = defaultdict(list)
    for key, member in known.items():
        if archive := _archive_key(key):
            members[archive, member.signature].append(member)
    return [
        (file.path, each)
        for file in files
        for each in members.get((file.key, file.signature), [known[file.key]])
    ]


def _open(archive: FoundFile, folder: Path, limit: int, opened: Opened) -> None:
    content_mark = None if archive.is_settled else checksum(archive.path)
    unpacker = Unpacker(folder, limit)
    unpacker.unpack(Member(Path(archive.path), archive.path))
    paths = {str(member.file) for member in unpacker.members}
    opened.files += [
        replace(
            archive,
            path=str(file),
            name=name,
            size=file.stat().st_size,
            key=f"{archive.key}/{number}",
            is_settled=True,
        )
        for number, (file, name) in enumerate(unpacker.members)
        if not is_companion(str(file), paths)
    ]
    opened.warnings += unpacker.problems
    if not unpacker.problems:
        opened.archives.append(KnownFile(archive.key, archive.signature, content_mark, None))


def _pieces(file: FoundFile) -> list[FoundFile]:
    """An export is small, and as much work as all the logs behind it. The workers share it."""
    with suppress(OSError), open(file.path, "rb", buffering=0) as content:
        if export.recognises(content.read(4)) and (pieces := export.pieces(Path(file.path))):
            return [replace(file, rows=it, size=len(it) * _LOG_BYTES_A_CALL) for it in pieces]
    return [file]


def _archive_key(key: str) -> str:
    """Empty for a file that is in no archive."""
    return key.rpartition("/")[0]
