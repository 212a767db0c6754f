"""logmine's block in an agent's instructions. The text around it never changes."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

# Every line costs context in every session. The characters are those of the whole block.
MOST_LINES, MOST_CHARACTERS = 12, 2000
HEADING = "## Avoiding failed commands"
_BEGIN, _END = "<!-- logmine:begin -->", "<!-- logmine:end -->"
_BEGIN_OF_NEW_FILE = "<!-- logmine:begin new-file -->"
_FENCE = re.compile(r" *(`{3,}(?=[^`]*$)|~{3,})(.*)")
_MARK = re.compile(r" *<!-- logmine ([0-9a-f]{8}) (\d{4}-\d\d-\d\d\S*)(?: (\S+))? -->")
_BULLET = re.compile(r"^ *(?:[-*+]|\d+[.)]) +")


class Line(NamedTuple):
    id: str  # of the cause
    text: str
    applied_at: datetime
    tools: str  # with commas, so that a store which never met the cause can count its sessions

    def as_item(self) -> str:
        time = f"{self.applied_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        return (
            f"- {self.text} <!-- logmine {self.id} {time}{f' {self.tools}' * bool(self.tools)} -->"
        )


class Block:
    """Raises `ValueError`, with the cause, if the text, its markers or a comment are damaged."""

    def __init__(self, text: str | None) -> None:
        """`text` is None if there is no file."""
        self.text, text = text, text or ""
        if "\0" in text:
            raise ValueError("it is not UTF-8 text")
        self._rows = re.findall(r"[^\n]*\n|[^\n]+", text.removeprefix("\ufeff"))
        self._bom = "\ufeff" * text.startswith("\ufeff")
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self._span = self._find_span()
        self._items = list(self._find_items())
        self.lines = [line for _, line in self._items]

    @property
    def is_too_large(self) -> bool:
        size = sum(len(self._rows[number].rstrip()) + 1 for number in self._span)
        return len(self.lines) > MOST_LINES or size > MOST_CHARACTERS

    def with_line(self, line: Line) -> str:
        """At the end of the block, or in place of the line for the same cause."""
        rows, newline = [*self._rows], self._newline
        item = line.as_item() + newline
        if old := next((span for span, each in self._items if each.id == line.id), None):
            rows[old.start : old.stop] = [item]
        elif self._span:
            rows.insert(max(n for n in self._span[:-1] if rows[n].strip()) + 1, item)
        else:
            # The block ends as the file did, so that taking it out can restore a missing newline.
            is_open = bool(rows) and not rows[-1].endswith("\n")
            begin = _BEGIN_OF_NEW_FILE if self.text is None else _BEGIN
            rows += [newline * (bool(rows) + is_open), begin, newline, HEADING, newline * 2]
            rows += [item, _END, newline * (not is_open)]
        return self._bom + "".join(rows)

    def without(self, ids: Sequence[str]) -> str | None:
        """With its last line the block goes. None if the file then goes too."""
        gone = {number for span, line in self._items if line.id in ids for number in span}
        if gone and all(line.id in ids for line in self.lines):
            first, last = self._span[0], self._span[-1]
            own = {n for n in self._span[1:-1] if self._rows[n].strip() not in ("", HEADING)} - gone
            gone |= {first, last} if own else {*self._span}
            if not own and first and not self._rows[first - 1].strip():
                gone.add(first - 1)
        text = "".join(row for number, row in enumerate(self._rows) if number not in gone)
        if self._span and self._span[-1] in gone:
            if not text and self._rows[self._span[0]].strip() == _BEGIN_OF_NEW_FILE:
                return None
            if not self._rows[self._span[-1]].endswith("\n"):
                text = text.removesuffix(self._newline)
        return self._bom + text

    def _find_span(self) -> range:
        """The block's rows. A marker in a code fence is only quoted."""
        fence, markers = "", []
        for number, row in enumerate(self._rows):
            if found := _FENCE.match(row.rstrip()):
                is_closing = fence and found[1].startswith(fence) and not found[2]
                fence = "" if is_closing else fence or found[1]
            elif not fence and row.rstrip() in (_BEGIN, _BEGIN_OF_NEW_FILE, _END):
                markers.append((number, row.rstrip() == _END))
        if [is_end for _, is_end in markers] not in ([], [False, True]):
            raise ValueError(f"it must have one {_BEGIN} and then one {_END}")
        if fence and not markers:
            raise ValueError("it ends inside a code fence, which would swallow the block")
        return range(markers[0][0], markers[1][0] + 1) if markers else range(0)

    def _find_items(self) -> Iterator[tuple[range, Line]]:
        """A user or a formatter may have spread a line over several rows."""
        start = self._span.start + 1
        for number in self._span[1:-1]:
            row = self._rows[number]
            if _BULLET.match(row) or not self._rows[number - 1].strip():
                start = number
            if mark := _MARK.search(row):
                text = " ".join(_MARK.sub("", "".join(self._rows[start : number + 1])).split())
                time = datetime.fromisoformat(mark[2]).astimezone(UTC)
                line = Line(mark[1], _BULLET.sub("", text), time, mark[3] or "")
                yield range(start, number + 1), line
                start = number + 1
