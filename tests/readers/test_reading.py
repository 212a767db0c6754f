import pytest

from logmine.readers import reading as reading_module
from logmine.readers.reading import MAX_COMMAND_CHARS, Reading, excerpt, milliseconds
from logmine.records.call import Call, Status
from tests.builder import Log
from tests.readers.logs import NOON_MS, jsonl, only_call, read_bytes


@pytest.mark.parametrize(("exit", "size"), [(0, 3_500), (1, 10_000)])
def test_long_output_keeps_its_ends(exit, size):
    output = "first\n" + "middle\n" * 10_000 + "last"
    call = only_call(Log().bash("tool run", output, exit).records)
    assert (call.output[:5], call.output[-4:]) == ("first", "last")
    assert len(call.output) == pytest.approx(size, abs=50)
    assert call.output_chars >= len(output)


def test_a_cut_never_leaves_half_a_word_that_could_be_half_a_secret():
    assert excerpt("a " + "S" * 200 + " z", 20, 20) == "a \n[… 200 characters cut …]\n z"


def test_a_command_over_the_limit_keeps_its_ends_and_warns():
    _, reading = read_bytes(jsonl(Log().bash("first " + "word " * 20_000 + "last").records))
    (call,) = reading.calls.values()
    assert (call.command[:5], call.command[-4:], call.status) == ("first", "last", "succeeded")
    assert len(call.command) <= MAX_COMMAND_CHARS
    assert reading.warnings == ["has a command of over 64,000 characters; its ends are kept"]


def test_many_calls_are_passed_on_and_a_late_ending_follows_them(monkeypatch):
    monkeypatch.setattr(reading_module, "_CALLS_HELD", 2)
    passed = []
    reading = Reading(overflow=passed.extend)
    requests = [reading.add(Call(id=id, agent="a")) for id in "123"]
    ended = Call(id="1", agent="a", status=Status.FAILED)
    reading.add(ended, requests[0])
    assert (passed, list(reading.calls.values())) == (requests[:2], [requests[2], ended])


@pytest.mark.parametrize(
    "timestamp", ["2026-03-02T12:00:00.000Z", "2026-03-02T14:00+02:00", "2026-03-02 12:00", NOON_MS]
)
def test_a_time_is_in_utc_unless_it_names_a_zone(timestamp):
    assert milliseconds(timestamp) == NOON_MS


@pytest.mark.parametrize("timestamp", [None, "noon", "0001-01-01T00:00Z", 1e30, float("nan"), []])
def test_anything_else_is_no_time(timestamp):
    assert milliseconds(timestamp) is None
