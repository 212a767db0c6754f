"""When a store was last filled, and what went wrong while nobody watched.

These are small files beside the store, since an ingest that finds nothing new, or fails, does not
write the store itself. They are only reminders, so no command fails for want of them.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from logmine.failure import LogmineError
from logmine.files import share_like, write_whole
from logmine.store.locations import beside, default_store_path
from logmine.store.snapshot import ingest_command

_ANY, _OWN = "ingested", "ingested-own"  # the last ingest of any path, and of the agents' folders
_DAY_SECONDS = 24 * 60 * 60
_STALE_DAYS = 7
_BEHIND_DAYS = 2


def record_ingest(store: Path, *, of_own_folders: bool) -> None:
    with suppress(OSError):
        if of_own_folders:
            beside(store, "failure").unlink(missing_ok=True)
        for name in (_ANY, _OWN) if of_own_folders else (_ANY,):
            beside(store, name).touch()
            share_like(beside(store, name), store)


def follows_own_folders(store: Path) -> bool:
    """A store of other logs, such as a team's, is never behind the agents' folders."""
    return store == default_store_path() or beside(store, _OWN).exists()


def record_failure(store: Path, error: Exception) -> None:
    """Of an ingest of the agents' own folders."""
    cause = (
        error.message if isinstance(error, LogmineError) else f"{type(error).__name__}: {error}."
    )
    note = beside(store, "failure")
    if not _leave(note, f"failed. {cause}"):
        with suppress(OSError):  # an empty file takes no room on a full disk, but for its name
            note.touch()
        with suppress(OSError):
            if not note.exists():
                beside(store, _ANY).replace(note)


def record_warnings(store: Path, warnings: Sequence[str]) -> None:
    if warnings:
        others = f" (and {len(warnings) - 1:,} more)" if len(warnings) > 1 else ""
        _leave(beside(store, "warning"), f"warned: {warnings[0]}{others}")


def reminders(store: Path) -> Iterator[str]:
    """A warning is told once. A failure is told until the agents' folders have been ingested."""
    again = ingest_command(store)
    with suppress(OSError):
        yield _read(beside(store, "warning"))
        beside(store, "warning").unlink()
    with suppress(OSError):
        unexplained = "An ingest failed, and could not even record why. Is the disk full?"
        yield f"{_read(beside(store, 'failure')) or unexplained} Try: {again}"
    with suppress(OSError):
        if staleness := _staleness(store):
            yield (
                f"{staleness}, and agents delete their old logs. "
                f"Run `{again}`, or let `logmine setup` do it for you."
            )


def last_ingest(store: Path) -> datetime:
    return datetime.fromtimestamp(int(_time_of(store, _ANY)), UTC)


def is_behind(store: Path) -> bool:
    """Whether an ingest of the agents' folders has failed, or is overdue."""
    overdue = _time_of(store, _OWN, _ANY) + _BEHIND_DAYS * _DAY_SECONDS
    return beside(store, "failure").exists() or _has_logs_after(overdue)


def _staleness(store: Path) -> str | None:
    own = _time_of(store, _OWN, _ANY)
    if follows_own_folders(store) and _has_logs_after(own + _BEHIND_DAYS * _DAY_SECONDS):
        return f"Your agents have written logs since their last ingest, {_days(own):,} days ago"
    days = _days(_time_of(store, _ANY))
    return f"The last ingest was {days:,} days ago" if days >= _STALE_DAYS else None


def _time_of(store: Path, *marks: str) -> float:
    """A store that was copied has only its own time."""
    files = [*(beside(store, mark) for mark in marks), store]
    return next((file for file in files if file.exists()), store).stat().st_mtime


def _days(since: float) -> int:
    return int((time.time() - since) / _DAY_SECONDS)


def _has_logs_after(moment: float) -> bool:
    if moment > time.time():
        return False  # so a store that is kept filled costs no look at the logs
    from logmine.readers.detect import default_roots

    for root in default_roots():
        walked = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
        for file in [root] if root.is_file() else walked:
            with suppress(OSError):
                if file.stat().st_mtime > moment:
                    return True
    return False


def _leave(file: Path, what: str) -> bool:
    text = f"The ingest of {datetime.now().astimezone():%Y-%m-%d %H:%M} {what}"
    try:
        write_whole(file, text.encode(errors="backslashreplace"), private=True)
    except OSError:
        return False
    return True


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
