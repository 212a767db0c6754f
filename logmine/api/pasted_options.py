"""The options with which a printed command finds the calls that a result was made from."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logmine.api.selection import Selection, Source, several
from logmine.api.values import flag_of
from logmine.render.pasting import Options


def options_for(selection: Mapping[str, Any], folder: Path, *, shared: bool) -> Options | None:
    """None if a path cannot be told. `folder` is where the command will be pasted.

    A page that is `shared` names only what lies in that folder, and the agents' own log folders.
    """
    source: list[str | None] = []
    filters: list[str] = []
    for name in Selection.__annotations__:
        flag, value = flag_of(name), selection.get(name)
        for each in several(str(value) if value and name in ("since", "until") else value):
            if name in Source.__annotations__:
                source += [flag, _path(each, folder, shared)]
            else:
                filters += [flag, _word(each)]
    return None if None in source else Options(" ".join(filter(None, source)), " ".join(filters))


def _path(typed: str, folder: Path, shared: bool) -> str | None:
    from logmine.readers.detect import default_roots

    path = Path(os.path.normpath(folder / os.path.expanduser(typed)))
    # From the top of the disk or of the home folder, a relative path would tell just as much.
    if path.is_relative_to(folder) and not Path.home().is_relative_to(folder):
        return _word(str(path.relative_to(folder)))
    is_usual = path in default_roots() and path.is_relative_to(Path.home())
    return _word(str(path)) if is_usual or not shared else None


def _word(value: str) -> str:
    """For a shell, with `~` for the user's home."""
    is_at_home = os.path.isabs(value) and Path(value).is_relative_to(Path.home())
    rest = str(Path(value).relative_to(Path.home())) if is_at_home else value
    return "~/" * is_at_home + shlex.quote(rest)
