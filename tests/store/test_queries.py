"""Which calls a report counts, and for which tool."""

import json
from datetime import timedelta

import pytest

import logmine
from tests.builder import START, Log
from tests.readers.logs import opencode_export, opencode_part


@pytest.fixture
def report(tmp_path, db):
    def ingest_and_report(log, tool, **options):
        logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
        return logmine.report(tool, db=db, **options)

    return ingest_and_report


@pytest.mark.parametrize(
    ("command", "output", "calls", "errors", "not_run"),
    [
        ("cd gone && tix list", "bash: cd: gone: No such file or directory", 0, 0, 1),
        ("tix list | jq '.['", "jq: error: syntax error, unexpected end of file", 1, 0, 0),
        ("tix comment X 'it's'", "bash: unexpected EOF while looking for matching `''", 1, 1, 0),
        ("tix list && tix show 1", "error: unrecognized subcommand 'show'", 1, 1, 0),
    ],
)
def test_a_call_counts_once_and_is_an_error_only_for_the_program_to_blame(
    report, command, output, calls, errors, not_run
):
    found = report(Log().bash(command, output, exit=2), "tix")
    assert (found.calls, found.errors, found.not_run) == (calls, errors, not_run)


def test_each_row_of_the_ranking_equals_that_tools_report(sample_store):
    ranking = logmine.report(db=sample_store).to_dict()["tools"]
    assert len(ranking) > 2
    for row in ranking:
        own = logmine.report(row["tool"], db=sample_store).to_dict()
        assert all(own[key] == row[key] for key in row.keys() & own.keys())


def test_a_tool_that_is_a_shell_for_any_agent_has_no_row_of_its_own(report, tmp_path, db):
    (tmp_path / "opencode.json").write_text(json.dumps(opencode_export(opencode_part())))
    logmine.ingest(tmp_path / "opencode.json", db=db)
    log = Log().bash("ls")
    call = log.next_id()
    log.request(call, "bash", {}).result(call, "No such tool available: bash", error=True)
    assert sorted(report(log, None).tools["tool"]) == ["ls", "tool"]


def test_a_server_is_its_tools_together(report):
    log = Log()
    for name in ("mcp__linear__get", "mcp__linear__list", "mcp__linear2__get"):
        call = log.next_id()
        log.request(call, name, {"id": 1}).result(call, "{}")
    for server in ("linear", "mcp__linear", "mcp__linear__*"):
        assert sorted(report(log, server).subcommands["name"]) == ["get", "list"]
    assert report(log, "mcp__linear__get").calls == 1


def test_a_program_may_be_named_by_its_path(report):
    assert report(Log().bash("./bin/tix list"), "./bin/tix").calls == 1


def test_an_unknown_tool_gets_the_nearest_names(report):
    with pytest.raises(logmine.LogmineError, match=r"Did you mean terraform\?"):
        report(Log().bash("terraform plan").bash("ls"), "terrafrom")


def test_a_tool_named_with_its_subcommand_gets_the_tool(report):
    with pytest.raises(logmine.LogmineError, match=r"Did you mean gh\?"):
        report(Log().bash("gh pr view 1"), "gh pr view")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed")
    places = [("/w/app", "opus-4"), ("/w/app/sub", "opus-4-1"), ("/w/app2", "haiku")]
    for day, (cwd, model) in enumerate(places):
        log = Log(f"s{day}", cwd=cwd, start=START + timedelta(days=day))
        for _ in range(2**day):  # so that a sum names its parts
            log.bash("tix list", model=model)
        log.write(folder / f"{day}.jsonl")
    logmine.ingest(folder, db=folder / "db")
    return folder / "db"


@pytest.mark.parametrize(
    ("filters", "calls"),
    [
        ({}, 7),
        ({"project": "/w/app"}, 3),
        ({"project": "/w/app/"}, 3),
        ({"project": ["sub", "app2"]}, 6),
        ({"exclude_project": "/w/app"}, 4),
        ({"project": "/w/app", "exclude_project": "sub"}, 1),
        ({"model": "opus-4"}, 1),
        ({"model": "Opus"}, 3),
        ({"agent": "claude"}, 7),
        ({"since": "2026-03-03T00:00Z"}, 6),
        ({"since": START + timedelta(seconds=1), "until": START + timedelta(days=1, seconds=1)}, 1),
    ],
)
def test_filters(mixed, filters, calls):
    assert logmine.report("tix", db=mixed, **filters).calls == calls
    assert logmine.report(db=mixed, **filters).calls == calls


@pytest.mark.parametrize("name", ["project", "model", "agent"])
def test_a_filter_that_matches_nothing_is_an_error_and_not_a_zero(mixed, name):
    with pytest.raises(logmine.LogmineError, match=f"has the {name} 'nonesuch'. The store has "):
        logmine.report("tix", db=mixed, **{name: "nonesuch"})


def test_an_exclusion_that_excludes_nothing_gets_a_warning(mixed):
    with pytest.warns(UserWarning, match="'apq' to leave out"):
        logmine.report("tix", db=mixed, exclude_project="apq")
