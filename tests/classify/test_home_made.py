# ruff: noqa: E501
"""Synthetic messages in the styles of CLIs that use no known parser."""

import pytest

from tests.classify.calls import run


@pytest.mark.parametrize(
    ("command", "output", "token"),
    [
        ("tix show T-1", "Error: unknown command 'show'. Run 'tix --help'.", "show"),
        ("tix show T-1", "tix: unknown command: show\nUsage: tix <list|view>", "show"),
        ("tix show T-1", "Unknown command show", "show"),
        ("tix show T-1", "❌ Unknown command: show\nAvailable commands: list, view", "show"),
        ("tix show T-1", "usage: tix {list|view|create}", "show"),
        ("tix show T-1", "Usage: tix <command>\n\nCommands:\n  list\n  view", "show"),
        ("tix issue show T-1", "Invalid subcommand 'show' for 'issue'", "show"),
        ("tix show T-1", "error: 'show' is not a valid command", "show"),
        ("tix show T-1", "Command not found: show", "show"),
        ("tix show T-1", "tix: command \"show\" not recognized", "show"),
        ("tix show T-1", "Unsupported operation: show", "show"),
        ("tix show T-1", "{\"error\":\"unknown command: show\"}", "show"),
        ("tix show T-1", "level=fatal msg=\"unknown command \\\"show\\\" for \\\"tix\\\"\"", "show"),
        ("tix update T-1 --team X", "Error: Unknown argument: --team", "--team"),
        ("tix update T-1 --team X", "Unrecognized option '--team'", "--team"),
        ("tix update T-1 --team X", "error: option --team not recognized", "--team"),
        ("tix update T-1 --team X", "Unknown parameter passed: --team", "--team"),
        ("tix update T-1 --team X", "Error: update does not support --team", "--team"),
        ("tix update T-1 --team X", "Error: Unknown option \"team\"", "--team"),
        ("tix update T-1 --team=X", "ERROR: unknown arg --team=X", "--team"),
        ("tix update T-1 --team X", "Error: --team is not a valid option for update", "--team"),
        ("tix update T-1 --team X", "TypeError [ERR_PARSE_ARGS_UNKNOWN_OPTION]: Unknown option '--team'. To specify a positional", "--team"),
        ("tix update T-1 --team X", "Error: invalid flag \"--team\"", "--team"),
        ("tix update T-1 --team X", "error: Unknown option \"--team\". Did you mean option \"--title\"?", "--team"),
        ("tix update T-1 --team X", "Unknown Syntax Error: Unsupported option name (\"--team\").", "--team"),
        ("tix update T-1 --team X", "Invalid option `--team'\n\nUsage: tix update ID", "--team"),
        ("tix update T-1 --team X", "ERROR: unrecognized arguments: --team X", "--team"),
        ("tix update T-1 --team X", "ERROR: (tix.update) unrecognized arguments:\n  --team\n  X", "--team"),
        ("tix update T-1 --team X", "Error: flag --team was removed, use --group", "--team"),
        ("tix list --priority urgent", "Error: invalid priority \"urgent\" (expected 0-4 or P0-P4)", "urgent"),
        ("tix list --priority urgent", "Invalid priority: urgent. Must be one of: low, high", "urgent"),
        ("tix list --priority urgent", "Error: priority must be one of: low, high", "urgent"),
        ("tix list --priority urgent", "Error: priority must be between 0 and 4, got urgent", "urgent"),
        ("tix list --status wip", "Error: invalid status 'wip'", "wip"),
        ("tix list --status wip", "Unknown status wip (valid: open, closed)", "wip"),
        ("tix list -o xml", "unsupported output format: xml", "xml"),
        ("tix list -o xml", "Error: unknown format xml", "xml"),
        ("tix list --since 2d", "Error: could not parse date \"2d\"", "2d"),
        ("tix relate A relates B", "Unknown relation type \"relates\". Available: blocks", "relates"),
        ("tix config set foo 1", "Error: unknown config key \"foo\". Valid keys: a, b", "foo"),
        ("tix create", "Missing required option --title", "--title"),
        ("tix create", "error: --title flag must be set", "--title"),
    ],
)  # fmt: skip
def test_names_the_rejected_token(command, output, token):
    for verdict in run(command, output, 1), run(f"{command} 2>&1 | head", output):
        assert (verdict.category, verdict.token) == ("interface", token)


@pytest.mark.parametrize(
    ("category", "output"),
    [
        ("interface", "Error: title is required"),
        ("interface", "Error: missing title"),
        ("interface", "Title required."),
        ("interface", "Please provide an issue ID"),
        ("interface", "Error: expected an issue id"),
        ("interface", "Error: requires an issue ID"),
        ("interface", "Error: no updates specified"),
        ("interface", "Error: at least one field must be provided"),
        ("interface", "Error: confirmation required, pass --yes"),
        ("interface", "Refusing to delete without --force in non-interactive mode"),
        ("interface", "Error: interactive mode requires a TTY"),
        ("interface", "Error: could not open a new TTY: open /dev/tty: no such device or address"),
        ("interface", "Error: IO error: not a terminal"),
        ("interface", "Error: cannot use --a together with --b"),
        ("interface", "Error: use either --a or --b, not both"),
        ("logic", "Issue T-9 not found"),
        ("logic", "Error: no issue with id T-9"),
        ("logic", "Error: Entity not found: Issue"),
        ("logic", 'Label "x" not found. Available: a, b'),
        ("logic", 'Error: Unknown team "x". Available teams: a, b'),
        ("logic", 'Error: could not resolve user "x"'),
        ("logic", "Error: T-1 is already closed"),
        ("logic", "Error: cannot close T-1: it has open dependencies"),
        ("logic", "Error: no database found. Run 'tix init'"),
        ("logic", "Error: config file is missing"),
        ("logic", 'Error: ambiguous ID "T" matches 3 issues'),
        ("logic", "Error: working tree is dirty"),
        ("logic", "Error: conflict: the remote has changed"),
        ("api", "Linear API error: Query too complex"),
        ("api", "Error: request failed: 503 Service Unavailable"),
        ("api", "Error: unexpected status 500"),
        ("api", "Error: server returned 502"),
        ("api", "error: dial tcp 10.0.0.1:443: i/o timeout"),
        ("api", "Error: daemon is not responding"),
        ("api", "Error: Request failed (429)"),
        ("api", "Error: 400 Bad Request: invalid filter"),
        ("api", 'Error: 422 {"message":"Validation Failed"}'),
        ("api", "rpc error: code = Unavailable desc = transport is closing"),
        ("api", "Error: overloaded_error"),
        ("auth", "Error: TIX_API_KEY is not set"),
        ("auth", "Not logged in. Run tix login."),
        ("auth", "Error: invalid token"),
        ("auth", "Error: token expired"),
        ("auth", "Could not read API key from 1Password"),
        ("auth", "Error: Authentication required"),
        ("auth", "Error: No API key found. Set TIX_KEY"),
        ("auth", "Error: missing scope issues:write"),
        ("auth", "Error: You don't have access to this project"),
        ("auth", "Error: Request failed (401)"),
        ("auth", "Error: TIX_TOKEN environment variable is required"),
        ("auth", "rpc error: code = PermissionDenied desc = nope"),
        ("auth", "[ERROR] 2026/01/01 account is not signed in"),
    ],
)
def test_category(category, output):
    assert run("tix sync", output, 1).category == category


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("tix list --mode=fast", "error: --mode=fast not supported here", "interface fast"),
        ("tix list --max-rows x", "Invalid value for option 'max-rows'", "interface x"),
        ("tix list --wide", "Unknown option or filter: wide", "interface --wide"),
        ("tix serve -p abc", "Bad port 'abc'", "interface abc"),
        ("tix build --profile fast", "error: profile `fast` is not defined", "logic None"),
        ("tix open a.db", "error: a.db is malformed", "logic None"),
        ("tix open a.db", "error: the moon is not full", "other None"),
        ("rm a.db", "rm: cannot remove 'a.db': Input/output error", "other None"),
        ("tix check a.cfg", "error: bad indent in a.cfg:3", "workload None"),
        ("python x.py --fast", "error: --fast gave bad results", "workload None"),
    ],
)
def test_a_complaint_is_read_by_the_arguments_that_it_repeats(command, output, expected):
    verdict = run(command, output, 1)
    assert f"{verdict.category} {verdict.token}" == expected
