"""How a call ended, as a reader makes it out from a result."""

from __future__ import annotations

import re

from msgspec import Struct, structs

from logmine.readers.mcp import shows_failure
from logmine.records.call import Call, Reason, Status, is_mcp

_PATCH_COMPLAINT = re.compile(r"(?i)failed to |invalid (?:hunk|patch)|patch rejected")
_QUOTATION = re.compile(r"'.*'")
_LONGEST_COMPLAINT = 500


class Ending(Struct, frozen=True, gc=False):
    status: Status
    output: str = ""
    reason: Reason | None = None
    exit_code: int | None = None
    task: str | None = None  # the client's id for a command that went to the background


UNSEEN = Ending(Status.UNREPORTED, reason=Reason.UNSEEN)


class Notices:
    """What a client says in place of a result. Each is matched at the start; the first wins."""

    def __init__(self, *rows: tuple[str, Status, Reason | None], start: str = "") -> None:
        self._rows = [(re.compile(f"{start}(?:{row[0]})"), *row[1:]) for row in rows]

    def ending(self, result: str) -> Ending | None:
        rows = (row for row in self._rows if row[0].match(result))
        return next((Ending(status, result, reason) for _, status, reason in rows), None)


def exited(code: int | None, output: str) -> Ending:
    """The ending of a command that ran. Without an exit status, its output will decide."""
    if code is None:
        return Ending(Status.UNREPORTED, output)
    return Ending(Status.FAILED if code else Status.SUCCEEDED, output, exit_code=code)


def ended(request: Call, ending: Ending, finished_at: int | None, output_chars: int) -> Call:
    """The request with its ending. Of a tool that is not a shell, only a failure's text is kept."""
    output = ending.output
    if request.shell is None and ending.status not in (Status.FAILED, Status.NOT_RUN):
        is_in_doubt = ending.status is Status.UNREPORTED or is_mcp(request)
        if not (is_in_doubt and shows_failure(request, output)):
            output = ""
    elif request.tool in ("apply_patch", "patch"):
        output = patch_complaint(output)
    return structs.replace(
        request,
        status=ending.status,
        reason=ending.reason,
        exit_code=ending.exit_code,
        finished_at=None if ending.status is Status.RUNNING else finished_at,
        output=output,
        output_chars=output_chars,
    )


def patch_complaint(error: str) -> str:
    """Why a patch failed, without the lines of the file that the error goes on to quote."""
    complaint = _PATCH_COMPLAINT.search(error)
    start = error.rfind("\n", 0, complaint.start()) + 1 if complaint else 0
    return _QUOTATION.sub("'…'", error[start : start + _LONGEST_COMPLAINT].partition("\n")[0])
