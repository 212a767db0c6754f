"""A document as one self-contained web page, or as a piece of a notebook."""

import base64
import hashlib
import re
import secrets
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from logmine.render.charts import bar_length, longest_label, plot_rates
from logmine.render.document import Calls, Document, ShownCall, Top, spans
from logmine.render.limits import fitted
from logmine.render.text import shareable

_LEAST_IN_SIGHT = 8
# A call takes about 500 bytes. A notebook holds many results, and a page only one.
_CALLS_ON_A_PAGE = 3000
_CALLS_IN_A_NOTEBOOK = 1500
# A flag that fits a phone's line, or a date.
_HYPHENATED = re.compile(r"(?<![\w-])(?:--?[A-Za-z][\w-]{0,24}|\d{4}-\d\d-\d\d)(?![\w-])")
MOST_IN_A_PANEL = 20


def to_html(document: Document) -> str:
    """A page whose content security policy allows its own style sheet and nothing else."""
    style = _style("page.css") + _style("document.css")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    page = _environment().get_template("page.html")
    panels = Panels("calls-", _CALLS_ON_A_PAGE)
    return page.render(document=document, panels=panels, style=style, style_hash=Markup(digest))


def to_html_fragment(document: Document) -> str:
    """For `_repr_html_`: it takes its colours from the notebook and styles only itself."""
    fragment = _environment().get_template("fragment.html")
    panels = Panels(f"lm-{secrets.token_hex(4)}-", _CALLS_IN_A_NOTEBOOK)  # all cells share ids
    return fragment.render(document=document, panels=panels, style=_style("document.css"))


def _style(name: str) -> Markup:
    return Markup((files("logmine.render") / "templates" / name).read_text(encoding="utf-8"))


def _count_in_sight(items: Sequence[object], top: Top | None) -> int:
    """The rest of a long list is folded, so that it does not bury the sections below."""
    return (top.on_page or top.shown(len(items), _LEAST_IN_SIGHT)) if top else len(items)


def _unbroken(text: str) -> Markup:
    """A browser would break a line after any dash."""
    escaped = str(escape(shareable(text)))
    return Markup(_HYPHENATED.sub(r'<span class="lm-whole">\g<0></span>', escaped))


def _finalize(value: object) -> object:
    """Every string that a template prints passes here, before it is escaped."""
    return shareable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("logmine.render"),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        spans=spans,
        fitted=fitted,
        most_in_a_panel=MOST_IN_A_PANEL,
        plot_rates=plot_rates,
        bar_length=bar_length,
        longest_label=longest_label,
        count_in_sight=_count_in_sight,
    )
    environment.filters["type_name"] = lambda block: type(block).__name__
    environment.filters["unbroken"] = _unbroken
    environment.filters["grouped"] = "{:,}".format
    return environment


class Panel(Struct, frozen=True):
    id: str
    calls: Calls
    shown: list[ShownCall]


class Panels:
    """A template names each panel where its figure stands, and prints them all at the end."""

    def __init__(self, prefix: str, most_calls: int) -> None:
        self._prefix = prefix
        self._most_calls = most_calls
        self._named: dict[Calls, str] = {}
        self._in_sight: set[Calls] = set()
        self._is_folded = False

    def id_of(self, calls: Calls) -> str:
        if not self._is_folded:
            self._in_sight.add(calls)
        return self._named.setdefault(calls, f"{self._prefix}{len(self._named)}")

    def folded(self, caller: Callable[[], str]) -> str:
        """For `{% call %}`, around the part of a list that is out of sight at first."""
        was_folded, self._is_folded = self._is_folded, True
        text = caller()
        self._is_folded = was_folded
        return text

    def filled(self) -> list[Panel]:
        """Each gets one call. The figures in sight share the rest evenly, and then the others."""
        sizes = dict.fromkeys(self._named, 1)
        turns = sorted(
            (calls not in self._in_sight, size, place)
            for place, calls in enumerate(self._named)
            for size in range(1, min(calls.count, MOST_IN_A_PANEL))
        )
        figures = list(self._named)
        for _, _, place in turns[: max(self._most_calls - len(figures), 0)]:
            sizes[figures[place]] += 1
        return [
            Panel(id, calls, list(islice(calls.find(), sizes[calls])))
            for calls, id in self._named.items()
        ]
