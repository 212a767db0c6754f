"""A Zstandard file as a stream whose damage is reported like any other unreadable log."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import zstandard

from logmine.readers.reading import Unreadable


class ZstdFile(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        decompressor = zstandard.ZstdDecompressor()
        self._stream = decompressor.stream_reader(path.open("rb"), read_across_frames=True)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._stream.readinto1(buffer))
        except zstandard.ZstdError as error:
            raise Unreadable(f"is a damaged Zstandard file ({error})") from error

    def close(self) -> None:
        self._stream.close()  # type: ignore[no-untyped-call]
        super().close()
