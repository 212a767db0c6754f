"""Estimate the time and tokens that a failure, or a look at the help, wasted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from logmine.analysis.retries.threads import Step, Thread
from logmine.records.call import Call
from logmine.records.verdict import Misuse

_CHARS_PER_TOKEN = 4
# Anything longer is taken for a person away from the keyboard, or for other work.
_LONGEST_RUN_MS = 600_000
_LONGEST_PAUSE_MS = 60_000
_LONGEST_COMPLAINT = 4000  # characters; beyond that, a line's output is taken for other commands'


class Usage:
    """Each call of a message repeats the message's usage, so each is charged an equal share."""

    def __init__(self, thread: Thread) -> None:
        calls = [call for call, _ in thread if call.message_id is not None]
        self.siblings = Counter([call.message_id for call in calls])
        calls.sort(key=lambda call: call.output_tokens)  # the count grows as a message is written
        self.written = {call.message_id: call.output_tokens for call in calls}

    def new_tokens(self, step: Step) -> int:
        call = step.call
        share = self.written.get(call.message_id, call.output_tokens) // self._among(call)
        # Logs often hold a placeholder for the output tokens, so the call's size is their floor.
        written = max(share, call.input_chars // _CHARS_PER_TOKEN)
        is_shared = len(step.verdict.invocations) > 1
        read = min(call.output_chars, _LONGEST_COMPLAINT) if is_shared else call.output_chars
        return written + read // _CHARS_PER_TOKEN

    def cached_tokens(self, step: Step) -> int:
        return step.call.cached_tokens // self._among(step.call)

    def _among(self, call: Call) -> int:
        return self.siblings[call.message_id] or 1


def time_lost(wasted: Sequence[Step], retry: Step | None, clock: int) -> tuple[int, int]:
    """The seconds, and the new `clock`: the time up to which a batch's calls have been charged."""
    lost = 0
    for step, following in zip_longest(wasted, [*wasted[1:], retry]):
        start, end = _span(step, following)
        lost += max(0, end - max(start, clock))
        clock = max(clock, end)
    return round(lost / 1000), clock


def _span(step: Step, following: Step | None) -> tuple[int, int]:
    """The time from a wasted call's start until the agent's next step towards the goal."""
    call, verdict, lead = step
    if (start := call.started_at) is None:
        return 0, 0
    end = min(call.finished_at or start, start + _LONGEST_RUN_MS)
    if lead.masked and len(verdict.invocations) > 1 and lead.kind != Misuse.NEEDS_TERMINAL:
        start = end  # the line went on, and its time is that of the other commands
    if following and following.call.started_at:
        end = min(following.call.started_at, end + _LONGEST_PAUSE_MS)
    return start, end
