"""A measurement frozen without logged text, to compare with later calls anywhere.

A word that may be somebody's data is replaced by a digest. A later comparison digests the words
of its own calls, and so gets back those that it has too.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from shlex import quote
from typing import NamedTuple, TypeVar

from msgspec import convert, to_builtins
from msgspec.structs import replace

from logmine.advice.operations import Candidate, OperationLoss
from logmine.analysis.compare.baseline_format import FORMAT, Baseline, SavedSide
from logmine.analysis.compare.causes import saved_causes
from logmine.analysis.compare.changes import FailedForms, Side, measure_side
from logmine.analysis.compare.confounders import Factor, Mix
from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.words import SHAPES, VALUE, is_flag
from logmine.records.cause import CAUSE_VERSION
from logmine.records.scope import Scope
from logmine.records.verdict import Misuse
from logmine.store.queries import Uses

_TICK = timedelta(milliseconds=1)  # the resolution of a call's time

_AboutOperation = TypeVar("_AboutOperation", Candidate, FailedForms, OperationLoss)
_NAME = re.compile(r"[A-Za-z][A-Za-z_:-]{0,39}")
_FLAG = re.compile(f"-[A-Za-z]|--{_NAME.pattern}")  # not -pSECRET
_PRODUCT = re.compile(r"[\w .\[\]-]{1,60}")  # not a model's address, which can name an account
_DIGEST = re.compile(r"<hidden:[0-9a-f]{10}>")
_KINDS_THAT_REJECT_NAMES = (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)


def fingerprint_filters(scope: Scope) -> str:
    """Equal for scopes that differ only in time, and empty for one with no such filter."""
    filters = scope.projects, scope.excluded_projects, scope.models, scope.agents
    return _digest(repr([sorted(set(values)) for values in filters])) if any(filters) else ""


def freeze(name: str, tool: str, uses: Uses, *, rules: str, now: datetime) -> Baseline:
    """Freeze the uses that have a time. `rules` is a digest of what classified them.

    The measurement ends at the scope's `until`. Without one, or if that is still to come, it ends
    just after its last call, so that calls which were logged but not yet ingested are not lost.
    """
    scope, totals = uses.scope, uses.totals()
    if not (totals.last_call and totals.last_logged):
        raise LogmineError(
            ErrorKind.NO_DATA,
            "empty_baseline",
            f"No call of {tool} that ran and has a time matches, so there is nothing to freeze.",
            f"logmine report --tool {quote(tool)}",
        )
    until = scope.until if scope.until and scope.until <= now else totals.last_logged + _TICK
    unnamed = replace(scope, until=until, projects=(), excluded_projects=(), models=(), rules=rules)
    # Every candidate is kept, for the comparison to apply its own threshold.
    side, advice = measure_side(tool, uses._replace(scope=unnamed), min_attempts=1)
    causes = {"causes": saved_causes(advice.failures), "cause_version": CAUSE_VERSION}
    side = _reword(
        _without_text(side), _Wording(_hide_subcommand, _hide_token, _hide_form, _hide_value)
    )
    return Baseline(
        format=FORMAT,
        name=name,
        tool=tool,
        saved_at=now.astimezone(UTC).replace(microsecond=0),
        until=until.astimezone(UTC),
        filters=fingerprint_filters(scope),
        side=convert(to_builtins(side) | to_builtins(causes), SavedSide),
    )


def thaw(baseline: Baseline, later_uses: Uses, later_mix: Mix, min_attempts: int) -> Side:
    """The baseline's side, with each hidden word that the later calls also have put back."""
    words = set(later_uses.typed_words()).union(*later_mix.values())
    known = {_digest(word): word for word in words}

    def restore(*texts: str) -> str:
        return _DIGEST.sub(lambda match: known.get(match[0], match[0]), texts[-1])

    side = _reword(
        live_side(baseline), _Wording(restore, restore, restore, restore), later_uses.tool_name()
    )
    candidates = tuple(each for each in side.report.candidates if each.attempts >= min_attempts)
    return replace(side, report=replace(side.report, candidates=candidates))


def live_side(baseline: Baseline) -> Side:
    """What the file does not hold is filled in here, so that no live record needs a default."""
    side = to_builtins(baseline.side)
    report = side["report"]
    report |= {"guessed": None, "parameters": []}
    for row in (*report["candidates"], *report["cost"]["operations"], *side["operations"]):
        row["tool"] = baseline.tool
    return convert(side, Side)


def _without_text(side: Side) -> Side:
    candidates = tuple(replace(each, example="") for each in side.report.candidates)
    report = replace(side.report, common_errors=[], candidates=candidates)
    return replace(side, report=report)


class _Wording(NamedTuple):
    """How to rewrite each sort of word that a side holds."""

    subcommand: Callable[[str], str]
    token: Callable[[str, str], str]  # given its kind
    form: Callable[[str], str]
    value: Callable[[Factor, str], str]


def _reword(side: Side, wording: _Wording, tool: str = "") -> Side:
    def rename(row: _AboutOperation) -> _AboutOperation:
        token = wording.token(row.kind, row.token)
        return replace(row, subcommand=wording.subcommand(row.subcommand), token=token, tool=tool)

    report = side.report
    report = replace(
        report,
        subcommands=[replace(row, name=wording.subcommand(row.name)) for row in report.subcommands],
        candidates=tuple(rename(row) for row in report.candidates),
        cost=replace(report.cost, operations=tuple(rename(row) for row in report.cost.operations)),
    )
    return replace(
        side,
        report=report,
        mix={
            factor: dict(
                sorted((wording.value(factor, name), each) for name, each in values.items())
            )
            for factor, values in side.mix.items()
        },
        operations=[
            replace(rename(row), forms=list(map(wording.form, row.forms)))
            for row in side.operations
        ],
    )


def _digest(word: str) -> str:
    return f"<hidden:{blake2b(word.encode(errors='replace'), digest_size=5).hexdigest()}>"


def _hide_token(kind: str, token: str) -> str:
    """Flags and verbs are words of an interface. A rejected value could be anything."""
    is_name = kind in _KINDS_THAT_REJECT_NAMES and _NAME.fullmatch(token)
    return token if is_name or token in (*SHAPES, VALUE) else _keep_if(_FLAG, token)


def _hide_subcommand(subcommand: str) -> str:
    return " ".join(_keep_if(_NAME, word) for word in subcommand.split(" "))


def _hide_form(form: str) -> str:
    return " ".join(_keep_if(_FLAG, word) if is_flag(word) else word for word in form.split(" "))


def _hide_value(factor: Factor, name: str) -> str:
    if factor is Factor.PROJECT:
        return name and _digest(name)
    return _hide_subcommand(name) if factor is Factor.SUBCOMMAND else _keep_if(_PRODUCT, name)


def _keep_if(harmless: re.Pattern[str], word: str) -> str:
    return word if not word or harmless.fullmatch(word) else _digest(word)
