"""Read a file that is either JSON Lines or one indented JSON object, whatever its name says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from logmine.readers.jsonl import document, read_head, records
from logmine.readers.reading import Reading

_DECODER = msgspec.json.Decoder(dict[str, Any])
_INDENTED_KEY = re.compile(rb'\n[ \t]++"')
_HEAD_BYTES = 4096


def objects(path: Path, reading: Reading, markers: tuple[bytes, ...]) -> Iterator[dict[str, Any]]:
    """The file's objects. A line that holds none of the markers is not decoded."""
    head = read_head(path, _HEAD_BYTES)
    if not _INDENTED_KEY.search(head) or b'\n{"' in head:
        yield from records(path, reading, _DECODER, markers)
    elif whole := document(path, reading, _DECODER):
        yield whole
