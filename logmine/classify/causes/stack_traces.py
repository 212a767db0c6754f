"""Tell from a stack trace whether an installed program failed, or the code that it was given."""

from __future__ import annotations

import re
from enum import Enum, auto

_FRAME = re.compile(
    rb'(?m)^ {2,12}+(?:File "([^"\n]++)", line |at (?:[^(\n]*+\()?([^\s()]++)\)?(?: \{)?$)'
)
_INSTALLED = re.compile(rb"(?:_packages|node_modules)[/\\]")  # in a path without hyphens
_RUNTIME = re.compile(rb"^(?:<frozen|<anonymous|node:)|[/\\](?:lib[/\\]python|bin[/\\])")


class Origin(Enum):
    PROGRAM = auto()  # no frame is the user's
    GIVEN_CODE = auto()  # such as the app that a server loaded


def origin_of_trace(data: bytes, program: str) -> Origin | None:
    """Whose code threw. None if no frame is in an installed package of the program."""
    paths = [(python or node).replace(b"-", b"_") for python, node in _FRAME.findall(data)]
    if not any(map(_INSTALLED.search, paths)):
        return None
    name = re.escape(program.replace("-", "_").encode(errors="replace"))
    own_package = re.compile(
        _INSTALLED.pattern + rb"@?%b[/\\]|/bin/%b$" % (name, name), re.IGNORECASE
    )
    if not any(map(own_package.search, paths)):
        return None
    is_given = any(not _INSTALLED.search(path) and not _RUNTIME.search(path) for path in paths)
    return Origin.GIVEN_CODE if is_given else Origin.PROGRAM
