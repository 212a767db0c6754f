import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logmine.readers.reading import Unreadable
from logmine.records.call import Call
from logmine.records.merge import merge
from tests.readers import samples
from tests.readers.logs import jsonl, places, read_bytes

every_sample = pytest.mark.parametrize("sample", samples.SAMPLES)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


def merged(*files):
    calls = {}
    for records in files:
        for key, call in read_bytes(jsonl(records))[1].calls.items():
            calls[key] = merge(calls.get(key, call), call)
    return calls


def assert_read_into_valid_calls(data):
    with suppress(Unreadable):
        for call in read_bytes(data)[1].calls.values():
            assert msgspec.convert(msgspec.structs.asdict(call), Call) == call


@pytest.mark.parametrize("magic", [b"", b"PAR1", b"SQLite format 3\0", b"\x28\xb5\x2f\xfd"])
@settings(max_examples=20)
@given(rest=st.binary())
def test_any_bytes_are_read_without_a_crash(magic, rest):
    assert_read_into_valid_calls(magic + rest)


@every_sample
@settings(max_examples=30)
@given(start=st.floats(0, 1), length=st.integers(0, 300), patch=st.binary())
def test_a_log_with_any_bytes_written_over_it_is_read(sample, start, length, patch):
    data = jsonl(sample())
    position = int(start * len(data))
    assert_read_into_valid_calls(data[:position] + patch + data[position + length :])


@every_sample
@given(data=st.data())
def test_any_field_may_hold_any_value(sample, data):
    records = json.loads(json.dumps(sample()))  # a sample may share its parts
    for container, key in data.draw(st.lists(st.sampled_from(list(places(records))), max_size=5)):
        container[key] = data.draw(json_values)
    assert_read_into_valid_calls(jsonl(records))


@every_sample
def test_a_log_read_while_it_grows_ends_up_as_one_read_at_once(sample):
    records = sample()
    whole = merged(records)
    assert whole
    assert merged(*(records[:end] for end in range(len(records) + 1))) == whole


@every_sample
def test_a_copy_of_a_log_adds_nothing(sample):
    assert merged(sample(), sample()) == merged(sample())


@pytest.mark.parametrize(
    ("sample", "header_lines"),
    [(samples.claude_code, 0), (samples.gemini, 1), (samples.opencode, 0)],
)
@given(data=st.data())
def test_lines_may_be_split_reordered_and_duplicated(sample, header_lines, data):
    header, body = sample()[:header_lines], sample()[header_lines:]
    lines = data.draw(st.permutations(body + data.draw(st.lists(st.sampled_from(body)))))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(lines)), max_size=3)))
    pieces = [
        header + lines[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    assert merged(*pieces) == merged(header + body)


@given(data=st.data())
def test_a_codex_command_and_its_result_may_be_split_reordered_and_duplicated(data):
    header, _, request, _, result = samples.codex()[:5]
    lines = data.draw(st.lists(st.sampled_from([request, result]))) + data.draw(
        st.permutations([request, result])
    )
    cut = data.draw(st.integers(0, len(lines)))
    assert merged([header, *lines[:cut]], [header, *lines[cut:]]) == merged(
        [header, request, result]
    )
