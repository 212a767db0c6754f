"""SQL on the views `calls`, `invocations`, `retries` and `usage`."""

from __future__ import annotations

import atexit
from contextlib import ExitStack
from itertools import compress
from typing import TYPE_CHECKING, Unpack

from logmine.api.selection import Source, checking_arguments, opened, several
from logmine.api.sources import Location, open_source
from logmine.store.selects import select, share_views

if TYPE_CHECKING:
    from collections.abc import Sequence

    import polars
    from duckdb import DuckDBPyConnection as Connection
    from duckdb import DuckDBPyRelation as Relation


@checking_arguments
def connect(
    db: Location | None = None,
    *,
    logs: Location | Sequence[Location] | None = None,
    rules: Location | None = None,
) -> Connection:
    """A read-only DuckDB connection with `calls` and the other public views.

    It sees the store as it is now, and never blocks an ingest. Connect again to see later calls.

    Args:
        db: The store. The default is `LOGMINE_DB`, else one in the user's data folder.
        logs: Files or folders to answer from instead. The store is left alone.
        rules: A rules file. The default is `LOGMINE_RULES`, else the user's `rules.toml`.
    """
    with ExitStack() as stack:
        connection = open_source(db, several(logs), rules, stack)
        atexit.register(stack.pop_all().close)  # a temporary store must outlive this call
    share_views(connection)
    return connection


@checking_arguments
def sql(query: str, **source: Unpack[Source]) -> polars.DataFrame:
    """The rows of one read-only query on the public views. It takes `db`, `logs` and `rules`."""
    with opened(source) as connection:
        return select(connection, query, _to_frame)


def _to_frame(relation: Relation) -> polars.DataFrame:
    """polars cannot import an INTERVAL, such as `finished_at - started_at`, so it gets a number."""
    import polars

    is_interval = [kind.id == "interval" for kind in relation.types]
    names = distinct(relation.columns)
    if any(is_interval):
        columns = (f"epoch_us(#{n})" if it else f"#{n}" for n, it in enumerate(is_interval, 1))
        relation = relation.project(", ".join(columns))
    frame: polars.DataFrame = relation.pl()
    frame.columns = names
    return frame.cast(dict.fromkeys(compress(names, is_interval), polars.Duration("us")))


def distinct(names: list[str]) -> list[str]:
    """A second `id` becomes `id_1`, since a JSON object would keep only one of them."""
    taken: list[str] = []
    for name in names:
        fresh, number = name, 0
        while fresh in taken or (number and fresh in names):
            number += 1
            fresh = f"{name}_{number}"
        taken.append(fresh)
    return taken
