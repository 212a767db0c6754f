"""The words of `lexicon.toml`, which is read at first use to keep start-up quick."""

from functools import cache
from pathlib import Path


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
    import tomllib

    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text(encoding="utf-8"))
