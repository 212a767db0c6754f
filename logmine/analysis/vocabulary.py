"""What the names of subcommands, flags and values tend to mean, in any CLI."""

from __future__ import annotations

import re
from functools import lru_cache

_LONGEST_NAME = 60

_READING_VERBS = (
    "show get view info describe inspect display read cat print detail details fetch see lookup",
    "list ls all index",
    "search find query grep filter lookup",
    "log logs history",
    "status state stat",
)
_WRITING_VERBS = (
    "create new add make mk insert",
    "delete remove rm del destroy drop erase uninstall",
    "update edit modify set change patch amend",
    "close done finish complete resolve",
    "move mv rename transfer",
    "copy cp clone duplicate",
    "comment note reply annotate",
    "relate link connect",
    "start run exec execute launch begin",
    "stop kill halt cancel abort terminate",
    "assign claim take",
    "archive hide",
    "publish deploy release ship",
)
_NOUNS = (
    "title name subject summary",
    "body message msg text description desc content",
    "limit max count top first",
    "label labels tag tags",
    "assignee owner user",
    "format output",
    "yes force confirm noconfirm noninteractive noinput",
    "quiet silent",
    "verbose full long detailed details",
    "file path filepath filename",
    "dir directory folder cwd",
)
_SWITCHES = frozenset(
    "all brief cached check color compact csv debug deep diff draft dry dryrun fast follow force "  # noqa: SIM905
    "full global hard help history interactive json local long markdown mine oneline open patch "
    "plain porcelain pretty quiet raw recursive reverse short silent soft stat strict summary "
    "table tree verbose wait watch web wide yaml yes".split()
)
_SWITCH_PREFIXES = ("no-", "non-", "with-", "without-", "include-", "show-", "skip-", "dry-")
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def _index(families: tuple[str, ...]) -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for family in families:
        for word in family.split():
            index.setdefault(word, set()).update(family.split())
    return index


_READING, _WRITING = _index(_READING_VERBS), _index(_WRITING_VERBS)
_SYNONYMS = _index(_READING_VERBS + _WRITING_VERBS + _NOUNS)


def parts_of(name: str) -> list[str]:
    """The lower-case words in `--dry-run`, `file_path` or `headRefName`."""
    return [part.lower() for part in _PARTS.findall(name[:_LONGEST_NAME])]


@lru_cache(maxsize=4096)
def is_misspelling(typed: str, meant: str) -> bool:
    """Whether two names differ only in case, punctuation or a slip of the keys."""
    if max(len(typed), len(meant)) > _LONGEST_NAME:
        return False
    one, other = sorted(("".join(parts_of(typed)), "".join(parts_of(meant))), key=len)
    if one == other:
        return bool(one)
    slips = 2 if len(one) >= 7 else 1
    if len(other) < 4 or len(other) - len(one) > slips or _negates(other, one):
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=slips) <= slips


@lru_cache(maxsize=4096)
def are_akin(typed: str, meant: str) -> bool:
    """Whether two names are likely to mean the same: by spelling, abbreviation or synonym."""
    if max(len(typed), len(meant)) > _LONGEST_NAME:
        return False
    fewer, more = sorted((parts_of(typed), parts_of(meant)), key=len)
    short, long = sorted(("".join(fewer), "".join(more)), key=len)
    if not short or _negates(long, short):
        return False
    if short == long or long in _SYNONYMS.get(short, ()):
        return True
    if len(short) >= 3 and (long.startswith(short) or set(fewer) <= set(more)):
        return True
    return is_misspelling(typed, meant)


def are_opposed(verb: str, other: str) -> bool:
    """Whether one verb cannot stand for the other: one reads and one writes, say."""
    if _negates(verb, other) or _negates(other, verb):
        return True
    pair = {verb, other}
    sides = ((_READING, _WRITING), (_WRITING["create"], _WRITING["delete"]))
    return any(not pair.isdisjoint(one) and not pair.isdisjoint(two) for one, two in sides)


def is_switch(flag: str) -> bool:
    """Whether a flag's name suggests that it takes no value, like `--json` or `--comments`."""
    name = flag.lstrip("-")
    if name in _SWITCHES or name.startswith(_SWITCH_PREFIXES) or name.endswith(("-only", "ed")):
        return True
    return len(name) > 3 and name.endswith("s") and not name.endswith(("us", "ss", "as", "ids"))


def _negates(longer: str, name: str) -> bool:
    return longer.removesuffix(name) in ("un", "no", "non", "de", "dis") and longer.endswith(name)
