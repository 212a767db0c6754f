"""Wording that several views share."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from logmine.analysis.stats.trend import local_time
from logmine.phrasing import command_for
from logmine.records.scope import Scope
from logmine.records.verdict import Category, Misuse
from logmine.render.document import (
    Block,
    Facts,
    Heading,
    Note,
    PageOnly,
    Span,
    Text,
    Verbatim,
    code,
    muted,
    spans,
    to_paste,
)
from logmine.render.text import one_line, shareable

_LONGEST_EXAMPLE = 600
_LONGEST_NAME = 60
# What a page's terms mean, for a reader who has never used logmine.
_MEANINGS = {
    Category.INTERFACE: "the tool rejected the shape of the call, such as a flag that it lacks",
    Category.LOGIC: "the data or the present state did not allow it, such as a missing file",
    Category.API: "a service failed, or refused the request",
    Category.AUTH: "credentials or rights were lacking",
    Category.SHELL: "the shell could not start the command as it was meant",
    Category.WORKLOAD: "the tool worked and said no, as for a failing test; that is no error",
    Category.OTHER: "a time-out, a crash, or a message that gives no cause",
}
_TERMS = [
    ("call", "one use of a tool by a coding agent"),
    ("session", "one conversation with an agent"),
    ("masked", "it failed, but the log shows a success, as after 2>&1 | head"),
    ("set aside", "it did not run, or the log does not tell how it ended; it is in no rate"),
    ("95% interval", "where the rate would probably lie in other sessions like these"),
    (
        "operation",
        "a subcommand with the word that it rejected; [brackets] mark one that was missing",
    ),
    ("tokens", "the text that the model wrote or read because of an error, as an estimate"),
    ("cached", "tokens that it read again from its cache, which cost far less"),
]


def joined(separator: str, parts: Iterable[Text]) -> tuple[Span, ...]:
    pieces = [span for part in parts if part for span in (Span(separator), *spans(part))]
    return tuple(pieces[1:])


def times(count: int) -> str:
    return f"{count:,}\N{MULTIPLICATION SIGN}"


def date_of(instant: datetime, scope: Scope) -> str:
    return f"{local_time(instant, scope):%Y-%m-%d}"


def time_of(instant: datetime, scope: Scope) -> str:
    return f"{local_time(instant, scope):%Y-%m-%d %H:%M}"


def dates(first: datetime | None, last: datetime | None, scope: Scope) -> str:
    if first is None or last is None:
        return ""
    return " to ".join(dict.fromkeys([date_of(first, scope), date_of(last, scope)]))


def filters(scope: Scope) -> list[str]:
    """Each filter in force, in words."""
    times = {"since": scope.since, "until": scope.until}
    names = {
        "project": scope.projects,
        "without project": scope.excluded_projects,
        "model": scope.models,
        "agent": scope.agents,
    }
    return [
        *(f"{word} {time_of(instant, scope)}" for word, instant in times.items() if instant),
        *(f"{word} {' or '.join(values)}" for word, values in names.items() if values),
    ]


def subtitle(scope: Scope, *first: str, unfiltered: str = "no filters") -> str:
    return dotted(*first, *(filters(scope) or [unfiltered]), f"times in {scope.timezone}")


def next_step(purpose: str, line: str) -> Note:
    return Note((f"{purpose}: ", to_paste(line)))


def kind_in_words(kind: str | None) -> str:
    return (kind or "").replace("_", " ")


def name_or(name: str, otherwise: str) -> Span:
    return Span(one_line(name, _LONGEST_NAME)) if name else muted(f"({otherwise})")


def operation(tool: str, subcommand: str, kind: str, token: str, argv: Sequence[str] = ()) -> Span:
    """`gh pr diff --stat`. What was left out, rather than typed, is in brackets.

    `argv` is an example. It shows if the token comes first, as in `git -C … add`.
    """
    typed = f"[{token}]" if token and kind == Misuse.MISSING_ARGUMENT else token
    program = "" if tool.startswith("mcp__") and subcommand else tool
    words = [word.partition("=")[0] for word in argv]
    first = subcommand.partition(" ")[0]
    if token in words and first in words and (gap := words.index(first) - words.index(token)) > 0:
        return code(one_line(f"{program} {token} {'…' * (gap > 1)} {subcommand}", _LONGEST_NAME))
    return code(one_line(f"{program} {subcommand} {typed}", _LONGEST_NAME))


def excerpt(text: str) -> Verbatim:
    """A logged command or output, cut short if it is long."""
    whole = shareable(text).strip()
    return Verbatim(whole if len(whole) <= _LONGEST_EXAMPLE else whole[:_LONGEST_EXAMPLE] + " …")


def typed_and_got(typed: str | None, message: str | None) -> list[Block]:
    parts = (("The agent typed", typed), ("and got", message))
    return [block for label, text in parts if text for block in (Note(label), excerpt(text))]


def show_call(call_id: str) -> Note:
    return next_step("The whole call", command_for("show", None, short_id(call_id)))


def short_id(call_id: str) -> str:
    """48 bits tell a million calls apart, and `logmine show` takes a prefix."""
    return call_id[:12]


def show_cause(cause_id: str) -> Note:
    return next_step("To see what agents did about a cause", command_for("show", None, cause_id))


def dotted(*parts: str | None) -> str:
    """Those of the facts that are known, on one line."""
    return " · ".join(filter(None, parts))


def glossary(categories: Iterable[Category]) -> list[Block]:
    terms = [*_TERMS, *((name, _MEANINGS[name]) for name in categories)]
    return [PageOnly([Heading("Terms"), Facts(terms)])]
