"""What logmine lists of its own settings: baselines and rules."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct

from logmine.records.verdict import Category


class SavedBaseline(Struct, frozen=True, kw_only=True):
    """A row of the list. A file that cannot be read has only a name, a path and a problem."""

    name: str
    path: str
    tool: str | None = None
    saved_at: datetime | None = None
    until: datetime | None = None
    calls: int | None = None
    errors: int | None = None
    error_rate: float | None = None
    problem: str | None = None


class BaselineList(Struct, frozen=True):
    baselines: list[SavedBaseline]


class ListedRule(Struct, frozen=True, kw_only=True):
    id: str
    category: Category
    kind: str
    tier: str
    programs: tuple[str, ...]
    pattern: str
    source: str


class RuleFiles(Struct, frozen=True, kw_only=True):
    file: str | None  # the user's rules, if there are any
    default_file: str  # where logmine looks for them


class RuleList(RuleFiles, frozen=True, kw_only=True):
    fingerprint: str
    rules: list[ListedRule]


class CheckedRules(RuleFiles, frozen=True, kw_only=True):
    rules: int
    examples: int
    without_examples: list[str]
