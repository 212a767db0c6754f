from datetime import UTC, datetime

import pyarrow
import pyarrow.parquet
import pytest
from msgspec.structs import replace

from logmine.readers.reading import Unreadable
from logmine.records.call import BEFORE_GENERATIONS, FORMAT_KEY, Call, Status
from tests.readers.logs import NOON_MS, read_path

ROW = {"id": "1", "agent": "codex", "status": "failed", "parameters": ["a"]}


@pytest.fixture
def parquet(tmp_path):
    def write(row=ROW, version="1"):
        table = pyarrow.Table.from_pylist([row], metadata=version and {FORMAT_KEY: version})
        pyarrow.parquet.write_table(table, tmp_path / "calls.parquet", compression="none")
        return tmp_path / "calls.parquet"

    return write


def test_a_row_becomes_its_call_and_unknown_columns_are_ignored(parquet):
    row = {**ROW, "started_at": datetime(2026, 3, 2, 12, tzinfo=UTC), "added_later": 1}
    agent, reading = read_path(parquet(row))
    call = Call(id="1", agent="codex", status=Status.FAILED, parameters=("a",), started_at=NOON_MS)
    assert (agent, reading.calls) == ("export", {"1": replace(call, **BEFORE_GENERATIONS)})


def test_another_parquet_file_is_no_log(parquet):
    assert read_path(parquet(version=None))[0] is None


def test_arguments_that_are_no_json_are_damage(tmp_path):
    table = pyarrow.table({"id": ["1"], "agent": ["codex"], "arguments": ['{"cut']})
    table = table.replace_schema_metadata({"logmine_export_format": "2"})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(Unreadable, match="damaged"):
        read_path(tmp_path / "a.parquet")


def test_a_newer_export_is_refused(parquet):
    with pytest.raises(Unreadable, match=r"format 99.*upgrade logmine"):
        read_path(parquet(version="99"))


def test_an_export_with_a_wrong_value_is_reported(parquet):
    with pytest.raises(Unreadable, match="damaged Parquet"):
        read_path(parquet({**ROW, "status": "fine"}))


def test_a_time_beyond_any_calendar_is_no_time(parquet):
    row = {**ROW, "started_at": pyarrow.scalar(2**62, pyarrow.timestamp("us", "UTC"))}
    assert read_path(parquet(row))[1].calls["1"].started_at is None


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-20], lambda data: data.replace(b"codex", b"cod\xffx")]
)
def test_a_cut_off_or_garbled_export_is_reported(parquet, damage):
    path = parquet()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(Unreadable, match="damaged Parquet"):
        read_path(path)
