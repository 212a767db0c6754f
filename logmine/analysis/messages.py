"""Group errors that say the same thing about different arguments."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from logmine.records.use import Use
from logmine.records.verdict import Category

_LONGEST_MESSAGE = 240  # which also bounds the work of the patterns below
BLANK = "…"
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`']*[`']|\u2018[^\u2019]*\u2019)(?!\w)"""
_WORD = r"""[^\s'"`()\[\]{}<>,;=]*[^\s'"`()\[\]{}<>,;=:.!?]"""
_PART = re.compile(f"({_QUOTED}|{_WORD})")
_QUOTES = "'\"`\u2018\u2019"
_VARYING = re.compile(r"[\d/\\@]|\w\.\w")  # numbers, ids, paths, addresses and file names
_HTTP_STATUS = re.compile(r"[45]\d\d")


class ErrorGroup(Struct, frozen=True, kw_only=True):
    message: str  # with … for what differs between its calls; "" if they printed nothing
    category: Category
    kind: str | None
    subcommands: list[str]  # commonest first
    errors: int
    sessions: int
    example: str  # the command of its latest call, or the target; "" if it has neither
    example_message: str  # what that call printed
    example_id: str


def group_errors(errors: Iterable[Use]) -> list[ErrorGroup]:
    """The groups of these errors, which are in order of time, commonest first."""
    groups = [
        ErrorGroup(
            message=_shared_message(template, uses),
            category=category,
            kind=kind,
            subcommands=[name for name, _ in Counter(u.subcommand for u in uses).most_common()],
            errors=len(uses),
            sessions=len({use.session for use in uses}),
            example=uses[-1].command or uses[-1].target or "",
            example_message=uses[-1].evidence or "",
            example_id=uses[-1].id,
        )
        for (category, kind, _, template), uses in by_message(errors).items()
    ]
    return sorted(groups, key=lambda group: (-group.errors, -group.sessions, group.message))


def by_message(
    errors: Iterable[Use],
) -> dict[tuple[Category, str | None, str, tuple[str, ...]], list[Use]]:
    members = defaultdict(list)
    for use in errors:
        category = use.category or Category.OTHER
        # The same flag refused by two subcommands takes two changes; one outage does not.
        place = use.subcommand if category is Category.INTERFACE else ""
        members[category, use.kind, place, template_of(use)].append(use)
    return members


def _pieces(use: Use) -> list[str]:
    """The message's words and quotations at the odd places, and what lies between at the even."""
    return _PART.split(" ".join((use.evidence or "")[:_LONGEST_MESSAGE].split()))


def _shared_message(template: tuple[str, ...], uses: list[Use]) -> str:
    """The template, with a blank only where the messages do differ."""
    messages = map(_pieces, {use.evidence: use for use in uses}.values())
    return "".join(
        pieces[0] if len(set(pieces)) == 1 else blanked
        for blanked, *pieces in zip(template, *messages, strict=True)
    )


def template_of(use: Use) -> tuple[str, ...]:
    """The pieces without quotations, numbers, paths and echoes of the call's arguments."""
    own_words = {use.program, *use.subcommand.split()}
    if use.token and (use.token.startswith("-") or not _VARYING.search(use.token)):
        own_words.add(use.token)
    arguments = set(use.argv[1:])
    is_remote = use.category in (Category.API, Category.AUTH)

    def blank(part: str) -> str:
        bare = part.strip(_QUOTES)
        if bare in own_words or bare.startswith("--"):
            return part
        if bare != part:
            return part[0] + BLANK + part[-1]
        if part in arguments:
            return BLANK
        if is_remote and _HTTP_STATUS.fullmatch(part):
            return part
        return BLANK if _VARYING.search(part) else part

    pieces = _pieces(use)
    pieces[1::2] = map(blank, pieces[1::2])
    return tuple(pieces)
