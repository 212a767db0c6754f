"""Read the labelled calls in this folder."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct

from logmine.classify.wording.guess import HEALTHY
from logmine.records.verdict import Misuse

FOLDER = Path(__file__).parent


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    command: str
    output: str
    exit: int
    category: str | None = None  # None for a healthy call
    program: str | None = None
    token: str | None = None
    kind: str | None = None


def recorded(path: Path = FOLDER / "recorded.jsonl") -> list[Example]:
    return msgspec.json.Decoder(Example).decode_lines(path.read_bytes())


def synthetic() -> list[Example]:
    lines = (FOLDER / "synthetic.txt").read_text(encoding="utf-8").splitlines()
    return [_example(*line.split(" | ", 3)) for line in lines]


def _example(label: str, status: str, command: str, written: str) -> Example:
    output = written.replace("\\n", "\n").replace("\\t", "\t")
    if label in set(Misuse):
        return Example(command, output, int(status), "interface", kind=label)
    return Example(command, output, int(status), None if label == HEALTHY else label)
