"""Unpack a tar, a zip or a compressed file, known by its content, into a private folder.

Its logs are not read as streams, since a reader may need a log's neighbours, or open it with
SQLite. Only regular files are written, and only below that folder.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from logmine.readers.jsonl import ZSTD_MAGIC, open_log

_BLOCK_BYTES = 2**20
_HEAD_BYTES = 512  # one header of a tar
_ZIP = b"PK\x03\x04"
_MODULES = {b"\x1f\x8b\x08": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}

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


class Damaged(Exception):
    """The archive, or a file in it, cannot be read to its end. The message says why."""


class TooLarge(Exception):
    """The archive unpacks to more than it may."""


class PackedFile(NamedTuple):
    name: str | None  # None for the one file in a .gz
    size: int  # as far as the archive declares it
    modified: float
    open: Callable[[], Any]

    def blocks(self) -> Iterator[bytes]:
        with _as_damage(), self.open() as source:
            # Unlike `read`, `read1` hands over what it has before it meets any damage.
            yield from iter(partial(source.read1, _BLOCK_BYTES), b"")


def is_archive(path: Path) -> bool:
    """A single Zstandard file is left to the readers, since Codex keeps its logs so."""
    try:
        head = _head(path)
        if head.startswith(ZSTD_MAGIC):
            return _holds_tar(path)
    except (OSError, Damaged):
        return False  # whoever reads it next says why it cannot be read
    return head.startswith((_ZIP, *_MODULES)) or _is_tar(head)


def entries(path: Path, limit: int) -> Iterator[PackedFile]:
    """The regular files. Each must be read before the next is asked for."""
    with _as_damage():
        if _head(path).startswith(_ZIP):
            yield from _zip_entries(path, limit)
        elif _holds_tar(path):
            yield from _tar_entries(path, limit)
        else:
            yield PackedFile(None, 0, path.stat().st_mtime, partial(_decompressed, path))


def _zip_entries(path: Path, limit: int) -> Iterator[PackedFile]:
    import zipfile

    with zipfile.ZipFile(path) as archive:
        if sum(each.file_size for each in archive.infolist()) > limit:
            raise TooLarge
        for each in archive.infolist():
            modified = path.stat().st_mtime
            with suppress(ValueError):
                modified = datetime(*each.date_time).timestamp()  # noqa: DTZ001 (a zip has no zone)
            if not each.filename.endswith(("/", "\\")):
                opener = partial(archive.open, each.filename if each.flag_bits & 1 else each)
                yield PackedFile(each.filename, each.file_size, modified, opener)


def _tar_entries(path: Path, limit: int) -> Iterator[PackedFile]:
    import tarfile

    with _decompressed(path) as source:
        stream: Any = _Forward(source, limit)
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for each in archive:
                if each.isfile():
                    opener = partial(archive.extractfile, each)
                    yield PackedFile(each.name, each.size, each.mtime, opener)
        # tarfile takes a damaged header for the end. A true end has zeros, and nothing after them.
        rest = iter(partial(stream.read, _BLOCK_BYTES), b"")
        if stream.last != bytes(_HEAD_BYTES) or any(block.strip(b"\0") for block in rest):
            raise Damaged("it is damaged or cut short")


class _Forward:
    """A stream as tarfile needs it. It reads no further than a limit, whatever the headers say."""

    def __init__(self, source: Any, limit: int) -> None:
        self.last = b""
        self._source = source
        self._limit = limit
        self._position = 0

    def read(self, size: int) -> bytes:
        if self._position + size > self._limit + _BLOCK_BYTES:
            raise TooLarge
        data: bytes = self._source.read(size)
        self.last = data
        self._position += len(data)
        return data

    def seek(self, position: int) -> None:
        if position < self._position:
            raise Damaged("it is damaged")
        while self._position < position and self.read(min(position - self._position, _BLOCK_BYTES)):
            pass

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return True


def _decompressed(path: Path) -> Any:
    head = _head(path)
    module = next((name for magic, name in _MODULES.items() if head.startswith(magic)), None)
    return import_module(module).open(path) if module else open_log(path)


def _head(path: Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(_HEAD_BYTES)


def _holds_tar(path: Path) -> bool:
    with _as_damage(), _decompressed(path) as stream:
        return _is_tar(stream.read(_HEAD_BYTES))


def _is_tar(head: bytes) -> bool:
    return head[257:265] in (b"ustar\x0000", b"ustar  \0")


@contextmanager
def _as_damage() -> Iterator[None]:
    """Each library has its own errors. Some are OSErrors, which would pass for a full disk."""
    try:
        yield
    except (TooLarge, Damaged):
        raise
    except Exception as error:
        raise Damaged(getattr(error, "strerror", None) or error) from error


class Member(NamedTuple):
    file: Path
    name: str  # for people: the archive's path, then the name within it


def size_limit(packed_bytes: int) -> int:
    return min(max(_MOST_GROWTH * packed_bytes, _LOWEST_LIMIT), _HIGHEST_LIMIT)


class Unpacker:
    """It collects the files that could be unpacked, and a warning for each problem."""

    def __init__(self, folder: Path, limit: int) -> None:
        self.members: list[Member] = []
        self.problems: list[str] = []
        self._folder = folder
        self._room = limit
        self._roots = 0

    def unpack(self, archive: Member, depth: int = 1) -> None:
        """It raises TooLarge past the limit, and OSError if it cannot write."""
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

    def _write(self, entry: PackedFile, member: Member) -> None:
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
