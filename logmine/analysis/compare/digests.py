"""Keep logged words out of a baseline, yet recognise them when they turn up again.

A word that may be somebody's data is replaced by a digest. A later comparison digests the words
of its own calls, and so gets back those that it has too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from hashlib import blake2b

from logmine.analysis.compare.confounders import Factor
from logmine.grammar.words import SHAPES, VALUE, is_flag
from logmine.records.verdict import Misuse

_NAME = re.compile(r"[A-Za-z][A-Za-z_:-]{0,39}")
_FLAG = re.compile(f"-[A-Za-z]|--{_NAME.pattern}")  # not -pSECRET
_PRODUCT = re.compile(r"[\w .\[\]-]{1,60}")  # not a model's address, which can name an account
_DIGEST = re.compile(r"<hidden:[0-9a-f]{10}>")
_KINDS_THAT_REJECT_NAMES = (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)


def digest(word: str) -> str:
    return f"<hidden:{blake2b(word.encode(errors='replace'), digest_size=5).hexdigest()}>"


def hide_token(kind: str, token: str) -> str:
    """Flags and verbs are words of an interface. A rejected value could be anything."""
    is_name = kind in _KINDS_THAT_REJECT_NAMES and _NAME.fullmatch(token)
    return token if is_name or token in (*SHAPES, VALUE) else _keep_if(_FLAG, token)


def hide_subcommand(subcommand: str) -> str:
    return " ".join(_keep_if(_NAME, word) for word in subcommand.split(" "))


def hide_form(form: str) -> str:
    return " ".join(_keep_if(_FLAG, word) if is_flag(word) else word for word in form.split(" "))


def hide_value(factor: Factor, name: str) -> str:
    if factor is Factor.PROJECT:
        return name and digest(name)
    return hide_subcommand(name) if factor is Factor.SUBCOMMAND else _keep_if(_PRODUCT, name)


def _keep_if(harmless: re.Pattern[str], word: str) -> str:
    return word if not word or harmless.fullmatch(word) else digest(word)


def by_digest(words: Iterable[str]) -> dict[str, str]:
    return {digest(word): word for word in set(words)}


def reveal(text: str, known: Mapping[str, str]) -> str:
    """Put back the words that `known`, from `by_digest`, has."""
    return _DIGEST.sub(lambda match: known.get(match[0], match[0]), text)
