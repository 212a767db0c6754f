"""What an agent that calls logmine can rely on."""

import os
import shlex
import subprocess
import sys

import jsonschema
import pytest

import logmine
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.api.pasting import completed_line
from logmine.cli import options
from tests.builder import Log
from tests.running import FIX, ROOT, finish, start


@pytest.fixture
def sample(sample_store, monkeypatch, tmp_path):
    monkeypatch.setenv("LOGMINE_DB", str(sample_store))
    monkeypatch.chdir(tmp_path)


def test_every_command_prints_the_json_that_its_schema_describes(sample, cli):
    call = cli("errors", "--json").json["calls"][0]["id"]
    cause = cli("errors", "--json").json["messages"][0]["id"]
    lines = [
        "report", "report lql --by model", f"report lql --at {FIX}", f"compare lql --at {FIX}",
        "errors lql", f"show {call}", "suggest lql", "audit lql", "sql 'FROM calls LIMIT 2'",
        "export -o calls.parquet", "ingest calls.parquet --db other", "forget --before 2026-04-03",
        "baseline save april --tool lql", "baseline list", "baseline delete april", "rules list",
        "rules check", "schema report", "setup", f"dismiss {cause}", "status",
        f"apply {cause} --line Careful. --file notes.md",
        f"verify lql --dry-run --build {ROOT}/examples/lql.py",
    ]  # fmt: skip
    described = {each["name"]: each for each in cli("schema").json["commands"]}
    tried = set()
    for line in lines:
        name = next(name for name in described if line.startswith(name))
        ran = cli(*shlex.split(line), "--json")
        assert (ran.status, ran.err) == (0, ""), line
        jsonschema.validate(ran.json, described[name]["output"])
        tried.add(name)
    assert tried == set(described)


@pytest.mark.parametrize(
    ("line", "kind", "reason", "hint"),
    [
        ("reprot lql", "usage", "unknown_subcommand", "report lql --json"),
        ("baseline lsit", "usage", "unknown_subcommand", "baseline list --json"),
        ("baseline", "usage", "missing_argument", "baseline --help"),
        ("report --tol=lql", "usage", "unknown_flag", "report --tool=lql --json"),
        ("report --frobnicate", "usage", "unknown_flag", "report --help"),
        ("report --omit 5", "usage", "unknown_flag", "report --help"),
        ("report --top 5", "usage", "unknown_flag", "report --limit 5 --json"),
        ("errors --limit 0", "usage", "invalid_value", "errors --limit 5 --json"),
        ("report --from 7d", "usage", "unknown_flag", "report --since 7d --json"),
        ("report --group-by model", "usage", "unknown_flag", "report --by model --json"),
        ("import logs", "usage", "unknown_subcommand", "ingest logs --json"),
        ("lql", "usage", "unknown_subcommand", "--help"),
        ("baseline rm v1", "usage", "unknown_subcommand", "baseline --help"),
        ("report --since 30", "usage", "invalid_value", "report --since 30d --json"),
        ("report --max-error-rate 5", "usage", "invalid_value",
         "report --max-error-rate 5% --json"),
        ("report lql --until 2026-04-29 --max-error-rate 1%", "gate", "error_rate_above_limit",
         "errors --tool lql --until 2026-04-29"),
        ("report a b", "usage", "unexpected_argument", "report --help"),
        ("report a --tool b", "usage", "conflicting_flags", "report --help"),
        ("report lql --by modle", "usage", "invalid_value", "report lql --by model --json"),
        ("report --since=3m", "usage", "invalid_value", "report --since=3min --json"),
        ("report --db ''", "usage", "invalid_value", "report --help"),
        ("report --format html", "usage", "conflicting_flags", "report --help"),
        ("report --min-attempts x", "usage", "invalid_value", "report --min-attempts 4 --json"),
        ("show", "usage", "missing_argument", "show --help"),
        ("show toolu", "usage", "ambiguous_call", None),
        ("audit", "usage", "missing_argument", "report"),
        ("compare lql", "usage", "missing_argument", "compare --tool lql --commit HEAD"),
        ("forget --before 3m --yes", "usage", "invalid_value", "forget --before 3min --json"),
        ("sql SELEKT", "usage", "bad_sql", 'sql "DESCRIBE calls"'),
        ("schema reprot", "usage", "unknown_subcommand", "schema report"),
        ("ingest gone", "input", "missing_path", None),
        ("report --rules gone", "input", "unreadable_rules", None),
        ("compare lql --baseline gone", "input", "unknown_baseline", "baseline save --help"),
        ("compare lql --commit HEAD --repo gone", "input", "missing_folder", "compare --help"),
        ("report lqk", "no_data", "unknown_tool", "report --tool lql"),
        ("report --db gone", "no_data", "no_store", None),
        ("show zzz", "no_data", "unknown_call", "errors"),
        ("report --db .", "store", "not_a_store", None),
        ("report lql --max-error-rate 10%", "gate", "error_rate_above_limit", "errors --tool lql"),
        ("report -o gone/report.json", "output", "unwritable_output", None),
    ],
)  # fmt: skip
def test_every_failure_is_the_envelope_alone(sample, cli, line, kind, reason, hint):
    ran = cli(*shlex.split(line), "--json")
    assert list(ran.json) == ["error"]
    assert list(ran.error) == ["kind", "code", "reason", "message", "hint"]
    assert (ran.error["kind"], ran.error["reason"], ran.err) == (kind, reason, "")
    assert ran.status == ran.error["code"] == logmine.ErrorKind[kind.upper()]
    assert ran.error["hint"] == f"logmine {hint}" if hint else ran.error["hint"]


def test_a_hint_keeps_the_store_that_was_named(sample_store, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(sample_store.parent)
    hint = cli("report", "lqk", "--db", sample_store, "--json").error["hint"]
    monkeypatch.chdir(tmp_path)
    assert cli(*shlex.split(hint)[1:], "--json").json["tool"] == "lql"


def test_a_pasted_command_gets_just_the_shared_options_that_it_takes(cli):
    given = {each.keyword: "x" for each in options.SELECTION}
    for command in cli("schema").json["commands"]:
        added = set(completed_line(f"logmine {command['name']}", given).split())
        taken = {each["name"] for each in command["options"]}
        shared = {each.name for each in options.SELECTION}
        # A filter is never added to what would save or remove by it.
        if command["name"] in ("baseline save", "forget"):
            assert added & shared <= {"--db"}
        else:
            assert added & shared == taken & shared, command["name"]


def test_without_json_a_failure_goes_to_stderr(cli):
    ran = cli("report")
    assert (ran.status, ran.out) == (4, "")
    assert ran.err.endswith("Try: logmine ingest\n")


def test_a_bug_is_enveloped_too(sample, cli, monkeypatch):
    monkeypatch.setattr("logmine.api.reports.select_uses", lambda *_: 1 / 0)
    ran = cli("report", "lql", "--json")
    assert (ran.status, ran.error["kind"]) == (1, "internal")
    assert "ZeroDivisionError" in ran.err


def test_each_way_to_ask_for_json_gives_the_same(sample, cli, monkeypatch):
    expected = cli("report", "--tool", "lql", "--json")
    assert cli("report", "lql", "--format=json") == cli("--json", "report", "lql") == expected
    assert cli("--format", "json", "--db", os.environ["LOGMINE_DB"], "report", "lql") == expected
    monkeypatch.setenv("LOGMINE_FORMAT", "json")
    assert cli("report", "lql") == expected
    assert cli("reprot").error["kind"] == "usage"
    assert cli("report", "lql", "--format", "text").out.startswith("Agents' calls")


def test_help_in_each_form(cli):
    assert cli("help", "report") == cli("report", "-h") == cli("report", "--help")
    assert "--max-error-rate" in cli("report", "--help").out
    assert cli("report", "--help", "--json") == cli("schema", "report")
    assert cli().out.index("suggest") < cli().out.index("compare")
    assert cli("--version", "--json").json == {"version": logmine.__version__}


@pytest.mark.parametrize("format", ["text", "json"])
def test_logged_text_stays_text_in_every_command(tmp_path, cli, format):
    nasty = "\x1b[31m\x1b]0;title\x07\u202e\u200b[bold]x[/bold]"
    log = Log(cwd=f"/w/{nasty}")
    for _ in range(5):
        log.bash(f"tix '--{nasty}'", f"error: unexpected argument '--{nasty}' found", exit=2)
    source = ("--logs", log.write(tmp_path / "a.jsonl"), "--format", format)
    call = log.records[0]["message"]["content"][0]["id"]
    for words in (["report", "tix"], ["errors"], ["show", call], ["sql", "FROM calls"]):
        out = cli(*words, *source).out
        assert "[bold]x[/bold]" in out
        for hidden in ("\x1b", "\u202e", "\u200b", "\\u001b", "\\u202e", "\\u200b"):
            assert hidden not in out


@pytest.mark.parametrize("format", ["text", "json", "csv"])
def test_a_closed_pipe_is_silent(sample, format):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("errors", "--format", format, stdout=writing)
    os.close(writing)
    assert finish(process) == (0, None, "")


@pytest.mark.parametrize("format", ["text", "html", "json"])
def test_a_closed_pipe_does_not_open_a_gate(sample, format):
    reading, writing = os.pipe()
    os.close(reading)
    gate = "report", "lql", "--max-error-rate", "1%", "--format", format
    process = start(*gate, "--exclude-project", "warns", stdout=writing, stderr=writing)
    os.close(writing)
    assert process.wait() == 7


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_stdout_is_an_output_error(sample):
    with open("/dev/full", "w") as full:
        ran = finish(start("errors", "--json", stdout=full))
    assert (ran.status, ran.err) == (
        8,
        "Error: Cannot write the result: No space left on device.\n",
    )


def test_the_reference_in_the_docs_is_the_live_one(cli):
    expected = cli("schema", "--format", "markdown").out
    page = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    assert page == expected, "run: make docs"


def test_the_default_shown_is_the_one_that_the_analysis_has():
    assert options.MIN_ATTEMPTS.default == MIN_ATTEMPTS


@pytest.mark.parametrize("line", ["report lql --json", "ingest {logs} --json"])
def test_the_quick_commands_import_no_heavy_library(sample, line):
    words = line.format(logs=ROOT / "sample_logs").split()
    probe = "import sys; from logmine.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", probe, *words], text=True)
    heavy = {"polars", "pyarrow", "pydantic", "rich", "jinja2", "tree_sitter", "re2", "numpy"}
    assert '"error"' not in output
    assert heavy & set(output.splitlines()[-1].split()) == set()


def test_a_path_with_letters_that_the_terminal_lacks_is_no_crash(tmp_path):
    store, windows = tmp_path / "日本" / "store.duckdb", os.environ | {"PYTHONIOENCODING": "cp1252"}
    log = Log().bash("tix list").write(tmp_path / "a.jsonl")
    for words, status in ((["report", "tix"], 4), (["ingest", log], 0), (["report"], 0)):
        ran = finish(start(*words, "--db", store, env=windows, encoding="cp1252"))
        assert (ran.status, "Traceback" in ran.err) == (status, False)
        assert r"\u65e5\u672c" in ran.out + ran.err
