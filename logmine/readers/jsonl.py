"""Stream the records of a JSON file, and save what can be saved from damaged lines."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from logmine.readers.loose import LENIENT, conforming
from logmine.readers.reading import Reading, Unreadable

T = TypeVar("T")

HEAD_BYTES = 64 * 1024  # a file's format is told from this much
MAX_LINE_BYTES = 512 * 2**20
_BUFFER_BYTES = 2**17  # small enough to stay in the processor's cache
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SALVAGE_ATTEMPTS = 64  # each may scan the rest of the line
_BLANK = " \t\r\n\ufeff"
_OPENING = re.compile(r'\{\s{0,7}"')
_REJECTED = (msgspec.DecodeError, UnicodeError, RecursionError)
_TOO_DEEP = "is nested too deeply to be read"

_skim = msgspec.json.Decoder(msgspec.Raw).decode

_OBJECT = msgspec.json.Decoder(dict[str, Any])
_INDENTED_KEY = re.compile(rb'\n[ \t]++"')
_OPENING_BYTES = 4096


def read_head(path: Path, size: int) -> bytes:
    with open_log(path) as file:
        return file.read(size).removeprefix(BOM_UTF8)


def side_file(path: Path) -> str:
    """The text of a small file that only adds to a log, so that a call counts without it."""
    with suppress(OSError):
        if path.is_file():
            return path.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def records(
    path: Path, reading: Reading, decoder: msgspec.json.Decoder[T], markers: tuple[bytes, ...] = ()
) -> Iterator[T]:
    """Decode the lines. Given markers, a line with none of them is only checked for damage."""
    decode = decoder.decode
    with open_log(path, _BUFFER_BYTES) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), start=1):
            try:
                if markers and not any(map(line.__contains__, markers)):
                    _skim(line)
                    continue
                record = decode(line)
            except _REJECTED:
                if len(line) < MAX_LINE_BYTES or line.endswith(b"\n"):
                    yield from _salvage(line, number, reading, decoder)
                else:
                    _skip_rest_of_line(file)
                    reading.skip(number, f"is over the limit of {MAX_LINE_BYTES:,} bytes")
            else:
                yield record


def document(path: Path, reading: Reading, decoder: msgspec.json.Decoder[T]) -> T | None:
    """Decode a file that is one JSON value, or count it as damaged."""
    data = read_head(path, MAX_LINE_BYTES + len(BOM_UTF8) + 1)
    if len(data) > MAX_LINE_BYTES:
        raise Unreadable(f"is one JSON value of over {MAX_LINE_BYTES:,} bytes")
    with suppress(*_REJECTED):
        return decoder.decode(data)
    try:
        record: T | None = conforming(LENIENT.decode(data.decode(errors="replace")), decoder.type)
        return record
    except RecursionError:
        reading.skip(1, _TOO_DEEP)
    except ValueError as error:
        reading.skip(getattr(error, "lineno", 1))
    return None


def open_log(path: Path, buffer_bytes: int = io.DEFAULT_BUFFER_SIZE) -> BinaryIO:
    file = io.BufferedReader(io.FileIO(path), buffer_bytes)
    is_packed = file.peek(4).startswith(ZSTD_MAGIC)
    return io.BufferedReader(_ZstdFile(file), buffer_bytes) if is_packed else file


class _ZstdFile(io.RawIOBase):
    """Its damage is reported like that of any other unreadable log."""

    def __init__(self, file: BinaryIO) -> None:
        import zstandard

        self._stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        self._damage = zstandard.ZstdError

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._stream.readinto1(buffer))
        except self._damage as error:
            raise Unreadable(f"is a damaged Zstandard file ({error})") from error

    def close(self) -> None:
        self._stream.close()  # type: ignore[no-untyped-call]
        super().close()


def _skip_rest_of_line(file: BinaryIO) -> None:
    while (rest := file.readline(_BUFFER_BYTES)) and not rest.endswith(b"\n"):
        pass


def _salvage(
    line: bytes, number: int, reading: Reading, decoder: msgspec.json.Decoder[T]
) -> list[T]:
    """The complete records in a line. It counts as skipped unless they are all of it."""
    try:
        values, whole = _complete_values(line.decode(errors="replace").strip(_BLANK))
        saved = [conforming(value, decoder.type) for value in values]
    except RecursionError:
        reading.skip(number, _TOO_DEEP)
        return []
    if not whole:
        reading.skip(number)
    return [record for record in saved if record is not None]


def _complete_values(text: str) -> tuple[list[object], bool]:
    values: list[object] = []
    whole, position, failures = True, 0, 0
    while failures < _SALVAGE_ATTEMPTS and (opening := _OPENING.search(text, position)):
        start = opening.start()
        if text[position:start].strip(_BLANK):
            whole = False
        position = start + 1
        try:
            value, position = LENIENT.raw_decode(text, start)
        except ValueError:
            whole, failures = False, failures + 1
            continue
        # Inside a line, an object followed by one of these is only a piece of a torn record.
        if start == 0 or text[position : position + 1] not in (",", "}", "]"):
            values.append(value)
    return values, whole and position == len(text)


def objects(path: Path, reading: Reading, markers: tuple[bytes, ...]) -> Iterator[dict[str, Any]]:
    """The file's objects. A line that holds none of the markers is not decoded."""
    head = read_head(path, _OPENING_BYTES)
    if not _INDENTED_KEY.search(head) or b'\n{"' in head:
        yield from records(path, reading, _OBJECT, markers)
    elif whole := document(path, reading, _OBJECT):
        yield whole
