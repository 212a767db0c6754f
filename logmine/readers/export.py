"""Read the Parquet files that `logmine export` writes."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import msgspec

from logmine.readers.reading import NotALog, Reading, Unreadable, milliseconds
from logmine.records.call import BEFORE_GENERATIONS, EXPORT_FORMAT, FORMAT_KEY, Call

AGENT = "export"
_TIME_COLUMNS = ("started_at", "finished_at")
_ROWS_A_PIECE = 2000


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
            for batch in _batches(parquet, reading.rows or range(parquet.metadata.num_rows)):
                for call in _calls(batch):
                    reading.add(call)
    except (pyarrow.ArrowException, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Unreadable(f"is a damaged Parquet file ({error})") from error


def pieces(path: Path) -> list[range]:
    """Rows that can be read apart, each ending with a session. A damaged file has none."""
    import pyarrow.compute
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            sessions = pyarrow.parquet.ParquetFile(file).read(["session_id"])["session_id"]
        ends = pyarrow.compute.run_end_encode(sessions.combine_chunks()).run_ends.to_pylist()
    except (pyarrow.ArrowException, OSError, KeyError, UnicodeError):
        return []  # `read` says why
    cuts = [0]
    for end in ends:
        if end - cuts[-1] >= _ROWS_A_PIECE or end == len(sessions):
            cuts.append(end)
    return list(starmap(range, pairwise(cuts)))


def _batches(parquet: Any, rows: range) -> Iterator[Any]:
    start = 0
    for group in range(parquet.num_row_groups):
        end = start + parquet.metadata.row_group(group).num_rows
        if start < rows.stop and rows.start < end:
            table = parquet.read_row_group(group, use_threads=False)
            yield table[max(rows.start - start, 0) : rows.stop - start]
        start = end


def _check_format(metadata: dict[bytes, bytes]) -> None:
    version = metadata.get(FORMAT_KEY.encode())
    if version is None:
        raise NotALog("a Parquet file that is not logmine's export")
    if not version.isdigit() or int(version) > EXPORT_FORMAT:
        raise Unreadable(
            f"is an export of format {version.decode(errors='replace')}, and this logmine reads "
            f"up to {EXPORT_FORMAT}; upgrade logmine"
        )


def _calls(batch: Any) -> Iterator[Call]:
    import pyarrow

    # As numbers, since `datetime` has a narrower range and needs a database of time zones.
    columns = {
        name: column.cast(pyarrow.timestamp("ms"), safe=False).cast(pyarrow.int64())
        if name in _TIME_COLUMNS
        else column
        for name, column in zip(batch.schema.names, batch.columns, strict=True)
    }
    for row in pyarrow.table(columns).to_pylist():
        for name in _TIME_COLUMNS:
            row[name] = milliseconds(row.get(name))
        call = msgspec.convert(BEFORE_GENERATIONS | row, Call)
        if call.arguments is not None:
            msgspec.json.decode(call.arguments)  # queries rely on its being JSON
        yield call
