"""Stream the records of a JSON Lines file, and save what can be saved from damaged lines."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from logmine.readers.reading import Reading, Unreadable

T = TypeVar("T")

MAX_LINE_BYTES = 512 * 2**20
_BUFFER_BYTES = 2**20
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SALVAGE_ATTEMPTS = 64  # each may scan the rest of the line
_BLANK = " \t\r\n\ufeff"
_REJECTED = (msgspec.DecodeError, UnicodeError, RecursionError)

_skim = msgspec.json.Decoder(msgspec.Raw).decode
# Unlike msgspec, it accepts lone surrogates and control characters, and can stop mid-line.
_lenient = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def open_log(path: Path) -> BinaryIO:
    file = io.BufferedReader(io.FileIO(path), _BUFFER_BYTES)
    if not file.peek(4).startswith(_ZSTD_MAGIC):
        return file
    file.close()
    from logmine.readers.zstd import ZstdFile

    return io.BufferedReader(ZstdFile(path), _BUFFER_BYTES)


def records(
    path: Path,
    reading: Reading,
    decoder: msgspec.json.Decoder[T],
    wanted: Callable[[bytes], bool],
) -> Iterator[T]:
    """Decode the wanted lines. The others are only skimmed, so that damage is still counted."""
    with open_log(path) as file:
        number = 0
        while line := file.readline(MAX_LINE_BYTES):
            number += 1
            if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                while (rest := file.readline(_BUFFER_BYTES)) and not rest.endswith(b"\n"):
                    pass
                reading.skipped_lines.append(number)
                reading.warn(f"line {number} is over the limit of {MAX_LINE_BYTES:,} bytes")
                continue
            try:
                if not wanted(line):
                    _skim(line)
                    continue
                record = decoder.decode(line)
            except _REJECTED:
                saved, whole = _salvage(line, decoder, wanted)
                if not whole:
                    reading.skipped_lines.append(number)
                yield from saved
            else:
                yield record


def document(path: Path, reading: Reading, decoder: msgspec.json.Decoder[T]) -> T | None:
    """Decode a file that is one JSON value, or count it as damaged."""
    with open_log(path) as file:
        data = file.read(MAX_LINE_BYTES + 1)
    if len(data) > MAX_LINE_BYTES:
        raise Unreadable(f"is one JSON value of over {MAX_LINE_BYTES:,} bytes")
    try:
        return decoder.decode(data)
    except _REJECTED:
        pass
    try:
        return decoder.decode(_repaired(_lenient.decode(data.decode("utf-8-sig", "replace"))))
    except (ValueError, *_REJECTED) as error:
        reading.skipped_lines.append(getattr(error, "lineno", 1))
        return None


def _salvage(
    line: bytes, decoder: msgspec.json.Decoder[T], wanted: Callable[[bytes], bool]
) -> tuple[list[T], bool]:
    """The complete records in a line, and whether they are all of it."""
    values, whole = _complete_values(line.decode(errors="replace").strip(_BLANK))
    saved = []
    for value in values:
        try:
            if wanted(repaired := _repaired(value)):
                saved.append(decoder.decode(repaired))
        except _REJECTED:
            whole = False
    return saved, whole


def _complete_values(text: str) -> tuple[list[object], bool]:
    values: list[object] = []
    whole, position, failures = True, 0, 0
    while failures < _SALVAGE_ATTEMPTS and (start := text.find("{", position)) >= 0:
        if text[position:start].strip(_BLANK):
            whole = False
        position = start + 1
        if not text[position : position + 8].lstrip().startswith('"'):
            whole = False
            continue
        try:
            value, position = _lenient.raw_decode(text, start)
        except (ValueError, RecursionError):
            whole, failures = False, failures + 1
            continue
        # An object followed by one of these is only a piece of a torn record.
        if text[position : position + 1] not in (",", "}", "]"):
            values.append(value)
    return values, whole and position == len(text)


def _repaired(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
