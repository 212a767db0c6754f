"""What a rules file holds. The built-in files and a user's file have the same form."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct, field

from logmine.grammar.subcommands import Layout
from logmine.records.verdict import Actor, Category
from logmine.shell.wrappers import Wrapper

# What a command is for. docs/rules.md explains each role.
Role = Literal[
    "@plumbing", "@utility", "@display", "@predicate", "@runner", "@interpreter", "@fetcher",
    "@remote", "@report", "@flat", "@relay", "@filter", "@selector", "@silent", "@matcher",
    "@locator", "@pardoned", "@extensible",
]  # fmt: skip
Phrase = Literal["aside", "success", "prompt", "suggestion", "summary", "detail"]
ANY_PROGRAM = "*"


class Tier(StrEnum):
    """Where several rules match one command's output, the earliest tier in this list wins."""

    USER = "user"  # the default in a user's file
    VERDICT = "verdict"  # a test run's result or a typed error, whatever else was printed
    EXACT = "exact"  # a known program's or parser's own words; the built-in default
    CAUSE = "cause"  # a network, HTTP or identity failure, in any program's output
    GENERAL = "general"  # the usual wording of home-made CLIs
    VAGUE = "vague"  # shows a failure, and little about its cause
    NOISE = "noise"  # not from the command, and cut out before the other rules run


RANKS = {tier: rank for rank, tier in enumerate(Tier)}


class Example(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    output: str
    command: str | None = None
    arguments: str | None = None  # of a tool, as JSON
    token: str | None = None


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A family of messages with one meaning."""

    id: str
    category: Category
    kind: str
    pattern: str  # RE2; each line is an alternative
    tier: Tier = Tier.EXACT
    loose: bool = False  # it goes by a few common words, so the wording may overrule it
    programs: tuple[str, ...] = ()  # `git`, `git push`, a tool's name, or a role such as `@runner`
    unless: str | None = None  # a pattern that turns the rule off for the whole output
    command: str | None = None  # a pattern that the command line must hold
    exit_codes: tuple[int, ...] = ()  # for noise: the statuses that it can give the line
    remedy: str | None = None  # what to do instead, true of every message that the rule matches
    actor: Actor | None = None
    examples: tuple[str | Example, ...] = ()
    counter_examples: tuple[str | Example, ...] = ()
    source: str = ""  # the file it came from, set on loading

    @property
    def is_bare_finding(self) -> bool:
        """Whether it matches the likes of `file:3: text`, which `grep -n` prints too."""
        return self.tier is Tier.VAGUE and self.category is Category.WORKLOAD


class Program(Layout, frozen=True):
    """What is known of one program beyond its messages."""

    aliases: tuple[str, ...] = ()
    exit_codes: dict[str, str] = field(default_factory=dict)  # status -> `category[/kind]`
    signs_as: tuple[str, ...] = ()  # programs that may stand in for it and use their own name


class RulesFile(Struct, frozen=True, forbid_unknown_fields=True):
    rule: tuple[Rule, ...] = ()
    programs: dict[str, Program] = {}
    wrappers: dict[str, Wrapper] = {}
    roles: dict[str, str] = {}  # role -> its programs, separated by commas
    purposes: dict[str, str] = {}  # a workload kind -> words of the commands that can end in it
    phrases: dict[str, str] = {}  # a `Phrase` -> its pattern
