# ruff: noqa: E501
"""Output whose words suggest one verdict, where another is right. All of it is synthetic."""

import pytest

from tests.classify.calls import outcomes, run, use_tool

NO_PATH = "Error: Cannot find module 'node:path'\nRequire stack:\n- /usr/lib/node_modules/npm/lib/cli.js\n    at load (internal/modules/cjs/loader.js:815:15)"
NOT_FOUND = '{\n  "message": "Not Found",\n  "status": "404"\n}'


@pytest.mark.parametrize(
    ("command", "output", "exit"),
    [
        ("tix pack", "error: the manifest does not specify a version", 1),
        ("tix pack", "Error: package.json must specify a version", 1),
        ("tix list", "Error: native binary missing. Try reinstalling: npm i -g tix", 1),
        ("tix watch --all", "tix: --all requires a daemon; start one with tix daemon start", 1),
        ("tix sync", "Error: Docker is required.", 1),
        ("tix ask hi", "Error: ambiguous request. Please provide more context.", 1),
        ("tix show 3 --json | head", '{"id":3,"body":"it says --json is required"}', 0),
        ("tix list --all 2>&1 | head", "T-1  open  unknown flag --all in export", 0),
        ("tix logs $id | tail", "Error: Got unexpected extra argument (build)\tweb\t09:00", 0),
        ("pytest -p no:cov", "usage: pytest [options]\npytest: error: unrecognized arguments: --cov=app", 4),
    ],
)  # fmt: skip
def test_words_in_data_or_advice_are_no_misuse(command, output, exit):
    verdict = run(command, output, exit)
    assert verdict.category != "interface"
    assert verdict.outcome == ("error" if exit else "ok")


@pytest.mark.parametrize(
    "output",
    [
        "Found 3 occurrences of the text in a.py. Please provide more context to make it unique.",
        "Invalid session ID: abc. Please provide a valid session ID.",
    ],
)
def test_a_tools_advice_is_no_misuse(output):
    assert use_tool("edit", output, arguments='{"path":"a.py"}').category == "logic"


@pytest.mark.parametrize(
    ("command", "output", "exit", "expected"),
    [
        ("npm install", NO_PATH, 1, "npm other"),
        ("npm run build 2>&1 | tail", NO_PATH, 0, "npm other"),
        ("gh api a --jq .b | head -5 $more", "head: --jq: No such file or directory", 1, "head interface"),
        ("gh api a | head -5\ngh api b --jq .c", "head: gh: No such file or directory\nhead: --jq: No such file or directory", 1, "head shell"),
        ("curl -fsS localhost", "curl: (56) The requested URL returned error: 404", 56, "curl logic"),
        ("curl -fsS localhost | head", "curl: (56) The requested URL returned error: 403", 0, "curl auth"),
        ("curl -s localhost || true", '{"errors": [{"message": "x is unknown"}]}', 0, "curl api"),
        ("gh api a 2>/dev/null || true", NOT_FOUND, 0, "gh logic"),
        ("npx biome check . 2>&1 | head -3", "a.ts format ━━━━━\n\n  \u00d7 Formatter would have printed", 0, "biome workload"),
        ("npm run lint 2>&1 | head -1", "docs/a b.mdx:3 MD041/first-line-heading First line", 0, "npm workload"),
        ("tix list --where 'a != 2'", 'Error: invalid filter "a \\!= 2"', 1, "tix shell"),
        ("mise x -- tix list --wide", "mise WARN  missing: node\nError: unknown flag: --wide", 1, "tix interface"),
        ("mise x -- tix list", "mise ERROR Config files in ~/a/mise.toml are not trusted.", 1, "mise logic"),
        ("doppler run -- tix list", "Doppler Error: you must provide a token", 1, "doppler auth"),
        ("dotenv -f prod.env run tix", "Error: prod.env does not exist.", 2, "dotenv logic"),
    ],
)  # fmt: skip
def test_the_program_and_category_are_right(command, output, exit, expected):
    verdict = run(command, output, exit)
    assert f"{verdict.program} {verdict.category}" == expected


@pytest.mark.parametrize(
    ("command", "before"),
    [
        ("tix check", "PASS  an empty query gives no match error"),
        ("sed -n 1,3p a.go; tix sync", 'func a() {\n\treturn errors.New("user not found")\n}'),
    ],
)
def test_neither_a_success_nor_a_line_of_a_file_is_evidence(command, before):
    verdict = run(command, f"{before}\nstep 2 went sideways", 1)
    assert (verdict.program, verdict.evidence) == ("tix", "step 2 went sideways")


def test_a_silent_failure_has_no_evidence_in_what_another_command_printed():
    assert run("sed -n 3p a.go; tix go", 'return errors.New("error: no flag")', 1).evidence is None


@pytest.mark.parametrize(
    ("command", "output", "exit", "shell"),
    [
        ("set -o pipefail; tix list | head -1", "T-1", 141, "bash"),
        ("set -o pipefail; tix list | head -1", "T-1\nBrokenPipeError: [Errno 32] Broken pipe", 1, "bash"),
        ('tix list | head -1; echo "exit: $?"', "T-1\nexit: 141", 0, "bash"),
        ("tix list | Select-Object -First 1", "T-1", 255, "powershell"),
        ("tix -h", "Usage of tix:\n  -a int", 2, "bash"),
    ],
)  # fmt: skip
def test_a_status_that_the_agent_brought_about_is_no_error(command, output, exit, shell):
    verdict = run(command, output, exit, shell=shell)
    assert "tix:ok" in outcomes(verdict)
    assert verdict.outcome == "ok"
