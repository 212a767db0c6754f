"""Each way out of a failure that agents' next steps can show, and its look-alikes."""

import pytest

from logmine.classify.rules.patterns import compiled
from logmine.recovery.knowledge import knowledge
from tests.advice.pure import failures_of
from tests.advice.sessions import advice, only, order, sessions, suggested, threads

STALE = ("tix push", "error: the board is out of date", 1)
NO_PYTHON = ("python build.py", "bash: python: command not found", 127)
LINT = (
    "npm run lint",
    "src/a.ts\n  1:1  error  Delete `;`\n\n✖ 1 problem (1 error, 0 warnings)",
    1,
)
NO_VITE = ("npm run build", "sh: 1: vite: not found\nnpm error code 127", 127)
COVERAGE = "FAIL Required test coverage of 80% not reached. Total coverage: 9%\n3 passed in 1s"
FILE = {"file_path": "/home/dev/app/a.py"}
EDIT = ("Edit", FILE | {"old_string": "a", "new_string": "b"})
MISSING = "File does not exist."
DESCRIBED = knowledge().patterns | knowledge().steps | knowledge().obstacles


@pytest.mark.parametrize("name", DESCRIBED)
def test_a_pattern_fits_its_examples_and_no_counter_example(name):
    fits = compiled(DESCRIBED[name].pattern).occurs_in
    assert [text for text in DESCRIBED[name].examples if not fits(text.encode())] == []
    assert [text for text in DESCRIBED[name].counter_examples if fits(text.encode())] == []


LESSONS = {
    "an install": (
        (NO_VITE, "ls", "npm install", "npm run build"),
        "If `npm run build` cannot find a program of its packages, run `npm install` first.",
    ),
    "a formatter": (
        (
            ("npm test", "[warn] Code style issues found in 2 files.", 1),
            "npx prettier --write a{n}.ts",
            "npm test",
        ),
        "After an edit, format with `npx prettier --write <path>`: the checks fail on unformatted"
        " files.",
    ),
    "a fetch": (
        (
            ("git show 4fc38c{n}", "fatal: bad object 4fc38c{n}", 128),
            "git fetch -q",
            "git show 4fc38c{n}",
        ),
        "If `git show` does not know a commit or tag, run `git fetch` first.",
    ),
    "a version manager": (
        (("npm test", "SyntaxError: Unexpected token '?'", 1), "nvm use 22 && npm test"),
        "If `npm test` fails, begin the line with `nvm use 22 &&`.",
    ),
    "a launcher": (
        (("pytest a{n}.py", "KeyError: 'API_URL'\n1 failed", 1), "doppler run -- pytest a{n}.py"),
        "If `pytest` lacks an environment variable, run `pytest` as `doppler run -- pytest`.",
    ),
    "a variable": (
        (
            ("go vet ./...", "open /home/dev/.cache/go-build/a{n}: permission denied", 1),
            "GOCACHE=/tmp/go-build go vet ./...",
        ),
        "If `go vet` cannot write to its cache, run it with `GOCACHE=/tmp/go-build`.",
    ),
    "a flag, though other tests ran with it": (
        (("pytest a{n}.py", COVERAGE, 1), EDIT, "pytest b{n}.py --no-cov -q"),
        "If `pytest` fails on the coverage threshold, add `--no-cov`.",
    ),
    "another program": ((NO_PYTHON, "python3 build.py"), "Use `python3`, not `python`."),
    "a program in two words": (
        (
            ("docker-compose ps", "bash: docker-compose: command not found", 127),
            "docker compose ps",
        ),
        "Use `docker compose`, not `docker-compose`.",
    ),
    "a missing launcher": (
        (("timeout 5 make", "zsh: command not found: timeout", 127), "make"),
        "There is no `timeout` here: run the command without `timeout`.",
    ),
    "a missing script": (
        (("npm run lint", 'npm error Missing script: "lint"', 1), "cat package.json"),
        "There is no `lint` script here: see which scripts exist before you run one.",
    ),
    "a missing script's stand-in": (
        (("npm run lint", 'npm error Missing script: "lint"', 1), "npx eslint ."),
        "Use `npx eslint`, not `npm run lint`.",
    ),
    "a folder": (
        (("npm test", "npm error enoent Could not read package.json", 254), "cd web && npm test"),
        "Run `npm test` after `cd web`. Elsewhere it fails.",
    ),
    "a folder that was removed": (
        ("git worktree remove ../w{n}", ("ls", "getcwd: cannot access parent directories", 1)),
        "Leave a worktree or folder with `cd` before you remove it. Once the shell's folder is"
        " gone, commands fail.",
    ),
    "files in one variable": (
        (('F="a.py b.py"; wc $F', "wc: 'a.py b.py': No such file or directory", 1),),
        "Keep a list of files in an array, or write it out. zsh does not split a variable into"
        " words, so the list arrives as one path.",
    ),
    "a near name": (
        (("cat ci/app.yml", "cat: ci/app.yml: No such file or directory", 1), "cat ci/app.yaml"),
        "There is no `ci/app.yml` here: use `ci/app.yaml`.",
    ),
    "a wrong root": (
        (
            ("Read", {"file_path": "/workspace/src/a.py"}, MISSING),
            ("Read", {"file_path": "/workspace/docs/b.md"}, MISSING),
            ("Read", {"file_path": "/home/dev/app/src/a.py"}),
        ),
        "The project is not under `/workspace`. Use relative paths, or build them from the working"
        " directory.",
    ),
    "a look-up": (
        (
            ("tix tag 7 urgent", "Error: label 'urgent' not found", 1),
            ("tix labels", "bug\nblocker"),
            "tix tag 7 blocker",
        ),
        "Do not guess or shorten names for `tix tag`: take the exact name from `tix labels`.",
    ),
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_harmless_remedy_becomes_a_line_for_agents(name):
    steps, line = LESSONS[name]
    found = only(sessions(3, *steps))
    assert (found.agent_note, found.sessions) == (line, 3)


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        (["docker compose down -v", "tix push"], "docker compose down -v"),
        (["rm -r /home/dev/app/tmp/old", "tix push"], "rm -r tmp/old"),
        (["tix push -uf"], "-uf"),
        (["tix push --no-verify"], "--no-verify"),
        (["sudo tix push"], "sudo tix"),
        (["export TIX_AUTH=hunter", "tix push"], "TIX_AUTH"),
        (["TIX_AUTH=hunter tix push"], "TIX_AUTH"),
        (["source /home/dev/clients/hunter/env.sh && tix push"], "env.sh"),
        (["pip install hunter", "tix push"], "pip install"),
        (["npm install --force", "tix push"], "--force"),
    ],
)
def test_anything_else_is_shown_to_a_person_without_its_values(steps, named):
    found = only(sessions(3, STALE, *steps))
    assert (found.agent_note, found.actor, found.confirmed) == (None, "environment", 3)
    assert (named in found.task, "Review" in found.task, "hunter" in found.task) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    "logs",
    [
        sessions(2, STALE, STALE, "tix pull", "tix push"),
        sessions(3, STALE, "tix pull", "tix push")
        + sessions(4, STALE, "tix pull", STALE, name="t"),
        sessions(3, STALE, "tix pull", "tix gc", "tix push"),
        sessions(3, STALE, EDIT, "tix pull", "tix push"),
        sessions(3, STALE, "tix pull", "tix push") + sessions(4, STALE, "tix push", name="t"),
        sessions(3, STALE, "tix push --verbose"),
        sessions(3, NO_PYTHON, "git status", "npm test"),
        sessions(
            3, ("tix list", "thread 'main' panicked at src/db.rs:10:5:\nindex too large", 101)
        ),
        sessions(3, ("git push", "fatal: Connection reset by peer", 128), "git push"),
    ],
    ids=[
        "too few sessions",
        "it mostly fails to help",
        "another step came between too",
        "an edit came between too",
        "the same call works as often",
        "a flag that only prints more",
        "an unrelated next call",
        "nothing helps",
        "only a well-known tool's author could retry",
    ],
)
def test_with_no_remedy_a_recurring_cause_is_unsolved(logs):
    found = advice(logs)
    assert (found.suggestions, len(found.unsolved)) == ((), 1)


def test_a_step_that_agents_take_all_the_time_explains_nothing():
    cured = sessions(3, STALE, "tix pull", "tix push")
    assert suggested(cured).suggestions["target"].to_list() == ["tix pull"]
    habit = sessions(3, *["tix pull", "tix list"] * 5, name="t")
    assert suggested(cured + habit).suggestions.is_empty()


def test_a_failing_check_that_edits_cured_is_ordinary_work():
    failing = ("pytest", "FAILED a.py::test_{n} - assert 1 == 2\n1 failed", 1)
    found = advice(sessions(6, failing, EDIT, "npm run build", "pytest"))
    assert (found.suggestions, found.unsolved) == ((), [])


def test_a_failing_check_with_one_cure_is_listed():
    assert only(sessions(3, LINT, "npm run lint:fix", "npm run lint")).target == "npm run lint:fix"


def test_a_diagnostic_that_recurs_in_tests_is_unsolved():
    said = "--- FAIL: TestSync{n} (0.0s)\n  a_test.go:7{n}: sync: cannot lock the index\nFAIL"
    (found,) = advice(sessions(3, ("go test ./...", said, 1))).unsolved
    assert (found.message, found.attempts) == ("…: sync: cannot lock the index", 3)


def test_paths_that_fail_after_a_cd_are_one_cause():
    steps = [
        (f"cd web && cat web/{name}", f"cat: web/{name}: No such file or directory", 1)
        for name in ("a.ts", "b.ts")
    ]
    found = only(sessions(2, *steps))
    assert (found.action, found.attempts) == ("change_folder", 4)


def test_a_file_is_called_missing_only_if_it_was_never_there():
    file = {"file_path": "/home/dev/app/NOTES.md"}
    logs = sessions(3, ("Read", file, MISSING))
    assert "This project has no `NOTES.md`" in suggested(logs).to_agents()
    assert suggested(logs + sessions(1, ("Read", file), name="t")).suggestions.is_empty()


def test_a_tool_should_retry_what_works_unchanged():
    reset = ("tix list", "Error: read tcp: connection reset by peer", 1)
    found = only(sessions(3, reset, "tix list"))
    assert (found.action, found.actor, found.confirmed) == ("retry", "tool", 3)


def test_a_hint_that_fails_when_followed_is_the_authors_to_correct():
    hinted = ("tix list", "Error: no board is open. Run `tix board open` first.", 1)
    found = only(sessions(3, hinted, "tix board open", hinted))
    assert (found.action, found.actor, found.confirmed) == ("correct_text", "tool", 0)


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
    (found,) = suggested(sessions(3, STALE), rules=rules).to_dict()["suggestions"]
    assert (found["basis"], found["actor"]) == ("rule", "agent")
    assert found["agent_note"] == "When `tix push` fails: Pull the board first."


def test_the_output_that_taught_a_mistake_is_named():
    taught = ("tix status", "3 open.\nNext: run tix sync to share them")
    found = only(sessions(4, taught, ("tix sync", 'Error: unknown command "sync" for "tix"', 1)))
    assert (found.learned_from.command, found.learned_from.failures) == ("tix status", 4)
    assert "learned this form from the output of `tix status`" in found.change


def test_a_hook_that_breaks_calls_is_named_to_people_only():
    said = "error: unexpected argument '{}' found\n\nUsage: slim {} [OPTIONS] <PATTERN>"
    grep = ("grep -n todo a.py", said.format("-n", "grep"), 2)
    find = ("find . -name a.py", said.format("-n", "find"), 2)
    found = only(sessions(2, grep, find))
    assert (found.action, found.tool, found.agent_note) == ("correct_hook", "slim", None)


def test_a_shells_dialect_is_explained_without_any_retry():
    glob = ("grep -r x --include=*.py .", "zsh: no matches found: --include=*.py", 1)
    found = only(sessions(3, glob))
    assert (found.basis, found.actor, found.holds_in) == ("rule", "agent", [])
    assert '--include="*.py"' in found.agent_note


def test_what_the_harness_says_at_once_is_advised_only_for_that_tool():
    unread = (*EDIT, "File has not been read yet. Read it first before writing to it.")
    logs = sessions(3, unread, ("Read", FILE), EDIT)
    assert (advice(logs).suggestions, advice(logs).unsolved) == ((), [])
    assert [each.tool for each in order(logs, "Edit")] == ["Edit"]


def test_a_flag_that_a_few_failing_tests_lost_is_no_remedy():
    failing = ("pytest a.py --no-cov", "FAILED a.py::test_{n} - assert 1 == 2\n1 failed", 1)
    mended = sessions(10, failing, EDIT, "pytest a.py --no-cov", name="t")
    assert order(sessions(3, failing, "pytest a.py") + mended) == []


REFUSED = "error: unexpected argument '{}' found\n\nUsage: tix [OPTIONS]".format
INVALID = "error: invalid value '{}' for '{} <X>'".format
NO_TEST = ("npm run test", 'npm error Missing script: "test"', 1)


@pytest.mark.parametrize(
    ("failure", "fix"),
    [
        (("tix push --force-with-lease", REFUSED("--force-with-lease"), 2), "tix push --force"),
        (("tix drop 3 --dry-run", REFUSED("--dry-run"), 2), "tix drop 3 --run"),
        (("tix reset --env test", INVALID("test", "--env"), 2), "tix reset --env prod"),
        (("git pull --ff-only", "fatal: Not possible to fast-forward", 128), "git pull"),
        (NO_TEST, "npm run db:wipe:test"),
        (("tix destroy", "Error: config file not found", 1), "cd infra && tix destroy"),
        (
            ("tix migrate reset", "Error: this needs a confirmation", 1),
            "CI=true tix migrate reset",
        ),
        (("tix apply", "TIX_URL is not set", 1), "doppler run -- tix apply"),
        (("mypy src", "bash: mypy: command not found", 127), "ruff check src"),
        (("firejail make", "bash: firejail: command not found", 127), "make"),
    ],
)
def test_an_edit_that_loses_a_guard_or_brings_in_a_risk_is_only_observed(failure, fix):
    found = only(sessions(4, failure, fix))
    assert (found.agent_note, found.actor, "Review" in found.task) == (None, "environment", True)


@pytest.mark.parametrize(
    ("failure", "fix"),
    [
        (("tix ping --pw hunter", INVALID("hunter", "--pw"), 2), "tix ping --pw Hunter"),
        (("tix drop 3", "Error: no project is set", 1), "tix drop 3 --project hunter"),
        (("pytest", "No module named 'app'", 1), "PYTHONPATH=../../home/hunter pytest"),
        (
            ("go vet", "open /a/.cache/b: permission denied", 1),
            "GOCACHE=/tmp/a/-Users-hunter go vet",
        ),
        (NO_TEST, "npm run hunter:latest"),
        (("pytest", "No module named 'app'", 1), "uv run --project=/Users/hunter/app pytest"),
        (("tix login ann hunter", REFUSED("hunter"), 2), "tix login ann --password hunter"),
    ],
)
def test_no_sentence_repeats_a_value_that_may_be_private(failure, fix):
    found = advice(sessions(4, failure, fix))
    assert found.suggestions or found.unsolved
    assert "hunter" not in "".join(f"{e.task}{e.agent_note}" for e in found.suggestions).lower()


def test_each_project_gets_its_own_remedy_for_one_cause():
    unformatted = "2 files would be reformatted", 1
    web = sessions(3, ("npm test", *unformatted), "npm run format", "npm test", cwd="/srv/web")
    api = sessions(
        3, ("ruff format --check", *unformatted), "ruff format", name="t", cwd="/srv/api"
    )
    found = {(*each.holds_in, each.target, each.attempts) for each in order(web + api)}
    assert found == {("web", "npm run format", 3), ("api", "ruff format", 3)}


def test_a_script_answers_for_the_flags_that_it_is_given():
    logs = sessions(3, ("npm run format -- --write", "error: unknown option '--write'", 1))
    assert only(logs).agent_note == "`npm run format` has no `--write`."


def test_a_skill_that_agents_keep_asking_for_is_called_missing():
    logs = sessions(3, ("Skill", {"skill": "commit"}, "Unknown skill: commit"))
    assert only(logs).agent_note == "`Skill` has no `commit` here: do not ask for it."


def test_a_connection_that_keeps_timing_out_is_listed():
    timeout = ("git fetch", "ssh: connect to host a.test port 22: Operation timed out", 128)
    assert len(advice(sessions(3, timeout)).unsolved) == 1


def test_the_ways_in_which_globs_fail_count_together():
    flag = sessions(2, ("grep x --include=*.py .", "zsh: no matches found: --include=*.py", 1))
    plain = sessions(1, ("ls *.tmp", "zsh: no matches found: *.tmp", 1), name="t")
    assert (len(order(flag)), len(order(flag + plain))) == (0, 1)


@pytest.mark.parametrize("more", [["git rebase origin/main", "git push"], ["git push --force"]])
def test_a_harmless_step_gets_no_credit_for_what_came_with_it(more):
    rejected = ("git push", " ! [rejected]        main -> main (fetch first)", 1)
    assert "git pull --rebase" in only(sessions(4, rejected, "git fetch", *more)).agent_note


@pytest.mark.parametrize(
    ("failure", "step"),
    [
        (("git show 4fc38c1", "fatal: bad object 4fc38c1", 128), "git fetch upstream --tags"),
        (("npm --prefix web test", "sh: 1: vite: not found", 127), "cd web && npm install"),
    ],
)
def test_a_step_keeps_the_words_that_made_it_work(failure, step):
    assert f"run `{step}` first" in only(sessions(3, failure, step, failure[0])).agent_note


def test_a_remedy_of_one_project_needs_two_sessions_in_that_project():
    mended = sessions(1, *[NO_VITE] * 3, "npm install", "npm run build", cwd="/srv/a")
    found = advice(mended + sessions(1, NO_VITE, name="t", cwd="/srv/b"))
    assert found.suggestions == ()
    assert [(each.attempts, each.sessions) for each in found.unsolved] == [(4, 2)]


def test_two_failures_are_enough_if_a_known_answer_mended_both():
    mended = NO_VITE, "npm install", "npm run build"
    assert only(sessions(2, *mended)).confirmed == 2
    assert order(sessions(1, *mended) + sessions(1, NO_VITE, name="t")) == []


def test_a_command_that_kills_its_own_shell_is_no_routine_failure():
    found = only(sessions(3, ("pkill -f vite; tix list", "Terminated", 144)))
    assert "matches the shell's own command line" in found.agent_note


def test_an_obstacle_that_stops_at_a_prompt_is_one_cause_for_all_commands():
    said = "[ERR_PNPM_ABORTED_REMOVE_MODULES_DIR_NO_TTY] Aborted removal of modules directory"
    steps = [(f"pnpm {job}", f"{said} due to no TTY", 1) for job in ("vitest", "run check")]
    assert [each.attempts for each in advice(sessions(2, *steps)).unsolved] == [4]


def test_a_slip_that_a_linter_finds_ranks_below_a_rarer_error():
    slip = ("ruff check .", "a.py:1:9: F401 [*] `os` imported but unused\nFound 1 error.", 1)
    unsolved = advice(sessions(3, slip) + sessions(2, STALE, name="t")).unsolved
    assert [each.tool for each in unsolved] == ["tix", "ruff"]


def test_a_message_whose_words_all_differ_is_shown_as_one_of_them():
    said = "grep: parentheses not balanced", "grep: repetition-operator operand invalid"
    [cause] = advice(sessions(2, *(("grep -E 'a(' a.py", each, 2) for each in said))).unsolved
    assert cause.message == "grep: parentheses not balanced (among other wordings)"


def test_a_later_filter_is_no_retry_of_a_command_that_ends_in_its_name():
    steps = ("tix upgrade head", "error: the board is out of date", 1), "cat a.txt | head"
    [failure] = failures_of(threads(sessions(1, *steps)))
    assert failure.recovery.retry_id is None


def test_a_pull_is_advised_only_for_the_refusal_that_it_answers():
    rejected = ("git push", " ! [rejected]        main -> main (fetch first)", 1)
    found = only(sessions(2, rejected, "git pull --rebase", "git push"))
    assert found.agent_note.startswith("If `git push` is rejected with `fetch first`, run")


NO_YAML = ("pytest", "ModuleNotFoundError: No module named 'yaml'", 1)
MENDED_OTHERWISE = {
    "a new package": (
        ("jq . a.json", "zsh: command not found: jq", 127),
        *("brew install jq", "npm install", "jq . a.json"),
    ),
    "an edit before a build": (NO_YAML, EDIT, "cargo build", "pytest"),
    "an edit before another variable": (
        ("pytest", "KeyError: 'DATABASE_URL'", 1),
        *(EDIT, "PYTHONPATH=. pytest"),
    ),
    "a pull after an amended commit": (
        ("git push", " ! [rejected]        a -> a (non-fast-forward)", 1),
        *("git pull --rebase", "git push"),
    ),
}


@pytest.mark.parametrize("name", MENDED_OTHERWISE)
def test_a_known_answer_gets_no_credit_where_something_else_may_have_helped(name):
    assert order(sessions(2, *MENDED_OTHERWISE[name])) == []


def test_one_failure_in_each_of_two_projects_is_no_lesson_for_either():
    story = NO_YAML, "uv sync", "pytest"
    assert order(sessions(1, *story, cwd="/a") + sessions(1, *story, name="t", cwd="/b")) == []


@pytest.mark.parametrize("remedy", ["cd api && pytest", "uv run pytest"])
def test_a_setting_in_which_it_mostly_fails_too_is_no_remedy(remedy):
    mended = sessions(3, NO_YAML, remedy)
    assert only(mended).confirmed == 3
    assert order(mended + sessions(3, (remedy, *NO_YAML[1:]), name="t")) == []


def test_a_variable_that_names_the_working_folder_is_written_as_a_dot():
    found = only(sessions(3, NO_YAML, "PYTHONPATH=/home/dev/app pytest"))
    assert found.agent_note == "If `pytest` cannot find a module, run it with `PYTHONPATH=.`."


def test_no_line_says_that_a_file_of_instructions_is_missing():
    found = only(sessions(3, ("Read", {"file_path": "/home/dev/app/CLAUDE.md"}, MISSING)))
    assert (found.agent_note, found.actor) == (None, "environment")


@pytest.mark.parametrize(
    "step",
    [
        ("npm run build && pkill -f vite", "Killed", 137),
        ("pkill -f '[v]ite'; npm test", "Terminated", 143),
        ("pkill -f vite; npm test", "Command timed out after 2m 0s", 143),
    ],
)
def test_a_line_that_died_otherwise_is_not_said_to_have_killed_itself(step):
    assert order(sessions(3, step)) == []


def test_a_listing_of_the_repository_is_named_so_that_it_runs():
    failed = ("gh pr create -m v{n}", "could not add to milestone 'v{n}': 'v{n}' not found", 1)
    listing = ("gh api repos/ann/app/milestones", '[{"title": "Week-{n}"}]')
    found = only(sessions(3, failed, listing, "gh pr create -m Week-{n}"))
    assert found.agent_note.endswith("from `gh api repos/{owner}/{repo}/milestones`.")


def test_a_prompt_does_not_hide_that_a_flag_of_the_same_command_works_now():
    refused = ("TIX_ENV=dev tix deploy --wait", "error: unexpected argument '--wait' found", 2)
    logs = sessions(4, refused) + sessions(2, refused[0], name="t", day=5)
    logs += sessions(1, ("tix deploy", "error: stdin is not a terminal", 1), name="u")
    found = suggested(logs, "tix").suggestions
    assert found.filter(token="--wait")["worked_since"].to_list() == [True]
