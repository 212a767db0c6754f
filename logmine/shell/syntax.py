"""The shape of a command line, reduced to what decides which of its commands run."""

from __future__ import annotations

import re

from msgspec import Struct


class Simple(Struct, frozen=True, gc=False):
    """A program with its arguments, or only assignments."""

    words: tuple[str, ...]  # unquoted, without redirections and variable prefixes
    start: int  # orders the commands of one line as written
    text: str  # as written
    assignments: tuple[str, ...] = ()
    redirections: tuple[str, ...] = ()  # operator and target, such as `2>/dev/null` or `<<`
    substitutions: tuple[Node, ...] = ()
    flawed: bool = False  # it holds an open quote or a stray parenthesis


class Chain(Struct, frozen=True, gc=False):
    """Commands in a row, each with the operator after it: `;`, `&`, `&&`, `||` or `|`."""

    links: tuple[tuple[Node, str], ...]
    redirections: tuple[str, ...] = ()


class Not(Struct, frozen=True, gc=False):
    body: Node


class If(Struct, frozen=True, gc=False):
    condition: Node
    then: Node
    otherwise: Node


class Loop(Struct, frozen=True, gc=False):
    body: Node


class Maybe(Struct, frozen=True, gc=False):
    """An arm of a `case`, or the body of the function `name`."""

    body: Node
    name: str = ""


Node = Simple | Chain | Not | If | Loop | Maybe
NOTHING = Chain(())

IN_QUOTES = r"""(?:'[^']*+'|"(?:[^"\\]++|\\(?s:.))*+")"""  # a whole string of bash, as a pattern
_QUOTED = re.compile(r"""\$?'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.DOTALL)
_ESCAPED = re.compile(r'\\([$`"\\])|\\\n')


def unquote(word: str) -> str:
    """The word as the program receives it, except that expansions stay as written."""
    if "'" in word or '"' in word or "\\" in word:
        return _QUOTED.sub(_content, word)
    return word


def _content(quoted: re.Match[str]) -> str:
    single, double, escaped = quoted.groups()
    if double is not None:
        return _ESCAPED.sub(r"\1", double) if "\\" in double else double
    return single if single is not None else escaped.strip("\n")
