import pytest
from msgspec.structs import replace

from logmine.analysis.reports.audit import Grade, Promise, build_audit
from logmine.records.scope import Scope
from tests.builder import use

TYPED = '{"error": {"kind": "usage", "message": "no"}}'


def failure(category="interface", exit_code=2, output="error: no", command="tix list", **fields):
    return use(command, category, exit_code=exit_code, output=output, **fields)


def check(promise, uses):
    audit = build_audit("tix", uses, scope=Scope())
    return next(each for each in audit.checks if each.promise is promise)


def score(promise, uses):
    found = check(promise, uses)
    return found.grade, found.broken, found.examined


def test_a_tool_that_keeps_the_contract_passes_every_line():
    uses = [failure(output=TYPED)] * 5 + [failure("auth", 4, TYPED)] * 2
    assert [each.grade for each in build_audit("tix", uses, scope=Scope()).checks] == ["pass"] * 6


def test_too_little_evidence_is_not_scored():
    checks = build_audit("tix", [failure(exit_code=0)] * 4, scope=Scope()).checks
    assert {each.grade for each in checks} == {Grade.UNSCORED}


def test_a_shared_exit_code_misleads_about_the_rarer_category():
    uses = [failure("auth", 1)] * 2 + [failure("logic", 1)] * 4 + [failure("interface", 2)]
    assert score(Promise.DISTINCT_EXIT_CODES, uses) == (Grade.FAIL, 2, 7)
    codes = build_audit("tix", uses, scope=Scope()).exit_codes
    assert [(row.code, row.categories) for row in codes] == [
        (1, {"logic": 4, "auth": 2}),
        (2, {"interface": 1}),
    ]


def test_one_category_says_nothing_about_exit_codes():
    assert check(Promise.DISTINCT_EXIT_CODES, [failure()] * 9).grade is Grade.UNSCORED


@pytest.mark.parametrize(
    ("line", "commands", "counts"),
    [
        ("tix list", 1, True),
        ("A=1 ./bin/tix list 2>&1", 1, True),
        ("cd '/my app' && tix list", 2, True),
        ("tix list 2>&1 | head", 2, False),
        ("cd app && tix list | head", 3, False),
        ("tix list || true", 2, False),
        ("tix list &", 1, False),
        ("! tix list", 1, False),
        ("export A=$(tix list)", 1, False),
        ("for n in 1 2; do tix list; done", 1, False),
    ],
)
def test_exit_zero_counts_only_where_the_status_is_the_tools_own(line, commands, counts):
    masked = replace(failure(exit_code=0, masked=True, commands_in_call=commands), command=line)
    assert score(Promise.NONZERO_ON_FAILURE, [masked])[1:] == (counts, counts)


def test_what_the_tool_never_decided_is_left_out():
    uses = [failure("shell", 127), failure("other", 124), failure(exit_code=None)]
    assert check(Promise.NONZERO_ON_FAILURE, uses).examined == 0


@pytest.mark.parametrize(
    ("output", "is_typed"),
    [
        (TYPED, True),
        ('warning: old\n{\n  "error": {"code": 4}\n}\n', True),
        ('{"event": "start"}\n{"error": "no", "type": "auth"}', True),
        ('{"error": "no"}', False),
        (f"API error: {TYPED}", False),
        ("error: no", False),
        ('{"a":' * 5000 + "}", False),
    ],
)
def test_a_typed_error_is_json_with_a_kind(output, is_typed):
    assert check(Promise.TYPED_ERRORS, [failure(output=output)]).broken == (not is_typed)


def test_prose_errors_are_fine_if_json_gets_typed_ones():
    uses = [failure()] * 9 + [failure(output=TYPED, command="tix list --json")] * 5
    assert score(Promise.TYPED_ERRORS, uses) == (Grade.PASS, 0, 5)


def test_output_that_may_have_gone_to_a_file_is_not_judged():
    uses = [failure(command=f"tix list {tail}") for tail in ("2>/dev/null", "> out", "2>&1")]
    assert check(Promise.TYPED_ERRORS, uses).examined == 1


def test_colour_counts_unless_it_was_asked_for_and_its_example_shows_it():
    red = "first\n\x1b[31mred\x1b[0m"
    uses = [use("tix list", output=red), use("tix list --color=always", output=red)]
    uses += [use("tix list", output="plain")] * 20
    assert score(Promise.NO_COLOUR, uses) == (Grade.MOSTLY, 1, 21)
    assert check(Promise.NO_COLOUR, uses).example.output == r"\e[31mred\e[0m"


def test_a_prompt_counts_in_any_line_because_the_verdict_names_the_program():
    uses = [failure(kind="needs_terminal", commands_in_call=3), *[use("tix list")] * 4]
    assert score(Promise.NO_PROMPTS, uses) == (Grade.FAIL, 1, 5)


def test_pages_of_help_count_but_a_usage_line_does_not():
    uses = [failure(output="Usage: tix\n" + "  --flag\n" * 40), *[failure(output="Usage: tix")] * 4]
    assert score(Promise.BRIEF_USAGE_ERRORS, uses) == (Grade.FAIL, 1, 5)


def test_an_example_gives_no_exit_code_that_may_be_another_commands():
    uses = [failure(kind="needs_terminal", commands_in_call=3)]
    checks = {each.promise: each for each in build_audit("tix", uses, scope=Scope()).checks}
    assert checks[Promise.NO_PROMPTS].example.exit_code is None
