"""Give a printed logmine command the options with which it finds the same calls when pasted."""

import os
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from logmine.api.selection import Selection, Source, several
from logmine.api.values import flag_of
from logmine.render.document import Calls, Document, Note, Paragraph, Span, Top, rebuilt, spans
from logmine.render.text import shareable

_ALL, _SOURCE = tuple(Selection.__annotations__), tuple(Source.__annotations__)
# The commands that do not take all the shared options, with those that they do take.
_TAKEN_BY = {
    **dict.fromkeys(("show", "sql", "dismiss"), _SOURCE),
    **dict.fromkeys(("ingest", "setup"), ("db", "rules")),
    **dict.fromkeys(("baseline", "schema", "--version"), ()),
    "forget": ("db",),
    "rules": ("rules",),
}


def completed_line(line: str, selection: Mapping[str, Any]) -> str:
    """Paths stay as they were typed, since a program may run a hint in another folder."""
    return _added(_options(selection, str), line)


def completed_document(
    document: Document, selection: Mapping[str, Any], *, is_page: bool, shared: bool
) -> Document:
    """Where a page must not tell the options, its commands go, since they would fail.

    A page that is `shared` tells no path but those in this folder, and the agents' own log folders.
    """
    if not (options := _options(selection, _path)):
        return document
    paths = [path for name in _SOURCE for path in several(selection.get(name))]
    is_secret = (shared and not all(map(_is_public, paths))) or (
        is_page and any(shareable(words) != words for words in options.values())
    )

    def complete(part: Any, _: str) -> Any:
        match part:
            case Span(is_command=True) if not is_secret:
                return replace(part, text=_added(options, part.text))
            case Calls():
                return replace(part, show="" if is_secret else _added(options, part.show))
            case Top() if part.command.startswith("logmine "):
                command = "--json" if is_secret else _added(options, part.command)
                return replace(part, command=command)
            case list() | tuple() if is_secret:
                return tuple(each for each in part if not _asks(each))
        return part

    return rebuilt(document, complete)


def _asks(part: object) -> bool:
    """Whether it asks the reader to run a command."""
    return isinstance(part, Note | Paragraph) and any(each.is_command for each in spans(part.text))


def _added(options: Mapping[str, str], line: str) -> str:
    words = line.split()
    if words[0] != "logmine" or {"--help", "-h"} & set(words):
        return line
    lacking = [name for name in _TAKEN_BY.get(words[1], _ALL) if flag_of(name) not in words]
    return " ".join([line, *(options[name] for name in lacking if name in options)])


def _options(selection: Mapping[str, Any], path: Callable[[str], object]) -> dict[str, str]:
    """Each that was given, as words for a shell."""
    options = {}
    for name in _ALL:
        value = selection.get(name)
        given = several(str(value) if value and name in ("since", "until") else value)
        if words := [_word(str(path(each)) if name in _SOURCE else each) for each in given]:
            options[name] = " ".join(f"{flag_of(name)} {word}" for word in words)
    return options


def _path(typed: str) -> Path:
    """Relative, if it lies in this folder."""
    path, folder = Path(os.path.abspath(os.path.expanduser(typed))), Path.cwd()
    # From the top of the disk or of the home folder, a relative path would tell just as much.
    is_near = path.is_relative_to(folder) and not Path.home().is_relative_to(folder)
    return path.relative_to(folder) if is_near else path


def _is_public(typed: str) -> bool:
    from logmine.readers.detect import default_roots

    path = _path(typed)
    return not path.is_absolute() or (path in default_roots() and path.is_relative_to(Path.home()))


def _word(value: str) -> str:
    """For a shell, with `~` for the user's home."""
    is_at_home = os.path.isabs(value) and Path(value).is_relative_to(Path.home())
    rest = str(Path(value).relative_to(Path.home())) if is_at_home else value
    return "~/" * is_at_home + shlex.quote(rest)
