"""Verify a tool's logged calls against a build, a parser or an MCP server's schemas."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.records.forms import CallGroup, Typed
from logmine.records.scope import Scope
from logmine.verification.argv import Prober
from logmine.verification.build import Build
from logmine.verification.checks import Checked
from logmine.verification.dry_run import planned_probes
from logmine.verification.forecast import CheckedGroup, Tally, tally
from logmine.verification.history import History
from logmine.verification.parser import Parser
from logmine.verification.results import Forecast, GroupsByForm, Verification
from logmine.verification.spec import Spec


class Target(Struct, frozen=True, kw_only=True):
    """What to ask, and how."""

    build: str | None  # an absolute path
    parser: list[str] | None
    spec: Spec | None
    seconds: float  # for each start of a program
    trust_help: bool
    dry_run: bool

    @property
    def names(self) -> list[str]:
        names = (self.build, self.parser and shlex.join(self.parser), self.spec and self.spec.path)
        return [name for name in names if name]


def verify_calls(
    tool: str, groups: Sequence[CallGroup], target: Target, book: RuleBook, scope: Scope
) -> tuple[Verification, GroupsByForm]:
    invocations = list(dict.fromkeys(t for g in groups for t in g.invocations if _matters(t, g)))
    if target.dry_run:
        counted, stopped = Tally([], 0, 0, 0, {}), None
        probes = planned_probes(invocations) if target.build else []
    else:
        checks, stopped, probes = _ask(tool, invocations, target, book)
        checked = [
            CheckedGroup(g, [checks.get(typed, Checked()) for typed in g.invocations])
            for g in groups
        ]
        counted = tally(checked, book, trust_help=target.trust_help)
    calls = sum(group.calls for group in groups)
    errors = sum(group.calls for group in groups if group.failed)
    expected = errors - counted.fixed + counted.broken
    found = Verification(
        tool=tool,
        calls=calls,
        errors=errors,
        error_rate=errors / calls if calls else None,
        forecast=Forecast(
            errors=expected,
            error_rate=expected / calls if calls else None,
            fixed=counted.fixed,
            broken=counted.broken,
        ),
        forms=counted.forms,
        still_accepted=counted.still_accepted,
        asked=target.names,
        stopped=stopped,
        dry_run=target.dry_run,
        probes=probes,
        scope=scope,
    )
    return found, counted.groups


def _matters(typed: Typed, group: CallGroup) -> bool:
    """An invocation that was skipped matters in a failed call, where a fix would let it run."""
    return typed.worked or typed.rejected or (group.failed and not typed.failed)


def _ask(
    tool: str, invocations: Sequence[Typed], target: Target, book: RuleBook
) -> tuple[dict[Typed, Checked], str | None, list[list[str]]]:
    """The checks, why they were cut short, and the probes that the build was started with."""
    if target.spec:
        return target.spec.check_all(invocations), None, []
    checks: dict[Typed, Checked] = {}
    stopped, probes = None, []
    if target.build:
        build = Build(tool, target.build, book, target.seconds)
        prober = Prober(build, History(invocations))
        checks = {typed: prober.check(typed) for typed in invocations}
        stopped, probes = build.stopped, build.probes
    if target.parser:
        parser = Parser(tool, target.parser, book, target.seconds)
        parser.ask(invocations)
        checks = {typed: parser.check(typed, checks.get(typed)) for typed in invocations}
        stopped = " ".join(filter(None, (stopped, parser.stopped))) or None
    return checks, stopped, probes
