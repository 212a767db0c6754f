"""Each way out of a failure that agents' next steps can show, and its look-alikes."""

import pytest

from logmine.analysis.remedies.knowledge import reads_as, tables
from tests.analysis.sessions import only, order, sessions

STALE = ("tix push", "error: the board is out of date", 1)
NO_PYTHON = ("python build.py", "bash: python: command not found", 127)
LINT = (
    "npm run lint",
    "src/a.ts\n  1:1  error  Delete `;`\n\n✖ 1 problem (1 error, 0 warnings)",
    1,
)
FILE = {"file_path": "/home/dev/app/a.py"}
EDIT = ("Edit", FILE | {"old_string": "a", "new_string": "b"})


@pytest.mark.parametrize("name", tables()["patterns"])
def test_a_pattern_fits_its_examples_and_no_counter_example(name):
    pattern = tables()["patterns"][name]
    assert [text for text in pattern["examples"] if not reads_as(name, text)] == []
    assert [text for text in pattern["counter_examples"] if reads_as(name, text)] == []


def test_a_step_before_the_same_call_works_is_the_remedy():
    found = only(sessions(3, STALE, "ls", "tix pull --merge", "tix push"))
    assert (found.action, found.target, found.actor) == ("prepare", "tix pull --merge", "agent")
    assert (found.basis, found.confirmed, found.tried, len(found.calls)) == ("retry", 3, 3, 3)


def test_a_step_that_mostly_fails_to_help_is_no_remedy():
    helped = sessions(2, STALE, "tix pull", "tix push")
    did_not = sessions(3, STALE, "tix pull", STALE, name="t")
    assert [each.action for each in order(helped + did_not)] == ["investigate"]


def test_a_step_with_another_tool_counts():
    unread = (*EDIT, "File has not been read yet. Read it first before writing to it.")
    found = only(sessions(3, unread, ("Read", FILE), EDIT))
    assert (found.tool, found.target, found.confirmed) == ("Edit", "Read", 3)


def test_a_failing_check_with_one_cure_is_listed():
    found = only(sessions(3, LINT, "npm run lint:fix", "npm run lint"))
    assert found.change.startswith("Run `npm run lint:fix` before `npm run lint`.")


def test_a_failing_check_that_edits_cured_is_ordinary_work():
    assert order(sessions(6, LINT, EDIT, "npm run build", "npm run lint")) == []


@pytest.mark.parametrize("cure", ["tix push --force", "tix push --no-verify", "sudo tix push"])
def test_a_way_round_a_safeguard_is_never_advised(cure):
    found = only(sessions(4, STALE, cure))
    assert (found.action, found.agent_note) == ("investigate", None)


def test_a_flag_that_the_retry_added_is_the_remedy():
    found = only(sessions(3, STALE, "tix push --merge"))
    assert (found.action, found.target) == ("add", "--merge")


def test_a_missing_program_gets_the_one_that_did_its_job():
    found = only(sessions(2, NO_PYTHON, "python3 build.py"))
    assert (found.tool, found.actor) == ("python", "environment")
    assert found.change.startswith("`python` is not found: use `python3`.")


def test_an_unrelated_next_call_is_no_substitute():
    found = only(sessions(3, NO_PYTHON, "git status", "npm test"))
    assert (found.action, found.target) == ("investigate", None)


def test_a_call_that_works_in_another_folder_blames_the_folder():
    missing = ("cat src/a.ts", "cat: src/a.ts: No such file or directory", 1)
    assert only(sessions(2, missing, "cd web && cat src/a.ts")).action == "change_folder"


def test_a_missing_path_gets_the_near_name_that_existed():
    missing = ("cat ci/config.yml", "cat: ci/config.yml: No such file or directory", 1)
    found = only(sessions(2, missing, "ls ci", "cat ci/config.yaml"))
    assert (found.action, found.target) == ("correct_path", "ci/config.yaml")


def test_a_guessed_name_is_to_be_looked_up():
    guess = ("tix tag 7 urgent", "Error: label 'urgent' not found", 1)
    found = only(sessions(2, guess, ("tix labels", "bug\nblocker"), "tix tag 7 blocker"))
    assert (found.action, found.target) == ("look_up", "tix labels")


def test_a_tool_should_retry_what_works_unchanged():
    reset = ("tix list", "Error: read tcp: connection reset by peer", 1)
    found = only(sessions(3, reset, "tix list"))
    assert (found.action, found.actor, found.confirmed) == ("retry", "tool", 3)


def test_a_hint_that_worked_is_passed_on():
    hinted = ("tix list", "Error: no board is open. Run `tix board open` first.", 1)
    found = only(sessions(2, hinted, "tix board open", "tix list"))
    assert (found.target, found.basis) == ("tix board open", "retry")


def test_a_hint_that_fails_when_followed_is_the_authors_to_correct():
    hinted = ("tix list", "Error: no board is open. Run `tix board open` first.", 1)
    found = only(sessions(2, hinted, "tix board open", hinted))
    assert (found.action, found.actor, found.confirmed) == ("correct_text", "tool", 0)


def test_a_crash_that_persists_is_the_tools_own_fault():
    panic = ("tix list", "thread 'main' panicked at src/db.rs:10:5:\nindex out of bounds", 101)
    found = only(sessions(2, panic))
    assert (found.action, found.actor, found.basis) == ("investigate", "tool", "message")


def test_a_users_rule_can_carry_a_remedy(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("""
        [[rule]]
        id = "tix.stale"
        category = "logic"
        kind = "wrong_state"
        pattern = "the board is out of date"
        examples = ["error: the board is out of date"]
        remedy = "Pull the board first."
        actor = "agent"
    """)
    [found] = order(sessions(2, STALE), rules=rules)
    assert (found.basis, found.actor, found.agent_note) == ("rule", "agent", None)
    assert "Pull the board first." in found.change


def test_the_output_that_taught_a_mistake_is_named():
    taught = ("tix status", "3 open.\nNext: run tix sync to share them")
    found = only(sessions(4, taught, ("tix sync", 'Error: unknown command "sync" for "tix"', 1)))
    assert (found.learned_from["command"], found.learned_from["failures"]) == ("tix status", 4)
    assert "learned this form from the output of `tix status`" in found.change


def test_a_hook_that_breaks_calls_is_named_to_people_only():
    said = "error: unexpected argument '{}' found\n\nUsage: slim {} [OPTIONS] <PATTERN>"
    grep = ("grep -n todo a.py", said.format("-n", "grep"), 2)
    find = ("find . -name a.py", said.format("-n", "find"), 2)
    found = only(sessions(1, grep, find))
    assert (found.action, found.tool, found.actor) == ("correct_hook", "slim", "environment")
    assert "`grep` or `find`" in found.task
    assert ("slim" in found.change, "slim" in found.task) == (True, False)


def test_a_shells_dialect_is_explained_without_any_retry():
    found = only(
        sessions(2, ("grep -r x --include=*.py .", "zsh: no matches found: --include=*.py", 1))
    )
    assert (found.basis, found.actor) == ("rule", "agent")
    assert '--include="*.py"' in found.change


def test_a_missing_skill_is_named_with_its_substitute():
    missing = ("Skill", {"skill": "commit"}, "Unknown skill: commit")
    found = only(sessions(2, missing, "git commit -m done"))
    assert found.agent_note == "If `Skill commit` fails (not found), use `git commit` instead."
