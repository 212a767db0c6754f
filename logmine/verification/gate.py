"""Limits that turn a verification into an exit status, for CI."""

from __future__ import annotations

from shlex import quote

from logmine.failure import ErrorKind, LogmineError
from logmine.verification.results import Status, Verification

_MOST_NAMED = 5


def check_limits(found: Verification, *, fail_on_broken: bool, max_rate: float | None) -> None:
    """A verification that did not finish passes no limit."""
    if not fail_on_broken and max_rate is None:
        return
    hint = f"logmine report --tool {quote(found.tool)}"
    broken = [form for form in found.forms if form.status is Status.BROKEN]
    if fail_on_broken and broken:
        names = [f"{form.subcommand} {form.token}".strip() for form in broken[:_MOST_NAMED]]
        more = f" and {len(broken) - _MOST_NAMED:,} more" if broken[_MOST_NAMED:] else ""
        message = f"The build refuses forms that worked in the logs: {', '.join(names)}{more}."
        raise LogmineError(
            ErrorKind.GATE, "broken_forms", message, f"logmine show {broken[0].example}"
        )
    if found.stopped or found.dry_run:
        message = f"The verification did not finish. {found.stopped or 'It was a dry run.'}"
        raise LogmineError(
            ErrorKind.GATE, "verification_unfinished", message, "logmine verify --help"
        )
    rate = found.forecast.error_rate
    if rate is None:
        message = f"No call of {found.tool} ran, so there is nothing to hold to the limit."
        raise LogmineError(ErrorKind.NO_DATA, "no_rate", message, hint)
    if max_rate is not None and round(rate - max_rate, 12) > 0:
        message = (
            f"{found.forecast.errors:,} of {found.calls:,} calls of {found.tool} would fail "
            f"({rate:.2%}), which is above the limit of {max_rate * 100:g}%."
        )
        raise LogmineError(ErrorKind.GATE, "error_rate_above_limit", message, hint)
