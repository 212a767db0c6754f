"""The loop: apply a line, dismiss another, and learn what each one did."""

import os
import shlex
import shutil
import stat
from pathlib import Path

import pytest

import logmine
from tests.advice.sessions import sessions, written

NO_PYTHON = ("python a.py", "bash: python: command not found", 127), "python3 a.py"
NO_VITE = ("npm run build", "sh: 1: vite: not found", 127), "npm install", "npm run build"
PANIC = ("tix list", "thread 'main' panicked at src/db.rs:10:5:\nindex out of bounds", 101)
PYTHON, VITE, CRASH = "12d8c53e", "699e5a80", "95559c68"
APPLIED = "2026-03-05"


@pytest.fixture
def project(session_home, monkeypatch):
    """Every test has it at the same path, so that they can share stores."""
    (folder := session_home / "work" / "app").mkdir(parents=True)
    (folder / ".git").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir(folder)
        yield folder
    shutil.rmtree(folder.parent)


def first_sessions(cwd):
    return sessions(6, *NO_VITE, *NO_PYTHON, PANIC, cwd=str(cwd))


@pytest.fixture
def store(project, store_of):
    return lambda *later, cwd=project: store_of(*first_sessions(cwd), *later)


def after(project, count, *steps, name="t", day=10):
    return sessions(count, *steps, name=name, day=day, cwd=str(project))


def states(**options):
    return {each["id"]: each for each in logmine.status(**options).to_dict()["applied"]}


def test_it_shows_the_change_then_makes_it_once_and_takes_it_back(project, store):
    source, file = store(), project / "CLAUDE.md"
    file.write_bytes(b"# App\r\n")
    file.chmod(0o640)
    shown = logmine.apply(db=source)
    assert ("+- Use `python3`, not `python`." in shown.diff, shown.changed) == (True, False)
    assert file.read_bytes() == b"# App\r\n"
    assert set(logmine.apply(db=source, yes=True).lines["id"]) == {PYTHON, VITE}
    once = file.read_bytes().replace(b"Use `python3`", b"Call `python3`")
    file.write_bytes(once)
    assert not logmine.apply(db=source, yes=True).changed
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (once, 0o640)
    logmine.apply(remove=True, yes=True)
    assert file.read_bytes() == b"# App\r\n"


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({}, "CLAUDE.md"),
        ({"AGENTS.md": ""}, "AGENTS.md"),
        ({"AGENTS.md": "", "CLAUDE.md": ""}, "CLAUDE.md"),
        ({"AGENTS.md": "", ".claude/CLAUDE.md": ""}, ".claude/CLAUDE.md"),
        ({"GEMINI.md": ""}, "CLAUDE.md"),
    ],
)
@pytest.mark.filterwarnings("ignore:Claude Code reads AGENTS.md only")
def test_it_picks_the_file_that_the_projects_agent_loads(project, store, files, chosen):
    for name, text in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)
    done = logmine.apply(db=store())
    assert (done.file, done.agents) == (str(project / chosen), ["claude-code"])


@pytest.mark.parametrize(
    ("version", "warns"),
    [("2.1.99", True), ("2.1.99-beta.1", True), ("2.1.277", False), ("", False)],
)
def test_it_warns_if_claude_code_is_too_old_for_agents_md(project, recwarn, version, warns):
    (project / "AGENTS.md").touch()
    calls = sessions(3, *NO_PYTHON, cwd=str(project), version=version)
    logmine.apply(logs=written(project.parent / "logs", calls))
    assert any("only from version" in str(each.message) for each in recwarn) is warns


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_stays_a_link(project, store, link):
    (project / "AGENTS.md").write_text("# App\n")
    link(project / "AGENTS.md", project / "CLAUDE.md")
    logmine.apply(db=store(), yes=True)
    assert (project / "CLAUDE.md").samefile(project / "AGENTS.md")
    assert "python3" in (project / "AGENTS.md").read_text()


@pytest.mark.filterwarnings("ignore:Left out")
def test_the_users_file_gets_only_what_holds_in_every_project(project, store):
    done = logmine.apply(user=True, db=store(), yes=True)
    assert (Path(done.file), [*done.lines["id"]]) == (Path.home() / ".claude/CLAUDE.md", [PYTHON])
    assert [*states(db=store())] == [PYTHON]


def test_another_projects_lessons_stay_out_and_a_worktrees_count(project, store):
    with pytest.raises(logmine.LogmineError, match="project"):
        logmine.apply(db=store(cwd="/home/dev/other"))
    assert len(logmine.apply(db=store(cwd="/home/dev/.codex/worktrees/1/app")).lines) == 2


def test_a_line_in_the_users_words_is_tracked_like_the_others(project, store):
    source = store(*after(project, 6, "tix list --mine"))
    with pytest.raises(logmine.LogmineError, match="has no line"):
        logmine.apply(CRASH, db=source)
    logmine.apply(CRASH, line="Give `tix list` a filter.", at=APPLIED, db=source, yes=True)
    found = states(db=source)[CRASH]
    assert (found["line"], found["state"]) == ("Give `tix list` a filter.", "stopped")


@pytest.mark.parametrize("line", ["", "a --> b", "x" * 2000])
def test_a_line_that_does_not_fit_the_block_is_refused(project, store, line):
    with pytest.raises(logmine.LogmineError):
        logmine.apply(CRASH, line=line, db=store(), yes=True)
    assert not (project / "CLAUDE.md").exists()


@pytest.mark.parametrize(
    ("cured", "failing", "state"),
    [
        (0, 0, "too_early"),
        (1, 0, "too_early"),
        (8, 0, "stopped"),
        (12, 1, "fewer"),
        (1, 4, "continues"),
    ],
)
def test_status_counts_the_sessions_that_used_the_tool(project, store, cured, failing, state):
    later = after(project, cured, "npm run build") + after(project, failing, *NO_VITE, name="u")
    source = store(*later, *after(project, 3, "git status", name="v"))
    logmine.apply(VITE, at=APPLIED, db=source, yes=True)
    found = states(db=source)[VITE]
    assert (found["state"], found["before"]) == (state, {"sessions": 6, "failed": 6})
    assert found["after"] == {"sessions": cured + failing, "failed": failing}


def test_a_missing_program_stops_when_agents_use_the_one_that_the_line_names(project, store):
    source = store(*after(project, 8, "python3 a.py"))
    logmine.apply(PYTHON, at=APPLIED, db=source, yes=True)
    assert states(db=source)[PYTHON]["state"] == "stopped"
    assert "in 6 of 6 sessions before, in 0 of 8 since" in repr(logmine.status(db=source))


def test_rewording_keeps_a_lines_date_and_at_changes_it(project, store):
    source = store(*after(project, 8, "npm run build"))
    logmine.apply(VITE, at=APPLIED, db=source, yes=True)
    logmine.apply(VITE, line="Install first.", db=source, yes=True)
    assert states(db=source)[VITE]["state"] == "stopped"
    logmine.apply(VITE, at="2026-06-01", db=source, yes=True)
    found = states(db=source)[VITE]
    assert (found["line"], found["state"]) == ("Install first.", "too_early")


@pytest.mark.filterwarnings("ignore:Left out")
def test_a_line_is_advised_and_applied_only_once(project, store):
    source = store()
    with pytest.raises(logmine.LogmineError, match="only for single projects"):
        logmine.apply(VITE, user=True, db=source)
    logmine.apply(user=True, db=source, yes=True)
    found = logmine.suggest(db=source)
    assert dict(found.suggestions["id", "applied"].rows()) == {PYTHON: True, VITE: False}
    assert "python3" not in repr(found)
    assert [*logmine.apply(db=source).lines["id"]] == [VITE]


def test_a_cause_does_not_stop_because_work_moved_to_another_project(project, store):
    source = store(*after(project.parent / "other", 12, "npm run build"))
    causes = logmine.compare(at=APPLIED, db=source).causes
    assert dict(causes["id", "status"].rows())[VITE] == "unseen"


def test_a_colleagues_store_can_judge_the_line(project, store, tmp_path):
    logmine.apply(VITE, at=APPLIED, db=store(), yes=True)
    theirs = written(tmp_path / "theirs", after(project, 4, "npm run build"))
    assert states(logs=theirs)[VITE]["after"] == {"sessions": 4, "failed": 0}


def test_status_says_which_lines_can_go_and_what_is_new(project, store):
    hang = ("tix sync", "Error: the board is locked", 1)
    source = store(*after(project, 10, "python a.py", hang, day=60))
    logmine.apply(at=APPLIED, db=source, yes=True)
    assert {id: each["can_go"] for id, each in states(db=source).items()} == {VITE: "unused"}
    logmine.apply(PYTHON, at=APPLIED, db=source, yes=True)
    assert states(db=source)[PYTHON]["can_go"] == "works_now"
    assert logmine.status(db=source).new["message"].to_list() == [hang[1]]


@pytest.mark.parametrize(("program", "can_go"), [("tix", "works_now"), ("grep", None)])
def test_a_system_utility_that_works_later_may_be_on_another_machine(
    project, store_of, program, can_go
):
    line = f"{program} --include-dir src x"
    failure = (line, f"{program}: unrecognized option '--include-dir'", 2)
    calls = [
        *after(project, 3, failure, f"{program} -r x src", day=0),
        *after(project, 2, line, name="u"),
    ]
    source = store_of(*calls)
    [advice] = logmine.suggest(db=source).to_dict()["suggestions"]
    logmine.apply(advice["id"], line="Use `-r`.", at=APPLIED, db=source, yes=True)
    assert states(db=source)[advice["id"]]["can_go"] == can_go
    assert advice["worked_since"] is bool(can_go)


def test_status_says_when_the_last_ingest_was_and_whether_the_hook_works(project):
    logmine.ingest(written(project.parent / "logs", first_sessions(project)))
    assert (logmine.status().hook, logmine.status().last_ingest is None) == ("missing", False)
    logmine.setup(yes=True)
    assert logmine.status().hook == "working"
    settings = Path.home() / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("{", '{"disableAllHooks": true,', 1))
    assert logmine.status().hook == "failing"


def test_a_dismissed_cause_leaves_the_advice_and_stays_in_the_counts(project, store):
    source = store()
    errors = logmine.report(db=source).errors
    logmine.dismiss([PYTHON, CRASH], db=source)
    found, report = logmine.suggest(db=source), logmine.report(db=source)
    assert [*found.suggestions["id"], *found.unsolved["id"], *report.suggestions["id"]] == [
        VITE
    ] * 2
    assert ([*logmine.apply(db=source).lines["id"]], report.errors) == ([VITE], errors)
    logmine.dismiss(PYTHON, undo=True)
    assert PYTHON in logmine.suggest(db=source).suggestions["id"]
    with pytest.raises(logmine.LogmineError, match="00000000"):
        logmine.dismiss("00000000", db=source)


def test_show_gives_three_episodes_of_a_cause_in_four_kilobytes(project, cli):
    noisy = [f"tix step{n} {'é' * 900}" for n in range(8)]
    failure = (NO_VITE[0][0], NO_VITE[0][1] + "\n" + "€" * 900, 127)
    source = written(project / "logs", sessions(5, failure, *noisy, *NO_VITE[1:]))
    as_json, as_text = (cli("show", VITE, "--logs", source, *more) for more in (["--json"], []))
    assert max(len(each.out.encode()) for each in (as_json, as_text)) <= 4000
    ends = [(each["steps"][-1], each["worked"]) for each in as_json.json["episodes"]]
    assert (as_json.json["attempts"], ends) == (5, [("npm install", "npm run build")] * 3)


def test_the_next_step_finds_the_lines_that_were_applied(project, store, cli):
    said = " ".join(cli("apply", "--db", store(), "--file", "my notes.md", "--yes").out.split())
    step = shlex.split(said.partition("After some more sessions: logmine ")[2])
    assert {each["id"] for each in cli(*step, "--json").json["applied"]} == {PYTHON, VITE}
