"""Keep the store filled with no further thought."""

import os
import shlex
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

from logmine.api.result import Result
from logmine.api.selection import checking_arguments
from logmine.api.sources import Location
from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.fingerprints import current_stamp
from logmine.ingestion.freshness import is_behind, reminders
from logmine.installation.plan import Folder, Setup, carry_out, hook_for, installed_hooks
from logmine.installation.settings import Hook, as_line
from logmine.readers.claude_code import configured_homes
from logmine.readers.reading import Reading
from logmine.render.views.instructions import HookState
from logmine.render.views.setup import setup_document
from logmine.store import snapshot
from logmine.store.locations import default_rules_path, rules_path, store_path

_LOGS_TO_ASK = 10


@checking_arguments
def setup(
    *,
    remove: bool = False,
    yes: bool = False,
    db: Location | None = None,
    rules: Location | None = None,
) -> Result:
    """Make Claude Code run an ingest when a session ends, and give it a skill for logmine.

    Args:
        remove: Take back what an earlier setup added. The store stays.
        yes: Make the changes. Without it, the result only shows them.
        db: The store to fill. The default is `LOGMINE_DB`, else one in the user's data folder.
        rules: A rules file. The default is `LOGMINE_RULES`, else the user's `rules.toml`.
    """
    store = store_path(db)
    folders = _folders()
    hook = None if remove else _checked_hook(store, rules_path(rules), folders)
    try:
        plans = [it.plan_setup(hook) if hook else it.plan_removal() for it in map(Folder, folders)]
        if yes:
            carry_out(plans)
    except OSError as error:
        message = f"Cannot change {error.filename or folders[0]}: {error.strerror}."
        hint = "logmine setup" + " --remove" * remove
        raise LogmineError(ErrorKind.OUTPUT, "unwritable_settings", message, hint) from error
    changes = [change for plan in plans for change in plan.changes]
    done = Setup(
        remove=remove,
        changed=yes and bool(changes),
        changes=changes,
        command=as_line(hook) if hook else None,
        store=str(store),
        warnings=[warning for plan in plans for warning in plan.warnings],
    )
    return Result(done, setup_document, {"db": db, "rules": rules})


def state_of_hook(store: Path) -> HookState:
    """A hook whose Python has gone, as after a reinstall, fails unseen."""
    found = [installed_hooks(folder) for folder in _folders()]
    programs = [shlex.split(as_line(hook))[0] for hooks in found for hook in hooks or ()]
    if None not in found and not programs:
        return HookState.MISSING
    is_sound = None not in found and all(map(shutil.which, programs)) and not is_behind(store)
    return HookState.WORKING if is_sound else HookState.FAILING


def _folders() -> list[Path]:
    homes = configured_homes() or [Path.home() / ".claude"]
    return list(dict.fromkeys(Path(os.path.abspath(home)) for home in homes))


def _checked_hook(store: Path, rules: Path | None, folders: list[Path]) -> Hook:
    """A wrong store or rules file is refused now, while somebody is there to see it."""
    current_stamp(rules)
    if snapshot.exists(store):
        snapshot.stamp_of(store)
    for reminder in reminders(store):
        warnings.warn(reminder, stacklevel=4)
    return hook_for(store, None if rules == default_rules_path() else rules, _version(folders))


def _version(folders: list[Path]) -> str | None:
    """That of Claude Code, by the last call in its newest logs."""
    from logmine.readers.detect import read_log

    logs = [log for folder in folders for log in folder.glob("projects/*/*.jsonl") if log.is_file()]
    for log in sorted(logs, key=os.path.getmtime, reverse=True)[:_LOGS_TO_ASK]:
        reading = Reading()
        with suppress(Exception):  # an ingest reports what is wrong with a log
            read_log(log, reading)
        if versions := [call.version for call in reading.calls.values() if call.version]:
            return versions[-1]
    return None
