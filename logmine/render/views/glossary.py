"""What a page's terms mean, for a reader who has never used logmine."""

from __future__ import annotations

from collections.abc import Iterable

from logmine.records.verdict import Category
from logmine.render.document import Block, Facts, Heading, PageOnly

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


def glossary(categories: Iterable[Category]) -> list[Block]:
    terms = [*_TERMS, *((name, _MEANINGS[name]) for name in categories)]
    return [PageOnly([Heading("Terms"), Facts(terms)])]
