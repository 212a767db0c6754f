"""Verify a tool's forms against a build, a parser or an MCP server's schemas."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.records.forms import CallGroup, Typed
from logmine.records.scope import Scope
from logmine.verification.argv import Prober, guess_names, planned_probes
from logmine.verification.build import Build
from logmine.verification.checks import Answerer
from logmine.verification.comparison import compare
from logmine.verification.logged import forecast, seen_in_logs
from logmine.verification.parser import Parser
from logmine.verification.process import Setting
from logmine.verification.results import GroupsByForm, Verification
from logmine.verification.saved import FormsFile, names_to_save, seen_in_file, updated
from logmine.verification.spec import Spec


class Target(Struct, frozen=True, kw_only=True):
    """What to ask, and how."""

    build: str | None  # an absolute path
    parser: list[str] | None
    spec: Spec | None
    setting: Setting
    trust_help: bool
    dry_run: bool

    @property
    def names(self) -> list[str]:
        names = (self.build, self.parser and shlex.join(self.parser), self.spec and self.spec.path)
        return [name for name in names if name]


class Logs(Struct, frozen=True):
    tool: str
    groups: Sequence[CallGroup]
    scope: Scope | None


class Verifier:
    """Its methods share the build's replies, so that no probe is sent twice."""

    def __init__(self, logs: Logs, target: Target, book: RuleBook) -> None:
        self._logs, self._target, self._book = logs, target, book
        self._build = Build(logs.tool, target.build or "", book, target.setting)
        prober = Prober(self._build)
        self._parser = None
        if target.parser:
            behind = prober if target.build else None
            self._parser = Parser(logs.tool, target.parser, book, target.setting, behind)
        self._answerer: Answerer = target.spec or self._parser or prober
        self._typed = list(
            dict.fromkeys(t for g in logs.groups for t in g.invocations if _matters(t, g))
        )
        self._checks = {} if target.dry_run else self._answerer.check(self._typed)

    @property
    def stopped(self) -> str | None:
        reasons = (self._build.stopped, self._parser.stopped if self._parser else None)
        return " ".join(filter(None, reasons)) or None

    def compare(self, file: FormsFile | None, path: str) -> tuple[Verification, GroupsByForm]:
        """With the file of forms or, if there is none, with the logs."""
        target, groups = self._target, () if file else self._logs.groups
        seen, probes = [], self._build.probes
        if target.dry_run:
            names = file.forms if file else [n for typed in self._typed for n in guess_names(typed)]
            probes = planned_probes(names, target.setting) if target.build else []
        elif file:
            seen = list(seen_in_file(file, self._answerer.answer(list(file.forms))))
        else:
            seen = seen_in_logs(groups, self._checks, self._book)
        forms, still_accepted, behind = compare(seen, trust_help=target.trust_help)
        calls = sum(group.calls for group in groups)
        errors = sum(group.calls for group in groups if group.failed)
        has_forecast = not (file or target.dry_run or self.stopped)
        found = Verification(
            tool=self._logs.tool,
            calls=None if file else calls,
            errors=None if file else errors,
            error_rate=errors / calls if calls else None,
            forecast=forecast(groups, self._checks, behind) if has_forecast else None,
            forms=forms,
            still_accepted=still_accepted,
            asked=target.names,
            file=path if file else None,
            stopped=self.stopped,
            dry_run=target.dry_run,
            probes=probes,
            scope=None if file else self._logs.scope,
        )
        return found, behind

    def update(self, file: FormsFile) -> FormsFile:
        """Each form is asked by its names alone, just as it will be when the file is read."""
        counts, refused = names_to_save(self._logs.groups, self._checks)
        answers = self._answerer.answer(sorted({*file.forms, *counts}))
        return updated(file, counts, refused, answers)


def _matters(typed: Typed, group: CallGroup) -> bool:
    """An invocation that was skipped matters in a failed call, where a fix would let it run."""
    return typed.worked or typed.rejected or (group.failed and not typed.failed)
