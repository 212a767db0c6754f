import sys
from codecs import BOM_UTF8

import pytest
import zstandard

from logmine.readers import jsonl
from logmine.readers.reading import Unreadable
from tests.builder import Log
from tests.readers.logs import read_bytes

REQUEST, RESULT = Log().bash("tool run", "a§b").lines()
MARK = b"\\u00a7"


def outputs_and_skipped(data):
    _, reading = read_bytes(data)
    return [call.output for call in reading.calls.values() if call.tool], reading.skipped_lines


@pytest.mark.parametrize(
    ("data", "skipped"),
    [
        pytest.param(
            BOM_UTF8 + (REQUEST + b"\n" + RESULT).replace(b"\n", b"\r\n"), [], id="windows"
        ),
        pytest.param(REQUEST.rstrip() + RESULT, [], id="two records on a line"),
        pytest.param(REQUEST + RESULT.rstrip(), [], id="no last line break"),
        pytest.param(REQUEST + b"\0" * 99 + RESULT, [2], id="NUL run before a record"),
        pytest.param(REQUEST + REQUEST[:-30] + RESULT, [2], id="torn then glued"),
        pytest.param(REQUEST + RESULT + REQUEST[:40], [3], id="still being written"),
        pytest.param(b"// notes\n" + REQUEST + RESULT, [1], id="comment"),
        pytest.param(REQUEST.rstrip() + b",\n" + RESULT, [1], id="trailing comma"),
        pytest.param(REQUEST + b"{" * 500_000 + b"\n" + RESULT, [2], id="only braces"),
    ],
)
def test_every_complete_record_is_kept_and_damage_is_located(data, skipped):
    assert outputs_and_skipped(data) == (["a§b"], skipped)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (b"\\ud83d", "\ud83d"),
        (b"\\u0000", "\0"),
        ("\u2028".encode(), "\u2028"),
        (b"\xff", "\ufffd"),
        (b"\x1b", "\x1b"),
    ],
    ids=ascii,
)
def test_an_odd_character_does_not_cost_the_record(written, read):
    assert outputs_and_skipped(REQUEST + RESULT.replace(MARK, written)) == ([f"a{read}b"], [])


def test_a_line_over_the_limit_is_skipped_with_a_warning(monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 1000)
    _, reading = read_bytes(REQUEST + RESULT.replace(MARK, b"x" * 3_000_000) + b"?\n" + RESULT)
    assert [call.output for call in reading.calls.values()] == ["a§b"]
    assert reading.skipped_lines == [2, 3]
    assert reading.warnings == ["has a line that is over the limit of 1,000 bytes"]


def test_a_document_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 100)
    with pytest.raises(Unreadable, match="over 100 bytes"):
        read_bytes(b"[" + REQUEST + b"]")


def nested(depth):
    return REQUEST.replace(b'"command"', b'"a":' + b"[" * depth + b"]" * depth + b',"command"')


def test_a_line_nested_too_deeply_is_skipped_with_a_warning():
    _, reading = read_bytes(nested(1_000_000) + REQUEST)
    assert (len(reading.calls), reading.skipped_lines) == (1, [1])
    assert reading.warnings == ["has a line that is nested too deeply to be read"]


def test_no_depth_near_the_limit_crashes():
    limit = sys.getrecursionlimit()
    _, reading = read_bytes(b"".join(map(nested, range(limit - 300, limit + 10))))
    assert len(reading.calls) == 1


def test_a_compressed_log_is_read_across_frames():
    data = zstandard.compress(REQUEST) + zstandard.compress(RESULT)
    assert outputs_and_skipped(data) == (["a§b"], [])


def test_a_damaged_compressed_log_is_reported():
    with pytest.raises(Unreadable, match="damaged Zstandard"):
        read_bytes(zstandard.compress(REQUEST) + b"not a frame")
