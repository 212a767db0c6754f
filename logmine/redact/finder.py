"""What every way of finding secrets has in common.

Finders work on UTF-8 bytes: RE2 does, and would otherwise encode the text again for each search.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import re2
from msgspec import Struct

Span = tuple[int, int]

ARGUMENTS = r"""(?:\\\n|[^\n;&|"']|"[^"]*"|'[^']*')*"""  # the rest of a shell command


class Finder(Struct, frozen=True):
    hint: str  # a small RE2 pattern that matches wherever `find` could find something
    find: Callable[[bytes], Iterator[Span]]


def _byte_options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    return options


@cache
def compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode(), _byte_options())


@cache
def matcher(*patterns: str) -> Callable[[bytes], list[int] | None]:
    """It tells in one pass which of the patterns match, by their positions."""
    found = re2.Set.SearchSet(_byte_options())
    for pattern in patterns:
        found.Add(pattern.encode())
    found.Compile()
    return found.Match  # type: ignore[no-any-return]
