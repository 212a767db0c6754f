"""What is started, with what, and what is left behind."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.classify.rules.book import load_rulebook
from logmine.records.forms import Typed
from logmine.records.verdict import Outcome
from logmine.verification import process
from logmine.verification.argv import Prober
from logmine.verification.build import Build
from tests.running import finish, start
from tests.verification.builds import home_made, statuses

TWO_COMMANDS = {"list": ["--state STATE", "--between FROM TO"], "sync": ["--force"]}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        os.kill(pid, 0)
        return Path("/proc").exists() and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


def test_the_build_gets_only_path_and_scratch_folders(bench, monkeypatch):
    monkeypatch.setenv("TIX_TOKEN", "private")
    top = """
        import json
        seen = [dict(os.environ), os.getcwd(), os.listdir(), sys.stdin.read(), os.getsid(0)]
        note("seen", json.dumps(seen))
        open("litter", "w").close()
    """
    bench.build(home_made(TWO_COMMANDS, top=top))
    bench.worked("tix list")
    bench.verify()
    assert len(bench.notes("seen")) == 2
    for variables, folder, files, stdin, session in map(json.loads, bench.notes("seen")):
        # Python and macOS add these two themselves.
        assert set(variables) - {"LC_CTYPE", "__CF_USER_TEXT_ENCODING"} == {"PATH", "HOME"}
        assert not os.path.exists(variables["HOME"])
        assert not os.path.exists(folder)
        assert (files, stdin) == ([], "")
        assert session != os.getsid(0)


def test_variables_and_a_folder_reach_the_build_but_not_the_result(bench, cli, monkeypatch):
    monkeypatch.setenv("OTHER", "1")
    top = "note('seen', [os.environ['TIX_TOKEN'], 'OTHER' in os.environ, os.getcwd()])\n"
    bench.build(home_made(TWO_COMMANDS, top=top))
    bench.worked("tix list")
    monkeypatch.chdir(bench.folder)
    words = ("--env", "TIX_TOKEN=a=private", "--cwd", "logs", "--save", "f.toml", "--json")
    ran = cli("verify", "tix", "--build", "tix", "--logs", bench.logs, *words)
    assert set(bench.notes("seen")) == {str(["a=private", False, str(bench.folder / "logs")])}
    assert "private" not in ran.out + (bench.folder / "f.toml").read_text()


@pytest.mark.parametrize("skip", ["sync", "tix sync", ["sync", "list --between"], "sync, push"])
def test_a_skipped_subcommand_is_never_sent(bench, skip):
    bench.build(home_made(TWO_COMMANDS, top="if 'sync' in words: sys.exit(work())\n"))
    bench.worked("tix sync --force", "tix list --state open", "tix list --wide", "tix push")
    found = bench.verify(skip=skip)
    assert (found["stopped"], bench.notes("work")) == (None, [])
    assert (statuses(found)["sync"], statuses(found)["list --wide"]) == ("undecided", "broken")


@pytest.mark.parametrize(
    ("top", "advice"),
    [
        ("import tix_cli", "--env PYTHONUSERBASE="),
        ("fail('Error: TIX_TOKEN is not set', 1)", "--env NAME=VALUE"),
        ("if 'sync' in words: fail('fatal: not a tix repository', 128)", "--cwd DIR"),
        ("if 'sync' in words: sys.exit(work())", "--skip sync."),
        ("if '--force' in words: sys.exit(work())", "--skip 'sync --force'."),
    ],
)
def test_the_message_that_stops_a_run_names_the_option_that_helps(bench, top, advice):
    bench.build(home_made(TWO_COMMANDS, top=f"{top}\n"))
    bench.worked("tix sync --force")
    assert advice in bench.verify()["stopped"]


@pytest.mark.parametrize(
    "reply", ["work()", "note('work', 1)", "note('work', 1); fail('No token')"]
)
def test_a_build_that_ignores_help_is_started_once(bench, reply):
    bench.build(reply)
    bench.worked("tix list --state open", "tix sync")
    bench.lacked("tix show T-1", "show")
    found = bench.verify()
    assert bench.notes("starts") == ["--help"]
    assert "`tix --help` exited" in found["stopped"]
    assert statuses(found) == dict.fromkeys(["list", "sync", "show"], "undecided")


def test_a_subcommand_that_ignores_help_does_its_work_once(bench):
    top = "if words[0] in ('sync', 'push'): sys.exit(work())\n"
    bench.build(home_made(TWO_COMMANDS | {"push": []}, top=top))
    bench.lacked("tix list --state open", "--state")
    bench.worked("tix sync --force", "tix sync --force", "tix push")
    found = bench.verify()
    assert len(bench.notes("work")) == 1
    assert bench.notes("starts")[-1] == "sync --help"
    assert statuses(found) == {"list --state": "fixed", "sync": "undecided", "push": "undecided"}


def test_a_failure_at_run_time_stops_the_probes_though_a_usage_follows_it(bench):
    top = "if words[0] == 'sync': fail('Error: connection refused\\nUsage:\\n  tix sync', 1)\n"
    bench.build(home_made(TWO_COMMANDS, top=top))
    bench.worked("tix sync")
    assert "connection refused" in bench.verify()["stopped"]


def test_a_flag_never_takes_the_only_help_for_its_value(bench):
    bench.build(home_made(TWO_COMMANDS))
    bench.worked("tix list --state open", "tix list --between a b")
    found = bench.verify()
    assert (found["forms"], found["stopped"], bench.notes("work")) == ([], None, [])
    assert "list --state --help --help" in bench.notes("starts")


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("import time; time.sleep(600)", "did not end within 0.5 s"),
        ("os.close(1); os.close(2); import time; time.sleep(600)", "did not end within 0.5 s"),
        ("while True: print('Usage: tix ' * 999)", "printed more than 1,000,000 bytes"),
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
    ],
)
def test_a_build_that_hangs_floods_or_dies_is_stopped(bench, source, fault):
    bench.build(source)
    bench.worked("tix list")
    found = bench.verify(timeout="0.5s" if "0.5" in fault else "60s")
    assert fault in found["stopped"]
    assert len(found["probes"]) == 1


def test_a_child_of_the_build_neither_delays_the_reply_nor_outlives_it(bench):
    top = """
        if child := os.fork():
            note("children", child)
        else:
            import time; time.sleep(600)
    """
    bench.build(home_made(TWO_COMMANDS, top=top))
    bench.worked("tix list")
    assert bench.verify()["stopped"] is None
    assert len(bench.notes("children")) == 2
    wait_for(lambda: all(has_ended(int(pid)) for pid in bench.notes("children")))


@pytest.mark.parametrize("flag", ["--build", "--parser"])
def test_ctrl_c_ends_the_build_too(bench, flag):
    bench.build("note('pids', os.getpid()); import time; time.sleep(600)")
    bench.worked("tix list")
    running = start(
        *("verify", "tix", flag, bench.program, "--logs", bench.logs, "--timeout", "10min"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: bench.notes("pids"))
    running.send_signal(signal.SIGINT)
    ran = finish(running)
    assert (ran.status, "Traceback" in ran.err) == (130, False)
    assert all(has_ended(int(pid)) for pid in bench.notes("pids"))


def test_a_dry_run_starts_nothing_and_lists_the_probes(bench, cli):
    bench.build(home_made(TWO_COMMANDS))
    bench.worked("tix list private --state private -nprivate -- --private")
    ran = cli("verify", "tix", "--build", bench.program, "--logs", bench.logs, "--dry-run")
    assert (ran.status, bench.notes("starts")) == (0, [])
    assert "tix list --help --state --help" in ran.out
    assert "private" not in ran.out


BOOK = load_rulebook()
DATA = st.sampled_from(["secret", "secret-page", "/a/secret", "$secret", "a secret", "SECRET-1"])
PIECES = st.one_of(
    st.tuples(DATA),
    st.tuples(st.sampled_from(["--state", "-s", "--hidden"]), DATA),
    st.tuples(st.builds("{}{}".format, st.sampled_from(["--state=", "-s", "-as", "-x"]), DATA)),
    st.tuples(st.sampled_from(["--all", "-a", "--", "-", "--$secret", "-5", ""])),
)


@given(
    st.lists(PIECES, max_size=5), st.sampled_from([(), ("--config", "secret"), ("-x", "secret")])
)
def test_no_logged_value_reaches_the_build(pieces, leading):
    def reply(argv, _):
        if "--logmine-nonsense" in argv:
            return process.EndedRun(2, "error: unknown option '--logmine-nonsense'")
        if "list" in argv:
            return process.EndedRun(
                0, "Usage: tix list [ID]\n\nOptions:\n  -s, --state S\n  -a, --all"
            )
        return process.EndedRun(0, "Usage: tix [--config FILE] COMMAND\n\nCommands:\n  list  List")

    argv = ("tix", *leading, "list", *(word for piece in pieces for word in piece))
    typed = Typed(outcome=Outcome.OK, failed=False, subcommand="list", argv=argv)
    build = Build("tix", "tix", BOOK, process.Setting(1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(process, "run", reply)
        Prober(build).check([typed])
    assert ["list", "--help"] in build.probes
    names = {"list", "--help", "--state", "--all", "--hidden", "--config", "-s", "-a", "-x"}
    assert {w for probe in build.probes for w in probe if "nonsense" not in w} <= names
