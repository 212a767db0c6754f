"""The sample logs give the figures of their README, through the whole pipeline."""

import subprocess
import sys
from pathlib import Path

import pytest

import logmine
from tests.running import FIX, rows

SAMPLES = Path(__file__).parent.parent / "sample_logs"
BEFORE = {"until": FIX}

# The author's seven changes. The first is two aliases.
CHANGES = {
    ("alias", "", "show", "view", 4),
    ("alias", "", "get", "view", 2),
    ("named_flag", "create", "--title", None, 8),
    ("named_flag", "comment", "--body", None, 1),
    ("reorder", "relate", "<id>", None, 12),
    ("normalize", "relate", "relates", "related", 2),
    ("implement", "update", "--team", None, 15),
    ("implement", "view", "--comments", None, 14),
}
# Flags that lql refuses together. The author left them so.
CONFLICTS = {
    ("combine", "list", "--all", None, 4),
    ("combine", "list", "--json", None, 4),
    ("combine", "search", "--json", None, 4),
}


def generate(folder, *options):
    subprocess.run([sys.executable, SAMPLES / "generate.py", folder, *options], check=True)


def totals(report):
    return report.calls, report.errors, report.sessions


def changes(report):
    columns = "action", "subcommand", "token", "target", "attempts"
    accepting = report.suggestions.filter(category="interface")
    return set(accepting.select(columns).rows())


@pytest.fixture(scope="module")
def before(sample_store):
    return logmine.report("lql", db=sample_store, **BEFORE)


def test_the_committed_logs_are_the_generators_output(tmp_path):
    def files(folder):
        return {
            path.relative_to(folder): path.read_bytes().splitlines()
            for path in (folder / "projects").rglob("*.jsonl")
        }

    generate(tmp_path)
    generated, committed = files(tmp_path), files(SAMPLES)
    assert generated.keys() == committed.keys() != set()
    assert [path for path in generated if generated[path] != committed[path]] == []


def test_the_logs_are_sound_and_no_call_is_near_the_commit(db):
    summary = logmine.ingest(SAMPLES / "projects", db=db)
    assert (summary.skipped_lines, summary.warnings) == (0, [])
    nearest = f"SELECT min(abs(epoch(started_at - TIMESTAMPTZ '{FIX}'))) FROM calls"
    assert rows(db, nearest)[0][0] > 26 * 3600


def test_the_month_before_has_the_published_counts(before, sample_store):
    assert totals(before) == (1324, 210, 200)
    assert before.categories == {
        "interface": 126,
        "logic": 20 + 21,
        "api": 18,
        "auth": 7,
        "shell": 15,
        "other": 3,
    }
    logic = logmine.errors("lql", category="logic", db=sample_store, **BEFORE).calls
    assert logic["command"].str.contains("--label").sum() == 20
    assert before.tolerance.share == 0.6


def test_cancelled_calls_come_on_top_and_some_errors_are_masked(before, sample_store):
    assert before.set_aside.select("outcome", "kind").rows() == [("not_run", "parallel")]
    assert before.masked
    assert rows(sample_store, "SELECT count(subagent_id) FROM calls")[0][0]


def test_the_interface_gets_the_authors_changes_and_its_conflicts_mended(before):
    assert changes(before) == CHANGES | CONFLICTS


def test_the_candidates_are_what_was_tried_more_than_three_times(before):
    assert dict(before.candidates.select("token", "attempts").rows()) == {
        "--team": 15,
        "--comments": 14,
        "<id>": 12,
        "--title": 8,
        "show": 4,
    }


def test_the_name_of_the_cli_makes_no_difference(tmp_path):
    generate(tmp_path, "--name", "track-it")
    before = logmine.report("track-it", logs=tmp_path, **BEFORE)
    assert totals(before) == (1324, 210, 200)
    assert changes(before) == CHANGES | CONFLICTS


def test_the_month_after_shows_what_became_of_each_operation(sample_store):
    comparison = logmine.compare("lql", at=FIX, db=sample_store)
    assert totals(comparison.after) == (1291, 92, 196)
    made = {change[1:3] for change in CHANGES} - {("comment", "--body")}

    def having(**values):
        return set(comparison.changes.filter(**values).select("subcommand", "token").rows())

    assert having(status="fixed") == made
    assert having(status="persisting") == {
        ("list", "--assignee"),
        *having(kind="conflicting_flags"),
    }
    assert having(status="new") == {("view", "--attachments")}
    assert ("comment", "--body") in having(status="untried")
    done = logmine.suggest("lql", db=sample_store).suggestions.filter(worked_since=True)
    assert set(done.select("subcommand", "token").rows()) == made


def test_the_server_is_ranked_with_the_figures_of_its_own_report(sample_store):
    servers = logmine.report(db=sample_store).servers
    assert servers.select("tool", "calls", "errors", "sessions").rows() == [
        ("mcp__desk", 200, 40, 20)
    ]
    report = logmine.report("mcp__desk", db=sample_store)
    assert totals(report) == (200, 40, 20)
    faults = "parameter", "missing", "unknown", "wrong_type", "wrong_value"
    assert report.parameters.select(faults).rows()[:7] == [
        ("ticket_id", 7, 0, 0, 0),
        ("limit", 0, 0, 6, 0),
        ("status", 0, 0, 0, 5),
        ("queue", 4, 0, 0, 0),
        ("assignee", 0, 4, 0, 0),
        ("tags", 0, 0, 3, 0),
        ("subject", 0, 0, 0, 0),
    ]


def test_the_servers_author_is_told_each_change_and_no_other(sample_store):
    report = logmine.report("desk", db=sample_store)
    assert {change for change in changes(report) if change[0] != "investigate"} == {
        ("normalize", "get_ticket", "id", "ticket_id", 7),
        ("normalize", "search_tickets", "limit", "<number>", 6),
        ("normalize", "create_ticket", "tags", "<list>", 3),
        ("normalize", "update_ticket", "status", "on_hold", 5),
        ("default", "create_ticket", "queue", "support", 4),
        ("implement", "update_ticket", "assignee", None, 4),
        ("alias", "", "find_tickets", "search_tickets", 3),
    }


def test_the_servers_audit_asks_for_the_error_flag(sample_store):
    audit = logmine.audit("desk", db=sample_store)
    assert audit.checks.select("promise", "grade", "broken", "examined").rows() == [
        ("flagged_failures", "fail", 6, 37),
        ("no_faults", "mostly", 2, 197),
    ]
    assert "Set isError" in str(audit)
