# ruff: noqa: E501
import pytest

from logmine.records.call import Reason, Status
from tests.classify.calls import outcomes, run

UNKNOWN_FLAG = "error: unexpected argument '--wide' found"
NO_ROUTE = "ssh: connect to host example.com port 22: Operation timed out"
OPEN_QUOTE = "bash: -c: line 1: unexpected EOF while looking for matching `''"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("cd gone && tix list", "bash: line 1: cd: gone: No such file", "cd:error tix:not_run"),
        ("ls gone && tix a", "ls: cannot access 'gone': No such file", "ls:error tix:not_run"),
        ("git pull && tix --wide && make", UNKNOWN_FLAG, "git:ok tix:error make:not_run"),
        ("tix a && wix b", "Error: missing argument\nUsage: wix b ID", "tix:ok wix:error"),
        ("tix list | jq '.['", "jq: error: syntax error, unexpected end", "tix:ok jq:error"),
        ("tix a --wide; wix b --tall", f"{UNKNOWN_FLAG}\nboom", "tix:error wix:error"),
        ("tix a && echo done && wix b", "done\nboom", "tix:ok echo:ok wix:error"),
        ("tix a && echo done && wix b", "boom", "tix:error echo:not_run wix:not_run"),
        ("for i in 1 2; do tix $i --wide; done", UNKNOWN_FLAG, "tix:error"),
        ("(cd app && A=1 ./bin/tix --wide)", UNKNOWN_FLAG, "cd:ok tix:error"),
        ("id=$(tix --wide) && wix $id", UNKNOWN_FLAG, "tix:error wix:not_run"),
        ("sudo env A=1 tix.exe --wide", UNKNOWN_FLAG, "tix:error"),
        ("sudo tix list", "sudo: a password is required", "sudo:error tix:not_run"),
        ("uv run tix list", "error: Failed to spawn: `tix`", "uv:error tix:not_run"),
        ("tix list && frob", "bash: line 1: frob: command not found", "tix:ok frob:error"),
        ("npm run e2e", "sh: 1: frob: not found", "npm:error"),
        ("tix serve & sleep 1; wait", "boom", "tix:error sleep:ok wait:unknown"),
        ("grep -rn x . && tix a", "a.txt:1: x marks", "grep:ok tix:error"),
        ("cd app && test -f a && tix a", "boom", "cd:ok test:ok tix:error"),
        ("which tix && tix a", "/usr/bin/tix\nboom", "which:ok tix:error"),
        ("which tix wix && tix a", "/usr/bin/tix", "which:error tix:not_run"),
        ("grep -c x f && tix a", "0", "grep:error tix:not_run"),
        ("grep x f && tix a", "", "grep:error tix:not_run"),
        ("echo Search && grep x f && tix a", "Search", "echo:ok grep:error tix:not_run"),
        ("ls; grep x f && tix a", "a.txt", "ls:ok grep:error tix:not_run"),
        ('uv run ""', "boom", "uv:error"),
        ("for f in a b; do grep x $f && tix a; done", "x", "grep:error tix:unknown"),
        ("mkdir -v d && grep -q x f && tix a", "created 'd'", "mkdir:ok grep:error tix:not_run"),
        ("cd - && test -f a && tix a", "/app", "cd:ok test:error tix:not_run"),
        ("grep x f && tix a", "bash: warning: setlocale: no locale", "grep:error tix:not_run"),
        ("rm -r x && tix a", "rm: cannot remove 'x': Odd", "rm:error tix:not_run"),
    ],
)
def test_a_failed_line_gives_each_command_its_outcome(command, output, expected):
    assert outcomes(run(command, output, 1)) == expected


def test_blames_none_where_the_evidence_cannot_tell():
    verdict = run("cd app && tix sync && wix sync", "boom", 1)
    assert (verdict.outcome, verdict.program) == ("error", None)
    assert [each.kind for each in verdict.invocations] == [None, "suspect", "suspect"]


def test_the_failure_that_decided_the_status_gives_the_category():
    verdict = run("tix --wide; cat gone", f"{UNKNOWN_FLAG}\ncat: gone: No such file", 1)
    assert (verdict.program, verdict.category) == ("cat", "logic")
    assert [each.masked for each in verdict.invocations] == [True, False]


def test_echo_is_not_blamed_for_a_shell_that_died():
    assert run("tix stop; echo done", "", 1).program == "tix"


@pytest.mark.parametrize(
    ("command", "output", "subcommand"),
    [
        ("git add . && git commit -m x && git push && git status", NO_ROUTE, "push"),
        ("git pull && tix push && git push", f"{NO_ROUTE}\nfatal: Could not read", "pull"),
        ("git add . && git commit -m x && git push", "lint.......Failed", "commit"),
        ("git add . && git commit -m x && git status", "", "commit"),
        ("git add a.py && git add b.py && git log", "fatal: pathspec 'b.py' did not match", "add"),
    ],
)
def test_picks_among_runs_of_one_program(command, output, subcommand):
    verdict = run(command, output, 1)
    assert (verdict.program, verdict.subcommand) == ("git", subcommand)


def test_a_signed_message_counts_after_any_amount_of_content():
    output = "# value not found\n" * 10 + f"cat: {'dir/' * 80}gone: No such file or directory"
    verdict = run("cat notes && cat gone && tix list", output, 1)
    assert (verdict.program, verdict.kind) == ("cat", "not_found")


@pytest.mark.parametrize(
    ("command", "output", "program"),
    [
        ("cd app && tix comment T-1 'it's'", OPEN_QUOTE, "tix"),
        ("ls; tix add fix (now)", "bash: -c: line 1: syntax error near unexpected token", "tix"),
        ('rg "a").*b|c\\(" src', "zsh:1: parse error near `)'", "rg"),
        ("tix add - <<END\ntext", "bash: warning: here-document at line 1 delimited by end-of-file", "tix"),
        ("tix find $DIR/*.md | head", "(eval):1: no matches found: /srv/*.md", "tix"),
        ("ls ${a b}", "zsh:1: bad substitution", "ls"),
    ],
)  # fmt: skip
def test_a_broken_line_is_charged_to_its_program(command, output, program):
    verdict = run(command, output, 2)
    assert (verdict.category, verdict.program) == ("shell", program)


def test_a_syntax_error_inside_a_script_does_not_undo_the_line():
    verdict = run("tix 'a b' && ./go.sh", "./go.sh: line 3: syntax error near token", 2)
    assert outcomes(verdict) == "tix:ok go.sh:error"


@pytest.mark.parametrize("command", ["tix a <<'EOF' 2>&1 | tail\nx\nEOF", "tix a *(.) ${(f)x}"])
def test_a_line_that_only_the_grammar_rejects_is_no_shell_error(command):
    verdict = run(command, "fine")
    assert (verdict.outcome, verdict.program) == ("ok", "tix")


@pytest.mark.parametrize(
    ("command", "subcommand"),
    [
        ("gh pr view 12", "pr view"),
        ("git -C dir status", "status"),
        ("git checkout main", "checkout"),
        ("docker compose -f a.yml up", "compose"),
        ("tix show T-1", "show"),
        ("tix show login", "show"),
        ("tix --json issue list", "issue list"),
        ("tix --team core list", "list"),
        ("tix issue comment eng-12", "issue comment"),
        ("tix project website", "project"),
        ("tix peek fix-the-login-page", "peek"),
        ("tix a1b2c3", ""),
        ("tix notes.md", ""),
        ("cat notes", ""),
        ("Read-Host name", ""),
    ],
)
def test_subcommand_paths_need_no_configuration(command, subcommand):
    assert run(command).subcommand == subcommand


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("gh pr reviews 7", 'unknown command "reviews" for "gh pr"', "pr unknown_subcommand reviews"),
        ("tix list --team=x", "Error: unknown flag: --team", "list unknown_flag --team"),
        ("tix show 7", "usage: tix {list|view}", " unknown_subcommand show"),
        ("git commit -m", "error: switch `m' requires a value", "commit missing_argument -m"),
        ("docker logs a b", "'docker logs' requires 1 argument", "logs unexpected_argument None"),
        ("npm run lint -- --fix", "Unknown option: --fix\n ELIFECYCLE ", "run unknown_flag --fix"),
    ],
)  # fmt: skip
def test_an_interface_error_has_its_valid_path_kind_and_token(command, output, expected):
    verdict = run(command, output, 2)
    assert f"{verdict.subcommand} {verdict.kind} {verdict.token}" == expected


def test_a_verdict_names_its_rule_its_evidence_and_the_tools_own_proposal():
    output = "\x1b[31merror:\x1b[0m unrecognized subcommand 'veiw'\r\n\r\n"
    verdict = run("tix veiw", output + "  tip: a similar subcommand exists: 'view'", 2)
    assert verdict.rule == "clap.unknown-subcommand"
    assert verdict.evidence == "error: unrecognized subcommand 'veiw'"
    assert verdict.did_you_mean == "view"


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("grep x notes", "", 1, "workload/negative_answer"),
        ("./check.sh", "two problems", 1, "workload/script_failed"),
        ("bun check.ts", "two problems", 1, "workload/script_failed"),
        ("pytest", "Error: unknown flag: --x\n1 failed in 0.1s", 1, "workload/tests_failed"),
        ("curl -s localhost", "", 7, "api/connection"),
        ("cat gone 2>/dev/null", "", 1, "logic/not_found"),
        ("tix sync", "", 137, "other/killed"),
        ("tix sync", "", 1, "other/no_message"),
        ("tix sync", "the moon is full", 1, "other/unclassified"),
        ("tix sync", '{"error": {"kind": "auth", "message": "not found"}}', 1, "auth/unauthorized"),
    ],
)
def test_category_and_kind(command, output, code, expected):
    verdict = run(command, output, code)
    assert f"{verdict.category}/{verdict.kind}" == expected


@pytest.mark.parametrize(
    ("output", "kind"), [("Delete T-1? [y/N] ", "needs_terminal"), ("working", "timeout")]
)
def test_a_time_out_is_the_tools_fault_only_at_a_prompt(output, kind):
    verdict = run("cd app && tix delete T-1 && ls", output, status=Status.TIMED_OUT)
    assert (verdict.program, verdict.kind) == ("tix", kind)


@pytest.mark.parametrize(
    ("status", "reason", "expected"),
    [
        (Status.NOT_RUN, Reason.PARALLEL, ("not_run", "parallel")),
        (Status.PENDING, None, ("unknown", "no_result")),
        (Status.RUNNING, Reason.BACKGROUND, ("unknown", "background")),
        (Status.UNREPORTED, Reason.UNSEEN, ("unknown", "unreported")),
    ],
)
def test_a_call_with_no_ending_is_set_aside(status, reason, expected):
    verdict = run("cd app && tix list", status=status, reason=reason)
    assert {(each.outcome, each.kind) for each in (verdict, *verdict.invocations)} == {expected}


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("rg -n total src", "src/a.py:3:total = 0", "rg:ok"),
        ("rg -n total src", "", "rg:ok"),
        ("rg -n total gone", "rg: gone: No such file or directory (os error 2)", "rg:error"),
        ("test -f a && tix list", "T-1 open", "test:ok tix:ok"),
        ("test -f a && tix list -w", "error: unexpected argument '-w' found", "test:ok tix:error"),
        ("cd gone && tix list", "zsh:cd:1: no such file or directory: gone", "cd:error tix:not_run"),
        ("cat build.log", "step 1\nerror: linking failed\n", "cat:ok"),
    ],
)  # fmt: skip
def test_a_command_with_no_status_is_judged_by_its_output(command, output, expected):
    assert outcomes(run(command, output, status=Status.UNREPORTED, exit_code=None)) == expected
