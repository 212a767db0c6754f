"""The word lists, patterns and obstacles of `knowledge.toml`."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct, convert

from logmine.classify.rules.patterns import Prefilter, compiled
from logmine.grammar.vocabulary import reads


class Described(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pattern: str
    examples: tuple[str, ...]
    counter_examples: tuple[str, ...] = ()


class Obstacle(Described, frozen=True, kw_only=True):
    answers: frozenset[str]
    by_program: bool = False
    needs_variable: bool = False


class Knowledge(Struct, frozen=True, forbid_unknown_fields=True):
    words: dict[str, str]
    patterns: dict[str, Described]
    steps: dict[str, Described]
    obstacles: dict[str, Obstacle]


@cache
def knowledge() -> Knowledge:
    text = Path(__file__).with_name("knowledge.toml").read_text(encoding="utf-8")
    return convert(tomllib.loads(text), Knowledge)


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(knowledge().words[name].split())


@lru_cache(maxsize=4096)
def reads_as(name: str, text: str) -> bool:
    return compiled(knowledge().patterns[name].pattern).occurs_in(text.encode(errors="replace"))


def obstacles_in(output: bytes) -> list[tuple[str, Obstacle]]:
    """Those whose words occur in it, in their order. Most outputs have none."""
    obstacles = list(knowledge().obstacles.items())
    return [obstacles[index] for index in sorted(_obstacle_words().candidates([output]))]


@cache
def _obstacle_words() -> Prefilter:
    return Prefilter(each.pattern for each in knowledge().obstacles.values())


def is_check(job: str) -> bool:
    """Whether a command such as `git log` or `npm run lint` only looks."""
    last = job.rpartition(" ")[2]
    return (reads(last) and last != "fetch") or reads_as("check", last)


@lru_cache(maxsize=1024)
def purpose_of(step: str) -> str:
    """`install`, `build` and so on for a harmless command, or else nothing."""
    data, steps = step.encode(errors="replace"), knowledge().steps
    return next((name for name in steps if compiled(steps[name].pattern).occurs_in(data)), "")
