"""What the names of subcommands, flags and values tend to mean, in any CLI."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

_LONGEST_NAME = 60

# The words of one line can stand for each other.
_READING_VERBS = """
    show get view info describe inspect display read cat print detail details fetch see lookup
    show view peek look examine
    list ls all index
    search find query grep filter lookup
    log logs history tail
    status state stat
    diff compare
    check lint verify validate
"""
_WRITING_VERBS = """
    create new add make mk insert
    delete remove rm del destroy drop erase uninstall purge
    update edit modify set change patch amend
    close done finish complete resolve
    move mv rename transfer
    copy cp clone duplicate
    comment note reply annotate
    relate link connect
    start run exec execute launch begin up
    stop kill halt cancel abort terminate down
    restart reload reboot
    assign claim take
    archive hide
    publish deploy release ship
    format fmt
    pause suspend hold
    snooze defer postpone
    subscribe follow
    restore recover undo revert rollback
    approve accept
    reject decline deny
    attach upload
    pin star
    mute silence
"""
_OTHER_WRITING_VERBS = "reopen merge split lock block promote resume retry reset scale rotate"
# A flag of such a name takes a value.
_NOUNS = """
    title name subject summary
    body message msg text description desc content comment note notes
    limit max count top first
    label labels tag tags
    assignee owner user
    format output
    file path filepath filename files paths input source src
    dir directory folder cwd
    query q search pattern term keyword
    id ids key identifier
    url uri link
    config manifest spec script template
    target destination dest
"""
_OTHER_NOUNS = """
    account app branch cluster container customer database env host image issue item job node
    number order package page pod pr project record ref repo resource run service session slug task
    team ticket version workspace
"""
_SWITCHES = """
    yes force confirm noconfirm noninteractive noinput
    quiet silent
    verbose full long detailed details wide
    short brief compact oneline concise
    recursive recurse tree
    dryrun check preview
    follow watch tail
"""
_OTHER_SWITCHES = """
    all cached clean color csv debug deep detach diff draft dry exact fast fix fuzzy global hard
    help history json local markdown mine offline open overwrite parallel patch plain porcelain
    pretty prune raw rebuild refresh regex reverse soft stat strict table wait web write yaml
"""
_VALUES = """
    open todo active
    closed done completed finished resolved
    started inprogress doing wip ongoing
    urgent critical highest
    medium normal moderate
    table columns
    text plain txt
    markdown md
    yaml yml
    true yes on
    false no off
"""
_SWITCH_PREFIXES = ("no-", "non-", "with-", "without-", "include-", "show-", "skip-", "dry-")
_SWITCH_SUFFIXES = ("-only", "ed", "ify", "ive", "less", "mize", "lize")
_OTHER_DATA = frozenset({"at", "by", "count"})  # `mergedAt` is not another name for `merged`
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def _index(families: str) -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for family in families.splitlines():
        for word in family.split():
            index.setdefault(word, set()).update(family.split())
    return index


_SYNONYMS = _index(_READING_VERBS + _WRITING_VERBS + _NOUNS + _SWITCHES + _VALUES)
_READING = frozenset(_READING_VERBS.split())
_WRITING = frozenset((_WRITING_VERBS + _OTHER_WRITING_VERBS).split())
_NOUN_NAMES = frozenset((_NOUNS + _OTHER_NOUNS).split())
_SWITCH_NAMES = frozenset((_SWITCHES + _OTHER_SWITCHES).split())


def parts_of(name: str) -> list[str]:
    """The lower-case words in `--dry-run`, `file_path` or `headRefName`."""
    return [part.lower() for part in _PARTS.findall(name[:_LONGEST_NAME])]


@lru_cache(maxsize=4096)
def is_misspelling(typed: str, meant: str) -> bool:
    """Whether two names differ only in case, punctuation, number or a slip of the keys."""
    if max(len(typed), len(meant)) > _LONGEST_NAME:
        return False
    one, other = sorted(("".join(parts_of(typed)), "".join(parts_of(meant))), key=len)
    if other in (one, f"{one}s"):
        return bool(one)
    if len(other) < 4 or typed.lstrip("-") in _SYNONYMS or _negates(other, one):
        return False
    slips = 2 if len(one) >= 7 else 1
    new_letters = (Counter(other) - Counter(one)).total()
    is_other_word = new_letters and len(one) == len(other) < 6  # `team` and `term`
    if new_letters > slips or is_other_word:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=slips) <= slips


def are_interchangeable(typed: str, meant: str) -> bool:
    """Whether two names are one word in two spellings, or synonyms."""
    one, other = "".join(parts_of(typed)), "".join(parts_of(meant))
    return other in _SYNONYMS.get(one, ()) or is_misspelling(typed, meant)


@lru_cache(maxsize=4096)
def are_akin(typed: str, meant: str) -> bool:
    """Whether two names may well mean the same: one could also be a short form of the other."""
    if max(len(typed), len(meant)) > _LONGEST_NAME:
        return False
    fewer, more = sorted((parts_of(typed), parts_of(meant)), key=len)
    short, long = sorted(("".join(fewer), "".join(more)), key=len)
    if not short or _negates(long, short) or names_other_data(typed, meant):
        return False
    is_clipped = len(short) >= 3 and len(fewer) == len(more) and long.startswith(short)
    is_part = len(short) >= 2 and set(fewer) <= set(more)
    return is_clipped or is_part or are_interchangeable(typed, meant)


def is_initial(one: str, other: str) -> bool:
    """`-r` and `--raw`, either way round."""
    letter, name = sorted((one.lstrip("-"), other.lstrip("-")), key=len)
    return len(letter) == 1 < len(name) and name.startswith(letter)


def differ_in_dashes(one: str, other: str) -> bool:
    """`version` and `--version`, either way round."""
    return f"--{one}" == other or f"--{other}" == one


def names_other_data(typed: str, meant: str) -> bool:
    """Whether a field's name only adds a word that makes it another field."""
    *stem, last = parts_of(meant) or [""]
    return last in _OTHER_DATA and stem == parts_of(typed) and not typed.startswith("-")


def reads(verb: str) -> bool:
    return verb in _READING


def is_known_verb(word: str) -> bool:
    return word in _READING or word in _WRITING


def are_opposed(verb: str, other: str) -> bool:
    """Whether one verb cannot stand for the other: one reads and one writes, say."""
    if _negates(verb, other) or _negates(other, verb):
        return True
    pair = {verb.removeprefix("un"), other.removeprefix("un")}
    sides = (
        (_READING, _WRITING),
        (_SYNONYMS["create"], _SYNONYMS["delete"]),
        (_SYNONYMS["start"], _SYNONYMS["stop"]),
    )
    return any(not pair.isdisjoint(one) and not pair.isdisjoint(two) for one, two in sides)


def is_noun(flag: str) -> bool:
    """Whether a flag's name says that it takes a value, like `--title` or `--from-file`."""
    return not is_usual_switch(flag) and not _NOUN_NAMES.isdisjoint(parts_of(flag)[-1:])


def is_usual_switch(flag: str) -> bool:
    """Whether a flag takes no value by convention, like `--json` or `--no-color`."""
    name = flag.lstrip("-")
    is_formed_so = name.startswith(_SWITCH_PREFIXES) or name.endswith(_SWITCH_SUFFIXES)
    return name in _SWITCH_NAMES or is_formed_so


def is_switch(flag: str) -> bool:
    """Whether a flag is likely to take no value. A plural such as `--comments` is, too."""
    name = flag.lstrip("-")
    is_plural = len(name) > 3 and name.endswith("s") and not name.endswith(("us", "ss", "as"))
    return is_usual_switch(flag) or (is_plural and not is_noun(flag))


def _negates(longer: str, name: str) -> bool:
    return longer.removesuffix(name) in ("un", "no", "non", "de", "dis") and longer.endswith(name)
