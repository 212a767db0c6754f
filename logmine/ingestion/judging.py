"""The second stage of an ingest: each call's verdict, and each thread's recoveries.

An exception here costs the opinion of one call or thread, and never a call.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook, load_rulebook
from logmine.classify.verdicts import classify, classify_all
from logmine.ingestion.jobs import Rules
from logmine.records.call import Call, Status
from logmine.records.fault import contain
from logmine.records.verdict import Outcome, SetAside, Verdict
from logmine.recovery.search import Thread, threads_of
from logmine.recovery.threads import recoveries_in
from logmine.store.rows import thread_rows, unjudged_row


@lru_cache(maxsize=1)
def book_of(rules: Rules) -> RuleBook:
    return load_rulebook(rules.file)


def judged_rows(calls: Sequence[Call], book: RuleBook) -> Iterator[bytes]:
    requests = [call for call in calls if call.tool is not None]
    for thread in threads_of(zip(requests, _verdicts(requests, book), strict=True)):
        yield from _thread_rows(thread, book)
    yield from (unjudged_row(call) for call in calls if call.tool is None)


def _verdicts(calls: Sequence[Call], book: RuleBook) -> list[Verdict]:
    """Calls are judged together, which is faster. Halving them finds the one that raises."""
    try:
        return classify_all(calls, book)
    except Exception as error:
        fault = contain(error)
    if half := len(calls) // 2:
        return _verdicts(calls[:half], book) + _verdicts(calls[half:], book)
    return [_set_aside(call, fault, book) for call in calls]


def _thread_rows(thread: Thread, book: RuleBook, fault: str | None = None) -> list[bytes]:
    """If the thread raises, each call stands alone: it keeps its verdict, and has no retry."""
    try:
        return list(thread_rows(thread, recoveries_in(thread, book), fault))
    except Exception as error:
        fault = contain(error)
    if len(thread) > 1:
        return [row for judged in thread for row in _thread_rows([judged], book, fault)]
    return list(thread_rows([(call, _set_aside(call, fault, book)) for call, _ in thread], {}))


def _set_aside(call: Call, fault: str, book: RuleBook) -> Verdict:
    """It names the call's programs where it can, so that their reports count it as set aside."""
    verdict = Verdict(outcome=Outcome.UNKNOWN, program=None if call.shell else call.tool)
    with suppress(Exception):
        verdict = classify(replace(call, status=Status.PENDING, output=""), book)
    runs = tuple(replace(run, kind=SetAside.FAULT) for run in verdict.invocations)
    return replace(verdict, kind=SetAside.FAULT, evidence=fault, invocations=runs)
