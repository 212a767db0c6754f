"""Make the logmine commands in a document work when they are pasted."""

from __future__ import annotations

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.render.document import Calls, Document, Note, Paragraph, Span, Top, spans


class Options(NamedTuple):
    """What a command needs to find the calls of a result, as words for a shell."""

    source: str = ""
    filters: str = ""

    def added_to(self, line: str) -> str:
        takes_filters = line.split()[1] != "show"
        return " ".join(filter(None, [line, self.source, self.filters * takes_filters]))


def with_options(document: Document, options: Options | None) -> Document:
    """With None, the options cannot be told. Then the commands go, since they would fail."""
    if options == Options():
        return document
    return replace(document, blocks=_completed(document.blocks, options))


def _completed(part: Any, options: Options | None) -> Any:
    match part:
        case Span(is_command=True) if options:
            return replace(part, text=options.added_to(part.text))
        case str() | Span(calls=None):
            return part
        case Calls():
            return replace(part, show=options.added_to(part.show) if options else "")
        case Top() if part.command.startswith("logmine "):
            return replace(part, command=options.added_to(part.command) if options else "--json")
        case Struct():
            return type(part)(**{k: _completed(v, options) for k, v in asdict(part).items()})
        case list() | tuple():
            return tuple(_completed(each, options) for each in part if options or not _asks(each))
    return part


def _asks(part: object) -> bool:
    """Whether it asks the reader to run a command."""
    return isinstance(part, Note | Paragraph) and any(each.is_command for each in spans(part.text))
