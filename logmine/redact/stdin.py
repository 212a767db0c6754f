"""Find the text that a shell line feeds to a command: by a pipe, a here-string or a heredoc."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.redact.finder import ARGUMENTS, compiled
from logmine.redact.values import Value, line_before, values_after

_PRINTING = r"""\b(?:echo|printf|Write-Output)(?: +(?:-[neE]+|--|['"]?%[sb](?:\\n)?['"]?))* +"""
# The text may pass through a filter that only encodes or trims it.
_PIPE = r"""["']?\s*(?:\\\n\s*)?\|(?:\s*(?:base64|tr)\b[^\n|;&]*\|)*\s*(?:\\\n\s*)?[^\n|;&]*"""
_HEREDOC = r"""<<-? *["'\\]?(\w+)([^\n]*)\n"""
_LINE = re.compile(rb"[ \t]*+([^\r\n]++)")
_REACH = 400  # of a pipe, so that many looks at one long line stay cheap


def values_fed_to(command: str, data: bytes) -> Iterator[Value]:
    piped = compiled(rf"{_PIPE}(?:{command})")
    for _, value in values_after(compiled(_PRINTING).finditer(data), data):
        if piped.match(data[value.end : value.end + _REACH]):
            yield value
    inline = compiled(rf"(?:{command}){ARGUMENTS}(?:<<< *|<\({_PRINTING})").finditer(data)
    yield from (value for _, value in values_after(inline, data))
    yield from _heredoc_lines(command, data)


def _heredoc_lines(command: str, data: bytes) -> Iterator[Value]:
    position = 0
    while opening := compiled(_HEREDOC).search(data, position):
        position = opening.end()
        before = line_before(data, opening.start())
        reads = compiled(rf"(?:{command})[^|;&<]*$").search(before)
        if reads or compiled(rf"{_PIPE}(?:{command})").match(opening[2]):
            for line in _LINE.finditer(data, position):
                position = line.end()
                if line[1] == opening[1]:
                    break
                yield Value(line[1], line.start(1))
