import csv
import io
import json
import os
import subprocess
from contextlib import suppress

import pytest

from tests.builder import Log
from tests.running import FIX, SAMPLE_LOGS, finish, start


@pytest.fixture(autouse=True)
def sample(sample_store, monkeypatch, tmp_path):
    monkeypatch.setenv("LOGMINE_DB", str(sample_store))
    monkeypatch.chdir(tmp_path)


def test_the_report_of_the_study(cli):
    assert "15.9% failed: 210 of 1,324" in cli("report", "lql", "--until", "2026-04-29").out


def test_errors_lists_the_calls_behind_each_figure(cli):
    report = cli("report", "lql", "--json").json
    for category, count in report["categories"].items():
        assert len(cli("errors", "lql", "--category", category, "--json").json["calls"]) == count
    top = report["candidates"][0]
    chosen = ["--subcommand", top["subcommand"], "--kind", top["kind"], "--token", top["token"]]
    assert cli("errors", "lql", *chosen, "--json").json["errors"] == top["attempts"]


def test_a_misspelt_kind_gets_the_nearest(cli):
    assert "Did you mean unknown_flag" in cli("errors", "lql", "--kind", "unknown_flg").err


def test_show_gives_the_verdict_with_its_reason_and_the_calls_around(cli, tmp_path):
    log = Log().bash("one").bash("cd . && git psuh", "git: 'psuh' is not a git command.", exit=1)
    log.bash("two").write(tmp_path / "a.jsonl")
    Log("other").bash("elsewhere").write(tmp_path / "b.jsonl")
    failed = cli("errors", "--logs", tmp_path, "--json").json["calls"][0]
    shown = cli("show", failed["id"][:6], "--logs", tmp_path, "--json").json
    assert shown == cli("show", failed["call_id"], "--logs", tmp_path, "--json").json
    assert (shown["program"], shown["token"]) == ("git", "psuh")
    assert [each["outcome"] for each in shown["invocations"]] == ["ok", "error"]
    assert [[each["command"] for each in shown[side]] for side in ("before", "after")] == [
        ["one"],
        ["two"],
    ]
    text = cli("show", failed["id"], "--logs", tmp_path).out
    assert shown["rule"] in text
    assert "'psuh' is not a git command" in text


def test_compare_by_a_real_commit_equals_compare_by_its_time(cli):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    subprocess.run(
        [*git, "commit", "--quiet", "--allow-empty", "-m", "Accept what agents type"],
        env=os.environ | {"GIT_COMMITTER_DATE": FIX},
        check=True,
    )
    by_commit = cli("compare", "lql", "--commit", "HEAD", "--json").json
    assert by_commit == cli("report", "lql", "--commit", "HEAD", "--json").json
    assert (by_commit["before"]["errors"], by_commit["verdict"]) == (210, "improved")
    assert by_commit.pop("split")["subject"] == "Accept what agents type"
    assert by_commit.items() <= cli("compare", "lql", "--at", FIX, "--json").json.items()


def test_a_baseline_from_one_machine_meets_the_calls_on_another(cli):
    cli("baseline", "save", "april", "--tool", "lql", "--until", "2026-04-29", "-o", "april.json")
    cli("export", "--since", "2026-04-29", "-o", "may.parquet")
    later = cli("compare", "--baseline", "april.json", "--logs", "may.parquet", "--json").json
    direct = cli("compare", "lql", "--at", FIX, "--json").json
    assert (later["difference"], later["interval"]) == (direct["difference"], direct["interval"])
    wrong = cli("compare", "git", "--baseline", "april.json", "--json")
    assert wrong.error["reason"] == "baseline_of_other_tool"


def test_named_baselines_are_saved_listed_and_deleted(cli):
    assert "210 of 1,324" in cli("baseline", "save", "v1", "-t", "lql", "--until", FIX).out
    assert "15.9%" in cli("baseline", "list").out
    assert cli("baseline", "delete", "v1").status == 0
    assert "no baseline yet" in cli("baseline", "list").out


def test_a_gate_fails_after_the_result_is_shown(cli):
    assert cli("report", "lql", "--max-error-rate", "20%").status == 0
    assert cli("compare", "lql", "--at", FIX, "--fail-on", "worse").status == 0
    failed = cli("report", "lql", "--max-error-rate", "10%")
    assert failed.status == 7
    assert "failed" in failed.out
    assert "above the limit of 10%" in failed.err


def test_a_failed_gate_still_writes_its_file(cli, tmp_path):
    failed = cli("report", "lql", "--max-error-rate", "10%", "--json", "-o", "report.json")
    assert failed.error["kind"] == "gate"
    assert json.loads((tmp_path / "report.json").read_text())["tool"] == "lql"


def test_a_regression_fails_the_gate(cli, tmp_path):
    for number in range(40):
        log = Log(f"s{number}")
        log.now = log.now.replace(month=4 if number % 2 else 3)
        log.bash("tix list", "boom", exit=number % 2).write(tmp_path / f"{number}.jsonl")
    words = ("compare", "tix", "--logs", tmp_path, "--at", "2026-03-15", "--fail-on", "worse")
    assert cli(*words, "--json").error["reason"] == "verdict_worse"


@pytest.mark.parametrize(
    ("name", "start"), [("r.html", "<!"), ("r.md", "#"), ("r.json", "{"), ("r.txt", "Agents")]
)
def test_a_files_ending_chooses_its_format(cli, tmp_path, name, start):
    assert cli("report", "lql", "-o", name).status == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.parametrize("line", ["report -o r.csv", "export -o calls.csv", "export -o -"])
def test_a_file_never_holds_another_format_than_its_name_says(cli, tmp_path, line):
    assert cli(*line.split()).status == 2
    assert list(tmp_path.iterdir()) == []


def test_a_proposed_command_has_the_options_that_it_needs_and_no_others(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")  # and it is never broken into lines
    filters = ("--until", "2026-04-29", "--project", "shop")
    assert f"--tool lql {' '.join(filters)}\n" in cli("report", "lql", *filters).out
    saved = cli("baseline", "save", "v1", "lql", "-o", "b.json", *filters).out
    assert "logmine compare --baseline b.json --project shop\n" in saved
    assert "--project" not in cli("errors", "lql", *filters).out  # `show` takes no filter
    assert "logmine setup --yes --db s.duckdb\n" in cli("setup", "--db", "s.duckdb").out


@pytest.mark.parametrize(("flag", "day"), [("--since", "2026-05-03"), ("--until", "2026-04-20")])
def test_a_filter_that_empties_a_side_is_named(cli, flag, day):
    assert f"{flag} leaves out that whole side" in cli("compare", "lql", "--at", FIX, flag, day).err


def test_suggest_writes_notes_and_regression_cases(cli):
    words = ("suggest", "lql", "--until", FIX, "--format")
    assert "`lql view" in cli(*words, "agents").out
    cases = [json.loads(line) for line in cli(*words, "cases").out.splitlines()]
    alias = next(case for case in cases if case["token"] == "show")
    assert (alias["failed"][:2], alias["worked"][:2]) == (["lql", "show"], ["lql", "view"])


def test_csv_holds_no_formula(cli):
    rows = list(csv.DictReader(io.StringIO(cli("errors", "--token=--team", "--format", "csv").out)))
    assert {row["token"] for row in rows} == {"'--team"}
    assert cli("sql", "SELECT '=1' AS a, -1 AS b", "--format", "csv").out == "a,b\n'=1,-1\n"


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM internal.archive",
        "SELECT 1; DROP VIEW calls",
        "COPY calls TO 'out.csv'",
        "EXPLAIN ANALYZE COPY calls TO 'out.csv'",
        "ATTACH 'out.db'",
        f"FROM read_text('{__file__}')",
        "SET enable_external_access = true",
    ],
)
def test_sql_reads_the_store_and_nothing_more(cli, tmp_path, query):
    assert cli("sql", query, "--json").error["kind"] == "usage"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "query",
    ["DESCRIBE calls", "PIVOT calls ON outcome USING count(*) GROUP BY agent", "SHOW TABLES;"],
)
def test_sql_takes_every_form_of_query(cli, query):
    assert cli("sql", query, "--json").json["rows"]


def test_rules_check_names_the_rule_whose_example_fails(cli, tmp_path):
    rule = '[[rule]]\nid = "tix.cold"\ncategory = "auth"\nkind = "cold"\npattern = "frosty"\n'
    (tmp_path / "mine.toml").write_text(rule + 'examples = ["it is frosty"]')
    assert cli("rules", "check", "mine.toml").status == 0
    assert (
        cli("rules", "list", "--rules", "mine.toml", "--json").json["rules"][0]["id"] == "tix.cold"
    )
    (tmp_path / "mine.toml").write_text(rule + 'examples = ["it is warm"]')
    failed = cli("rules", "check", "mine.toml")
    assert failed.status == 5
    assert "mine.toml: rule tix.cold" in failed.err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(tmp_path):
    screen, terminal = os.openpty()
    words = ("ingest", SAMPLE_LOGS, "--json", "--db")
    process = start(*words, tmp_path / "a", stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    seen = b""
    with open(screen, "rb", buffering=0) as output, suppress(OSError):
        while chunk := output.read(4096):
            seen += chunk
    assert b"Reading logs" in seen
    assert finish(process).json["new_calls"] > 2000
    assert finish(start(*words, tmp_path / "b")).err == ""


@pytest.mark.parametrize("command", ["report", "errors"])
def test_an_empty_store_says_how_to_fill_it(cli, command):
    cli("ingest", "--db", "empty")
    error = cli(command, "--db", "empty", "--json").error
    assert (error["reason"], error["hint"]) == ("empty_store", "logmine ingest --db empty")
    assert cli(command, "--since", "2030-01-01").status == 0


def test_notes_name_a_tool_as_agents_call_it(cli):
    words = ("--until", FIX, "--format", "agents")
    assert cli("suggest", "./target/lql", *words) == cli("suggest", "lql", *words)


def test_errors_are_grouped_by_message_and_found_by_text(tmp_path, cli):
    log = Log()
    for n in range(11):
        log.bash(f"tix view T-{n}", f"Error: issue T-{n} not found", exit=1)
    log.bash("tix sync --all", "Error: HTTP 503 (Service  Unavailable)", exit=1)
    source = ("--logs", log.write(tmp_path / "a.jsonl"))
    assert "11×  Error: issue … not found" in cli("errors", *source).out

    def found(text):
        messages = cli("errors", "--grep", text, *source, "--json").json["messages"]
        return [each["errors"] for each in messages]

    assert found("error") == [11, 1]
    assert found("issue … not found") == [11]
    assert found("503 (service unavailable") == found("sync --all") == [1]
    assert found("T-.") == []
