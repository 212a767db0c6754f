"""What a result says, apart from how it looks.

Every string here is plain text. No back end reads one as markup, so logged text can go anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

_Whole = TypeVar("_Whole")


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    MUTED = "muted"
    CODE = "code"
    GOOD = "good"
    BAD = "bad"
    WARNING = "warning"


class ShownCall(Struct, frozen=True):
    id: str
    about: str  # such as its time and its kind of error
    command: str
    message: str


class Calls(Struct, frozen=True):
    """The calls behind a figure. Only HTML shows them, so they are looked up when it asks."""

    title: str
    count: int
    find: Callable[[], Iterator[ShownCall]]  # the most telling first
    side: str = ""  # `before` or `after`, in a comparison
    order: str = "the latest first"
    show: str = "logmine show"  # prints one in full when an id follows; may be empty


class Span(Struct, frozen=True):
    text: str
    style: Style = Style.PLAIN
    calls: Calls | None = None  # a page opens the text onto them
    is_command: bool = False  # one of logmine's own, for the reader to paste
    is_quoted: bool = False  # code in a sentence, which needs its backticks in a terminal


Text = str | Span | tuple[str | Span, ...]


def spans(text: Text) -> list[Span]:
    parts = text if isinstance(text, tuple) else (text,)
    return [Span(part) if isinstance(part, str) else part for part in parts]


def strong(text: str) -> Span:
    return Span(text, Style.STRONG)


def muted(text: str) -> Span:
    return Span(text, Style.MUTED)


def code(text: str) -> Span:
    """A command, path or piece of logged text."""
    return Span(text, Style.CODE)


def to_paste(line: str) -> Span:
    """A logmine command. `api/pasting.py` adds the options that find the same calls."""
    return Span(line, Style.CODE, is_command=True)


class Heading(Struct, frozen=True):
    text: str


class Headline(Struct, frozen=True):
    """The answer: a figure or a word, which a page sets large, and the sentence behind it."""

    figure: Span
    text: Text

    @property
    def joint(self) -> str:
        """What comes between the two on one line: `16% failed`, but `Improved: …`."""
        return ": " if self.figure.text.isalpha() else " "


class Paragraph(Struct, frozen=True):
    text: Text


class Note(Struct, frozen=True):
    """A remark on the block before it or, as a warning, something that the reader must not miss."""

    text: Text
    warning: bool = False


class Facts(Struct, frozen=True):
    """Labels with their values."""

    items: Sequence[tuple[str, Text]]


class Verbatim(Struct, frozen=True):
    """Lines that keep their breaks and spaces, such as a command's output."""

    text: str


class Top(Struct, frozen=True):
    """How much of a list the terminal shows, and the command or flag that shows the rest."""

    count: int
    command: str = "--json"
    on_page: int | None = None  # where a page must show no more than this at first

    def shown(self, total: int, least: int = 0) -> int:
        count = max(self.count, least)
        return count if total > count + 1 else total  # "1 more" would take the room of that one

    def rest(self, count: int) -> Text:
        if self.command.startswith("--"):
            return muted(f"… {count:,} more with "), code(self.command)
        return muted(f"… {count:,} more: "), to_paste(self.command)


class Column(Struct, frozen=True):
    name: str
    numeric: bool = False


def figures(*names: str) -> list[Column]:
    return [Column(name, numeric=True) for name in names]


class Table(Struct, frozen=True):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]
    top: Top | None = None


class Entry(Struct, frozen=True):
    """One line of a list, which a page unfolds to its evidence."""

    label: Text  # a count or a word, in a column of its own
    summary: Text
    detail: Text = ""
    evidence: Sequence[Block] = ()


class Entries(Struct, frozen=True):
    items: Sequence[Entry]
    top: Top | None = None
    unfolded: bool = False  # the evidence is in sight from the start, in the terminal too


class RatePoint(Struct, frozen=True):
    label: str
    position: float  # on the time axis, in any unit
    rate: float
    interval: tuple[float, float]
    basis: str  # the counts behind the rate
    gap: int = 0  # the periods without calls that come just before it
    calls: Calls | None = None

    @property
    def is_vague(self) -> bool:
        """Whether it rests on so little that it must not shape a trend."""
        low, high = self.interval
        return high - low > 0.5


class Marker(Struct, frozen=True):
    label: str
    position: float


class RateChart(Struct, frozen=True):
    """A rate over time with its interval: a table in Markdown, and one line in a terminal."""

    title: str
    points: Sequence[RatePoint]
    marker: Marker | None = None


class Bar(Struct, frozen=True):
    value: float
    text: str
    calls: Calls | None = None


class BarGroup(Struct, frozen=True):
    label: Text
    bars: Sequence[Bar]  # one for each series


class BarChart(Struct, frozen=True):
    """Only HTML draws it. The other formats show its table, if it has one."""

    title: str
    groups: Sequence[BarGroup]
    series: Sequence[str] = ()  # named when there are two: the earlier, then the later
    table: Table | None = None


class PageOnly(Struct, frozen=True):
    """What Markdown and HTML have room for, and one screen of a terminal has not."""

    blocks: Sequence[Block]
    instead: Sequence[Block] = ()  # what the terminal shows in their place


Block = (
    Heading | Headline | Paragraph | Note | Facts | Verbatim | Table | Entries
    | RateChart | BarChart | PageOnly | Calls
)  # fmt: skip


class Document(Struct, frozen=True):
    blocks: Sequence[Block]
    title: str = ""
    subtitle: str = ""
    limit: int | None = None  # how much to show of each list, in place of its `Top`


def rebuilt(whole: _Whole, change: Callable[[Any, str], Any], path: str = "") -> _Whole:
    """A document or any other record, with each part changed before the parts inside it.

    `change` gets a part and its path, such as `.blocks[0].rows`.
    """
    part: Any = change(whole, path)
    if isinstance(part, Struct) and not (isinstance(part, Span) and part.calls is None):
        fields = asdict(part).items()
        part = replace(part, **{k: rebuilt(v, change, f"{path}.{k}") for k, v in fields})
    elif type(part) in (list, tuple):
        part = type(part)(rebuilt(each, change, f"{path}[{n}]") for n, each in enumerate(part))
    return cast(_Whole, part)
