import subprocess
import sys
from datetime import timedelta
from inspect import get_annotations

import duckdb
import polars as pl
import pytest

import logmine
from tests.running import FIX, SAMPLE_LOGS


@pytest.fixture(scope="module")
def results(sample_store):
    errors = logmine.errors("lql", db=sample_store)
    return [
        logmine.report(db=sample_store),
        logmine.report("lql", by="model", db=sample_store),
        logmine.report("lql", since="2030-01-01", db=sample_store),
        logmine.compare("lql", at=FIX, db=sample_store),
        logmine.suggest("lql", db=sample_store),
        logmine.audit("lql", db=sample_store),
        logmine.show(errors.calls["id"][0], db=sample_store),
        logmine.forget(project="shop", db=sample_store),
        logmine.list_rules(),
        errors,
    ]


def test_every_json_field_is_an_attribute_and_every_list_of_records_a_frame(results):
    for result in results:
        for name, value in result.to_dict().items():
            field = getattr(result, name)
            if isinstance(value, list) and value and isinstance(value[0], dict):
                assert isinstance(field, pl.DataFrame)
                assert (set(field.columns), len(field)) == (set(value[0]), len(value))
            elif isinstance(value, int | float):
                assert field == value


def test_every_result_shows_itself(results):
    for result in results:
        assert "<p" in result._repr_html_()
        assert result.to_markdown().strip()
        prose = [line for line in repr(result).splitlines() if "logmine " not in line]
        assert max(map(len, prose)) <= 100  # a command to paste is never wrapped


def test_a_report_and_a_comparison_draw_their_charts(results):
    assert "<svg" in results[1]._repr_html_()
    assert "<svg" in results[3]._repr_html_()


def test_declared_fields_exist(results):
    for result in results:
        declared = {name for each in type(result).mro() for name in get_annotations(each)}
        assert declared - {"_record"} <= set(result.to_dict())


def test_an_empty_table_has_its_columns(results):
    assert results[2].candidates.is_empty()
    assert results[2].candidates.schema == results[1].candidates.schema


def test_the_sides_of_a_comparison_are_reports(results):
    assert isinstance(results[3].before, logmine.Report)
    assert results[3].before.categories["interface"] == 126


def test_a_misspelt_option_is_never_ignored(sample_store):
    with pytest.raises(TypeError, match="'projects'"):
        logmine.report("lql", db=sample_store, projects="shop")


def test_the_connection_is_read_only_and_its_cursors_see_the_views(sample_store):
    with logmine.connect(sample_store) as connection:
        assert connection.cursor().execute("SELECT count(*) FROM invocations").fetchone()[0] > 2000
        with pytest.raises(duckdb.Error, match="read-only"):
            connection.execute("DELETE FROM internal.archive")


def test_logs_answer_without_a_store(home):
    with logmine.connect(logs=SAMPLE_LOGS) as connection:
        assert connection.execute("SELECT count(*) FROM calls").fetchone()[0] > 2000
    assert list(home.iterdir()) == []


def test_sql_gives_a_frame_with_durations_and_repeated_names(sample_store):
    frame = logmine.sql("SELECT 1 AS n, 2 AS n, INTERVAL 90 SECOND AS took", db=sample_store)
    assert frame.to_dicts() == [{"n": 1, "n_1": 2, "took": timedelta(seconds=90)}]


def test_the_public_names_are_these():
    assert dir(logmine) == [
        "Comparison", "ErrorKind", "LogmineError", "Report", "Result", "Verification", "apply",
        "audit", "check_rules", "compare", "connect", "delete_baseline", "dismiss", "errors",
        "export", "forget", "ingest", "list_baselines", "list_rules", "report", "save_baseline",
        "setup", "show", "sql", "status", "suggest", "verify",
    ]  # fmt: skip
    assert all(callable(item := getattr(logmine, name)) and item.__doc__ for name in dir(logmine))


def test_importing_logmine_imports_nothing_else():
    probe = (
        "import sys, importlib; before = set(sys.modules); import logmine;"
        "print(*sorted(set(sys.modules) - before - {'__future__'}))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "logmine\n"
