"""Real runs of programs into known faults, wrapped as agents wrap them, and healthy decoys.

These are the shorter calls of the blind sets that logmine gets right. They guard against
regressions, and are no measure of accuracy.
"""

import json
from pathlib import Path

import pytest

from tests.classify.calls import run

CALLS = [
    json.loads(line)
    for line in Path(__file__).with_name("wrapped_calls.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call["command"])
def test_a_recorded_call_keeps_its_verdict(call):
    verdict = run(call["command"], call["output"], call["exit"])
    assert verdict.category == call.get("category")
    for field in ("program", "token"):
        if field in call:
            assert getattr(verdict, field) == call[field]
