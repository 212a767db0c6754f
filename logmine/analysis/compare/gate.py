"""Limits that turn a result into an exit status, for CI or cron."""

from __future__ import annotations

from logmine.analysis.compare.caveats import of_tool, tool_option
from logmine.analysis.compare.comparison import Comparison
from logmine.analysis.reports.overview import Overview
from logmine.analysis.reports.report import Report
from logmine.analysis.stats.difference import Conclusion
from logmine.failure import ErrorKind, LogmineError


def check_error_rate(report: Report | Overview, limit: float) -> None:
    """Raise if the rate is above the limit, or if there is no rate: no calls is not a pass."""
    tool = report.tool if isinstance(report, Report) else None
    flag = tool_option(tool)
    if report.error_rate is None:
        message = f"No call{of_tool(tool)} ran, so there is no rate to hold to the limit."
        raise LogmineError(ErrorKind.NO_DATA, "no_rate", message, f"logmine report{flag}")
    if round(report.error_rate - limit, 12) > 0:  # 7 of 1,000 is not above a typed 0.7%
        message = (
            f"{report.errors:,} of {report.calls:,} calls{of_tool(tool)} failed "
            f"({report.error_rate:.2%}), which is above the limit of {limit * 100:g}%."
        )
        hint = f"logmine errors{flag}"
        raise LogmineError(ErrorKind.GATE, "error_rate_above_limit", message, hint)


def check_verdict(comparison: Comparison, fail_on: Conclusion) -> None:
    """Raise if the verdict is `fail_on`. To fail on `inconclusive` is to fail on `worse` too."""
    if comparison.verdict in (fail_on, Conclusion.WORSE):
        message = (
            f"The verdict is {comparison.verdict}: the error rate{of_tool(comparison.tool)} went "
            f"from {comparison.before.error_rate:.1%} to {comparison.after.error_rate:.1%}."
        )
        since = f" --since {comparison.split.at.isoformat()}" if comparison.split.at else ""
        hint = f"logmine errors{tool_option(comparison.tool)}{since}"
        raise LogmineError(ErrorKind.GATE, f"verdict_{comparison.verdict}", message, hint)
