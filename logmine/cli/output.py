"""Write a result in the format and to the place that the caller chose."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from logmine.api.values import one_of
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


# Freeing a large result takes a twentieth of its command's time, and the process is about to end.
_last_shown: list[Result] = []
_GATES = ["fail_on", "max_error_rate"]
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
    force: bool  # replace the file whatever it holds
    limit: int | None
    gates: Mapping[str, str | None]  # the keywords of a result's `check`

    def show(self, result: Result, *, gated: Result | None = None) -> None:
        """Under JSON, a failed gate leaves stdout to the error. A file still gets the result."""
        check = (gated or result).check if any(self.gates.values()) else lambda **_: None
        _last_shown[:] = [result]
        if self.limit:
            result = result.limit(self.limit)
            self._warn_of_limit(result.truncated)
        if self.file:
            from logmine.api.overwriting import Content, write_file

            write_file(self.file, _encode(self._text(result)), Content.RESULT, force=self.force)
            check(**self.gates)
            self._announce_file()
        elif self.format is Format.JSON:
            check(**self.gates)
            write(result.to_json())
        else:
            try:
                if self.format is Format.TEXT:
                    result.print()
                else:
                    write(self._text(result))
            finally:
                check(**self.gates)  # a gate holds even if the reader has left, as `head` does

    def _text(self, result: Result) -> str:
        return str(result if self.format is Format.TEXT else getattr(result, f"to_{self.format}")())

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


def choose_printer(options: dict[str, Any], formats: Sequence[Format], *, to_file: bool) -> Printer:
    """It takes its own out of the options."""
    output, force = (options.pop("output"), options.pop("force")) if to_file else (None, False)
    file = None if output in (None, "-") else Path(os.path.expanduser(output))
    format = _format(options.pop("format"), options.pop("json"), file, formats)
    gates = {name: options.pop(name) for name in _GATES if name in options}
    return Printer(format, file, force, options.pop("limit", None), gates)


def write(text: str) -> None:
    sys.stdout.buffer.write(_encode(text))


def _format(chosen: str | None, json: bool, file: Path | None, formats: Sequence[Format]) -> Format:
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


def _encode(text: str) -> bytes:
    return (text if text.endswith("\n") or not text else text + "\n").encode()
