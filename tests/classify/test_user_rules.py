import re
from pathlib import Path

import pytest

from logmine.classify.examples import check_rules
from logmine.classify.rules.book import load_rulebook
from logmine.failure import ErrorKind, LogmineError
from logmine.records.call import Status
from tests.classify.calls import run, use_tool

GUIDE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
DOCUMENTED = "\n".join(re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL))
RULE = '[[rule]]\nid = "mine"\ncategory = "logic"\nkind = "odd"\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "rules.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rulebook(path)

    return load


@pytest.fixture(scope="module", params=["plain", "bom_and_crlf"])
def book(request, tmp_path_factory):
    """The examples of docs/rules.md, as one file."""
    path = tmp_path_factory.mktemp("rules") / "rules.toml"
    text = DOCUMENTED if request.param == "plain" else "\ufeff" + DOCUMENTED.replace("\n", "\r\n")
    path.write_bytes(text.encode())
    return load_rulebook(path)


def test_the_documented_examples_pass_the_check(book):
    assert check_rules(book) == []


def test_a_pattern_holds_for_its_program_only(book):
    output = "sprint 12 is frozen"
    assert run("tix move T-1", output, 1, book=book).rule == "tix.frozen"
    assert run("tix move T-1 | head", output, book=book).masked
    assert run("wix move T-1", output, 1, book=book) == run("wix move T-1", output, 1)


def test_a_pattern_captures_the_token(book):
    verdict = run("tix shwo T-1", "tix does not know how to shwo", 1, book=book)
    assert (verdict.kind, verdict.token, verdict.subcommand) == ("unknown_subcommand", "shwo", "")


def test_a_pattern_for_an_mcp_server(book):
    assert use_tool("mcp__tracker__create", "seat limit reached", book=book).category == "auth"


def test_an_exit_code_map_comes_before_built_in_rules_and_after_the_users(book):
    assert run("tix list", "project not found", 2, book=book).rule == "exit.tix.2"
    assert run("tix list", "sprint 12 is frozen", 2, book=book).rule == "tix.frozen"
    assert run("tix lint", "", 1, book=book).category == "workload"
    assert run("wix list", "project not found", 2, book=book).category == "logic"


def test_other_names_and_wrappers_lead_to_the_program(book):
    verdict = run("with-secrets --profile dev ./tix-dev --workspace core sprint plan", book=book)
    assert (verdict.program, verdict.subcommand) == ("tix", "sprint plan")
    assert run("devbox run tix list", book=book).program == "tix"


def test_a_role_keeps_content_from_counting(book):
    command, output = "tix history T-1 | head", "T-1\nError: connection refused"
    assert run(command, output).outcome == "error"
    assert run(command, output, book=book).outcome == "ok"


def test_a_phrase_adds_to_the_built_in_ones(book):
    waiting = {"status": Status.TIMED_OUT, "book": book}
    assert run("tix drop", "Type the name of the sprint >", **waiting).kind == "needs_terminal"
    assert run("tix drop", "Sure? [y/N]", **waiting).kind == "needs_terminal"
    assert (
        run("tix drop", "Type the name of the sprint >", status=Status.TIMED_OUT).kind == "timeout"
    )


def test_a_program_is_blamed_for_what_its_stand_in_signs(book):
    command, output = "wix sync && tix sync", "tixd: sprint not found"
    assert run(command, output, 1).program is None
    assert run(command, output, 1, book=book).program == "tix"


def test_a_purpose_tells_which_command_ran_the_tests(book):
    command, output = "wix sync && tix trial", "2 failed, 9 passed in 0.31s"
    assert run(command, output, 1).program is None
    assert run(command, output, 1, book=book).program == "tix"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[[rule]\n", "not valid TOML"),
        (RULE + 'pattern = "\\d"', "single quotes"),
        ("[rule]\nid = 'mine'", "two brackets"),
        ("[[rules]]\nid = 'mine'", "did you mean 'rule'"),
        (RULE, "rule mine: it needs `pattern`"),
        (RULE + "patern = 'x'", "rule mine: unknown key 'patern'; did you mean 'pattern'"),
        (RULE + "pattern = '(x'", "rule mine: bad pattern: missing )"),
        (RULE + "pattern = 'x(?=y)'", "no look-around"),
        (RULE + "pattern = 'x*'", "rule mine: the pattern matches empty output"),
        (RULE + "pattern = ''", "rule mine: the pattern matches empty output"),
        (RULE + "pattern = 'x'\nunless = '['", "rule mine: bad pattern"),
        (RULE + "pattern = 'x'\nexamples = ['y']", "rule mine: the pattern does not match"),
        (RULE + "pattern = 'x'\nprograms = 'tix'", "rule mine: Expected `array`"),
        (RULE + "pattern = 'x'\nprograms = ['@runer']", "did you mean 'runner'"),
        (RULE.replace("logic", "Auth") + "pattern = 'x'", "did you mean 'auth'"),
        (RULE.replace("logic", "interface") + "pattern = 'x'", "rule mine: unknown kind 'odd'"),
        ((RULE + "pattern = 'x'\n") * 2, "rule mine: an earlier rule has the same id"),
        ("[programs.tix.exit_codes]\n0 = 'auth'", "programs.tix: '0' is not a failing exit"),
        ("[programs.tix.exit_codes]\n2 = 'login'", "programs.tix: unknown category 'login'"),
        ("[wrappers.go]\noperands = -1", "wrappers.go: Expected `int` >= 0"),
        ("[phrases]\npromt = 'x'", "phrases: unknown key 'promt'; did you mean 'prompt'"),
        ("[phrases]\nprompt = '(x'", "phrases.prompt: bad pattern"),
        ("x = 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_mistake_gets_the_file_the_rule_and_the_cause(load, tmp_path, content, cause):
    with pytest.raises(LogmineError) as raised:
        load(content)
    assert raised.value.kind is ErrorKind.RULES
    assert raised.value.message.startswith(str(tmp_path / "rules.toml"))
    assert cause in raised.value.message


def test_the_check_reports_a_shadowed_rule_and_a_matched_counter_example(load):
    first = RULE + "pattern = 'moon'\ncounter_examples = ['moonlight']\n"
    second = RULE.replace("mine", "later") + "pattern = 'full moon'\nexamples = ['full moon']\n"
    problems = [(each.rule, each.message) for each in check_rules(load(first + second))]
    assert problems == [
        ("mine", "the rule takes its counter-example"),
        ("later", "the example goes to mine"),
    ]


def test_a_pattern_that_would_backtrack_for_ever_ends(load):
    book = load(RULE + "pattern = '^(a+)+b'")
    assert run("tix", "a" * 60_000, 1, book=book).rule is None
    assert run("tix", "a" * 60_000 + "b", 1, book=book).rule == "mine"


@pytest.mark.parametrize(
    ("pattern", "output"),
    [("Ошибка É", "Ошибка É"), ("(?i)ошибка", "ОШИБКА"), ("^.{3}$", "督梱表"), (r"\d", "7")],
)
def test_a_pattern_needs_no_latin_word(load, pattern, output):
    assert run("tix", output, 1, book=load(f"{RULE}pattern = '{pattern}'")).rule == "mine"
