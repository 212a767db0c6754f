"""Keep the store filled with no further thought."""

from __future__ import annotations

import warnings

from logmine.api.arguments import refusing_lists
from logmine.api.result import Result
from logmine.api.sources import Location
from logmine.failure import ErrorKind, LogmineError
from logmine.ingestion.fingerprints import current_stamp
from logmine.installation.changes import Setup, carry_out, changes_of
from logmine.installation.plan import claude_folder, hook_command, plan_removal, plan_setup
from logmine.render.views.setup import setup_document
from logmine.store import snapshot
from logmine.store.freshness import reminders
from logmine.store.locations import default_rules_path, rules_path, store_path


@refusing_lists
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
    command = None if remove else _checked_command(db, rules)
    try:
        plan = plan_setup(claude_folder(), command) if command else plan_removal(claude_folder())
        if yes:
            carry_out(plan)
    except OSError as error:
        message = f"Cannot change {error.filename or claude_folder()}: {error.strerror}."
        hint = "logmine setup" + " --remove" * remove
        raise LogmineError(ErrorKind.OUTPUT, "unwritable_settings", message, hint) from error
    done = Setup(
        remove=remove,
        changed=yes and bool(plan.edits),
        changes=changes_of(plan, remove=remove),
        command=command,
        store=str(store),
        warnings=plan.warnings,
    )
    return Result(done, setup_document)


def _checked_command(db: Location | None, rules: Location | None) -> str:
    """A wrong store or rules file is refused now, while somebody is there to see it."""
    store, chosen = store_path(db), rules_path(rules)
    current_stamp(chosen)
    if snapshot.exists(store):
        snapshot.stamp_of(store)
    for reminder in reminders(store):
        warnings.warn(reminder, stacklevel=4)
    return hook_command(store, None if chosen == default_rules_path() else chosen)
