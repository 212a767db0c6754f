"""The first stage of an ingest: read logs, and make their calls safe to store."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from logmine.ingestion.discovery import FoundFile, checksum
from logmine.ingestion.jobs import FileResult
from logmine.readers.detect import read_log
from logmine.readers.earlier import corrected
from logmine.readers.reading import Reading, Unreadable
from logmine.records.call import Call
from logmine.records.fault import Fault, Stage, contain
from logmine.records.merge import as_read
from logmine.redact.calls import redact_call
from logmine.store.loading import KnownFile

_LARGEST_NUMBER = 2**48  # above any real count or time, and safe to add up in a BIGINT
_LONGEST_NAME = 4096
_LONGEST_CALL_BYTES = 400_000
_TEXTS = ("command", "executed_command", "output")  # the readers have cut these


def read_file(
    log: FoundFile, keep: Callable[[list[Call], bool], None], faults: list[Fault]
) -> FileResult:
    """Hand a file's calls to `keep`, and say whether they are all of them.

    A file that meets any trouble is read again next time.
    """
    faults_before = len(faults)
    reading = Reading(
        rows=log.rows, overflow=lambda calls: keep(_storable_calls(calls, faults), False)
    )
    known = None
    try:
        # Taken first, so that a write during the reading shows as a change next time.
        content_mark = None if log.is_settled else checksum(log.path)
        agent = read_log(Path(log.path), reading)
        known = KnownFile(log.key, log.signature, content_mark, agent, reading.passed_over)
    except Unreadable as error:
        reading.warn(str(error))
    except OSError as error:
        reading.warn(f"cannot be read: {error.strerror or error}")
    except Exception as error:
        faults.append(Fault(Stage.READING, contain(error), log.name))
    keep(_storable_calls(reading.calls.values(), faults), not reading.has_overflowed)
    return FileResult(
        path=log.name,
        key=log.key,
        known=known if len(faults) == faults_before else None,
        skipped_lines=reading.skipped_lines,
        warnings=reading.warnings,
    )


def redacted_again(stored: Iterable[Call], faults: list[Fault]) -> Iterator[Call]:
    for call in stored:
        try:
            yield _storable(call)
        except Exception as error:
            faults.append(Fault(Stage.REDACTING_AGAIN, contain(error), call.id))
            yield call  # this may be its only copy, and an earlier release has redacted it


def _storable_calls(calls: Iterable[Call], faults: list[Fault]) -> list[Call]:
    storable = []
    for call in calls:
        try:
            storable.append(_storable(as_read(call)))
        except Exception as error:
            faults.append(Fault(Stage.REDACTING, contain(error), call.call_id or call.id))
    return storable


def _storable(call: Call) -> Call:
    """The call without secrets, lone surrogates, or sizes that no real log holds."""
    if not _is_plain(call):
        call = Call(**{name: _tamed(name, value) for name, value in asdict(call).items()})
    return redact_call(corrected(call))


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


_encode = msgspec.msgpack.Encoder().encode  # quicker than JSON, and as strict about surrogates
