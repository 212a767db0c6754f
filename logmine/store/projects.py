"""Which of the logged folders a project's name stands for, and which other calls mention it."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable
from hashlib import sha256

from logmine.store.engine import Connection, run

_ON_WINDOWS = re.compile(r"[A-Za-z]:|\\\\")
_FROM_HERE = re.compile(r"~|\.\.?(?:[/\\]|$)")


def stored_folders(connection: Connection) -> set[str]:
    return {folder for (folder,) in run(connection, "stored_folders").fetchall()}


def user_names(connection: Connection) -> dict[str, bool]:
    """The owners of the logged folders. True marks a name that a logged program has too."""
    return dict(run(connection, "user_names", home=os.path.expanduser("~")).fetchall())


def match_projects(name: str, folders: Collection[str]) -> list[str]:
    """The folders that lie in the one so named. A relative name may begin anywhere in a path."""
    paths = _paths_meant(name)
    matches = [folder for folder in folders if _named_part(folder, paths)]
    # Where a log gives only the SHA-256 of its folder, as Gemini CLI's may, that is the project.
    hashes = {sha256(os.fsencode(path)).hexdigest() for path in (*paths, *matches)}
    return matches + [folder for folder in folders if folder in hashes]


def calls_that_mention(connection: Connection, names: Iterable[str], *, among: str) -> list[str]:
    """The ids of calls that ran outside these projects, and yet have their path in some text."""
    known = stored_folders(connection)
    folders = [folder for name in names for folder in match_projects(name, known)]
    paths = [path for name in names for path in _paths_meant(name)]
    # The end of the path, so that `~/clients/acme` and `cd clients/acme` are found too.
    ends = {tuple(part.split("/")[-3:-1]) for each in folders if (part := _named_part(each, paths))}
    words = [r"[/\\]+".join(map(re.escape, end)) for end in sorted(ends) if any(end)]
    if not words:
        return []
    pattern = rf"(?:{'|'.join(words)})(?:$|[^\w-])"
    found = run(connection, "calls_that_mention", source=among, pattern=pattern, folders=folders)
    return [call for (call,) in found.fetchall()]


def _paths_meant(name: str) -> list[str]:
    """As typed and, if it is a folder here, also without its links, as agents log it."""
    if not name.strip():
        return []
    path = os.path.abspath(os.path.expanduser(name)) if _FROM_HERE.match(name) else name
    return [path, os.path.realpath(path)] if os.path.isdir(path) else [path]


def _named_part(folder: str, paths: Iterable[str]) -> str | None:
    """The folder's path up to the end of the first of `paths` that it lies in."""
    logged = _slashed(folder)
    ignore_case = re.IGNORECASE if _ON_WINDOWS.match(folder) else 0
    for path in paths:
        start = "^" if path.startswith(("/", "\\")) or _ON_WINDOWS.match(path) else "(?:^|/)"
        if found := re.search(start + re.escape(_slashed(path)), logged, ignore_case):
            return logged[: found.end()]
    return None


def _slashed(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).rstrip("/") + "/"
