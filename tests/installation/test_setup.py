import json
import os
import shlex
import sys

import pytest

import logmine
from tests.builder import Log

OWN_HOOK = {"type": "command", "command": "say bye"}
SETTINGS = {
    "by hand": b'{\n\t"permissions": {"allow": ["Bash(ls:*)", "Read"]},\n\t"n": 1.50\n}',
    "from Notepad": '\ufeff{\r\n    "language": "español"\r\n}\r\n'.encode(),
    "on one line": b'{"model":"opus"}',
    "empty object": b"{}\n",
    "empty file": b"",
    "no hooks": b'{"hooks": {}}',
    "none at the end": b'{"hooks": {"SessionEnd": [], "Stop": []}}',
    "other hooks": json.dumps({"hooks": {"SessionEnd": [{"hooks": [OWN_HOOK]}, 7]}}).encode(),
}


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude" / "settings.json"


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def commands(settings):
    groups = json.loads(settings.read_bytes())["hooks"]["SessionEnd"]
    hooks = [hook for group in groups if group != 7 for hook in group["hooks"]]
    return [
        shlex.join([it["command"], *it["args"]]) if "args" in it else it["command"] for it in hooks
    ]


def changes(result):
    return result.changes.select("action", "part").rows()


def test_it_shows_then_does_then_undoes(home, cli):
    shown = cli("setup")
    assert "logmine setup --yes" in shown.out
    assert tree(home) == {}

    done = cli("setup", "--yes", "--json").json
    assert done["changed"]
    assert {each["file"] for each in done["changes"]} == {
        str(f) for f, c in tree(home).items() if c
    }
    assert commands(home / ".claude" / "settings.json") == [done["command"]]
    assert done["command"] in shown.out

    installed = tree(home)
    assert logmine.setup(yes=True).changes.is_empty()
    assert changes(logmine.setup(remove=True))[:2] == [("remove", "hook"), ("remove", "skill")]
    assert tree(home) == installed

    assert logmine.setup(remove=True, yes=True).changed
    assert tree(home) == {}
    assert "nothing to remove" in cli("setup", "--remove", "--yes").out


@pytest.mark.parametrize("content", SETTINGS.values(), ids=SETTINGS)
def test_a_removal_gives_back_the_same_bytes(home, settings, content):
    settings.write_bytes(content)
    before = tree(home)
    command = logmine.setup(yes=True).command
    assert commands(settings)[-1] == command
    assert settings.read_bytes().count(b"\r\n") in (0, settings.read_bytes().count(b"\n"))
    assert not logmine.setup(yes=True).changed
    logmine.setup(remove=True, yes=True)
    assert tree(home) == before


def test_what_the_user_added_since_stays(home, settings):
    logmine.setup(yes=True)
    edited = json.loads(settings.read_text()) | {"model": "opus"}
    edited["hooks"]["SessionEnd"][0]["hooks"].append(OWN_HOOK)
    settings.write_text(json.dumps(edited))
    (home / ".claude" / "skills" / "mine").mkdir()
    logmine.setup(remove=True, yes=True)
    expected = {"hooks": {"SessionEnd": [{"hooks": [OWN_HOOK]}]}, "model": "opus"}
    assert json.loads(settings.read_text()) == expected
    assert os.listdir(home / ".claude" / "skills") == ["mine"]


def test_another_python_or_store_replaces_the_hook(home, settings, db, monkeypatch):
    logmine.setup(yes=True)
    monkeypatch.setattr(sys, "executable", "/opt/new python/bin/python")
    again = logmine.setup(yes=True, db=db)
    assert changes(again)[:2] == [("update", "hook"), ("update", "skill")]
    assert commands(settings) == [again.command]
    assert again.command.startswith("'/opt/new python/bin/python' ")
    assert db.as_posix() in again.command
    logmine.setup(remove=True, yes=True)
    assert os.listdir(home / ".claude") == []


def test_an_edited_skill_is_neither_replaced_nor_removed(home):
    logmine.setup(yes=True)
    skill = home / ".claude" / "skills" / "logmine" / "SKILL.md"
    skill.write_text("mine")
    for remove in (False, True):
        assert str(skill) in logmine.setup(remove=remove, yes=True).warnings[0]
        assert skill.read_text() == "mine"


@pytest.mark.parametrize(
    ("versions", "has_args"),
    [
        ([], True),
        (["2.1.99"], False),
        (["2.1.99", "2.1.139"], True),
        (["10.0.0", "2.1.138"], False),
    ],
)
def test_the_hook_needs_no_shell_where_the_newest_logs_client_allows(settings, versions, has_args):
    for age, version in enumerate(versions):
        log = Log(version=version).bash("ls").write(settings.parent / f"projects/a/{age}.jsonl")
        os.utime(log, (age, age))
    logmine.setup(yes=True)
    [hook] = json.loads(settings.read_text())["hooks"]["SessionEnd"][0]["hooks"]
    assert (os.path.isfile(hook["command"]), "args" in hook) == (has_args, has_args)


@pytest.mark.parametrize("remove", [False, True])
def test_a_line_that_an_earlier_setup_wrote_is_replaced_or_removed(settings, remove):
    line = "/old/python -E -P -m logmine.hook /old/store.duckdb >/dev/null 2>&1 || true"
    hooks = [{"type": "command", "command": line}, OWN_HOOK]
    settings.write_text(json.dumps({"hooks": {"SessionEnd": [{"hooks": hooks}]}}))
    done = logmine.setup(yes=True, remove=remove)
    assert changes(done)[0] == ("remove" if remove else "update", "hook")
    assert commands(settings) == ["say bye", *([] if remove else [done.command])]


def test_each_of_several_folders_is_set_up_and_taken_back(tmp_path, monkeypatch):
    work, own = tmp_path / "work", tmp_path / "own"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{work}, {own},{work}/,")
    command = logmine.setup(yes=True).command
    assert {folder: commands(folder / "settings.json") for folder in tmp_path.iterdir()} == {
        work: [command],
        own: [command],
    }
    assert len(logmine.setup(remove=True, yes=True).changes) == 6
    assert tree(tmp_path) == {}


def test_claude_codes_own_variable_moves_it(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "work"))
    assert [logmine.setup(yes=True).command] == commands(tmp_path / "work" / "settings.json")
    assert tree(home) == {}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_linked_settings_stay_linked_and_keep_their_mode(settings, tmp_path):
    kept = tmp_path / "dotfiles.json"
    kept.write_text("{}")
    kept.chmod(0o640)
    settings.symlink_to(kept)
    assert [logmine.setup(yes=True).command] == commands(kept)
    logmine.setup(remove=True, yes=True)
    assert (settings.is_symlink(), kept.read_text(), kept.stat().st_mode) == (True, "{}", 0o100640)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n  "a": 1,\n}', "line"),
        (b"// mine\n{}", "line 1"),
        (b"[]", "not a JSON object"),
        (b'{"hooks": []}', '"hooks" is not an object'),
        (b'{"hooks": {"SessionEnd": {}}}', '"SessionEnd" is not a list'),
        ("{}".encode("utf-16"), "utf-8"),
    ],
)
def test_unusable_settings_are_named_and_left_alone(home, settings, cli, content, cause):
    settings.write_bytes(content)
    before = tree(home)
    error = cli("setup", "--yes", "--json").error
    assert (error["code"], error["reason"]) == (3, "bad_settings")
    assert str(settings) in error["message"]
    assert cause in error["message"]
    assert tree(home) == before


def test_read_only_settings_stop_it_before_any_change(home, settings, cli):
    settings.write_text("{}")
    settings.chmod(0o444)
    before = tree(home)
    assert "read-only" in cli("setup", "--yes", "--json").error["message"]
    assert tree(home) == before


def test_settings_that_turn_hooks_off_get_a_warning(settings):
    settings.write_text('{"disableAllHooks": true}')
    assert "will not run" in logmine.setup().warnings[0]


def test_a_wrong_store_or_rules_file_is_refused_at_once(home, tmp_path, cli):
    assert cli("setup", "-y", "--db", tmp_path, "--json").error["reason"] == "not_a_store"
    assert cli("setup", "-y", "--rules", "gone", "--json").error["reason"] == "unreadable_rules"
    assert tree(home) == {}


def test_the_skill_says_how_to_run_logmine_without_a_path(home):
    logmine.setup(yes=True)
    skill = (home / ".claude" / "skills" / "logmine" / "SKILL.md").read_text(encoding="utf-8")
    assert skill.startswith("---\nname: logmine\ndescription: ")
    assert " -m logmine` in its place" in skill
