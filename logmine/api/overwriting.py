"""A slip in `--output` must not cost a store or its backup, which may be the only copy."""

from __future__ import annotations

from pathlib import Path

from logmine.failure import ErrorKind, LogmineError
from logmine.store.snapshot import is_duckdb_file


def refuse_to_replace_calls(path: Path, hint: str) -> None:
    if is_duckdb_file(path) or _is_parquet_file(path):
        message = f"{path} is a store, an export or other data. It was left untouched."
        raise LogmineError(ErrorKind.OUTPUT, "output_exists", message, hint)


def _is_parquet_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
