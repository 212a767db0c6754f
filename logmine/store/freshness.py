"""When a store was last filled, and what went wrong while nobody watched.

Both are small files beside the store, since an ingest that finds nothing new, or fails, does not
write the store itself. They are only reminders, so no command fails for want of them.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from logmine.files import share_like, write_whole
from logmine.store.locations import beside
from logmine.store.snapshot import ingest_command

_DAY_SECONDS = 24 * 60 * 60
_STALE_DAYS = 7


def record_ingest(store: Path) -> None:
    with suppress(OSError):
        beside(store, "failure").unlink(missing_ok=True)
        beside(store, "ingested").touch()
        share_like(beside(store, "ingested"), store)


def record_failure(store: Path, cause: str) -> None:
    _leave(beside(store, "failure"), f"failed. {cause}")


def record_warnings(store: Path, warnings: Sequence[str]) -> None:
    if warnings:
        others = f" (and {len(warnings) - 1:,} more)" if len(warnings) > 1 else ""
        _leave(beside(store, "warning"), f"warned: {warnings[0]}{others}")


def reminders(store: Path) -> Iterator[str]:
    """A warning is told once. A failure is told until an ingest succeeds."""
    with suppress(OSError):
        yield _read(beside(store, "warning"))
        beside(store, "warning").unlink()
    with suppress(OSError):
        yield f"{_read(beside(store, 'failure'))} Try: {ingest_command(store)}"
    with suppress(OSError):
        if (days := _days_since_ingest(store)) > _STALE_DAYS:
            yield (
                f"The last ingest was {int(days):,} days ago, and agents delete their old logs. "
                f"Run `{ingest_command(store)}`, or let `logmine setup` do it for you."
            )


def _days_since_ingest(store: Path) -> float:
    """A store that was copied, or filled by an earlier release, has only its own time."""
    mark = beside(store, "ingested")
    written = store.stat().st_mtime
    return (time.time() - (mark.stat().st_mtime if mark.exists() else written)) / _DAY_SECONDS


def _leave(file: Path, what: str) -> None:
    text = f"The background ingest of {datetime.now().astimezone():%Y-%m-%d %H:%M} {what}"
    with suppress(OSError):
        write_whole(file, text.encode(errors="backslashreplace"), private=True)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
