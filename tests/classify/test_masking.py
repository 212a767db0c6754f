# ruff: noqa: E501
import pytest

from logmine.records.call import Reason
from tests.classify.calls import outcomes, run

UNKNOWN_FLAG = "error: unexpected argument '--wide' found\n\nUsage: tix list"
FILLER = "\nsome more output" * 200


@pytest.mark.parametrize("tail", ["", FILLER], ids=["short", "long"])
@pytest.mark.parametrize(
    "frame",
    ["{} 2>&1 | head", "{} || true", "{}; echo done", "x=$({}); ls", "if {}; then ls; fi",
     "{} 2>&1 | grep 'unexpected argument'", "for i in 1 2; do {}; done; ls"],
)  # fmt: skip
def test_finds_a_hidden_failure(frame, tail):
    verdict = run(frame.format("tix list --wide"), UNKNOWN_FLAG + tail)
    assert (verdict.masked, verdict.program, verdict.token) == (True, "tix", "--wide")


def test_finds_a_failure_behind_a_pardoned_grep():
    verdict = run("tix list --wide && grep x notes", UNKNOWN_FLAG, reason=Reason.PARDONED)
    assert outcomes(verdict) == "tix:error grep:not_run"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("cat gone notes | head -300", f"cat: gone: No such file{FILLER}", "cat logic"),
        ("frob; cat notes", f"bash: line 1: frob: command not found{FILLER}", "frob shell"),
        ("pytest | tail -1", "2 failed, 9 passed in 0.31s", "pytest workload"),
        ("tix view T-9 2>&1 | head", "Issue T-9 not found", "tix logic"),
        ("tix list 2>&1 | head", "Tracker API error: too complex", "tix api"),
        ("tix list 2>&1 | head", "warning: old version\nError: not logged in", "tix auth"),
        ("gh run list 2>&1 | tail", "failed to get runs: HTTP 500", "gh api"),
        ("curl -si localhost", "HTTP/1.1 401 Unauthorized", "curl auth"),
        ("tix view T-9; echo done", "done\nError: not logged in", "tix auth"),
        ("tix view T-1; tix view T-9; ls", "T-1 Crash\nError: T-9 not found", "tix logic"),
        ('tix sync; echo "exit: $?"', "the moon is full\nexit: 3", "tix other"),
        ('curl -s localhost; echo "rc=$?"', "rc=7", "curl api"),
        ("tix sync", "Error: connection refused", "tix api"),
    ],
)
def test_a_hidden_failure_has_its_program_and_category(command, output, expected):
    verdict = run(command, output)
    assert verdict.masked
    assert f"{verdict.program} {verdict.category}" == expected


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("tix list 2>&1 | head", "No issues found."),
        ('tix sync; echo "exit: $?"', "exit: 0"),
        ('grep x notes; echo "exit: $?"', "exit: 1"),
        ('test -f a && tix sync; echo "exit: $?"', "exit: 1"),
        ("tix search login 2>&1 | head", "No results found for login"),
        ("tix search login", "No issues found matching \"login\""),
        ("pip install requests 2>&1 | tail -3", "Requirement already satisfied: requests in /usr/lib"),
        ("brew install jq 2>&1 | tail -3", "Warning: jq 1.7 is already installed and up-to-date."),
        ("tix sync 2>&1 | tail -3", "Already synced."),
        ("tix list 2>&1 | head", "T-1  open  Unknown flag --team crashes update\nT-2  open  Error: not found on login"),
        ("tix list", "T-1  open  Handle 401 Unauthorized"),
        ("tix list | head", "T-1 Fix connection refused on startup"),
        ("tix view T-1 | head -20", "T-1 Crash on start\n\nerror: unexpected argument '--team' found\n\nUsage: tix update ID"),
        ("tix view T-1", "Error handling is missing in sync\nStatus: open"),
        ("tix create --title \"Label not found\" 2>&1 | tail -1", "Created T-5: Label not found"),
        ("tix create --title \"Rate limit exceeded on sync\" | tail -1", "Created T-5: Rate limit exceeded on sync"),
        ("tix create --title \"error: unknown flag: --team\" | cat", "Created T-5\nerror: unknown flag: --team"),
        ("tix comment T-1 \"Error: connection refused\" | head", "Error: connection refused"),
        ("git commit -m \"fix: Error: not found\" | tail -3", "[main abc1234] fix: Error: not found\n 1 file changed"),
        ("git log --oneline | head", "abc1234 fatal: bad revision is handled\nabc1235 Error: unknown flag"),
        ("git diff | head -30", "diff --git a/x b/x\n+error: unexpected argument '--x' found\n-fatal: not a git repository"),
        ("git commit -qm x; git status", "On branch main\nnothing to commit, working tree clean"),
        ("git status --short; git commit -am x && git status", "[main abc1234] x\nOn branch main\nnothing to commit, working tree clean"),
        ("cat build.log | tail", "error: unrecognized subcommand 'show'\n\nUsage: tix <COMMAND>"),
        ("tail -5 ci.log; tix list | head", "bash: line 1: frob: command not found\nT-1 open"),
        ("docker logs web 2>&1 | tail", "sh: 1: frob: not found\nTraceback (most recent call last):"),
        ("kubectl logs web | tail", "Error: connect ECONNREFUSED 127.0.0.1:5432"),
        ("docker logs web 2>&1 | tail -3", "Error: connect ECONNREFUSED 127.0.0.1:5432\n    at x\n    at y"),
        ("gh run view 1 --log-failed | tail", "error: could not compile `x`\n##[error]Process completed with exit code 1."),
        ("grep -rn \"unknown flag\" . | head", "./a.go:3: unknown flag: --x"),
        ("grep -h \"unknown flag\" a.log | head", "Error: unknown flag: --x"),
        ("tix --help 2>&1 | head -30", "Usage: tix <COMMAND>\n\nOptions:\n  --force  Required when the issue already exists\n  --id is required for view"),
        ("tix create --help | head -30", "Usage: tix create\n  --title is required\n  --a and --b are mutually exclusive"),
        ("tix help create | head -30", "Create an issue. --title is required.\n\nUsage: tix create"),
        ("pytest -q 2>&1 | tail -3", "ERROR root: connection refused\n12 passed in 0.3s"),
        ("npm test 2>&1 | tail", "Error: not found\n    at x\nTests: 4 passed, 4 total"),
        ("echo \"error: unknown flag: --x\" | tee log", "error: unknown flag: --x"),
        ("tix list; echo \"Error: not found\"", "T-1\nError: not found"),
        ("which frob || echo \"frob not found\"", "frob not found"),
        ("tix auth status 2>&1 | head", "Logged in as sam"),
        ("curl -s localhost/x | head", "{\"items\":[{\"title\":\"404 Not Found\"}]}"),
        ("gh pr list | head", "12\tFix HTTP 500 on login\tfix\tOPEN"),
        ("tix list --json | jq .", "{\n  \"error\": null,\n  \"title\": \"rate limit exceeded\"\n}"),
        ("tix doctor 2>&1 | head", "✓ config found\n✓ no errors found"),
    ],
)  # fmt: skip
def test_is_not_fooled_by_healthy_output_that_shows_error_text(command, output):
    assert run(command, output).outcome == "ok"


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("tix sync | head", "[tix] TIX_TOKEN is not set", "tix auth"),
        ("tix logs --lines 5 2>&1 | head", "Tix 1.0\nError: unknown option: --lines", "tix interface"),
        ("make lint 2>&1 | tail", "make: *** No rule to make target 'lint'.  Stop.", "make logic"),
        ("git status -s | head; tix sync | tail", "?? a\nError: not logged in", "tix auth"),
        ("tix sync | tail", "Traceback (most recent call last):\n  x\nOSError: Connection refused", "tix api"),
        ("tix sync | tail; wix sync | tail", "Error: not logged in", "None auth"),
    ],
)  # fmt: skip
def test_finds_a_hidden_failure_in_unfamiliar_words(command, output, expected):
    verdict = run(command, output)
    assert verdict.masked
    assert f"{verdict.program} {verdict.category}" == expected


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("tix show T-1 | head", 'T-1: Fix "permission denied"\nStatus: open'),
        ("ssh box 'tail /var/log/app.log' | cat", "ERROR: connection refused"),
        ("mocha || true", "Error: not found\n\n  1 passing (4ms)"),
        ("tix sync | head", "[tix] cache not found\n[tix] rebuilt it"),
    ],
)
def test_records_logs_and_progress_notes_are_no_failures(command, output):
    assert run(command, output).outcome == "ok"


def test_error_text_in_a_diff_is_not_the_cause():
    diff = "--- a.log\n+++ b.log\n@@ -1,2 +1,2 @@\n connection refused\n+permission denied"
    assert run("tidy --diff a.log", diff, 1).category not in ("api", "auth")
    assert run("tidy --diff a.log", f"{diff}\nError: permission denied", 1).category == "auth"


def test_a_usage_text_under_a_banner_shows_a_masked_failure():
    output = "press 2.1\nAll rights reserved\nUsage: press [-q] FILE\n" + "  -q  quiet\n" * 20
    verdict = run("press --pages 1 a.pdf | head -30", output)
    assert (verdict.masked, verdict.token) == (True, "--pages")


def test_a_parser_that_rejects_a_flag_is_believed_despite_exit_0():
    assert run("spell lint --fix a.md", "error: unknown option '--fix'").token == "--fix"


def test_a_match_of_grep_is_not_taken_for_a_neighbours_finding():
    assert run("tidy notes.md", "notes.md:3: teh", 1).category == "workload"
    assert run("grep -rn teh .; tidy notes.md", "notes.md:3: teh", 1).category == "other"
