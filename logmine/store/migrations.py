"""Bring the archive of an older store to the present format. Migrations only go forward."""

from __future__ import annotations

from typing import TYPE_CHECKING

from logmine.store.engine import run
from logmine.store.snapshot import STORE_FORMAT

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection


def migrate(connection: Connection, store_format: int) -> None:
    """Run `sql/migrate_to_N.sql` for each later format, on a copy that is the current database."""
    for later in range(store_format + 1, STORE_FORMAT + 1):
        run(connection, f"migrate_to_{later}")
