import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import logmine
from logmine import delete_baseline
from logmine.analysis.compare.baseline import FORMAT, freeze
from logmine.analysis.compare.comparison import compare_uses
from logmine.api.baselines import load_baseline, write_baseline
from logmine.failure import ErrorKind, LogmineError
from tests.advice.stories import ok, rejected
from tests.analysis.crowds import SPLIT, crowd, on_day
from tests.analysis.stored import stored
from tests.builder import use

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "baseline.json"
EARLIER = crowd(-2, 5, 4, 1) + on_day(-1, rejected("show T-1", "show"))
BASELINE = freeze("before-v2", "tix", stored(EARLIER), rules="", now=SPLIT)


def save(baseline=BASELINE, *, output=None, overwrite=False):
    return write_baseline(baseline, output, force=overwrite)


def list_baselines():
    return logmine.list_baselines()._record.baselines


def refusal(function, *arguments, **options):
    with pytest.raises(LogmineError) as raised:
        function(*arguments, **options)
    return raised.value


def test_a_file_of_format_1_still_compares():
    """The file is as a release wrote it. Never regenerate it: make logmine read it."""
    later = crowd(1, 20, 10, 0) + on_day(2, ok("show T-5"), ok("list --state zebra"))
    found = compare_uses("tix", stored(later), load_baseline(FORMAT_1)).comparison
    assert (found.before.errors, found.before.calls, found.verdict) == (92, 216, "improved")
    assert [(each.token, each.before, each.status) for each in found.changes] == [
        ("show", 4, "fixed"),
        ("zebra", 4, "fixed"),
        ("--team", 4, "untried"),
    ]


def fields(value, path=""):
    """The path of every field. The keys of `mix` and `categories` are data."""
    if isinstance(value, list):
        return {name for item in value for name in fields(item, path)}
    if not isinstance(value, dict) or path.endswith(("mix", "categories")):
        return {path}
    return {name for key, item in value.items() for name in fields(item, f"{path}.{key}")}


def test_a_new_field_of_a_report_does_not_reach_the_file_unnoticed():
    """It may hold logged text, and older files lack it."""
    uses = EARLIER + on_day(-1, use(outcome="not_run", kind="parallel"))
    written = json.loads(save(freeze("b", "tix", stored(uses), rules="", now=SPLIT)).read_text())
    causes = (f"causes.{name}" for name in ("key", "category", "kind", "failures", "sessions"))
    added = {f".side.{name}" for name in ("report.unreported", "cause_version", *causes)}
    assert fields(written) == fields(json.loads(FORMAT_1.read_text())) | added


def test_a_baseline_is_saved_listed_loaded_and_deleted_by_name(home):
    assert save().is_relative_to(home)
    assert load_baseline("before-v2") == BASELINE
    [row] = list_baselines()
    assert (row.name, row.tool, row.errors, row.calls) == ("before-v2", "tix", 6, 21)
    assert not Path(delete_baseline("before-v2").path).exists()
    assert list_baselines() == []


def test_a_baseline_goes_to_a_file_or_into_a_folder(tmp_path):
    assert save(output=tmp_path) == tmp_path / "before-v2.json"
    assert load_baseline(str(save(output=tmp_path / "new" / "b.json"))) == BASELINE
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["b.json", "before-v2.json", "new"]
    assert list_baselines() == []


def test_a_baseline_is_replaced_only_on_request():
    save()
    other = replace(BASELINE, tool="other")
    assert refusal(save, other).reason == "baseline_exists"
    assert load_baseline("before-v2") == BASELINE
    save(other, overwrite=True)
    assert load_baseline("before-v2") == other


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", ".hidden", "x" * 81])
def test_a_name_cannot_be_a_path(name):
    assert refusal(save, replace(BASELINE, name=name)).reason == "bad_baseline_name"


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert refusal(save, output=tmp_path / "file" / "b.json").kind is ErrorKind.OUTPUT


def test_delete_takes_no_file(tmp_path):
    path = save(output=tmp_path)
    assert refusal(delete_baseline, str(path.with_suffix(""))).reason == "unknown_baseline"
    assert path.exists()


def test_a_mistyped_name_gets_the_nearest():
    save()
    assert refusal(load_baseline, "befor-v2").message.endswith("Did you mean before-v2?")


def test_a_newer_format_is_refused_whatever_it_holds(tmp_path):
    (tmp_path / "b.json").write_text(json.dumps({"format": FORMAT + 1}))
    assert refusal(load_baseline, tmp_path / "b.json").reason == "newer_baseline"


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda text: b"", id="empty"),
        pytest.param(lambda text: text[: len(text) // 2], id="cut short"),
        pytest.param(lambda text: b"<<<<<<< HEAD\n" + text, id="merge conflict"),
        pytest.param(lambda text: b"\x89PNG\xff", id="binary"),
        pytest.param(lambda text: b"[" * 100_000, id="deep"),
        pytest.param(lambda text: b'{"calls": 3}', id="other JSON"),
        pytest.param(lambda text: text.replace(b'"calls": 21', b'"calls": 22'), id="edited count"),
        pytest.param(lambda text: text.replace(b'rate": 0.2', b'rate": 0.1'), id="edited rate"),
        pytest.param(lambda text: text.replace(b"[4, 1, 5]", b"[-4, -1, -5]"), id="negative"),
        pytest.param(lambda text: text.replace(b'Z"', b'"'), id="no zone"),
        pytest.param(lambda text: re.sub(rb"(first_call.*)Z", rb"\1", text), id="one lacks a zone"),
        pytest.param(lambda text: text.replace(b'"cost"', b'"loss"'), id="missing field"),
        pytest.param(lambda text: text.replace(b'"tokens"', b'"lost"', 1), id="missing figure"),
        pytest.param(lambda text: text.replace(b'ions": [\n', b'ions": [3, '), id="wrong type"),
    ],
)
def test_a_damaged_file_is_refused_and_does_not_hide_the_others(damage):
    path = save()
    save(replace(BASELINE, name="sound"))
    path.write_bytes(damage(path.read_bytes()))
    error = refusal(load_baseline, "before-v2")
    assert (error.kind, error.reason) == (ErrorKind.INPUT, "damaged_baseline")
    assert [row.problem for row in list_baselines()] == [error.message, None]


def test_a_file_that_went_through_windows_still_loads():
    path = save()
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_baseline(path) == BASELINE
