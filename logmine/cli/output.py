"""Write a result in the format and to the place that the caller chose."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from logmine.api.values import BadValue, one_of
from logmine.failure import OWN_HELP, ErrorKind, LogmineError, conflict

if TYPE_CHECKING:
    from logmine.api.result import Result


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    CSV = "csv"
    AGENTS = "agents"
    CASES = "cases"


_BY_ENDING = {
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".csv": Format.CSV,
    ".jsonl": Format.CASES,
}


class Printer(NamedTuple):
    format: Format
    file: Path | None
    limit: int | None
    force: bool  # replace a file whatever it holds

    def show(self, result: Result, *, check: Callable[[], object] = lambda: None) -> None:
        """Under JSON, a failed `check` leaves stdout to the error. A file still gets the result."""
        if self.limit:
            result = result.limit(self.limit)
            self._warn_of_limit(result.truncated)
        if self.file:
            self._write_file(self.file, _as(self.format, result))
            check()
            self._announce_file()
        elif self.format is Format.JSON:
            check()
            self.write(result.to_json())
        else:
            try:
                self._print(result)
            finally:
                check()  # a gate holds even if the reader has left, as `head` does

    def _print(self, result: Result) -> None:
        if self.format is Format.TEXT:
            result.print()
        else:
            self.write(_as(self.format, result))

    def write(self, text: str) -> None:
        if self.file:
            self._write_file(self.file, text)
            self._announce_file()
        else:
            sys.stdout.buffer.write(_encode(text))

    def _write_file(self, file: Path, text: str) -> None:
        from logmine.api.overwriting import Content, write_file

        write_file(file, _encode(text), Content.RESULT, force=self.force)

    def _warn_of_limit(self, truncated: Mapping[str, int]) -> None:
        """For the formats that have no room to say what was cut."""
        if self.format in (Format.AGENTS, Format.CASES):
            warnings.warn(f"--limit does not cut --format {self.format}.", stacklevel=2)
        elif self.format is Format.CSV and (total := truncated.get("calls", truncated.get("rows"))):
            warnings.warn(f"These are the first {self.limit:,} of {total:,} rows.", stacklevel=2)

    def _announce_file(self) -> None:
        from logmine.render.data import to_json

        if self.format is Format.JSON:
            print(to_json({"file": str(self.file)}))
        else:
            print(f"Wrote {self.file}", file=sys.stderr)


def choose_format(
    chosen: str | None, json: bool, file: Path | None, formats: Sequence[Format]
) -> Format:
    if json and chosen not in (None, Format.JSON):
        message = f"--json is short for --format json, and cannot go with --format {chosen}."
        raise conflict(message)
    if json or chosen:
        return Format(chosen or Format.JSON)
    if file and (implied := _BY_ENDING.get(file.suffix.lower())):
        if implied not in formats:
            message = (
                f"This command writes no {file.suffix} file. "
                f"Choose another ending, or a --format: {', '.join(formats)}."
            )
            raise LogmineError(ErrorKind.USAGE, "invalid_value", message, OWN_HELP)
        return implied
    name = os.environ.get("LOGMINE_FORMAT")
    preferred = one_of(list(Format), name, "LOGMINE_FORMAT") if name else formats[0]
    return preferred if preferred in formats else formats[0]


def choose_limit(typed: str | None) -> int | None:
    if typed is not None and not (typed.strip().isdecimal() and int(typed)):
        raise BadValue("--limit", typed, "give a whole number from 1 up, or leave it out", "5")
    return None if typed is None else int(typed)


def choose_file(typed: str | None) -> Path | None:
    """None for stdout."""
    return None if typed is None or typed == "-" else Path(os.path.expanduser(typed))


def _as(format: Format, result: Result) -> str:
    return str(result) if format is Format.TEXT else str(getattr(result, f"to_{format}")())


def _encode(text: str) -> bytes:
    return (text if text.endswith("\n") or not text else text + "\n").encode()
