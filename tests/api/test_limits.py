import re

import jsonschema
import polars as pl
import pytest

import logmine
from tests.builder import Log
from tests.running import FIX

LISTING = [
    "report", "report lql --by model", "errors", "suggest", "suggest lql", "audit lql",
    f"compare lql --at {FIX}", "rules list",
]  # fmt: skip


@pytest.fixture(autouse=True)
def sample(sample_store, monkeypatch):
    monkeypatch.setenv("LOGMINE_DB", str(sample_store))


def lengths_cut(whole, part, path=""):
    """Check that `part` is the start of `whole` throughout, and find where it is shorter."""
    if isinstance(whole, dict):
        assert list(part) == list(whole)
        for key in whole:
            yield from lengths_cut(whole[key], part[key], f"{path}.{key}".lstrip("."))
    elif isinstance(whole, list):
        if len(part) < len(whole):
            yield path, len(whole)
        for n, item in enumerate(part):
            yield from lengths_cut(whole[n], item, f"{path}[{n}]")
        assert len(part) == 1 or part == whole
    elif part != whole:
        assert part == whole[:500] + "…"
        yield path, len(whole)


@pytest.mark.parametrize("line", LISTING)
def test_a_limit_changes_nothing_but_the_lengths_that_it_reports(cli, line):
    whole = cli(*line.split(), "--json").json
    part = cli(*line.split(), "--json", "--limit", 1).json
    described = cli("schema", *line.split()[: 2 if line.startswith("rules") else 1]).json
    jsonschema.validate(part, described["commands"][0]["output"])
    truncated = part.pop("truncated")
    assert truncated == dict(lengths_cut(whole, part))
    assert truncated
    assert not any("interval" in path for path in truncated)


@pytest.mark.parametrize("command", ["report", "errors", "suggest"])
def test_five_of_each_are_affordable_even_if_the_commands_are_long(cli, tmp_path, command):
    log = Log()
    for n in range(60):
        flag = f"--{chr(97 + n % 20) * 5}"
        log.bash(f"tix add {flag} '{'x ' * 9000}'", f"error: unexpected argument '{flag}' found", 2)
    logs = log.write(tmp_path / "a.jsonl")
    assert len(cli(command, "tix", "--logs", logs, "--json", "--limit", 5).out) < 20_000


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
@pytest.mark.parametrize("count", [2, 25])
def test_a_page_shows_as_many_as_asked_and_the_whole_figures(cli, format, count):
    ids = logmine.errors("lql").calls["id"]
    out = cli("errors", "lql", "--limit", count, "--format", format).out
    assert f"{len(ids)} errors of lql" in out
    latest = out.partition("Latest")[2].partition(f"The first {count} of {len(ids)}.")[0]
    assert re.findall(r"\b[\da-f]{12}\b", latest) == [id[:12] for id in ids[:count]]


def test_a_brief_is_cut_too(cli):
    assert "The first 1 of" in cli("suggest", "lql", "--format", "markdown", "-n", 1).out


def test_a_query_loses_rows_but_no_column_and_no_part_of_a_cell(cli):
    query = "SELECT range AS n, [1, 2, 3] AS list, 'c' AS c FROM range(9)"
    assert cli("sql", query, "--json", "--limit", 1).json == {
        "columns": ["n", "list", "c"],
        "rows": [{"n": 0, "list": [1, 2, 3], "c": "c"}],
        "truncated": {"rows": 9},
    }
    ran = cli("sql", query, "--format", "csv", "--limit", 2)
    assert (ran.out.count("\n"), ran.err) == (3, "Warning: These are the first 2 of 9 rows.\n")


def test_regression_cases_stay_whole_and_say_so(cli):
    ran = cli("suggest", "lql", "--format", "cases", "--limit", 1)
    assert ran.out == cli("suggest", "lql", "--format", "cases").out
    assert "does not cut" in ran.err


def test_python_gets_the_same_and_keeps_the_whole(cli):
    whole = logmine.errors("lql")
    part = whole.limit(3)
    assert part.to_dict() == cli("errors", "lql", "--json", "--limit", 3).json
    assert (len(part.calls), part.truncated["calls"], whole.truncated) == (3, len(whole.calls), {})
    assert len(part.limit(7).calls) == 7
    assert len(logmine.compare("lql", at=FIX).limit(1).before.subcommands) == 1


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: logmine.report(["lql", "gh"]), "tool"),
        (lambda: logmine.errors(category=("api", "auth")), "category"),
        (lambda: logmine.suggest("lql", since=["7d"]), "since"),
        (lambda: logmine.show(pl.Series(["ab"])), "call_id"),
        (lambda: logmine.connect(db={"a", "b"}), "db"),
        (lambda: logmine.forget(before=["7d"]), "before"),
        (lambda: logmine.verify(["lql", "gh"], build="lql"), "tool"),
    ],
)
def test_a_list_in_place_of_one_value_is_named(call, name):
    with pytest.raises(logmine.LogmineError, match=f"takes one value for `{name}`"):
        call()


def test_a_filter_takes_a_column_of_a_frame():
    models = logmine.sql("SELECT DISTINCT model FROM calls")["model"]
    assert logmine.report(model=models).calls == logmine.report().calls


def test_the_overview_names_every_command_and_flag_in_a_twentieth_of_the_room(cli):
    whole, short = cli("schema"), cli("schema", "--overview")
    assert len(short.out) < len(whole.out) / 20
    for command, brief in zip(whole.json["commands"], short.json["commands"], strict=True):
        assert all(option["name"] in brief["usage"] for option in command["options"])
    assert "`logmine show ID [" in cli("schema", "--overview", "--format", "markdown").out
