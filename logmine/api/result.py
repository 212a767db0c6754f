"""What the public functions return: fields to compute with, and every format to read."""

import io
import json
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self, TextIO

from msgspec import Struct
from msgspec.structs import asdict, replace

from logmine.api.frames import plain, to_frame
from logmine.api.pasting import completed_document
from logmine.api.selection import USERS
from logmine.api.values import at_least_one
from logmine.render.data import to_json
from logmine.render.document import Document
from logmine.render.limits import limited
from logmine.render.users import hiding


class Fields:
    """The fields of the JSON form as attributes. A list of records is a polars frame."""

    def __init__(self, record: Struct) -> None:
        self._record = record
        self._shown = record  # after `limit`, a part of it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._record.__struct_fields__:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        if (frame := to_frame(self._shown, name)) is not None:
            return frame
        value = getattr(self._shown, name)
        return Fields(value) if isinstance(value, Struct) else plain(value)

    def __dir__(self) -> list[str]:
        return [*self._record.__struct_fields__, *super().__dir__()]

    def __repr__(self) -> str:
        from pprint import pformat

        return pformat(self.to_dict(), width=100, sort_dicts=False)

    def to_json(self) -> str:
        """What the command prints under `--json`."""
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
        part = copy(self)
        part._limit = at_least_one(count, "--limit")
        part._shown, part.truncated = limited(self._record, count)
        return part

    def to_json(self) -> str:
        """What the command prints under `--json`."""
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

        print_document(self._document(is_page=False, shared=False), file)

    def to_markdown(self) -> str:
        """Fit for a GitHub issue."""
        from logmine.render.markdown import to_markdown

        with hiding(self._users):
            return to_markdown(self._document())

    def to_html(self) -> str:
        """One self-contained page."""
        from logmine.render.html import to_html

        with hiding(self._users):
            return to_html(self._document())

    def _repr_html_(self) -> str:
        from logmine.render.html import to_html_fragment

        with hiding(self._users):
            return to_html_fragment(self._document(shared=False))

    def _document(self, *, is_page: bool = True, shared: bool = True) -> Document:
        document = replace(self._view(self._record), limit=self._limit)
        return completed_document(document, self._selection, is_page=is_page, shared=shared)
