"""A judged call as a line of JSON, the form in which calls are loaded in bulk."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from logmine.records.call import Call
from logmine.records.verdict import Category, Invocation, Outcome, SetAside, Verdict

_encode = msgspec.json.Encoder().encode


class _Row(Struct, gc=False):
    call: Call
    verdict: Verdict | None
    leads: list[int]  # for each program, the position of the invocation that decides its outcome


def row_line(call: Call, verdict: Verdict | None) -> bytes:
    leads = _leads(verdict.invocations) if verdict and verdict.invocations else []
    return _encode(_Row(call, verdict, leads)) + b"\n"


def _leads(invocations: tuple[Invocation, ...]) -> list[int]:
    leads: dict[str | None, Invocation] = {}
    for invocation in invocations:
        lead = leads.get(invocation.program)
        if lead is None or _weight(invocation) > _weight(lead):
            leads[invocation.program] = invocation
    return [lead.position for lead in leads.values()]


def _weight(invocation: Invocation) -> tuple[int, bool]:
    """Of several runs of one program, an error counts first, then a suspect, then a success."""
    if invocation.outcome is Outcome.ERROR:
        return 4 if invocation.category is Category.WORKLOAD else 5, not invocation.masked
    if invocation.outcome is Outcome.UNKNOWN:
        return 3 if invocation.kind == SetAside.SUSPECT else 1, False
    return 2 if invocation.outcome is Outcome.OK else 0, False
