# ruff: noqa: E501
"""Failures that are not the typed program's, on synthetic output."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classify.calls import outcomes, run

CWD_FILE = "/bin/bash: line 1: /tmp/claude-ab12-cwd: No such file or directory"
NOISE = [
    "setValueForKeyFakeAssocArray:27: command not found: _encode",
    "/home/dev/.bashrc: line 4: /home/dev/.cargo/env: No such file or directory",
    "/home/dev/.zshenv:.:1: no such file or directory: /opt/env",
    "bash: no job control in this shell",
    "direnv: loading ~/shop/.envrc",
]


def record(program, message, category, error_id):
    """An error as Windows PowerShell prints it."""
    return (
        f"{program} : {message}\nIn Zeile:1 Zeichen:1\n+ {program}\n+ ~~~\n"
        f"    + CategoryInfo          : {category}: (:) [], Exception\n"
        f"    + FullyQualifiedErrorId : {error_id}"
    )


def said(verdict):
    return f"{verdict.program} {verdict.category} {verdict.kind}"


@pytest.mark.parametrize(
    ("command", "output", "status", "expected"),
    [
        ("git status", f"On branch main\n{CWD_FILE}", 1, "git:ok"),
        ("ls; tix list", "a\nbash: line 1: pwd: write error: No space left on device", 1, "ls:ok tix:ok"),
        ("make", "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", 1, "make:not_run"),
        ("cd a && jj st", "sandbox-exec: sandbox_apply: Operation not permitted", 71, "cd:not_run jj:not_run"),
    ],
)  # fmt: skip
def test_a_failure_of_the_harness_blames_no_program(command, output, status, expected):
    verdict = run(command, output, status)
    assert (verdict.program, verdict.category, outcomes(verdict)) == (None, "shell", expected)


def test_a_job_that_the_line_itself_ends_has_no_error_unless_it_shows_one():
    command = "tix serve & sleep 5; kill $!; wait $!"
    verdict = run(command, "listening", 143)
    assert outcomes(verdict) == "tix:unknown sleep:ok kill:ok wait:ok"
    assert said(run(command, "Error: 401 Unauthorized", 143)) == "tix auth unauthorized"


def test_a_real_failure_beside_the_harnesss_keeps_its_blame():
    verdict = run("tix list --wide", f"Error: unknown flag: --wide\n{CWD_FILE}", 1)
    assert said(verdict) == "tix interface unknown_flag"


@pytest.mark.parametrize(
    ("command", "output", "status", "expected"),
    [
        ("go build ./...", "go: failed to initialize build cache: mkdir /c: read-only file system", 1, "go auth permission_denied"),
        ("pytest", "OSError: [Errno 30] Read-only file system: '/w/.pytest_cache'", 1, "pytest auth permission_denied"),
        ("pkill -f 'vite dev'; sleep 1; npm run dev", "", 144, "pkill other killed"),
        ("kill $(pgrep -f server.py) && tix list", "", 143, "kill other killed"),
        ("tix serve", "listening", 143, "tix other killed"),
        ("timeout 5 tix serve", "listening", 124, "tix other timeout"),
        ("uv run pytest", "error: Failed to initialize cache at `/c/uv`\n  Caused by: Operation not permitted (os error 1)", 2, "uv auth permission_denied"),
        ("uv run tix list", "thread 'main' panicked at crates/uv/src/lib.rs:2:1:\nTokio executor failed", 101, "uv other crash"),
        ("poetry run pytest", "Poetry could not find a pyproject.toml file in /w", 1, "poetry logic not_found"),
        ("timeout 5x tix list", "timeout: invalid time interval '5x'\nTry 'timeout --help' for more information.", 125, "timeout interface invalid_value"),
        ("cd web && npm run build", "cd:1: command not found: __zoxide_z", 127, "None shell command_not_found"),
        (r"git -C C:\a\b status", "fatal: cannot change to 'C:ab': No such file or directory", 128, "git shell backslashes"),
        (r"python D:\x\run.py", r"python: can't open file 'D:\\w\\xrun.py': [Errno 2] No such file or directory", 2, "python shell backslashes"),
        ("gh api /repos/a/b", 'invalid API endpoint: "C:/Program Files/Git/repos/a/b".', 1, "gh shell converted_path"),
    ],
)  # fmt: skip
def test_a_sandbox_a_signal_a_launcher_or_the_shell(command, output, status, expected):
    assert said(run(command, output, status)) == expected


@pytest.mark.parametrize(
    ("command", "output", "status", "expected"),
    [
        ("grep -n a b", "error: unexpected argument '-n' found\n\nUsage: rtk grep [OPTIONS] <PATTERN>", 2, "rtk:error grep:not_run"),
        ("git log --graph | head", "Error: unknown flag: --graph\nUsage:\n  squeeze git log [flags]", 0, "squeeze:error git:not_run head:ok"),
        ("du -sh a", "error: unexpected argument '-s' found\n\nUsage: dust [OPTIONS] [PATH]...", 2, "dust:error du:not_run"),
        ("ls -t", "eza: Flag -t needs a value", 3, "eza:error ls:not_run"),
        ("git status", "bash: line 1: rtk: command not found", 127, "rtk:error git:not_run"),
        ("tar --zap a", "bsdtar: Option --zap is not supported", 1, "tar:error"),
        ("make", "bash: line 1: rtk: command not found", 127, "make:error"),
        ("tix list --wide", "Error: unknown flag: --wide\nUsage:\n  tracker list [flags]", 1, "tix:error"),
    ],
)  # fmt: skip
def test_the_output_shows_that_a_hook_or_an_alias_changed_the_line(
    command, output, status, expected
):
    assert outcomes(run(command, output, status)) == expected


@pytest.mark.parametrize(
    ("executed", "output", "status", "expected"),
    [
        ("rtk grep -n a b", "1:a", 0, "rtk:ok grep:ok"),
        ("rtk grep -n a b", "grep: b: No such file or directory", 2, "rtk:ok grep:error"),
        ("rtk grep -n a b", "error: unexpected argument '-n' found\n\nUsage: rtk grep", 2, "rtk:error grep:not_run"),
        ("rg -n a b", "1:a", 0, "rg:ok grep:not_run"),
    ],
)  # fmt: skip
def test_a_logged_rewrite_is_judged_as_it_ran(executed, output, status, expected):
    assert outcomes(run("grep -n a b", output, status, executed_command=executed)) == expected


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("tix list", record("tix", "Die Benennung wurde nicht erkannt.", "ObjectNotFound", "CommandNotFoundException"), "tix shell command_not_found"),
        ("Remove-Item a", record("Remove-Item", "Zugriff verweigert", "PermissionDenied", "RemoveItemError"), "Remove-Item auth permission_denied"),
        ("cargo build 2>&1 | Select-Object -Last 5", record("cargo", "Compiling a", "NotSpecified", "NativeCommandError"), "None shell error_output"),
        ("rg x gone", "rg: gone: 系统找不到指定的文件。 (os error 2)", "rg logic not_found"),
        ("rg x", "", "rg workload negative_answer"),
    ],
)  # fmt: skip
def test_powershell_reports_everything_as_1_in_any_language(command, output, expected):
    assert said(run(command, output, 1, shell="powershell")) == expected


@given(
    st.lists(st.sampled_from(NOISE), min_size=1, max_size=3),
    st.sampled_from(["T-1 open", "Error: unknown flag: --wide", "Error: 401 Unauthorized", "oops"]),
    st.sampled_from([("tix list --wide", 1), ("cd a && tix list --wide | head", 0)]),
)
def test_noise_changes_no_verdict(noise, output, call):
    command, status = call
    assert run(command, "\n".join([*noise, output]), status) == run(command, output, status)
