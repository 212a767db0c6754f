# ruff: noqa: E501
"""`interface` needs evidence about the shape of the call. The output is synthetic."""

import pytest

from tests.classify.calls import run

USAGE = "\nUsage:\n  kite daemon start [flags]\n\nFlags:\n  -h, --help   help for start\n"
NOT_MISUSE = [
    "Error: daemon already running (PID 12)",
    "Error: no active session",
    "Error: starting the store: exit status 1",
    "Error: a review is required before a release",
    "Error: You need to run `kite init` first",
    "Error: KITE_URL environment variable is required",
    "Error: missing required field 'name' in kite.yaml",
    "Error: invalid value for 'port' in config: must be a number",
    "error: unknown option 'strictt' in kite.config.json",
    "Error: listen tcp :80: bind: invalid argument",
    "TypeError: run() missing 1 required positional argument: 'ctx'",
    "Error: kite requires Node.js 22 or later",
]


@pytest.mark.parametrize("usage", ["", USAGE, "\nRun 'kite --help' for usage."])
@pytest.mark.parametrize("message", NOT_MISUSE)
def test_a_failure_at_run_time_is_no_misuse_with_or_without_a_usage_text(message, usage):
    verdict = run("kite daemon start", message + usage, 1)
    assert verdict.category != "interface"
    assert (verdict.program, verdict.evidence) == ("kite", message)


def test_an_error_of_state_before_a_usage_text_is_logic():
    verdict = run("kite daemon start", "Error: daemon already running" + USAGE, 1)
    assert (verdict.category, verdict.subcommand) == ("logic", "daemon start")


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("kite daemon start --port x", "Error: --port must be a number" + USAGE, "invalid_value x"),
        ("kite daemon start", "Error: --port is required, or set the env var PORT" + USAGE, "missing_argument --port"),
        ("kite show", "Usage: kite show <id>", "missing_argument None"),
        ("kite show 7 --wide", "Usage: kite show <id>", "unknown_flag --wide"),
    ],
)  # fmt: skip
def test_a_message_that_rejects_or_misses_an_argument_is_misuse(command, output, expected):
    verdict = run(command, output, 1)
    assert (verdict.category, f"{verdict.kind} {verdict.token}") == ("interface", expected)


@pytest.mark.parametrize(
    "output", ["Error: invalid action s3:Get", "error: unknown option `prune'"]
)
def test_a_rejected_word_that_was_never_typed_is_no_misuse(output):
    assert run("kite sync", output, 1).category != "interface"


def test_a_call_that_fits_its_usage_text_is_no_misuse():
    assert run("kite show 7", "Usage: kite show <id>", 1).category == "other"


def test_a_rejected_subcommand_is_an_error_though_the_program_exits_0():
    output = "Unrecognised command - apply\n" + "  list    Show the tickets\n" * 20
    assert (run("kite apply", output).token, run("kite help", output).outcome) == ("apply", "ok")


@pytest.mark.parametrize(
    ("command", "output", "evidence"),
    [
        ("python a.py", 'Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyError: 3', "KeyError: 3"),
        ("kite up", "thread 'main' panicked at src/main.rs:4:5:\nthe port is zero", "the port is zero"),
        ("cargo build", "error[E0425]: cannot find value `x`\n --> a.rs:1:1\nerror: could not compile `a`", "error[E0425]: cannot find value `x`"),
        ("kite up", "kite 2.1, the kite flyer\nError: the moon is full", "Error: the moon is full"),
        ("kite up", "Command line error:\nthe moon is full", "the moon is full"),
    ],
)  # fmt: skip
def test_the_evidence_states_the_cause(command, output, evidence):
    assert run(command, output, 1).evidence == evidence


@pytest.mark.parametrize(
    ("message", "is_misuse"),
    [
        ("Error: Invalid argument type", True),
        ("error: unexpected argument '--wide' found", False),
    ],
)
def test_a_rejected_argument_may_be_unnamed_but_not_one_that_nobody_typed(message, is_misuse):
    assert (run("kite copy a b", message, 2).category == "interface") is is_misuse
