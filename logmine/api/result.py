"""What the public functions return: fields to compute with, and every format to read."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TextIO, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.api.frames import is_table, plain, to_frame
from logmine.api.pasted_options import options_for
from logmine.api.selection import USERS
from logmine.api.values import at_least_one
from logmine.render.pasting import with_options
from logmine.render.text import shareable
from logmine.render.users import hiding

if TYPE_CHECKING:
    from logmine.render.document import Document
Record = TypeVar("Record", bound=Struct)

LONGEST_TEXT = 500  # characters: one heredoc can be longer than all the rest of an answer
# A part of one of these would mislead.
_WHOLE = frozenset(("scope", "warnings", "confounders", "columns", "argv"))


class Fields:
    """The fields of the JSON form as attributes. A list of records is a polars frame."""

    def __init__(self, record: Struct) -> None:
        self._record = record
        self._shown = record  # after `limit`, a part of it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record.__struct_fields__:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        if is_table(self._shown, name):
            return to_frame(self._shown, name)
        value = getattr(self._shown, name)
        return Fields(value) if isinstance(value, Struct) else plain(value)

    def __dir__(self) -> list[str]:
        return [*self._record.__struct_fields__, *super().__dir__()]

    def __repr__(self) -> str:
        from pprint import pformat

        return pformat(self.to_dict(), width=100, sort_dicts=False)

    def to_json(self) -> str:
        """What the command prints under `--json`."""
        from logmine.render.data import to_json

        return to_json(self._record)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form as plain Python values."""
        return dict(json.loads(self.to_json()))


class Result(Fields):
    """The answer of a command. It prints as in a terminal, and shows itself in Jupyter.

    Its attributes are the fields of the command's JSON, and a list of records is a polars frame.
    """

    def __init__(
        self, record: Struct, view: Callable[[Any], Document], selection: Mapping[str, Any] = {}
    ) -> None:
        super().__init__(record)
        self._view = view
        self._selection = selection
        self._users = USERS.get()
        self._limit: int | None = None
        self.truncated: dict[str, int] = {}

    def limit(self, count: int) -> Self:
        """The same answer with only the first `count` items of each list, nested ones included.

        Its figures are still those of the whole, and `truncated` has each cut list's full length.
        """
        limited = copy(self)
        limited._limit = at_least_one(count, "--limit")
        limited._shown, limited.truncated = _cut_record(self._record, count)
        return limited

    def to_json(self) -> str:
        """What the command prints under `--json`."""
        from logmine.render.data import to_json

        if self._limit is None:
            return super().to_json()
        return to_json({**asdict(self._shown), "truncated": self.truncated})

    def __repr__(self) -> str:
        text = io.StringIO()
        self.print(text)
        return text.getvalue().rstrip("\n")

    def print(self, file: TextIO | None = None) -> None:
        """Write the text form to `file` or stdout, in colour if that is a terminal."""
        from logmine.render.terminal import print_document

        options = options_for(self._selection, Path.cwd(), shared=False)
        print_document(with_options(self._document(), options), file)

    def to_markdown(self) -> str:
        """Fit for a GitHub issue."""
        from logmine.render.markdown import to_markdown

        with hiding(self._users):
            return to_markdown(self._to_paste_from(shared=True))

    def to_html(self) -> str:
        """One self-contained page."""
        from logmine.render.html import to_html

        with hiding(self._users):
            return to_html(self._to_paste_from(shared=True))

    def _repr_html_(self) -> str:
        from logmine.render.html import to_html_fragment

        with hiding(self._users):
            return to_html_fragment(self._to_paste_from(shared=False))

    def _document(self) -> Document:
        return self._within_limit(self._view(self._record))

    def _within_limit(self, document: Document) -> Document:
        from logmine.render.limits import cut_document, to_limit

        return cut_document(document, to_limit(self._limit)) if self._limit else document

    def _to_paste_from(self, *, shared: bool) -> Document:
        options = options_for(self._selection, Path.cwd(), shared=shared)
        is_told = options and all(shareable(words) == words for words in options)
        return with_options(self._document(), options if is_told else None)


def _cut_record(record: Record, count: int) -> tuple[Record, dict[str, int]]:
    """The record, and the full length of each list or text that it cut, by its path in the JSON."""
    totals: dict[str, int] = {}

    def cut_fields(whole: Any, prefix: str) -> Any:
        fields = {
            name: cut(value, prefix + name)
            for name, value in asdict(whole).items()
            if name not in _WHOLE
        }
        return replace(whole, **fields)

    def cut(value: Any, path: str) -> Any:
        if isinstance(value, Struct):
            return cut_fields(value, f"{path}.")
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            totals[path] = len(value)
            return value[:LONGEST_TEXT] + "…"
        if isinstance(value, list | tuple) and not _is_range(value):
            if len(value) > count:
                totals[path] = len(value)
            return type(value)(
                cut_fields(item, f"{path}[{n}].") if isinstance(item, Struct) else item
                for n, item in enumerate(value[:count])
            )
        return value

    return cut_fields(record, ""), totals


def _is_range(value: list[Any] | tuple[Any, ...]) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], int | float)
