"""The sample logs give the figures of their README, through the whole pipeline."""

import subprocess
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest

from logmine.analysis.advice import advise
from logmine.analysis.changes import failures_of, find_changes
from logmine.analysis.operations import operation_of
from logmine.ingestion.run import update_store
from logmine.store.queries import load_uses
from logmine.store.snapshot import open_snapshot

SAMPLES = Path(__file__).parent.parent / "sample_logs"
FIX = datetime.fromisoformat("2026-04-29T19:22:30+02:00")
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


def generate(folder, *options):
    subprocess.run([sys.executable, SAMPLES / "generate.py", folder, *options], check=True)


def months_of(tool, logs, folder):
    summary = update_store(folder / "store.duckdb", [str(logs)], None)
    assert (summary.skipped_lines, summary.warnings) == (0, [])
    with open_snapshot(folder / "store.duckdb") as connection:
        uses = load_uses(connection, tool)
    assert all(abs(use.started_at - FIX).total_seconds() > 26 * 3600 for use in uses)
    return (
        [use for use in uses if use.started_at < FIX],
        [use for use in uses if use.started_at > FIX],
    )


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    return months_of("lql", SAMPLES / "projects", tmp_path_factory.mktemp("samples"))


def totals(uses):
    ran = [use for use in uses if use.ran]
    return len(ran), sum(use.failed for use in ran), len({use.session for use in ran})


def changes(uses):
    suggestions = advise(uses).suggestions
    return {(s.action, s.subcommand, s.token, s.target, s.attempts) for s in suggestions}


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


def test_the_month_before_has_the_published_counts(months):
    before, _ = months
    assert totals(before) == (1324, 210, 200)
    errors = [use for use in before if use.failed]
    assert Counter(use.category for use in errors) == {
        "interface": 126,
        "logic": 20 + 21,
        "api": 18,
        "auth": 7,
        "shell": 15,
        "other": 3,
    }
    assert sum("--label" in use.argv for use in errors if use.category == "logic") == 20
    assert advise(before).tolerance.share == 0.6


def test_cancelled_calls_come_on_top_and_some_errors_are_masked(months):
    before, _ = months
    assert {(use.outcome, use.kind) for use in before if not use.ran} == {("not_run", "parallel")}
    assert any(use.masked for use in before)
    assert any(use.subagent_id for use in before)


def test_the_suggestions_are_the_authors_changes_and_nothing_else(months):
    assert changes(months[0]) == CHANGES


def test_the_candidates_are_what_was_tried_more_than_three_times(months):
    assert {each.token: each.attempts for each in advise(months[0]).candidates} == {
        "--team": 15,
        "--comments": 14,
        "<id>": 12,
        "--title": 8,
        "show": 4,
    }


def test_the_name_of_the_cli_makes_no_difference(tmp_path):
    generate(tmp_path / "logs", "--name", "track-it")
    before, _ = months_of("track-it", tmp_path / "logs", tmp_path)
    assert totals(before) == (1324, 210, 200)
    assert changes(before) == CHANGES


def test_the_month_after_shows_what_became_of_each_operation(months):
    before, after = months
    assert totals(after) == (1291, 92, 196)
    status = {
        (each.subcommand, each.token): each.status
        for each in find_changes(failures_of(before), failures_of(after), after)
    }
    made = {change[1:3] for change in CHANGES} - {("comment", "--body")}
    conflicts = {
        (use.subcommand, operation_of(use).token)
        for use in before
        if use.kind == "conflicting_flags"
    }

    def having(wanted):
        return {operation for operation in status if status[operation] == wanted}

    assert having("fixed") == made
    assert having("persisting") == {("list", "--assignee"), *conflicts}
    assert having("new") == {("view", "--attachments")}
    assert ("comment", "--body") in having("untried")
    suggestions = advise(before + after).suggestions
    assert {(each.subcommand, each.token) for each in suggestions if each.worked_since} == made
