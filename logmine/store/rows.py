"""A call as a line of JSON, the form in which calls are loaded in bulk."""

from collections.abc import Iterator, Mapping, Sequence
from zlib import crc32

import msgspec
from msgspec import Struct

from logmine.records.call import Call
from logmine.records.recovery import Recovery
from logmine.records.use import blamed_argv, leads_of
from logmine.records.verdict import SetAside, Verdict

_encode = msgspec.json.Encoder().encode


class Row(Struct, gc=False):
    call: Call
    verdict: Verdict | None = None
    argv: Sequence[str] = ()  # of the command to blame
    ran: bool = False
    failed: bool = False
    leads: Sequence[int] = ()  # the positions of the invocations that reports count
    leads_ran: Sequence[int] = ()
    leads_failed: Sequence[int] = ()
    seen_with: int | None = None  # the number of calls judged with it, then a checksum of their ids
    recoveries: Sequence[Recovery] = ()
    fault: str | None = None  # the exception that cost it its verdict, or its thread's recoveries


def unjudged_row(call: Call) -> bytes:
    return _encode(Row(call)) + b"\n"


def thread_rows(
    thread: Sequence[tuple[Call, Verdict]],
    recoveries: Mapping[str, Sequence[Recovery]],
    fault: str | None = None,
) -> Iterator[bytes]:
    seen_with = len(thread) << 32 | crc32("".join([call.id for call, _ in thread]).encode())
    for call, verdict in thread:
        row = Row(
            call, verdict, blamed_argv(verdict), verdict.ran, verdict.failed, seen_with=seen_with
        )
        if verdict.invocations:
            leads = leads_of(verdict.invocations).values()
            row.leads = [lead.position for lead in leads]
            row.leads_ran = [lead.position for lead in leads if lead.ran]
            row.leads_failed = [lead.position for lead in leads if lead.failed]
        row.recoveries = recoveries.get(call.id, ())
        row.fault = verdict.evidence if verdict.kind is SetAside.FAULT else fault
        yield _encode(row) + b"\n"
