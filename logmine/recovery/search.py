"""From a failure to the agent's next attempt at the same job."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from logmine.classify.rules.book import RuleBook
from logmine.grammar.words import asks_for_help
from logmine.records.call import Call
from logmine.records.recovery import Edit
from logmine.records.verdict import Invocation, Judgement, Verdict
from logmine.recovery.attempts import Attempt, attempt_of
from logmine.recovery.causes import Diagnosis
from logmine.recovery.edits import changes_operand, cost_of, edits_between

Thread = Sequence[tuple[Call, Verdict]]
"""The calls of one session or subagent. A subagent sees neither its parent's nor its siblings'."""

# How far ahead a retry is looked for. The limit on calls also keeps the search linear.
_MOST_CALLS = 30
_LONGEST_WAIT_MS = 30 * 60_000
_SHORT_WAIT_MS = 5 * 60_000  # for an attempt that differs in more than the remedy
_MOST_RUNS = 20  # of one line
# An attempt that costs more than `_CLOSE` must come soon: each turn passed over adds to its cost.
_CLOSE, _DEAREST = 1, 3


class Retry(NamedTuple):
    attempt: Attempt
    edits: list[Edit]


def threads_of(judged: Iterable[tuple[Call, Verdict]]) -> Iterator[Thread]:
    threads = defaultdict(list)
    for pair in judged:
        threads[pair[0].agent, pair[0].session_id, pair[0].subagent_id].append(pair)
    for thread in threads.values():
        thread.sort(key=lambda pair: (pair[0].started_at is None, pair[0].started_at, pair[0].id))
        yield thread


def issued_together(one: Call, other: Call) -> bool:
    return one.message_id is not None and one.message_id == other.message_id


class Search:
    """It keeps each attempt, since the searches from nearby failures overlap."""

    def __init__(self, thread: Thread, book: RuleBook) -> None:
        self.thread, self.book = thread, book
        self._attempts: dict[tuple[int, int], Attempt] = {}
        folders = {(call.project or "").replace("\\", "/").rstrip("/") for call, _ in thread}
        # A logged folder follows `cd`, so the project is the highest that the thread shows.
        self._projects = sorted(filter(None, folders), key=len)
        self._next_turn = list(range(1, len(thread) + 1))  # the first call after each one's batch
        for place in reversed(range(len(thread) - 1)):
            if issued_together(thread[place][0], thread[place + 1][0]):
                self._next_turn[place] = self._next_turn[place + 1]

    def attempt(self, place: int, run: Judgement) -> Attempt:
        if (key := (place, id(run))) not in self._attempts:
            call, verdict = self.thread[place]
            folder = f"{call.project}/".replace("\\", "/")
            project = next((each for each in self._projects if folder.startswith(f"{each}/")), "")
            self._attempts[key] = attempt_of(call, verdict, run, place, project, self.book)
        return self._attempts[key]

    def retry_of(self, failed: Attempt, fault: Diagnosis) -> Retry | None:
        """The later attempt that differs least."""
        best, least, turns, last = None, _DEAREST + 1, 0, failed.call
        for place in self._after(failed):
            call, runs = self.thread[place][0], self._candidates(place, failed, fault)
            for attempt in (self.attempt(place, run) for run in runs):
                if (edits := edits_between(failed, attempt, fault)) is not None:
                    cost = _cost(edits, failed, fault)
                    cost += turns if cost > _CLOSE else 0
                    cost += _DEAREST if cost and _is_far(failed, attempt) else 0
                    if cost < least:
                        best, least = Retry(attempt, edits), cost
            if least <= (0 if fault.misuse else _CLOSE):
                break
            if runs and not issued_together(last, call):
                turns, last = turns + 1, call
        return best

    def _after(self, failed: Attempt) -> Iterator[int]:
        """The places of the calls that the agent made knowing how this one had ended."""
        start = self._next_turn[failed.place]
        ended = failed.call.finished_at or failed.call.started_at
        for place in range(start, min(start + _MOST_CALLS, len(self.thread))):
            call = self.thread[place][0]
            if ended and call.started_at and call.started_at - ended > _LONGEST_WAIT_MS:
                return
            if not issued_together(failed.call, call):
                yield place

    def _candidates(self, place: int, failed: Attempt, fault: Diagnosis) -> list[Judgement]:
        """A quick test, which spares most calls the normal form."""
        call, verdict = self.thread[place]
        name = fault.word.rstrip("/").rpartition("/")[2][:4]
        may_differ = fault.is_absent or (
            fault.is_path and name in (call.command or call.target or "")
        )
        if not verdict.invocations or (failed.call.command and not failed.argv):
            is_alike = not failed.argv and (call.tool or "")[:7] == (failed.call.tool or "")[:7]
            return [verdict] if verdict.ran and (is_alike or may_differ) else []
        return [
            run
            for run in verdict.invocations[:_MOST_RUNS]
            if (may_differ or _may_repeat(run, failed)) and run.ran
            if asks_for_help(run.argv) == asks_for_help(failed.argv)
        ]


def _is_far(failed: Attempt, later: Attempt) -> bool:
    """Minutes later, or a bare filter such as `head` in a line about something else."""
    ended, started = failed.call.finished_at or failed.call.started_at, later.call.started_at
    one, other = (set((each.call.command or "").split()[:100]) for each in (failed, later))
    is_other_line = failed.argv and not failed.operands and 4 * len(one & other) < len(one | other)
    return bool(is_other_line or (ended and started and started - ended > _SHORT_WAIT_MS))


def _may_repeat(run: Invocation, failed: Attempt) -> bool:
    is_akin = (run.program or "")[:4] == failed.program[:4]
    return bool(failed.argv) and (is_akin or run.argv[-1] == failed.argv[-1])


def _cost(edits: list[Edit], failed: Attempt, fault: Diagnosis) -> int:
    """Agents run other tests from one try to the next, so for a test's cure those count little."""
    if failed.run.failed or not any(edit.link for edit in edits):
        return cost_of(edits, fault)
    return min(cost_of([edit for edit in edits if not changes_operand(edit)], fault), _CLOSE)
