"""Make a call safe to store, and give it its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from logmine.analysis.follow_ups import follow_ups_in
from logmine.analysis.retries.threads import threads_of
from logmine.classify.rules.book import RuleBook, load_rulebook
from logmine.classify.verdicts import classify_all
from logmine.records.call import Call
from logmine.redact.calls import redact_call
from logmine.store.loading import Judge
from logmine.store.rows import thread_rows, unjudged_row

_LARGEST_NUMBER = 2**48  # above any real count or time, and safe to add up in a BIGINT
_LONGEST_NAME = 4096
_LONGEST_CALL_BYTES = 400_000
_TEXTS = ("command", "executed_command", "output")  # the readers have cut these


def judge_with(rules: Path | None) -> Judge:
    return partial(_judged_rows, load_rulebook(rules))


def storable(call: Call) -> Call:
    """The call without secrets, lone surrogates, or sizes that no real log holds."""
    if not _is_plain(call):
        call = Call(**{name: _tamed(name, value) for name, value in asdict(call).items()})
    return redact_call(call)


def _judged_rows(book: RuleBook, calls: Sequence[Call]) -> Iterator[bytes]:
    requests = [call for call in calls if call.tool is not None]
    for thread in threads_of(zip(requests, classify_all(requests, book), strict=True)):
        yield from thread_rows(thread, follow_ups_in(thread, book))
    yield from (unjudged_row(call) for call in calls if call.tool is None)


def _is_plain(call: Call) -> bool:
    numbers = (
        abs(call.exit_code or 0) | call.input_tokens | call.cached_tokens | call.output_tokens
        | call.input_chars | call.output_chars | (call.started_at or 0) | (call.finished_at or 0)
    )  # fmt: skip
    try:
        return 0 <= numbers < _LARGEST_NUMBER and len(_encode(call)) < _LONGEST_CALL_BYTES
    except UnicodeEncodeError:
        return False


def _tamed(name: str, value: object) -> Any:
    if name == "arguments" and len(str(value)) > _LONGEST_NAME:
        return None  # cut short, they would not be JSON
    if type(value) is str:
        return (
            (value if name in _TEXTS else value[:_LONGEST_NAME]).encode(errors="replace").decode()
        )
    if type(value) is tuple:
        return tuple(str(_tamed(name, item))[:200] for item in value[:200])
    if type(value) is int and not abs(value) < _LARGEST_NUMBER:
        return None if name in ("exit_code", "started_at", "finished_at") else 0
    return value


_encode = msgspec.json.Encoder().encode
