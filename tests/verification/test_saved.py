"""The file of forms: what it holds, how it is read, and the gate that it makes."""

import shutil
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logmine
from logmine.verification import process
from tests.builder import Log
from tests.running import ROOT
from tests.verification.builds import home_made, statuses
from tests.verification.test_odd_builds import COBRA
from tests.verification.test_spec import TEXT, call, tool

FORMAT_1 = ROOT / "tests" / "fixtures" / "forms-1" / "tix.forms.toml"  # never remake it
NEW = {"list": ["--all", "--team TEAM"], "extension": []}
AGAINST_NEW = {
    "sync": "broken",
    "list --team": "fixed",
    "dash": "still_rejected",
    "list --old": "undecided",
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tix.forms.toml"


@pytest.fixture
def gate(bench, cli, file):
    def run(*words):
        target = () if {"--parser", "--spec"} & set(words) else ("--build", bench.program)
        return cli("verify", "--forms", file, "--fail-on", "broken", *target, *words)

    return run


def saved(file):
    forms = tomllib.loads(file.read_text())["forms"]
    return {name: (entry["answer"], entry["calls"]) for name, entry in forms.items()}


def write(file, *names):
    lines = "".join(f'"{name}" = {{ answer = "accepted" }}\n' for name in names)
    file.write_text(f'format = 1\ntool = "tix"\n[forms]\n{lines}')


def check(bench, file, **options):
    return logmine.verify(forms=file, **{"build": bench.program} | options).to_dict()


def test_saving_makes_the_folder_instead_of_losing_the_answers(bench, tmp_path):
    bench.build(home_made({"list": []}))
    bench.worked("tix list")
    bench.verify(save=tmp_path / "ci" / "tix.toml")
    assert saved(tmp_path / "ci" / "tix.toml") == {"list": ("accepted", 1)}


def test_the_file_has_sorted_names_and_nothing_private(bench, file):
    bench.build(home_made({"list": ["--all", "--team TEAM"], "view": []}))
    bench.worked("tix view /home/private.txt", "tix list --team=private --all && tix list --all")
    bench.worked("tix list --team --private", "tix list private -- --private")
    for word in ("private", "my-private-page", "PRIVATE-12", "show"):
        bench.lacked(f"tix {word}", word)
    bench.log.bash("tix list --team private", "error: invalid value 'private' for '--team'", 2)
    bench.verify(save=file)
    assert list(saved(file).items()) == [
        ("list", ("accepted", 4)),
        ("list --all", ("accepted", 1)),
        ("list --team", ("accepted", 3)),
        ("show", ("refused", 1)),
        ("view", ("accepted", 1)),
    ]
    assert "private" not in file.read_text().lower()
    assert str(bench.folder) not in file.read_text()


def test_a_removal_fails_the_gate_until_it_is_saved_and_a_plugin_never_does(bench, file, gate):
    bench.build(home_made(NEW | {"sync": ["--force"]}))
    bench.worked("tix list", "tix sync --force", "tix dash")
    bench.verify(save=file)
    assert gate().status == 0

    bench.build(home_made(NEW))
    failed = gate()
    assert failed.status == 7
    assert "This build breaks tix sync (1 call) and fixes none." in failed.out
    assert "did: sync. " in failed.err
    assert f"--save {file}" in failed.err

    assert f"--save {file}" in gate("--save", file.with_name("other.toml")).err

    accepted = gate("--save", file)
    said = " ".join(accepted.out.split())
    assert said.index("(0 new, 2 changed)") < said.index("This build removes tix sync (1 call)")
    assert ("break" in said, "Broken" in said) == (False, False)
    assert (accepted.status, "intended, commit the file." in accepted.err) == (7, True)
    assert saved(file)["sync --force"] == ("refused", 1)
    assert gate().status == 0


def test_saving_again_adds_new_forms_and_loses_none(bench, file):
    shutil.copy(FORMAT_1, file)
    bench.build(home_made(NEW | {"view": []}))
    bench.worked("tix list", "tix view T-1", *["tix list --all"] * 4)
    assert bench.verify(save=file)["saved"]["added"] == 1
    once = file.read_text()
    assert saved(file) == {
        "dash": ("refused", 2),
        "list": ("accepted", 9),
        "list --all": ("accepted", 4),
        "list --old": ("refused", 1),
        "list --team": ("accepted", 4),
        "sync": ("refused", 5),
        "sync --force": ("refused", 1),
        "view": ("accepted", 1),
    }
    bench.verify(save=file)
    logmine.verify("tix", build=bench.program, save=file)  # with neither logs nor a store
    assert file.read_text() == once


def test_a_form_that_left_the_help_fails_the_gate_without_being_called_broken(bench, file, gate):
    write(file, "list", "list --all", "list --wide")
    bench.build(home_made({"list": ["--all"]}, unknown_flag="pass"))
    assert statuses(check(bench, file)) == {"list --wide": "undecided"}
    assert "This build may break tix list --wide" in gate().out
    assert gate().status == 7
    assert gate("--skip", "list --wide").status == 0


def test_a_skipped_form_keeps_its_saved_answer(bench, file):
    shutil.copy(FORMAT_1, file)
    bench.build(home_made(NEW))
    check(bench, file, save=file, skip="sync")
    assert saved(file)["sync --force"] == ("accepted", 1)


def test_a_stopped_run_saves_nothing_and_passes_no_gate(bench, file, gate):
    shutil.copy(FORMAT_1, file)
    bench.build("work()")
    assert gate("--save", file, "--json").error["reason"] == "nothing_to_save"
    assert file.read_text() == FORMAT_1.read_text()
    assert gate("--json").error["reason"] == "verification_unfinished"


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: text.replace("= 1", '= "1"'),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace('"list --all" =', "  'list   --all'\t=").rstrip() + " # ours",
        lambda text: (
            text.replace('"sync" = { answer = "accepted", calls = 5 }\n', "")
            + '[forms.sync]\nanswer = "accepted"\n'
        ),
    ],
)
def test_format_1_is_read_as_editors_save_it_without_a_store(bench, file, home, change):
    file.write_bytes(change(FORMAT_1.read_text()).encode())
    bench.build(home_made(NEW))
    found = check(bench, file)
    assert statuses(found) == AGAINST_NEW
    assert (found["tool"], found["still_accepted"], found["forecast"]) == ("tix", 2, None)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2\nmore = 1", "upgrade logmine"),
        ("format = 1", "", "`format`"),
        ("[forms]", "<<<<<<< HEAD\n[forms]", "line 6"),
        ('"accepted", calls = 5', '"acepted", calls = 5', "'acepted'.* 'sync'"),
        ("calls = 5", 'calls = 5, env = "A=1"', "`env`.* 'sync'"),
        ('"dash"', '"list  --all"', "another form"),
        ('"dash"', '"list --team=ops"', "only names"),
        ('"dash"', '"list --team ops"', "only names"),
        ('"dash"', '"list; rm x"', "only names"),
        ('"dash"', '"view /etc/passwd"', "only names"),
        ('"dash"', '""', "only names"),
        ('tool = "tix"', 'tool = "tix\\u001b[2J"', "tool"),
    ],
)
def test_a_mistake_in_the_file_is_named_before_anything_runs(bench, file, old, new, said):
    file.write_text(FORMAT_1.read_text().replace(old, new))
    bench.build(home_made(NEW))
    with pytest.raises(logmine.LogmineError, match=said):
        check(bench, file)
    assert bench.notes("starts") == []


def test_a_file_cannot_make_an_argument_reach_the_build(bench, file, gate):
    write(file, "branch private", "branch private --type", "dep add private", "dep add T-1")
    bench.build(COBRA)
    assert set(statuses(check(bench, file)).values()) == {"undecided"}
    assert not {"private", "T-1"} & set(" ".join(bench.notes("starts")).split())


@pytest.mark.parametrize(
    "content", ["Notes\n", "[project]\nname = 'tix'\n", FORMAT_1.read_text().replace("tix", "lql")]
)
def test_save_replaces_no_other_file_unless_it_is_forced(bench, cli, file, content):
    file.write_text(content)
    bench.build(home_made(NEW))
    bench.worked("tix list")
    words = ("verify", "tix", "--build", bench.program, "--logs", bench.logs, "--save", file)
    assert cli(*words, "--json").error["reason"] == "output_exists"
    assert (file.read_text(), bench.notes("starts")) == (content, [])
    assert cli(*words, "--force").status == 0
    assert saved(file) == {"list": ("accepted", 1)}


@pytest.mark.parametrize(
    "words",
    [("lql",), ("--since", "7d"), ("--max-error-rate", "5%"), ("--dry-run", "--save", "x.toml")],
)
def test_what_cannot_go_with_a_file_is_refused(bench, file, gate, words):
    write(file, "list")
    bench.build(home_made(NEW))
    assert gate(*words, "--json").error["reason"] == "conflicting_flags"


def test_an_empty_file_passes_no_gate(bench, file, gate):
    write(file)
    bench.build(home_made(NEW))
    assert gate("--json").error["reason"] == "no_forms"


PARSER = """
    import argparse, json
    tix = argparse.ArgumentParser(prog="tix")
    commands = tix.add_subparsers(dest="command", required=True)
    view = commands.add_parser("view")
    view.add_argument("id", type=int)
    view.add_argument("--team", choices=["ops"])
    if OLD:
        tix.add_argument("--config")
        view.add_argument("--raw", action="store_true")
        commands.add_parser("sync").add_argument("--force")
    argv = json.load(sys.stdin)
    note("argvs", argv)
    tix.parse_args(argv[1:])
"""


def test_a_parser_is_held_to_the_names_though_it_needs_arguments(bench, file, gate):
    bench.worked("tix --config a view 7 --raw --team ops", "tix sync --force private")
    parser = str(bench.build(f"\n    OLD = True{PARSER}", name="p"))
    bench.verify(build=None, parser=parser, save=file)
    names = ["--config", "sync", "sync --force", "view", "view --raw", "view --team"]
    assert saved(file) == dict.fromkeys(names, ("accepted", 1))
    assert gate("--parser", parser).status == 0
    bench.build(f"\n    OLD = False{PARSER}", name="p")
    found = check(bench, file, build=None, parser=parser)
    assert statuses(found) == dict.fromkeys(["--config", "view --raw", "sync"], "broken")


def test_a_parser_that_crashes_on_one_command_passes_no_gate(bench, file, gate):
    write(file, "sync", "view --raw")
    source = PARSER.replace("note(", "'view' in argv and 1 / 0; note(")
    ran = gate("--parser", bench.build(f"\n    OLD = True{source}", name="p"))
    assert (ran.status, "did: view --raw. " in ran.err) == (7, True)


def test_a_server_is_held_to_its_tools_and_parameters(bench, file, gate):
    call(bench, "view_issue", {"id": "private", "raw": True})
    call(bench, "sync", {"private-key": 1})
    sync = {"name": "sync", "inputSchema": {"type": "object"}}
    old = bench.spec([tool("view-issue", id=TEXT, raw={}), sync])
    bench.verify(spec=old, save=file)
    assert list(saved(file)) == ["sync", "view-issue", "view-issue id", "view-issue raw"]
    assert gate("--spec", old).status == 0
    found = check(bench, file, build=None, spec=bench.spec([tool("view-issue", id=TEXT)]))
    assert statuses(found) == {"sync": "broken", "view-issue raw": "broken"}
    bench.build("")
    assert "--spec" in gate().err


def test_the_example_file_is_what_save_writes_and_the_new_example_fails_it(
    bench, gate, file, sample_store
):
    released = bench.example("lql_released.py")
    logmine.verify("lql", build=released, db=sample_store, until="2026-04-29", save=file)
    assert file.read_text() == (ROOT / "examples" / "lql.forms.toml").read_text()
    bench.program = bench.example("lql.py")
    ran = gate()
    assert ran.status == 7
    assert "This build breaks lql labels (20 calls) and fixes 6 forms." in ran.out


FORMS = st.sets(
    st.tuples(st.sampled_from(["list", "sync", "view"]), st.sampled_from(["", "--all", "--raw"])),
    min_size=1,
)


def imitation(forms):
    """The replies of a CLI with these forms, without the time that it takes to start one."""
    commands = {command for command, _ in forms} | {"extension"}

    def run(argv, _):
        words = [word for word in argv[1:] if word != "--help"]
        if not words:
            listing = "".join(f"\n  {name}  Does it" for name in commands)
            return process.EndedRun(0, f"Usage: tix <command>\n\nCommands:{listing}")
        if words[0] not in commands:
            return process.EndedRun(2, f"error: unknown command '{words[0]}'")
        if words[1:] and tuple(words) not in forms:
            return process.EndedRun(2, f"error: unknown option '{words[1]}'")
        return process.EndedRun(0, f"Usage: tix {words[0]} [options] <{words[0].upper()}_ID>")

    return run


@settings(max_examples=12)
@given(FORMS, FORMS)
def test_just_what_the_saved_build_had_and_the_new_one_lacks_is_broken(tmp_path_factory, old, new):
    folder, log = tmp_path_factory.mktemp("forms"), Log()
    for command, flag in sorted(old):
        log.bash(f"tix {command} private {flag}", "Done.")
    (build := folder / "tix").touch(0o755)
    file, logs = folder / "forms.toml", log.write(folder / "log.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "run", imitation(old))
        logmine.verify("tix", build=build, logs=logs, save=file)
        patch.setattr(process, "run", imitation(new))
        found = logmine.verify(forms=file, build=build, save=file).to_dict()
        logmine.verify(forms=file, build=build).check()
    kept = {command for command, _ in new}
    lost = {(c, flag) if c in kept else ("", c) for c, flag in old - new if flag or c not in kept}
    assert {form["status"] for form in found["forms"]} <= {"broken"}
    assert {(path, f["token"]) for f in found["forms"] for path in f["subcommands"]} == lost
