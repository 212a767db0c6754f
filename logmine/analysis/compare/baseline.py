"""A measurement frozen without logged text, to compare with later calls anywhere.

A word that may be somebody's data is replaced by a digest. A later comparison digests the words
of its own calls, and so gets back those that it has too.

Files of every release must stay readable, so a new field of a `Side` or its report needs a default
and a place in `_OPTIONAL`. A test lists the fields that a file may have.
"""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from math import isclose
from typing import Annotated, Any

from msgspec import Meta, Struct, convert, to_builtins
from msgspec.structs import replace

from logmine.analysis.compare.causes import saved_causes
from logmine.analysis.compare.changes import Side, measure_side
from logmine.analysis.compare.confounders import Factor
from logmine.analysis.stats.rates import count_calls, count_errors
from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.words import SHAPES, VALUE, is_flag
from logmine.phrasing import command_for
from logmine.records.cause import CAUSE_VERSION
from logmine.records.scope import Scope
from logmine.records.tally import Sample
from logmine.records.verdict import Misuse
from logmine.store.queries import Uses

FORMAT = 1

_TICK = timedelta(milliseconds=1)  # the resolution of a call's time
_NAME = re.compile(r"[A-Za-z][A-Za-z_:-]{0,39}")
_FLAG = re.compile(f"-[A-Za-z]|--{_NAME.pattern}")  # not -pSECRET
_PRODUCT = re.compile(r"[\w .\[\]-]{1,60}")  # not a model's address, which can name an account
_DIGEST = re.compile(r"<hidden:[0-9a-f]{10}>")
_KINDS_THAT_REJECT_NAMES = (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)

# The fields that are not saved, or that the files of an earlier release lack.
_OPTIONAL = {"guessed", "parameters", "tool", "unreported", "causes", "cause_version"}

_Json = dict[str, Any]


class Baseline(Struct, frozen=True, kw_only=True):
    """It covers calls before `until`, and is compared with the calls from then on."""

    format: int
    name: str
    tool: str
    saved_at: Annotated[datetime, Meta(tz=True)]
    until: Annotated[datetime, Meta(tz=True)]
    filters: str  # see `_fingerprint_filters`
    side: _Json  # what `_without_text` leaves of a `Side`

    def __post_init__(self) -> None:
        """Refuse what an edit or a merge has left inconsistent, rather than compare with it."""
        try:
            side = self.thaw(self.tool)
            _check_complete(self.side, to_builtins(side))
        except KeyError as error:
            raise ValueError(f"it lacks the field {error}") from error
        _check_consistent(side)

    def thaw(self, tool_name: str, words: Iterable[str] = ()) -> Side:
        """Its side, with each hidden word that is among `words` put back."""
        known = {_digest(word): json.dumps(word)[1:-1] for word in words}
        side = json.loads(_DIGEST.sub(lambda m: known.get(m[0], m[0]), json.dumps(self.side)))
        side["report"] = {"guessed": None, "unreported": None, "parameters": []} | side["report"]
        for row in _operations(side):
            row["tool"] = tool_name
        return convert(side, Side)

    def caveats(self, scope: Scope, window: timedelta | None, rules: str) -> Iterator[str]:
        """How the later calls are measured otherwise. `rules` is as for `freeze`."""
        side = self.thaw(self.tool)
        if side.report.scope.rules != rules:
            yield (
                "The rules have changed since the baseline was saved, so the sides may be "
                "classified differently. If the store still has the earlier calls, classify both "
                f"alike with --at {self.until.isoformat()}."
            )
        if side.causes and side.cause_version != CAUSE_VERSION:
            yield (
                "The baseline names its causes as an earlier release did, so they are compared by "
                "category and kind alone."
            )
        if self.filters != _fingerprint_filters(scope):
            yield (
                "The baseline was saved with other --project, --exclude-project, --model or "
                "--agent filters. The present ones apply only to the later calls."
            )
        if window is not None and self.until - (side.report.first_call or self.until) > window:
            yield "--window limits only the later calls: a baseline cannot be cut."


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
            command_for("report", tool),
        )
    until = scope.until if scope.until and scope.until <= now else totals.last_logged + _TICK
    unnamed = replace(scope, until=until, projects=(), excluded_projects=(), models=(), rules=rules)
    # Every candidate is kept, for the comparison to apply its own threshold.
    side, advice, _ = measure_side(tool, uses._replace(scope=unnamed), min_attempts=1)
    side = replace(side, causes=saved_causes(advice.failures), cause_version=CAUSE_VERSION)
    return Baseline(
        format=FORMAT,
        name=name,
        tool=tool,
        saved_at=now.astimezone(UTC).replace(microsecond=0),
        until=until.astimezone(UTC),
        filters=_fingerprint_filters(scope),
        side=_without_text(side),
    )


def _without_text(whole: Side) -> _Json:
    side: _Json = json.loads(json.dumps(to_builtins(whole)))
    report = side["report"]
    del report["guessed"], report["parameters"]
    report["common_errors"] = []
    for row in report["candidates"]:
        row["example"] = ""
    for row in report["subcommands"]:
        row["name"] = _hide_subcommand(row["name"])
    for row in side["operations"]:
        row["forms"] = list(map(_hide_form, row["forms"]))
    for row in _operations(side):
        del row["tool"]
        row["subcommand"] = _hide_subcommand(row["subcommand"])
        row["token"] = _hide_token(row["kind"], row["token"])
    for factor, samples in side["mix"].items():
        side["mix"][factor] = dict(sorted((_hide_value(factor, n), samples[n]) for n in samples))
    return side


def _operations(side: _Json) -> list[_Json]:
    """Every row that is about one operation."""
    report = side["report"]
    return [*report["candidates"], *report["cost"]["operations"], *side["operations"]]


def _check_complete(saved: Any, thawed: Any) -> None:
    """A record's default must not stand in for a figure that the file has lost."""
    if isinstance(thawed, dict):
        for name in thawed.keys() - (_OPTIONAL - saved.keys()):
            _check_complete(saved[name], thawed[name])
    elif isinstance(thawed, list | tuple):
        for pair in zip(saved, thawed, strict=True):
            _check_complete(*pair)


def _check_consistent(side: Side) -> None:
    report = side.report
    factors = {*Factor} - {Factor.STATUS} | side.mix.keys()  # older files lack that one
    for samples in [[side.sample], *(side.mix.get(factor, {}).values() for factor in factors)]:
        totals = sum(map(count_calls, samples)), sum(map(count_errors, samples))
        if totals != (report.calls, report.errors) or not all(map(_is_possible, samples)):
            raise ValueError("its sessions do not add up to its calls and errors")
    if not isclose(report.error_rate or 0, report.errors / report.calls):
        raise ValueError("its rate is not that of its calls and errors")
    times = report.first_call, report.last_call, report.scope.since, report.scope.until
    if any(time and not time.tzinfo for time in times):
        raise ValueError("one of its times has no zone")


def _is_possible(sample: Sample) -> bool:
    return bool(sample) and all(
        calls > 0 and 0 <= errors <= calls and sessions > 0 for calls, errors, sessions in sample
    )


def _fingerprint_filters(scope: Scope) -> str:
    """Equal for scopes that differ only in time, and empty for one with no such filter."""
    filters = scope.projects, scope.excluded_projects, scope.models, scope.agents
    return _digest(repr([sorted(set(values)) for values in filters])) if any(filters) else ""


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


def _hide_value(factor: str, name: str) -> str:
    if factor == Factor.PROJECT:
        return name and _digest(name)
    return _hide_subcommand(name) if factor == Factor.SUBCOMMAND else _keep_if(_PRODUCT, name)


def _keep_if(harmless: re.Pattern[str], word: str) -> str:
    return word if not word or harmless.fullmatch(word) else _digest(word)
