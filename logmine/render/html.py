"""A document as one self-contained web page, or as a piece of a notebook."""

from __future__ import annotations

import base64
import hashlib
import re
import secrets
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from logmine.render.charts import bar_lengths, longest_label, plot_rates
from logmine.render.document import Document, Top, spans
from logmine.render.panels import MOST_IN_A_PANEL, Panels
from logmine.render.text import shareable

_LEAST_IN_SIGHT = 8
# A call takes about 500 bytes. A notebook holds many results, and a page only one.
_CALLS_ON_A_PAGE = 3000
_CALLS_IN_A_NOTEBOOK = 1500
# A flag that fits a phone's line, or a date.
_HYPHENATED = re.compile(r"(?<![\w-])(?:--?[A-Za-z][\w-]{0,24}|\d{4}-\d\d-\d\d)(?![\w-])")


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
        most_in_a_panel=MOST_IN_A_PANEL,
        plot_rates=plot_rates,
        bar_lengths=bar_lengths,
        longest_label=longest_label,
        count_in_sight=_count_in_sight,
    )
    environment.filters["type_name"] = lambda block: type(block).__name__
    environment.filters["unbroken"] = _unbroken
    environment.filters["grouped"] = "{:,}".format
    return environment
