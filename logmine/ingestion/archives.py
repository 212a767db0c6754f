"""List the files in a tar, a zip or a compressed file, which is known by its content."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

_BLOCK_BYTES = 2**20
_HEAD_BYTES = 512  # one header of a tar
_ZIP = b"PK\x03\x04"
_ZSTD = b"\x28\xb5\x2f\xfd"
_MODULES = {b"\x1f\x8b\x08": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}


class Damaged(Exception):
    """The archive, or a file in it, cannot be read to its end. The message says why."""


class TooLarge(Exception):
    """The archive unpacks to more than it may."""


class Entry(NamedTuple):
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
        if head.startswith(_ZSTD):
            return _holds_tar(path)
    except (OSError, Damaged):
        return False  # whoever reads it next says why it cannot be read
    return head.startswith((_ZIP, *_MODULES)) or _is_tar(head)


def entries(path: Path, limit: int) -> Iterator[Entry]:
    """The regular files. Each must be read before the next is asked for."""
    with _as_damage():
        if _head(path).startswith(_ZIP):
            yield from _zip_entries(path, limit)
        elif _holds_tar(path):
            yield from _tar_entries(path, limit)
        else:
            yield Entry(None, 0, path.stat().st_mtime, partial(_decompressed, path))


def _zip_entries(path: Path, limit: int) -> Iterator[Entry]:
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
                yield Entry(each.filename, each.file_size, modified, opener)


def _tar_entries(path: Path, limit: int) -> Iterator[Entry]:
    import tarfile

    with _decompressed(path) as source:
        stream: Any = _Forward(source, limit)
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for each in archive:
                if each.isfile():
                    opener = partial(archive.extractfile, each)
                    yield Entry(each.name, each.size, each.mtime, opener)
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
    if head.startswith(_ZSTD):
        from logmine.readers.zstd import ZstdFile

        return io.BufferedReader(ZstdFile(path))
    module = next((name for magic, name in _MODULES.items() if head.startswith(magic)), "io")
    return import_module(module).open(path, "rb")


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
