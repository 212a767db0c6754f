"""The views of reports, comparisons, error lists and audits."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from logmine.analysis.compare.comparison import Split
from logmine.analysis.reports.audit import build_audit
from logmine.analysis.stats.rates import Dimension
from logmine.records.scope import Scope
from logmine.render.html import to_html
from logmine.render.markdown import to_markdown
from logmine.render.views.audit import audit_document
from logmine.render.views.comparison import Sides, comparison_document
from logmine.render.views.errors import errors_document
from logmine.render.views.evidence import Evidence
from logmine.render.views.report import report_document
from tests.advice.stories import in_sessions, ok, rejected
from tests.analysis.crowds import SPLIT, any_uses, compared, crowd, in_order, on_day
from tests.analysis.stored import errors_of_tix, report_of, stored
from tests.builder import use
from tests.render.samples import printed, prose

TEAM = rejected("update T-1 --team web", "--team", evidence="unexpected argument '--team'")
SHOW = rejected("show T-1", "show", evidence="no verb 'show'")
EARLIER = in_order(
    crowd(-9, 20, 10, 3),
    on_day(-1, *in_sessions(5, lambda _: [TEAM, SHOW, ok("view T-1"), ok("list")])),
)


@pytest.fixture(autouse=True)
def _eighty_columns(home, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def report(uses, **options):
    return report_document(report_of(uses, **options), Evidence(stored(uses).failures(), Scope()))


def comparison_view(comparison):
    return comparison_document(comparison, Sides(Evidence((), Scope()), Evidence((), Scope())))


def test_a_report_shows_how_its_numbers_add_up():
    others = [
        use("tix test", "workload"),
        use("tix list", "auth", masked=True),
        *(use(outcome="not_run", kind=kind) for kind in ("parallel", "hook", "parallel")),
        use(outcome="unknown", kind="background"),
    ]
    text = prose(report(in_order(crowd(0, 2, 9, 1), others)))
    assert "15.0% failed: 3 of 20 calls in 3 sessions" in text
    assert "16 ok + 3 errors (1 masked by a success status) + 1 workload" in text
    assert "Not run 3 set aside: 2 cancelled with a batch, 1 blocked by a hook" in text
    assert "Unknown 1 set aside: left in the background" in text


def test_a_report_of_many_errors_fits_about_one_screen():
    flags = [f"--flag-{'x' * n}" for n in range(1, 30)]
    uses = [rejected(f"verb{len(flag)} {flag}", flag, evidence=f"no {flag} " * 9) for flag in flags]
    lines = printed(report(in_order(EARLIER, on_day(0, *uses * 4)))).splitlines()
    assert len(lines) <= 50
    assert max(map(len, lines)) <= 80


def test_a_report_has_one_list_of_what_to_change():
    text = prose(report(EARLIER))
    assert text.count("Implement `tix update --team`") == 1
    assert "candidates" not in text
    assert "alias of `view`" in text


def test_a_comparison_names_its_commit_verdict_and_fixes():
    comparison = compared(EARLIER, crowd(1, 20, 10, 0), on_day(2, ok("update T-2 --team ops")))
    split = Split(at=SPLIT + timedelta(seconds=30), commit="abcdef12" * 5, subject="Add --team")
    document = comparison_view(replace(comparison, split=split))
    text = prose(document)
    assert text.startswith('tix before and after commit abcdef1 "Add --team"')
    assert "split at 2026-04-01 09:00:30" in text
    assert "Improved: error rate 31.8% → 0.0%, -31.8 points" in text
    assert "fixed 5 → 0 tix update --team" in text
    assert "untried 5 → 0 tix show" in text
    assert text.count("works now") == 1
    assert "lm-marker" in to_html(document).partition("</style>")[2]


@pytest.mark.parametrize(("later", "row"), [(1, None), (9, "95% interval too few sessions ")])
def test_a_comparison_shows_no_interval_of_any_rate(later, row):
    document = comparison_view(compared(crowd(-1, 1, 10, 2), crowd(1, later, 10, 1)))
    for text in (printed(document), to_markdown(document), to_html(document)):
        assert "0.0–100.0%" not in text
    table = prose(document).partition("measure")[2].partition("set aside")[0]
    assert row in table if row else "interval" not in table


def test_a_new_problem_is_not_lost_among_many_small_fixes():
    flags = [f"--flag-{'x' * n}" for n in range(1, 30)]
    earlier = [rejected(f"list {flag}", flag) for flag in flags]
    later = [*(ok(f"list {flag}") for flag in flags), TEAM, TEAM]
    text = prose(comparison_view(compared(on_day(-1, *earlier), on_day(1, *later))))
    assert "new 0 → 2 tix update --team" in text


@pytest.mark.parametrize(
    ("sessions", "errors", "advice"),
    [
        ((100, 5), 1, "more calls would settle a change of this size"),
        ((5, 100), 1, "Later calls alone cannot settle"),
        ((9, 9), 2, "too close"),
    ],
)
def test_an_inconclusive_comparison_says_what_would_settle_it(sessions, errors, advice):
    comparison = compared(crowd(-1, sessions[0], 10, 2), crowd(1, sessions[1], 10, errors))
    assert advice in prose(comparison_view(comparison))


def test_a_long_line_is_listed_from_the_command_to_blame():
    failure = replace(TEAM, command=f"echo {'words ' * 40} && {TEAM.command}")
    text = prose(errors_document(errors_of_tix(stored([failure]))))
    assert "… tix update T-1 --team web unexpected argument" in text


@settings(max_examples=10)
@given(any_uses)
def test_any_calls_give_each_result_in_each_format(uses):
    documents = [
        report(uses, by=Dimension.MODEL),
        errors_document(errors_of_tix(stored(uses))),
        audit_document(build_audit("tix", uses, scope=Scope())),
        comparison_view(compared(uses, crowd(-1, 1, 1, 0), crowd(1, 1, 1, 0))),
    ]
    for document in documents:
        assert max(map(len, printed(document).splitlines())) <= 80
        for text in (printed(document), to_markdown(document), to_html(document)):
            assert "tix" in text
            assert "None" not in text.replace("None.", "")
