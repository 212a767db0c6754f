"""What the names of subcommands, flags and values tend to mean, in any CLI."""

import re
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path

_LONGEST_NAME = 60
_SWITCH_PREFIXES = ("no-", "non-", "with-", "without-", "include-", "show-", "skip-", "dry-")
_SWITCH_SUFFIXES = ("-only", "ed", "ify", "ive", "less", "mize", "lize")
_OTHER_DATA = frozenset({"at", "by", "count"})  # `mergedAt` is not another name for `merged`
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


@cache
def words_in(*lists: str) -> frozenset[str]:
    """The words of the named lists, whether or not they have synonyms."""
    texts = [table[name] for name in lists for table in _tables().values() if name in table]
    return frozenset(" ".join(texts).split())


@cache
def synonyms() -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for family in "\n".join(_tables()["synonyms"].values()).splitlines():
        for word in family.split():
            index.setdefault(word, set()).update(family.split())
    return index


@cache
def _tables() -> dict[str, dict[str, str]]:
    """The file is read at first use, to keep start-up quick."""
    import tomllib

    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))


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
    if len(other) < 4 or typed.lstrip("-") in synonyms() or _negates(other, one):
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
    return other in synonyms().get(one, ()) or is_misspelling(typed, meant)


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


def names_other_data(typed: str, meant: str) -> bool:
    """Whether a field's name only adds a word that makes it another field."""
    *stem, last = parts_of(meant) or [""]
    return last in _OTHER_DATA and stem == parts_of(typed) and not typed.startswith("-")


def reads(verb: str) -> bool:
    return verb in words_in("reading_verbs")


def may_write(verb: str) -> bool:
    return verb in words_in("writing_verbs", "other_verbs")


def is_known_verb(word: str) -> bool:
    return word in words_in("reading_verbs", "writing_verbs")


def is_misspelt_verb(word: str) -> bool:
    """Whether a word is a known verb with two of its letters swapped, such as `biuld`."""
    verbs = words_in("reading_verbs", "writing_verbs", "other_verbs")
    swapped = (f"{word[:n]}{word[n + 1]}{word[n]}{word[n + 2 :]}" for n in range(len(word) - 1))
    return 4 < len(word) < 20 and word not in verbs and not verbs.isdisjoint(swapped)


def are_opposed(verb: str, other: str) -> bool:
    """Whether one verb cannot stand for the other: one reads and one writes, say."""
    if _negates(verb, other) or _negates(other, verb):
        return True
    pair = {verb.removeprefix("un"), other.removeprefix("un")}
    sides = (
        (words_in("reading_verbs"), words_in("writing_verbs")),
        (synonyms()["create"], synonyms()["delete"]),
        (synonyms()["start"], synonyms()["stop"]),
    )
    return any(not pair.isdisjoint(one) and not pair.isdisjoint(two) for one, two in sides)


def is_noun(flag: str) -> bool:
    """Whether a flag's name says that it takes a value, like `--title` or `--from-file`."""
    return not is_usual_switch(flag) and not words_in("nouns").isdisjoint(parts_of(flag)[-1:])


def is_usual_switch(flag: str) -> bool:
    """Whether a flag takes no value by convention, like `--json` or `--no-color`."""
    name = flag.lstrip("-")
    is_formed_so = name.startswith(_SWITCH_PREFIXES) or name.endswith(_SWITCH_SUFFIXES)
    return name in words_in("switches") or is_formed_so


def is_switch(flag: str) -> bool:
    """Whether a flag is likely to take no value. A plural such as `--comments` is, too."""
    name = flag.lstrip("-")
    is_plural = len(name) > 3 and name.endswith("s") and not name.endswith(("us", "ss", "as"))
    return is_usual_switch(flag) or (is_plural and not is_noun(flag))


def _negates(longer: str, name: str) -> bool:
    return longer.removesuffix(name) in ("un", "no", "non", "de", "dis") and longer.endswith(name)
