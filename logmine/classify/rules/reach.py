"""Which calls an edit of the user's rules can reach.

The book is asked about a program only by a name that the call holds, so an entry for `tix` cannot
change a call in which that word does not occur. Any other entry reaches every call.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import msgspec
from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import ESCAPE

# Not a role, nor `*`, nor the program that stands in for any tool in tools/failures.py.
_PROGRAM = re.compile(r"(?!tool$)\w[\w.+:-]*", re.ASCII)
# What can stand within a name and be gone when it is looked up: quoting and colours.
_GAP = rf"""(?:['"\\$\n]|{ESCAPE})*"""
_END = r"\d*(?:$|[^a-z0-9])"  # `python` also names `python3.12`
_UNMISTAKABLE = 12  # letters. A shorter name also starts other words, so its end must show.


class RuleEntry(Struct, frozen=True):
    """One rule, program, wrapper or the like. A store keeps those that gave its verdicts."""

    digest: str
    names: tuple[str, ...]  # of the programs that it is about; none if it holds everywhere
    rule: str | None = None  # its id, if it is a rule


class Reach(Struct, frozen=True):
    """A call is reached if any of these fits it. The patterns are RE2."""

    in_request: str | None  # in its tool's name or its command line
    in_output: str | None  # which can show a program that a hook put in
    rules: list[str]  # in its verdict, which takes the remedy of the rule with that id


def entries_of(book: RuleBook) -> list[RuleEntry]:
    user = book.user
    rules = [msgspec.structs.replace(rule, source="") for rule in user.rule]
    roles = [(role, each) for role, members in user.roles.items() for each in members.split(",")]
    return [
        # An exit status finds its noise whatever the program.
        *(_entry(rule, () if rule.exit_codes else rule.programs, rule.id) for rule in rules),
        *(_entry(pair, (pair[0], *pair[1].aliases)) for pair in user.programs.items()),
        *(_entry(pair, pair[:1]) for pair in user.wrappers.items()),
        *(_entry(pair, [pair[1].strip().removeprefix("* ")]) for pair in roles),
        *(_entry(table, ()) for table in ((user.purposes, user.phrases),) if any(table)),
    ]


def reach_of_change(before: Sequence[RuleEntry], book: RuleBook) -> Reach | None:
    """From the entries `before` to the book's. None if it may reach any call."""
    changed = _changed(before, entries_of(book))
    if not all(entry.names for entry in changed):
        return None
    return Reach(
        in_request=_pattern(changed, book),
        # Rules are chosen by the line alone.
        in_output=_pattern([entry for entry in changed if entry.rule is None], book),
        rules=[entry.rule for entry in changed if entry.rule is not None],
    )


def _entry(content: object, paths: Iterable[str], rule: str | None = None) -> RuleEntry:
    names = tuple(path.partition(" ")[0] for path in paths)
    digest = blake2b(msgspec.json.encode(content), digest_size=8).hexdigest()
    return RuleEntry(digest, names if all(map(_PROGRAM.fullmatch, names)) else (), rule)


def _changed(before: Sequence[RuleEntry], after: Sequence[RuleEntry]) -> set[RuleEntry]:
    """Those that came or went, and those that moved, since the order settles a tie."""
    common = set(before) & set(after)
    orders = ([each for each in dict.fromkeys(side) if each in common] for side in (before, after))
    moved = {one for one, other in zip(*orders, strict=True) if one != other}
    return {*before, *after} - common | moved


def _pattern(entries: Iterable[RuleEntry], book: RuleBook) -> str | None:
    names = {name.lower() for entry in entries for name in entry.names}
    starts = tuple(names)
    names.update(alias for alias, name in book.canonical.items() if name.lower().startswith(starts))
    spellings = "|".join(
        _GAP.join(map(re.escape, name)) + _END * (len(name) < _UNMISTAKABLE)
        for name in sorted(names)
    )
    return rf"(?i)(?:^|[^a-z0-9]|{ESCAPE})(?:{spellings})" if names else None
