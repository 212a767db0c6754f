"""Estimate the time and tokens that a failure wasted, with the looks at the help after it."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import itemgetter

from logmine.grammar.words import asks_for_help, positionals_of
from logmine.records.call import Call
from logmine.records.verdict import Category, Misuse, Outcome
from logmine.recovery.attempts import Attempt
from logmine.recovery.knowledge import words
from logmine.recovery.search import Thread, issued_together

_CHARS_PER_TOKEN = 4
_LONGEST_COMPLAINT = 4000  # characters; beyond that, a line's output is taken for other commands'
_HELP_REACH = 4  # calls, after a failure that has no retry
# A logged run includes any wait for a person's approval, so each is cut to what it can have taken.
_LONGEST_REFUSAL_MS, _LONGEST_WORK_MS, _LONGEST_HANG_MS = 10_000, 120_000, 600_000
_LONGEST_PAUSE_MS = 60_000


class Costs:
    """Ask for a thread's failures in order. Each retry, look and second is charged only once."""

    def __init__(self, thread: Thread, failures: Sequence[Attempt]) -> None:
        self._thread = thread
        calls = [call for call, _ in thread if call.message_id is not None]
        # Each call of a message repeats its usage, so each is charged an equal share.
        self._siblings = Counter([call.message_id for call in calls])
        calls.sort(key=lambda call: call.output_tokens)  # the count grows as a message is written
        self._written = {call.message_id: call.output_tokens for call in calls}
        self._charged = {failed.place for failed in failures}
        self._retried: set[int] = set()
        self._clock = 0
        self._helps: dict[str | None, list[tuple[int, str]]] = defaultdict(list)
        self._first_read: dict[tuple[str | None, str], int] = {}
        programs = {failed.program for failed in failures if failed.run.failed}
        for place, (_, verdict) in enumerate(thread):
            for run in verdict.invocations:
                if (
                    run.program in programs
                    and run.outcome is Outcome.OK
                    and asks_for_help(run.argv)
                ):
                    is_verb = run.argv[1] == "help"
                    topic = " ".join(positionals_of(run.argv[2:])) if is_verb else run.subcommand
                    self._helps[run.program].append((place, topic))
                    self._first_read.setdefault((run.program, topic), place)

    def of(self, failed: Attempt, retry: Attempt | None) -> dict[str, int]:
        """The fields of a `Loss`. A failing test is no error, and costs only its own run."""
        retry = retry if failed.run.failed else None
        looks = self._looks_at_the_help(failed, retry) if failed.run.failed else []
        calls = [self._thread[place][0] for place in (failed.place, *looks)]
        lost = tokens = cached = 0
        for call, after in zip(calls, [*calls[1:], retry.call if retry else None], strict=True):
            start, end = _span(call, _longest_run(failed), after)
            lost += max(0, end - max(start, self._clock))
            self._clock = max(self._clock, end)
            among = self._siblings[call.message_id] or 1
            written = self._written.get(call.message_id, call.output_tokens) // among
            # Logs often hold a placeholder for the output tokens, so the call's size is the floor.
            tokens += max(written, call.input_chars // _CHARS_PER_TOKEN)
            is_shared = call is failed.call and len(failed.verdict.invocations) > 1
            read = min(call.output_chars, _LONGEST_COMPLAINT) if is_shared else call.output_chars
            tokens += read // _CHARS_PER_TOKEN
            cached += call.cached_tokens // among
        is_new = retry is not None and retry.place not in self._retried
        self._retried.update([retry.place] if retry else [])
        counts = {"errors": 1, "retries": int(is_new), "help_lookups": len(looks)}
        return counts | {"seconds": round(lost / 1000), "tokens": tokens, "cached_tokens": cached}

    def has_read_the_help(self, failed: Attempt) -> bool:
        """Before an interface error, and for the very subcommand."""
        place = self._first_read.get((failed.program, failed.run.subcommand), failed.place)
        is_earlier = place < failed.place and not issued_together(
            self._thread[place][0], failed.call
        )
        return is_earlier and failed.run.category is Category.INTERFACE

    def _looks_at_the_help(self, failed: Attempt, retry: Attempt | None) -> list[int]:
        """After a wrong verb, any help is a search for the right one."""
        helps, run, found = self._helps.get(failed.program, []), failed.run, []
        ends = failed.place, retry.place - 1 if retry else failed.place + _HELP_REACH
        start, end = (bisect(helps, place, key=itemgetter(0)) for place in ends)
        for place, topic in helps[start:end]:
            is_near = run.kind == Misuse.UNKNOWN_SUBCOMMAND or run.subcommand.startswith(topic)
            is_later = not issued_together(self._thread[place][0], failed.call)
            if is_near and is_later and place not in self._charged:
                self._charged.add(place)
                found.append(place)
        return found


def _longest_run(failed: Attempt) -> int:
    run = failed.run
    if run.masked and len(failed.verdict.invocations) > 1 and run.kind != Misuse.NEEDS_TERMINAL:
        return 0  # the line went on, and its time is that of the other commands
    if run.kind in words("slow_kinds"):
        return _LONGEST_HANG_MS
    return _LONGEST_REFUSAL_MS if run.failed else _LONGEST_WORK_MS


def _span(call: Call, longest: int, after: Call | None) -> tuple[int, int]:
    """The time of a wasted run, and then until the agent's next step towards the job."""
    if call.started_at is None:
        return 0, 0
    end = call.finished_at or call.started_at
    start = max(call.started_at, end - longest)
    if after and after.started_at:
        end = max(end, min(after.started_at, end + _LONGEST_PAUSE_MS))
    return start, end
