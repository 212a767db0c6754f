"""Limits that turn a verification into an exit status, for CI."""

from __future__ import annotations

from shlex import quote

from logmine.failure import ErrorKind, LogmineError
from logmine.verification.results import Verification

_MOST_NAMED = 5
_HELP = "logmine verify --help"


def check_limits(found: Verification, *, fail_on_broken: bool, max_rate: float | None) -> None:
    """A verification that did not finish passes no limit."""
    if not fail_on_broken and max_rate is None:
        return
    if fail_on_broken and (lost := [form for form in found.forms if form.fails_gate]):
        names = ", ".join(f"{form.subcommand} {form.token}".strip() for form in lost[:_MOST_NAMED])
        names += f" and {len(lost) - _MOST_NAMED:,} more" if lost[_MOST_NAMED:] else ""
        if found.file:
            message = (
                f"The build does not accept forms that the saved one did: {names}. "
                f"If that is intended, add --save {quote(found.file)} once, and commit the file."
            )
        else:
            message = (
                f"The build refuses forms that worked in the logs: {names}. If that is intended, "
                "or they are a user's plugins, record it with --save FILE and check --forms FILE."
            )
        hint = f"logmine show {lost[0].example}" if lost[0].example else _HELP
        raise LogmineError(ErrorKind.GATE, "broken_forms", message, hint)
    if found.stopped or found.dry_run:
        message = f"The verification did not finish. {found.stopped or 'It was a dry run.'}"
        raise LogmineError(ErrorKind.GATE, "verification_unfinished", message, _HELP)
    if found.file and max_rate is None:
        return
    hint = f"logmine report --tool {quote(found.tool)}"
    if not found.forecast or (rate := found.forecast.error_rate) is None:
        message = f"No logged call of {found.tool} was read, so nothing can be held to the limit."
        raise LogmineError(ErrorKind.NO_DATA, "no_rate", message, hint)
    if max_rate is not None and round(rate - max_rate, 12) > 0:
        message = (
            f"{found.forecast.errors:,} of {found.calls:,} calls of {found.tool} would fail "
            f"({rate:.2%}), which is above the limit of {max_rate * 100:g}%."
        )
        raise LogmineError(ErrorKind.GATE, "error_rate_above_limit", message, hint)
