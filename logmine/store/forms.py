"""Load what agents typed to one tool. The failed calls come first, then the commonest."""

from __future__ import annotations

from logmine.records.forms import CallGroup
from logmine.store.engine import fetch
from logmine.store.queries import Uses

_EXAMPLES = 8  # of each group; one of them usually shows whether the form really worked


def load_commands(uses: Uses, *, with_values: bool) -> list[CallGroup]:
    """For a program."""
    return fetch(
        uses.connection, "typed_commands", CallGroup, with_values=with_values, examples=_EXAMPLES
    )


def load_arguments(uses: Uses) -> list[CallGroup]:
    """For an MCP server, or one of its tools."""
    return fetch(uses.connection, "typed_arguments", CallGroup, examples=_EXAMPLES)
