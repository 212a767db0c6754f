"""Unpack an archive into a private folder, where its logs are read like any others.

They are not read as streams, since a reader may need a log's neighbours, or open it with SQLite.
Only regular files are written, and only below that folder.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from logmine.ingestion.archives import Damaged, Entry, TooLarge, entries, is_archive

# Logs shrink to about a twentieth. An archive that grows far more than that holds something else.
_MOST_GROWTH = 100
_LOWEST_LIMIT = 512 * 2**20
_HIGHEST_LIMIT = 8 * 2**30
_BYTES_A_FILE = 1024  # what even an empty file counts for
_DEEPEST = 3  # a CI artifact is a zip, which may hold a tar, which may hold compressed logs

# Whatever a file was called, its name here must be valid on every system.
_UNSAFE = re.compile(r'[\0-\x1f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME = 60  # characters, of up to four bytes each
_MOST_FOLDERS = 12


class Member(NamedTuple):
    file: Path
    name: str  # for people: the archive's path, then the name within it


def size_limit(packed_bytes: int) -> int:
    return min(max(_MOST_GROWTH * packed_bytes, _LOWEST_LIMIT), _HIGHEST_LIMIT)


def unpack(archive: Path, folder: Path, limit: int) -> tuple[list[Member], list[str]]:
    """The files that could be unpacked, and a warning for each problem.

    It raises TooLarge past the limit, and OSError if it cannot write.
    """
    unpacker = _Unpacker(folder, limit)
    unpacker.unpack(Member(archive, str(archive)), depth=1)
    return unpacker.members, unpacker.problems


class _Unpacker:
    def __init__(self, folder: Path, limit: int) -> None:
        self.members: list[Member] = []
        self.problems: list[str] = []
        self._folder = folder
        self._room = limit
        self._roots = 0

    def unpack(self, archive: Member, depth: int) -> None:
        root = self._new_root()
        written: list[Member] = []
        try:
            for entry in entries(archive.file, self._room):
                # A reader may look at the names of the two folders above a log.
                name = entry.name or "/".join([*archive.file.parts[-3:-1], archive.file.stem])
                shown = f"{archive.name}/{entry.name}" if entry.name else archive.name
                written.append(Member(self._new_file(root, name), shown))
                self._write(entry, written[-1])
        except Damaged as damage:
            self._note(archive, damage)
        for member in written:
            if not is_archive(member.file):
                self.members.append(member)
            elif depth < _DEEPEST:
                self.unpack(member, depth + 1)
                member.file.unlink()
            else:
                self.problems.append(f"{member.name} lies in too many archives, and was not read")

    def _write(self, entry: Entry, member: Member) -> None:
        self._spend(_BYTES_A_FILE)
        if entry.size > self._room:
            raise TooLarge
        with member.file.open("wb") as file:
            try:
                for block in entry.blocks():
                    self._spend(len(block))
                    file.write(block)
            except Damaged as damage:
                self._note(member, damage)  # in a zip, the files after it may be whole
        with suppress(OverflowError, ValueError):  # it stands in for the times that some logs lack
            os.utime(member.file, (entry.modified, entry.modified))

    def _new_file(self, root: Path, name: str) -> Path:
        words = [word for word in re.split(r"[/\\]", name) if word.strip(". ")] or ["file"]
        words = [_UNSAFE.sub("_", word)[-_LONGEST_NAME:] for word in words[-_MOST_FOLDERS:]]
        with suppress(FileExistsError, NotADirectoryError):
            return _created(root.joinpath(*words))
        return _created(self._new_root().joinpath(*words))  # an archive may hold a name twice

    def _new_root(self) -> Path:
        self._roots += 1
        return self._folder / str(self._roots)

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLarge

    def _note(self, member: Member, damage: Damaged) -> None:
        self.problems.append(f"{member.name} cannot be unpacked whole: {damage}")


def _created(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(exist_ok=False)
    return file
