"""Real runs of programs into known faults, wrapped as agents wrap them, and healthy decoys.

These are the shorter calls of the blind sets that logmine gets right. They guard against
regressions, and are no measure of accuracy.
"""

import json
from pathlib import Path

from tests.classify.calls import run

CALLS = [
    json.loads(line)
    for line in Path(__file__).with_name("wrapped_calls.jsonl").read_text("utf-8").splitlines()
]


def is_right(call):
    verdict = run(call["command"], call["output"], call["exit"])
    fields = {"category", *call.keys() & {"program", "token"}}
    return all(getattr(verdict, field) == call.get(field) for field in fields)


def test_each_recorded_call_keeps_its_verdict():
    assert len(CALLS) > 1000
    assert [call["command"] for call in CALLS if not is_right(call)] == []
