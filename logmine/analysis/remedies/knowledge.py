"""The word lists and patterns of `knowledge.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

from logmine.classify.rules.patterns import compiled


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(tables()["words"][name].split())


def reads_as(name: Literal["advice", "pointer", "risky"], text: str) -> bool:
    return compiled(tables()["patterns"][name]["pattern"]).occurs_in(text.encode(errors="replace"))


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("knowledge.toml").read_text(encoding="utf-8"))
