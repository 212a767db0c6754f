"""Verify a tool's forms against a build, a parser or an MCP server's schemas."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from logmine.analysis.reports.report import check_error_rate
from logmine.classify.rules.book import RuleBook
from logmine.failure import ErrorKind, LogmineError
from logmine.phrasing import command_for
from logmine.records.forms import CallGroup, Typed
from logmine.records.scope import Scope
from logmine.verification.argv import Prober, guess_names, planned_probes
from logmine.verification.build import Build
from logmine.verification.checks import Answerer
from logmine.verification.comparison import compare
from logmine.verification.logged import forecast, seen_in_logs
from logmine.verification.parser import Parser
from logmine.verification.process import Setting
from logmine.verification.results import HINT, GroupsByForm, Verification
from logmine.verification.saved import FormsFile, seen_in_file, updated
from logmine.verification.spec import Spec

_MOST_NAMED = 5


class Target(Struct, frozen=True, kw_only=True):
    """What to ask, and how."""

    build: str | None  # an absolute path
    parser: list[str] | None
    spec: Spec | None
    setting: Setting
    trust_help: bool
    dry_run: bool


class Logs(Struct, frozen=True):
    tool: str
    groups: Sequence[CallGroup]
    scope: Scope | None


def verify_forms(
    logs: Logs, target: Target, book: RuleBook, file: FormsFile | None, to_update: FormsFile | None
) -> tuple[Verification, GroupsByForm, FormsFile | None]:
    """Hold the target to the file or, if there is none, to the logs. No probe is sent twice."""
    build = Build(logs.tool, target.build or "", book, target.setting)
    prober, parser = Prober(build), None
    if target.parser:
        behind = prober if target.build else None
        parser = Parser(logs.tool, target.parser, book, target.setting, behind)
    answerer: Answerer = target.spec or parser or prober
    typed = [*dict.fromkeys(t for g in logs.groups for t in g.invocations if _matters(t, g))]
    checks = {} if target.dry_run else answerer.check(typed)
    seen, probes, groups = [], build.probes, () if file else logs.groups
    if target.dry_run:
        names = file.forms if file else [name for each in typed for name in guess_names(each)]
        probes = planned_probes(names, target.setting) if target.build else []
    elif file:
        seen = list(seen_in_file(file, answerer.answer(list(file.forms))))
    else:
        seen = seen_in_logs(groups, checks, book)
    to_save = to_update and updated(to_update, logs.groups, checks, answerer)
    stopped = " ".join(filter(None, (build.stopped, parser.stopped if parser else None))) or None
    forms, still_accepted, by_form = compare(seen, trust_help=target.trust_help)
    calls = sum(group.calls for group in groups)
    errors = sum(group.calls for group in groups if group.failed)
    asked = target.build, shlex.join(target.parser or ()), target.spec and target.spec.path
    found = Verification(
        tool=logs.tool,
        calls=None if file else calls,
        errors=None if file else errors,
        error_rate=errors / calls if calls else None,
        forecast=None if file or target.dry_run or stopped else forecast(groups, checks, by_form),
        forms=forms,
        still_accepted=still_accepted,
        asked=[name for name in asked if name],
        file=file.path if file else None,
        stopped=stopped,
        dry_run=target.dry_run,
        probes=probes,
        scope=None if file else logs.scope,
    )
    return found, by_form, to_save


def _matters(typed: Typed, group: CallGroup) -> bool:
    """An invocation that was skipped matters in a failed call, where a fix would let it run."""
    return typed.worked or typed.rejected or (group.failed and not typed.failed)


def check_limits(found: Verification, *, fail_on_broken: bool, max_rate: float | None) -> None:
    """Raise unless it passes, for CI. A verification that did not finish passes no limit."""
    if fail_on_broken and (lost := [form for form in found.forms if form.fails_gate]):
        names = ", ".join(f"{form.subcommand} {form.token}".strip() for form in lost[:_MOST_NAMED])
        names += f" and {len(lost) - _MOST_NAMED:,} more" if lost[_MOST_NAMED:] else ""
        if found.file:
            is_saved = found.saved and Path(found.saved.path).samefile(found.file)
            save = "" if is_saved else f"add --save {shlex.quote(found.file)} once, and "
            message = (
                f"The build does not accept forms that the saved one did: {names}. "
                f"If that is intended, {save}commit the file."
            )
        else:
            message = (
                f"The build refuses forms that worked in the logs: {names}. If that is intended, "
                "or they are a user's plugins, record it with --save FILE and check --forms FILE."
            )
        hint = f"logmine show {lost[0].example}" if lost[0].example else HINT
        raise LogmineError(ErrorKind.GATE, "broken_forms", message, hint)
    if found.stopped or found.dry_run:
        message = f"The verification did not finish. {found.stopped or 'It was a dry run.'}"
        raise LogmineError(ErrorKind.GATE, "verification_unfinished", message, HINT)
    if not (found.forecast and found.calls) and (max_rate is not None or not found.file):
        message = f"No logged call of {found.tool} was read, so nothing can be held to the limit."
        raise LogmineError(ErrorKind.NO_DATA, "no_rate", message, command_for("report", found.tool))
    if found.forecast and found.calls and max_rate is not None:
        check_error_rate(found.tool, found.forecast.errors, found.calls, max_rate, is_forecast=True)
