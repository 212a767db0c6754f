import pytest

from tests.classify.calls import run

COBRA = """Usage:
  tix worker [command]

Available Commands:
  ping        Record activity

Flags:
  -h, --help   help for worker

Use "tix worker [command] --help" for more information about a command."""
COMMANDS = "\n\nCommands:\n  ping  Record activity"


@pytest.mark.parametrize(
    ("command", "output", "exit"),
    [
        ("tix worker create a", f"Manage workers.\n\n{COBRA}", 0),
        ("cd a && tix --db b worker create a 2>&1 | tail -3", COBRA[COBRA.index("  -h") :], 0),
        ("tix worker create --name a", f"Error: unknown flag: --name\n{COBRA}", 1),
        ("tix worker create", COBRA.replace("Usage:", "Usage:\n  tix worker [flags]"), 0),
        ("tix worker create", f"Usage: tix worker [OPTIONS] COMMAND [ARGS]...{COMMANDS}", 0),
        ("tix worker create", f"USAGE:\n   tix worker command [command options]{COMMANDS}", 0),
    ],
)
def test_a_groups_help_in_place_of_a_subcommand_is_misuse(command, output, exit):
    verdict = run(command, output, exit)
    assert (verdict.kind, verdict.masked) == ("unknown_subcommand", not exit)
    assert (verdict.program, verdict.subcommand, verdict.token) == ("tix", "worker", "create")
    assert "tix worker" in verdict.evidence


@pytest.mark.parametrize("arguments", ["a", "--name a"])
@pytest.mark.parametrize(
    "output",
    [
        "Manage workers.\n\nUsage:\n  tix worker [command]\n",
        "Usage:\n  tix worker [flags]\n  tix worker [command]\n\nAvailable Commands:",
        "Usage: tix worker [OPTIONS] COMMAND [ARGS]...\n\n  Manage workers.\n\nOptions:",
        "Usage: tix worker <command>",
    ],
)
def test_a_groups_help_that_is_cut_before_its_commands_shows_the_same(arguments, output):
    verdict = run(f"tix worker create {arguments} 2>&1 | head -5", output)
    assert (verdict.kind, verdict.masked) == ("unknown_subcommand", True)
    assert (verdict.subcommand, verdict.token) == ("worker", "create")
    assert run("tix worker | head -5", output).outcome == "ok"


def test_a_subcommands_own_cut_usage_does_not_make_it_unknown():
    verdict = run("tix worker create 2>&1 | head -2", "Usage:\n  tix worker create <name> [flags]")
    assert (verdict.kind, verdict.subcommand) == ("missing_argument", "worker create")


@pytest.mark.parametrize(
    "command",
    ["tix worker", "tix worker | head -30", "tix help worker", "tix worker create --help",
     "tix worker --db a", "tix worker ping", "tix worker; tix worker create", "cat help.txt",
     "tix worker --help | head -30; tix --version", "other worker create"],
)  # fmt: skip
def test_help_that_was_asked_for_or_is_anothers_is_no_error(command):
    assert run(command, COBRA).outcome == "ok"
