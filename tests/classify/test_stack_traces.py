import pytest

from tests.classify.calls import run

PACKAGES = "/home/dev/.venv/lib/python3.12/site-packages"
MODULES = "/home/dev/app/node_modules"


def python_trace(message, *files):
    frames = "".join(f'  File "{file}", line 7, in main\n    work()\n' for file in files)
    return f"Traceback (most recent call last):\n{frames}{message}"


def node_trace(message, *files):
    frames = "".join(f"    at async main ({file}:3:9)\n" for file in files)
    return f"{message}\n{frames}\nNode.js v22.1.0"


@pytest.mark.parametrize(
    ("files", "category"),
    [
        (["/home/dev/.venv/bin/web-serve", f"{PACKAGES}/web_serve/cli.py"], "other"),
        ([f"{PACKAGES}/web_serve/cli.py", "<frozen importlib._bootstrap>"], "other"),
        ([f"{PACKAGES}/web_serve/cli.py", "/usr/lib/python3.12/json/decoder.py"], "other"),
        ([f"{PACKAGES}/web_serve/cli.py", "/home/dev/app/main.py"], "workload"),
        ([f"{PACKAGES}/click/core.py", "/home/dev/src/web_serve/cli.py"], "other"),
    ],
)
def test_a_crash_is_the_workloads_only_in_code_that_an_installed_program_loaded(files, category):
    assert run("web-serve main", python_trace("KeyError: 'x'", *files), 1).category == category


@pytest.mark.parametrize(
    ("files", "category"),
    [
        (["node:internal/fs/promises", f"{MODULES}/@tidy/cli/lib/cli.js"], "logic"),
        (["/home/dev/app/plugin.js", f"{MODULES}/@tidy/cli/lib/cli.js"], "workload"),
        ([f"{MODULES}/other/index.js"], "workload"),
    ],
)
def test_a_runners_own_exception_is_read_by_its_message(files, category):
    output = node_trace("Error: ENOENT: no such file or directory, open 'tidy.js'", *files)
    assert run("npx tidy check --config tidy.js", output, 1).category == category


def test_the_program_behind_python_m_is_blamed_for_its_own_exception():
    trace = python_trace("OSError: No such file: 'a'", "<frozen runpy>", f"{PACKAGES}/press/cli.py")
    verdict = run("python -m press a", trace, 1)
    assert (verdict.program, verdict.category) == ("press", "logic")


def test_a_runners_own_bug_is_no_verdict_on_the_users_code():
    trace = python_trace("KeyError: 'x'", "/home/dev/.venv/bin/tidy", f"{PACKAGES}/neat/cli.py")
    assert run("tidy check", trace, 1).rule == "stack.own-code"


def test_the_end_of_a_trace_shows_a_masked_failure():
    trace = python_trace("bus.errors.LinkError: Connection refused", f"{PACKAGES}/bus/link.py")
    verdict = run("bus send hello 2>&1 | tail -3", trace.partition("\n")[2])
    assert (verdict.category, verdict.masked) == ("api", True)
