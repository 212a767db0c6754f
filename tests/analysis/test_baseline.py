from datetime import timedelta

import msgspec
import pytest

from logmine.analysis.compare.baseline import freeze
from logmine.analysis.compare.comparison import compare_uses
from logmine.failure import LogmineError
from logmine.records.scope import Scope
from tests.advice.stories import in_sessions, ok, rejected, tool_call, typed
from tests.analysis.crowds import SPLIT, compared, crowd, in_order, on_day
from tests.analysis.stored import stored
from tests.builder import use

DAY = timedelta(days=1)


def frozen(uses, **scope):
    return freeze(
        "v1", "tix", stored(uses, Scope(**{"until": SPLIT} | scope)), rules="", now=SPLIT + DAY
    )


def against(baseline, uses, *, scope=None, rules="", **options):
    return compare_uses("tix", stored(uses, scope), baseline, rules=rules, **options).comparison


def earlier_story(_):
    return [
        rejected("show T-1", "show"),
        rejected("list --state zebra", "zebra"),
        rejected("list -k9", "-k9"),
        ok("list"),
    ]


EARLIER = in_order(crowd(-2, 20, 10, 4), on_day(-1, *in_sessions(3, earlier_story)))
LATER = in_order(
    crowd(1, 20, 10, 0, model="model-b"),
    crowd(1, 5, 10, 1),
    on_day(2, ok("show T-5"), ok("list --state zebra"), rejected("list -k9", "-k9")),
)


def test_a_baseline_judges_as_the_calls_behind_it_would():
    direct, found = compared(EARLIER, LATER), against(frozen(EARLIER), LATER)
    for field in ("verdict", "difference", "interval", "changes", "confounders", "after"):
        assert getattr(found, field) == getattr(direct, field)
    statuses = {each.token: each.status for each in found.changes}
    assert statuses == {"show": "fixed", "zebra": "fixed", "-k9": "persisting"}
    assert found.split.baseline == "v1"


def test_calls_that_the_baseline_covers_are_not_counted_again():
    assert against(frozen(EARLIER), EARLIER + LATER) == against(frozen(EARLIER), LATER)


def test_the_threshold_for_candidates_is_that_of_the_comparison():
    baseline = frozen(EARLIER)
    assert against(baseline, LATER).before.candidates == ()
    assert len(against(baseline, LATER, min_attempts=3).before.candidates) == 3


def test_a_baseline_holds_no_logged_text():
    private = {
        "project": "/home/zebra/zebra-app",
        "model": "arn:aws:bedrock:zebra:1/model",
        "evidence": "no zebra here",
        "did_you_mean": "zebras",
        "target": "/zebra.txt",
        "session_id": "zebra-session",
    }
    uses = [
        rejected("list --state zebra", "zebra", **private),
        ok("list --state zebras", **private),
        rejected("view zebra-crossing", "zebra-crossing", "unexpected_argument", **private),
        rejected("login -pzebra", "-pzebra", **private),
        rejected("zebra.sh run", "zebra.sh", **private),
        rejected("edit -mzebra --title zebra", "--body", "missing_argument", **private),
        typed("tix run zebra.py", "logic", subcommand="run zebra.py", **private),
        tool_call("search", "query", "invalid_value", "zebra", **private),
    ]
    scope = {"projects": ("zebra-app",), "excluded_projects": ("zebra",), "models": ("zebra",)}
    baselines = [frozen(on_day(-1, *each * 4), **scope) for each in (uses, uses[:-1])]
    text = msgspec.json.encode(baselines).decode()
    assert "zebra" not in text
    assert "--body" in text


def test_a_hidden_word_stays_hidden_unless_the_later_calls_have_it():
    found = against(frozen(EARLIER), crowd(1, 5, 10, 1))
    [token] = [each.token for each in found.changes if each.kind == "invalid_value"]
    assert token.startswith("<hidden:")


@pytest.mark.parametrize("until", [None, SPLIT + 9 * DAY])
def test_an_open_baseline_ends_with_its_last_call_so_that_no_later_one_is_lost(until):
    baseline = frozen(EARLIER, until=until)
    next_call = use(started_at=EARLIER[-1].started_at + timedelta(milliseconds=1))
    assert against(baseline, [*EARLIER, next_call]).after.calls == 1


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"rules": "other"}, "The rules have changed"),
        ({"scope": Scope(projects=("app",))}, "The baseline was saved with other"),
        ({"window": 1.5 * DAY}, "--window limits only the later calls"),
    ],
)
def test_a_difference_in_how_the_sides_were_measured_gets_a_warning(options, warning):
    baseline, later = frozen(crowd(-2, 9, 10, 1)), crowd(1, 9, 10, 1)
    assert against(baseline, later).warnings == []
    [found] = against(baseline, later, **options).warnings
    assert found.startswith(warning)


def test_a_baseline_with_no_calls_since_says_so():
    with pytest.raises(LogmineError, match="after the end of the baseline"):
        against(frozen(EARLIER), EARLIER)


def test_there_is_nothing_to_freeze_without_a_call_that_ran_and_has_a_time():
    with pytest.raises(LogmineError, match="nothing to freeze"):
        frozen([use(outcome="not_run"), use(started_at=None)])
