"""Write a result in the format and to the place that the caller chose."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from logmine.api.values import one_of
from logmine.cli.options import SELECTION, SOURCE, Format
from logmine.failure import ErrorKind, LogmineError

if TYPE_CHECKING:
    from logmine.api.result import Result

_BY_ENDING = {
    ".json": Format.JSON,
    ".md": Format.MARKDOWN,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".csv": Format.CSV,
    ".jsonl": Format.CASES,
}


class Output(NamedTuple):
    format: Format
    file: Path | None
    reminder: str  # of the options that the commands proposed in a result would lack

    def show(self, result: Result, *, check: Callable[[], None] = lambda: None) -> None:
        """Under JSON, a failed `check` leaves stdout to the error. A file still gets the result."""
        if self.format is Format.JSON and not self.file:
            check()
        if self.format is Format.TEXT and not self.file:
            result.print()
            if self.reminder and "logmine " in str(result):
                print(self.reminder)
        else:
            text = str(result) if self.format is Format.TEXT else _as(self.format, result)
            self.write(text, check=check)
        check()

    def write(self, text: str, *, check: Callable[[], None] = lambda: None) -> None:
        data = (text if text.endswith("\n") or not text else text + "\n").encode()
        if self.file is None:
            sys.stdout.buffer.write(data)
            return
        _write_file(self.file, data)
        check()
        if self.format is Format.JSON:
            from logmine.render.data import to_json

            print(to_json({"file": str(self.file)}))
        else:
            print(f"Wrote {self.file}", file=sys.stderr)


def choose_output(
    chosen: Format | None,
    json: bool,
    file: str | None,
    formats: Sequence[Format],
    values: Mapping[str, Any],
) -> Output:
    if json and chosen not in (None, Format.JSON):
        message = f"--json is short for --format json, and cannot go with --format {chosen}."
        raise LogmineError(ErrorKind.USAGE, "conflicting_flags", message, "logmine schema")
    path = None if file in (None, "-") else Path(os.path.expanduser(file or ""))
    implied = _BY_ENDING.get(path.suffix.lower()) if path else None
    wishes = [Format.JSON if json else chosen, implied, _format_from_environment(), formats[0]]
    format = next(wish for wish in wishes if wish and wish in formats)
    return Output(format, path, _reminder(values))


def _reminder(values: Mapping[str, Any]) -> str:
    needs = []
    for name in SOURCE:
        given = values.get(name) or ()
        needs += [
            shlex.join([f"--{name}", each])
            for each in ([given] if isinstance(given, str) else given)
        ]
    if any(values.get(name) for name in SELECTION.keys() - SOURCE.keys()):
        needs.append("and the same filters" if needs else "the same filters")
    return f"Add {' '.join(needs)} to the commands above." if needs else ""


def _format_from_environment() -> Format | None:
    name = os.environ.get("LOGMINE_FORMAT")
    return one_of(list(Format), name, "LOGMINE_FORMAT") if name else None


def _as(format: Format, result: Result) -> str:
    return str(getattr(result, f"to_{format}")())


def _write_file(path: Path, data: bytes) -> None:
    from logmine.store.snapshot import is_duckdb_file

    hint = "logmine report --output report.html"
    try:
        if is_duckdb_file(path):
            message = f"{path} is a store or another database. It was left untouched."
            raise LogmineError(ErrorKind.OUTPUT, "output_exists", message, hint)
        path.write_bytes(data)
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}."
        raise LogmineError(ErrorKind.OUTPUT, "unwritable_output", message, hint) from error
