# ruff: noqa: E501
"""The learned wording, on synthetic messages that are not among its examples."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.classify.line.commands import read_line
from logmine.classify.rules.book import load_rulebook
from logmine.classify.wording.guess import FILE, guess_meaning, terms_of
from logmine.classify.wording.message import find_message
from tests.classify.calls import BOOK, run
from training.examples import FOLDER, recorded, synthetic
from training.samples import digest, make_samples
from training.score import score

HELD_OUT = FOLDER / "held_out.jsonl"
UNWORDED = [
    ("tix list --mode=fast", "error: --mode=fast not supported here", "interface fast"),
    ("tix list --max-rows x", "Invalid value for option 'max-rows'", "interface x"),
    ("tix list --wide", "Unknown option or filter: wide", "interface --wide"),
    ("tix serve -p abc", "Bad port 'abc'", "interface abc"),
    ("tix draw --set style=bold", "ERROR: Invalid setting 'bold' is not a valid style", "interface bold"),
    ("tix draw --from 1 --last", "--from and --last cannot be given at the same time", "interface --from"),
    ("tix pop", "This folder does not hold a stack of drafts", "logic None"),
    ("tix open a.db", "tix: a.db is not a tix archive", "logic None"),
    ("tix build --profile fast", "error: profile `fast` is not defined", "logic None"),
    ("tix open a.db", "error: a.db is malformed", "logic None"),
    ("tix open a.db", "error: the moon is not full", "other None"),
    ("tix unlock", "Error: wrong master password, try again", "auth None"),
    ("tix push", "tix: the server is not answering, giving up after 3 retries", "api None"),
    ("tix cover src", "ERROR: coverage of 61% does not meet the threshold (80%)", "workload None"),
]  # fmt: skip


def command_of(command):
    return read_line(command, "bash", BOOK).main


@pytest.mark.parametrize(("command", "output", "expected"), UNWORDED)
def test_a_complaint_that_no_exact_rule_knows_is_read_by_its_words(command, output, expected):
    plain = run(command, output, 1)
    assert f"{plain.category} {plain.token}" == expected
    assert plain.evidence == output
    for mask, end in (("2>&1 | tail -5", ""), ("; echo done", "\ndone")):
        masked = run(f"{command} {mask}", output + end)
        assert (f"{masked.category} {masked.token}", masked.masked) == (expected, True)


def test_a_guess_says_that_it_is_one():
    verdict = run("tix pop", "This folder does not hold a stack of drafts", 1)
    assert (verdict.rule, verdict.kind) == ("wording.logic", "unspecified")
    assert (verdict.certainty, verdict.invocations[0].certainty) == ("guess", "guess")
    assert run("tix pop", "Error: no such draft", 1).certainty == "rule"


def test_the_rest_of_a_message_overrules_a_few_common_words():
    findings = (
        "a.md: link target not found\nb.md: link target not found\n2 errors in 5 files checked"
    )
    assert run("linkwalk docs", findings, 1).category == "workload"
    assert run("linkwalk docs", "docs: folder not found", 1).rule == "general.not-found"


@pytest.mark.parametrize(
    ("command", "output", "category"),
    [
        ("tix open a.db", "error: the moon is full", "other"),
        ("rm a.db", "rm: cannot remove 'a.db': Input/output error", "other"),
        ("tix wait job-a --timeout 5", "Timeout waiting for: job-a", "other"),
        ("tix stats", "Traceback (most recent call last):\nKeyError: 'missing file'", "other"),
        ("tix check a.cfg", "error: bad indent in a.cfg:3", "workload"),
        ("./test.sh", "FAIL: --json should be rejected with an unknown flag error", "workload"),
        ("tix sync", "Error: Unexpected end of JSON input", "other"),
        ("python x.py --fast", "error: --fast gave bad results", "workload"),
    ],
)
def test_the_structure_of_a_call_outweighs_its_words(command, output, category):
    assert run(command, output, 1).category == category


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("tix list | head", "No issues found."),
        ("tix prune | tail -1", "Nothing to prune."),
        ("tix build | tail -2", "a.cs(3,1): warning: no content found\n0 Error(s)"),
        ("tix list --json | head", '[{"title": "This folder does not hold a stack of drafts"}]'),
        ("tix show T-1 | head -1", "This folder does not hold a stack of drafts"),
        ("tix exec job | tail -1", "This folder does not hold a stack of drafts"),
        ("cat notes; tix pop | head", "This folder does not hold a stack of drafts"),
        ("tix pop 2>/dev/null | head", "This folder does not hold a stack of drafts"),
        ("tix pop", "This folder does not hold a stack of drafts"),
        ('tix pop; echo "exit: $?"', "This folder does not hold a stack of drafts\nexit: 0"),
        ("set -o pipefail; tix pop | tail", "This folder does not hold a stack of drafts"),
        ('tix sync; echo "$NOTE"', "cannot open the file"),
        ("tix drop errors.py | tail", "drop 'errors.py'"),
        ("tix sync --force | tail", "--force: not asking for confirmation\nSynced 3 items"),
        ("tix deploy --env qa | tail", "Deployed to qa. You must restart the workers."),
        ("tix next | head", "T-14 Cannot delete a project that has no owner"),
        ("git push | tail", "remote: - Changes must be made through a pull request."),
    ],
)
def test_words_alone_do_not_make_a_successful_call_fail(command, output):
    assert run(command, output).outcome == "ok"


def test_a_users_rule_is_never_overruled(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        "[[rule]]\nid = 'mine'\ntier = 'vague'\ncategory = 'other'\nkind = 'unclassified'\n"
        "pattern = 'stack of drafts'\n"
    )
    book = load_rulebook(rules)
    assert (
        run("tix pop", "This folder does not hold a stack of drafts", 1, book=book).rule == "mine"
    )


def test_nor_is_a_users_exit_code(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text("[programs.tix]\nexit_codes = { 3 = 'other/crash' }\n")
    output = "Error: the server is not answering"
    assert run("tix push", output, 3).category == "api"
    assert run("tix push", output, 3, book=load_rulebook(rules)).category == "other"
    assert run("tix push | tail", output, book=load_rulebook(rules)).masked


def test_help_text_and_stack_frames_are_no_part_of_a_message():
    usage = find_message("Usage: tix [-a]\n  -a  fail on any error\nSee the manual\nBad port", BOOK)
    assert (usage.lines, usage.shapes) == (["Bad port"], {"usage"})
    trace = find_message('  File "a.py", line 1, in f\n    raise Error(x)\nError: locked', BOOK)
    assert (trace.lines, trace.shapes) == (["Error: locked"], {"trace"})


NAMES = st.from_regex(r"zq[a-z]{4,8}", fullmatch=True)


@given(st.lists(NAMES, min_size=3, max_size=3, unique=True))
def test_the_terms_do_not_depend_on_what_things_are_called(names):
    def terms(program, flag, value):
        message = find_message(f"{program}: no {flag} '{value}' for --{flag}", BOOK)
        return terms_of(message, command_of(f"{program} --{flag} {value}"))[0]

    assert terms(*names) == terms("tix", "sprint", "autumn")


@given(st.text(), st.lists(st.text("-=ab1/. ", max_size=6), max_size=5))
def test_any_message_gets_a_coherent_guess(text, words):
    message = find_message(f"Invalid {' '.join(words)} {text}", BOOK)
    command = command_of("tix " + " ".join(f"'{word}'" for word in words))
    guess = guess_meaning(message, command)
    assert sum(guess.chances.values()) == pytest.approx(1)
    assert guess.line in message.lines
    assert (guess.kind is not None) == (guess.category == "interface")
    if guess.token and guess.kind != "missing_argument":
        assert any(guess.token in word for word in words)


def test_the_weights_were_fitted_to_the_present_examples_and_terms():
    fitted_to = json.loads(FILE.read_text("utf-8"))["samples"]
    assert fitted_to == digest(make_samples(recorded(), synthetic())), "run: make weights"


def test_no_held_out_program_is_among_the_examples():
    def programs(examples):
        return {each.program for each in examples if each.category not in (None, "shell")}

    assert programs(recorded(HELD_OUT)) & programs(recorded()) == set()


def test_the_docs_give_the_present_score_on_held_out_programs():
    docs = (FOLDER.parent / "docs" / "measurements.md").read_text("utf-8")
    for measure, marks in score(recorded(HELD_OUT), BOOK).items():
        assert f"| {measure} | {sum(marks)} of {len(marks)} " in docs
