"""Read the Parquet files that `logmine export` writes."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import msgspec

from logmine.readers.reading import NotALog, Reading, Unreadable, milliseconds
from logmine.records.call import Call
from logmine.records.export import EXPORT_FORMAT, FORMAT_KEY

AGENT = "export"
_TIME_COLUMNS = ("started_at", "finished_at")


def roots() -> list[Path]:
    return []


def recognises(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def read(path: Path, reading: Reading) -> None:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            parquet = pyarrow.parquet.ParquetFile(file)
            _check_format(parquet.metadata.metadata or {})
            for batch in parquet.iter_batches(batch_size=5_000):
                for row in batch.to_pylist():
                    reading.add(_call(row))
    except (pyarrow.ArrowException, msgspec.ValidationError) as error:
        raise Unreadable(f"is a damaged Parquet file ({error})") from error


def _check_format(metadata: dict[bytes, bytes]) -> None:
    version = metadata.get(FORMAT_KEY.encode())
    if version is None:
        raise NotALog
    if not version.isdigit() or int(version) > EXPORT_FORMAT:
        raise Unreadable(
            f"is an export of format {version.decode(errors='replace')}, and this logmine reads "
            f"up to {EXPORT_FORMAT}; upgrade logmine"
        )


def _call(row: dict[str, Any]) -> Call:
    for column in _TIME_COLUMNS:
        row[column] = milliseconds(str(row.get(column)))
    return msgspec.convert(row, Call)
