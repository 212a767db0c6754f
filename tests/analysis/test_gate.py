import pytest

from logmine.analysis.compare.comparison import check_verdict
from logmine.analysis.reports.report import check_error_rate
from logmine.analysis.stats.difference import Conclusion
from logmine.failure import ErrorKind, LogmineError
from tests.analysis.crowds import compared, crowd


def failure(check, *arguments):
    try:
        check(*arguments)
    except LogmineError as error:
        return error.kind, error.reason
    return None


def test_a_rate_at_the_limit_passes_and_one_above_it_fails():
    assert failure(check_error_rate, "tix", 7, 1000, 0.7 / 100) is None
    assert failure(check_error_rate, "tix", 7, 1000, 0.0069) == (
        ErrorKind.GATE,
        "error_rate_above_limit",
    )


def test_no_calls_is_not_a_pass():
    assert failure(check_error_rate, "tix", 0, 0, 1) == (ErrorKind.NO_DATA, "no_rate")


@pytest.mark.parametrize(
    ("errors", "fail_on", "reason"),
    [
        (0, "worse", None),
        (2, "worse", None),
        (5, "worse", "verdict_worse"),
        (0, "inconclusive", None),
        (2, "inconclusive", "verdict_inconclusive"),
        (5, "inconclusive", "verdict_worse"),
    ],
)
def test_a_verdict_fails_the_gate_if_it_is_as_bad_as_the_one_named(errors, fail_on, reason):
    comparison = compared(crowd(-1, 30, 10, 2), crowd(1, 30, 10, errors))
    expected = reason and (ErrorKind.GATE, reason)
    assert failure(check_verdict, comparison, Conclusion(fail_on)) == expected
