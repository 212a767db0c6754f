"""An exception that was contained: it cost one file, call or thread, and the work went on."""

import os
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

STRICT = "LOGMINE_STRICT"  # where this is set, as in tests and benchmarks, nothing is contained
_PACKAGE = Path(__file__).parent.parent


class Stage(StrEnum):
    READING = "reading"
    REDACTING = "redacting"
    REDACTING_AGAIN = "redacting_again"
    MERGING = "merging"
    JUDGING = "judging"
    FOLLOWING_UP = "following_up"


class Fault(Struct, frozen=True):
    stage: Stage
    error: str  # the exception and where it was raised
    example: str  # a call's id or, for the reading, a file's path
    count: int = 1  # of calls, or of files


def contain(error: Exception) -> str:
    """Name an exception for a bug report. Its message is left out, since it may quote a secret."""
    import traceback

    if os.environ.get(STRICT):
        raise error
    places = [
        f" at {file.relative_to(_PACKAGE).as_posix()}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (file := Path(frame.f_code.co_filename)).is_relative_to(_PACKAGE)
    ]
    return "".join([type(error).__name__, *places[-1:]])
