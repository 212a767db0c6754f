"""What a rules file holds. The built-in files and a user's file have the same form."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from logmine.records.verdict import Category
from logmine.shell.wrappers import Wrapper

INTERFACE_KINDS = (
    "unknown_subcommand", "unknown_flag", "invalid_value", "missing_argument",
    "unexpected_argument", "conflicting_flags", "needs_terminal",
)  # fmt: skip


class Tier(StrEnum):
    """Where several rules match one command's output, the earliest tier in this list wins."""

    USER = "user"  # the default in a user's file
    VERDICT = "verdict"  # a test run's result or a typed error, whatever else was printed
    EXACT = "exact"  # a known program's or parser's own words; the built-in default
    CAUSE = "cause"  # a network, HTTP or identity failure, in any program's output
    GENERAL = "general"  # the usual wording of home-made CLIs
    VAGUE = "vague"  # shows a failure, and little about its cause


RANKS = {tier: rank for rank, tier in enumerate(Tier)}


class Example(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    output: str
    command: str | None = None
    token: str | None = None


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A family of messages with one meaning."""

    id: str
    category: Category
    kind: str
    pattern: str  # RE2; each line is an alternative
    tier: Tier = Tier.EXACT
    programs: tuple[str, ...] = ()  # `git`, `git push`, a tool's name, or a role such as `@runner`
    unless: str | None = None  # a pattern that turns the rule off for the whole output
    examples: tuple[str | Example, ...] = ()
    counter_examples: tuple[str | Example, ...] = ()
    source: str = ""  # the file it came from, set on loading


class Program(Struct, frozen=True, forbid_unknown_fields=True):
    """What is known of one program beyond its messages."""

    aliases: tuple[str, ...] = ()
    exit_codes: dict[str, str] = {}  # status -> `category` or `category/kind`
    value_flags: tuple[str, ...] = ()  # those before the subcommand that take the next word
    groups: tuple[str, ...] | None = None  # the subcommands that have subcommands of their own


class RulesFile(Struct, frozen=True, forbid_unknown_fields=True):
    rule: tuple[Rule, ...] = ()
    programs: dict[str, Program] = {}
    wrappers: dict[str, Wrapper] = {}
    roles: dict[str, str] = {}  # role -> its programs, separated by commas


class ExitMeaning(Struct, frozen=True):
    category: Category
    kind: str
    rule: str  # its name in a verdict, such as `exit.curl.7`
    from_user: bool
