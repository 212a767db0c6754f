"""How agents correct themselves, from log lines through the real reader and classifier."""

import pytest

from tests.advice.sessions import advice, sessions, suggested

CLAP_VERB = "error: unrecognized subcommand '{}'\n\nUsage: zed <COMMAND>"
CLAP_FLAG = "error: unexpected argument '{}' found\n\nUsage: zed [OPTIONS]"
CLAP_VALUE = "error: invalid value '{}' for '<KIND>'\n  [possible values: one, two]"
CLAP_MISSING = "error: the following required arguments were not provided:\n  {}\n\nUsage: zed"
COBRA_VERB = 'Error: unknown command "{}" for "zed"'
COBRA_FLAG = "Error: unknown flag: {}"
COBRA_MISSING = 'Error: required flag(s) "{}" not set'
CLICK_VERB = "Usage: zed [OPTIONS] COMMAND [ARGS]...\n\nError: No such command '{}'."
CLICK_FLAG = "Usage: zed [OPTIONS]\n\nError: No such option: {}"
CLICK_EXTRA = "Usage: zed [OPTIONS]\n\nError: Got unexpected extra argument ({})"
ARGPARSE_FLAG = "usage: zed [-h]\nzed: error: unrecognized arguments: {}"
ARGPARSE_VERB = "usage: zed\nzed: error: argument command: invalid choice: '{}' (choose from 'a')"
ARGPARSE_MISSING = "usage: zed [-h]\nzed: error: the following arguments are required: {}"
NO_TERMINAL = "Error: stdin is not a terminal"


def bad(command, message, token=""):
    """A rejected call. A pipe hides its exit status."""
    return command, message.format(token), 0 if "| head" in command else 2


def story(*calls, sessions=1):
    return calls, sessions


# Each story is told in as many sessions as it says, with `{n}` as the session's number.
STORIES = {
    "alias behind cd and pipes": (
        story(bad("cd app && zed show T-1 2>&1 | head -20", CLAP_VERB, "show"),
              "cd app && zed view T-1 2>&1 | head -40"),
        [("alias", "show", "view")],
    ),
    "alias after help and other work": (
        story(bad("zed info web", COBRA_VERB, "info"), "zed --help", "ls", "zed list", "git log",
              "zed describe --help", "zed describe web"),
        [("alias", "info", "describe")],
    ),
    "alias of an unheard-of verb in a group": (
        story(bad("zed crate peek C-1", CLICK_VERB, "peek"), "zed crate unbox C-1"),
        [("alias", "peek", "unbox")],
    ),
    "alias of a group": (
        story(bad("zed tickets list --open", COBRA_VERB, "tickets"), "zed issue list --open"),
        [("alias", "tickets", "issue")],
    ),
    "alias with a plain word for a subject": (
        story(bad("zed nuke cache", ARGPARSE_VERB, "nuke"), "zed purge cache"),
        [("alias", "nuke", "purge")],
    ),
    "alias with a subject that looks like a verb": (
        story(bad("zed trigger build", CLAP_VERB, "trigger"), "zed fire build"),
        [("alias", "trigger", "fire")],
    ),
    "alias with a flag added": (
        story(bad("zed show T-1", CLAP_VERB, "show"), "zed view T-1 --format json"),
        [("alias", "show", "view")],
    ),
    "alias behind a global flag and a wrapper": (
        story(bad("npx zed --profile dev rm T-1", COBRA_VERB, "rm"),
              "ZED_LOG=1 ./bin/zed --profile dev delete T-1"),
        [("alias", "rm", "delete")],
    ),
    "alias with a reworded text": (
        story(bad("zed new 'Login form loses its state'", CLAP_VERB, "new"),
              "zed create 'The login form loses state on reload'"),
        [("alias", "new", "create")],
    ),
    "alias for a verb that lacks its group": (
        story(bad("zed list --all", COBRA_VERB, "list"), "zed task list --all"),
        [("alias", "list", "task list")],
    ),
    "alias for a hyphenated path": (
        story(bad("zed list-users", COBRA_VERB, "list-users"), "zed users list"),
        [("alias", "list-users", "users list")],
    ),
    "verb and group swapped": (
        story(bad("zed list users", COBRA_VERB, "list"), "zed users list"),
        [("reorder", "list", None)],
    ),
    "named flag with an equals sign": (
        story(bad("zed deploy --service=api --wait", COBRA_FLAG, "--service"),
              "zed deploy api --wait"),
        [("named_flag", "--service", None)],
    ),
    "named flag with a reworded text": (
        story(bad("zed add --title 'Fix flaky login test' -p 2", CLAP_FLAG, "--title"),
              "zed add --help | head", "zed add 'Fix the flaky login test in CI' -p 2"),
        [("named_flag", "--title", None)],
    ),
    "named flag with a heredoc": (
        story(bad("zed note T-1 --body \"$(cat <<'E'\nAll done here\nE\n)\"", CLICK_FLAG, "--body"),
              "zed note T-1 'All done here'"),
        [("named_flag", "--body", None)],
    ),
    "named flag for a file": (
        story(bad("zed import --file data.csv", ARGPARSE_FLAG, "--file"), "zed import ./data.csv"),
        [("named_flag", "--file", None)],
    ),
    "named flag whose value follows a switch": (
        story(bad("zed search --query timeout --json", CLAP_FLAG, "--query"),
              "zed search --json timeout"),
        [("named_flag", "--query", None)],
    ),
    "named flag whose value then looks like a subcommand": (
        story(bad("zed job --name build", CLAP_FLAG, "--name"), "zed job build"),
        [("named_flag", "--name", None)],
    ),
    "named flag with other flags dropped": (
        story(bad("zed add --title Cleanup --team A --prio 1 --due 3d", CLAP_FLAG, "--title"),
              "zed add Cleanup --team A"),
        [("named_flag", "--title", None)],
    ),
    "reorder of plain names": (
        story(bad("zed grant ann{n} admin", CLAP_VALUE, "ann{n}"), "zed grant admin ann{n}",
              sessions=3),
        [("reorder", "<value>", None)],
    ),
    "reorder with a flag added": (
        story(bad("zed link A-1 B-2 blocks | head", CLAP_VALUE, "B-2"),
              "zed link A-1 blocks B-2 --format json"),
        [("reorder", "<id>", None)],
    ),
    "reorder of a global flag": (
        story(bad("zed list --profile=dev", CLICK_FLAG, "--profile"), "zed --profile dev list"),
        [("reorder", "--profile", None)],
    ),
    "reorder of a global flag with another added": (
        story(bad("zed list --json", CLICK_FLAG, "--json"), "zed --json list --limit 5"),
        [("reorder", "--json", None)],
    ),
    "another flag with a reworded value": (
        story(bad("zed list --status=open", COBRA_FLAG, "--status"), "zed list --state Todo"),
        [("normalize", "--status", "--state")],
    ),
    "an unrelated flag with the same value": (
        story(bad("zed logs api --last 50", COBRA_FLAG, "--last"), "zed logs api --depth=50"),
        [("normalize", "--last", "--depth")],
    ),
    "a switch's initial": (
        story(bad("zed dump --raw a.json", CLAP_FLAG, "--raw"), "zed dump -r a.json"),
        [("normalize", "--raw", "-r")],
    ),
    "a value in another spelling": (
        story(bad("zed set T-1 --state 'In Progress'", CLAP_VALUE, "In Progress"),
              "zed states", "zed set T-1 --state=in_progress"),
        [("normalize", "In Progress", "in_progress")],
    ),
    "a value in another case": (
        story(bad("zed list --level HIGH", CLAP_VALUE, "HIGH"), "zed list --level high"),
        [("normalize", "HIGH", "high")],
    ),
    "a value in other words": (
        story(bad("zed set T-1 --mood=sunny", CLAP_VALUE, "sunny"),
              "zed set T-1 --mood bright --json"),
        [("normalize", "sunny", "bright")],
    ),
    "a value as a number": (
        story(bad("zed set T-1 --priority high", CLAP_VALUE, "high"), "zed set T-1 --priority 2"),
        [("normalize", "high", "2")],
    ),
    "a field of a list": (
        story(bad("zed list --fields id,headBranch", CLAP_VALUE, "headBranch"),
              "zed list --fields id,headRefName"),
        [("normalize", "headBranch", "headRefName")],
    ),
    "a positional that needs a flag": (
        story(bad("zed init shop{n}", CLICK_EXTRA, "shop{n}"), "zed init --name shop{n}",
              sessions=2),
        [("normalize", "<value>", "--name <value>")],
    ),
    "a surplus positional that the error does not name": (
        story(bad("zed note T-1 'All done here'", "Error: accepts 1 arg(s), received 2"),
              "zed note T-1 --body 'All done here'"),
        [("normalize", "<text>", "--body <text>")],
    ),
    "a dropped flag": (
        story(bad("zed view T-{n} --comments 2>&1 | head", CLAP_FLAG, "--comments"),
              "zed view --help", "zed view T-{n}", sessions=4),
        [("implement", "--comments", None)],
    ),
    "a dropped switch before its subject": (
        story(bad("zed pack --minify logo{n}.svg", CLAP_FLAG, "--minify"), "zed pack logo{n}.svg",
              sessions=4),
        [("implement", "--minify", None)],
    ),
    "a makeshift for a switch with a meaning of its own": (
        story(bad("zed diff {n} --stat", COBRA_FLAG, "--stat"), "zed diff {n} --name-only",
              sessions=4),
        [("implement", "--stat", None)],
    ),
    "a verb given up, and a look at the subject": (
        story(bad("zed snooze T-{n}", CLAP_VERB, "snooze"), "zed --help", "zed view T-{n}",
              sessions=4),
        [("implement", "snooze", None)],
    ),
    "a verb given up, and the usual next command": (
        story(bad("zed burndown", CLAP_VERB, "burndown"), "zed list", sessions=4),
        [("implement", "burndown", None)],
    ),
    "a flag given up, and other work on the subject": (
        story(bad("zed edit T-{n} --team OPS", CLAP_FLAG, "--team"),
              "zed edit T-{n} --state done", "zed list --team OPS", sessions=4),
        [("implement", "--team", None)],
    ),
    "a flag done by another command": (
        story(bad("zed edit T-{n} --team OPS", CLAP_FLAG, "--team"), "zed move T-{n} OPS",
              sessions=4),
        [("implement", "--team", None)],
    ),
    "a required flag": (
        story(bad("zed add 'Task number {n}'", COBRA_MISSING, "team"), "zed teams",
              "zed add 'Task number {n}' --team=ENG", sessions=3),
        [("default", "--team", "ENG")],
    ),
    "a required flag given by its initial": (
        story(bad("zed sync", CLAP_MISSING, "--env <ENV>"), "zed sync -e dev --verbose",
              sessions=2),
        [("default", "--env", "dev")],
    ),
    "a required argument": (
        story(bad("zed logs", ARGPARSE_MISSING, "service"), "zed logs api{n} --tail 5",
              sessions=3),
        [("default", "service", None)],
    ),
    "a required argument that looks like a subcommand": (
        story(bad("zed env", CLAP_MISSING, "<NAME>"), "zed env test", sessions=2),
        [("default", "NAME", "test")],
    ),
    "a prompt avoided by a flag": (
        story(bad("zed rm T-1", NO_TERMINAL), "zed rm --help", "zed rm T-1 --force"),
        [("non_interactive", "", "--force")],
    ),
    "a prompt answered through a pipe": (
        story(bad("zed rm T-1", NO_TERMINAL), "echo y | zed rm T-1"),
        [("non_interactive", "", "yes |")],
    ),
    "a prompt avoided by a variable": (
        story(bad("zed amend", NO_TERMINAL), "zed add a.py && EDITOR=true zed amend"),
        [("non_interactive", "", "EDITOR=true")],
    ),
    "a prompt that hangs": (
        story(("zed rm T-1", "Command timed out after 2m 0s\nDelete T-1? [y/N] ", 143),
              "zed rm -y T-1"),
        [("non_interactive", "", "-y")],
    ),
    "a prompt that takes other answers": (
        story(bad("zed init", NO_TERMINAL), "printf 'shop\\nMIT\\n' | ./zed init"),
        [("non_interactive", "", "<answers> |")],
    ),
    "a flag that is a subcommand": (
        story(bad("zed --version", CLAP_FLAG, "--version"), "zed version"),
        [("normalize", "--version", "version")],
    ),
    "a value that is a flag": (
        story(bad("zed list --state all", CLAP_VALUE, "all"), "zed list --all"),
        [("normalize", "all", "--all")],
    ),
    "named flag that its value is named after": (
        story(bad("zed get --invoice INV-7", CLAP_FLAG, "--invoice"), "zed get INV-7"),
        [("named_flag", "--invoice", None)],
    ),
    "an unheard-of switch dropped before what is read": (
        story(bad("zed view --thread T-{n}", CLAP_FLAG, "--thread"), "zed view T-{n}", sessions=4),
        [("implement", "--thread", None)],
    ),
    "a notation that the tool lacks": (
        story(bad("zed logs --since 2h", CLAP_VALUE, "2h"), "zed logs --since 2026-01-01",
              sessions=4),
        [("implement", "2h", None)],
    ),
    "reorder of two words of one shape": (
        story(bad("zed pack a.txt b.zip", CLAP_VALUE, "a.txt"), "zed pack b.zip a.txt"),
        [("reorder", "<path>", None)],
    ),
    "nothing for a switch before a file": (
        story(bad("zed format --fix src/app.py", CLAP_FLAG, "--fix"), "zed format src/app.py"), []
    ),
    "nothing for an unheard-of switch before a file": (
        story(bad("zed pack --shake src/app.js", CLAP_FLAG, "--shake"), "zed pack src/app.js"), []
    ),
    "nothing for another search": (
        story(bad("zed -n alpha -g '*.c' .", CLAP_FLAG, "-g"), "zed -n beta --only '*.c' ."), []
    ),
    "nothing for another text": (
        story(bad("zed add --title 'Fix the cache'", CLAP_FLAG, "--title"),
              "zed add 'Fix the search'"),
        [],
    ),
    "nothing for a value tried at random": (
        story(bad("zed log --date=pretty -1", CLAP_VALUE, "pretty"), "zed log --date=iso -1"), []
    ),
    "nothing for a field that holds something else": (
        story(bad("zed get 7 --fields id,merged", CLAP_VALUE, "merged"),
              "zed get 7 --fields id,mergedAt"),
        [],
    ),
    "nothing for a proposal that only starts alike": (
        story(bad("zed add --branch x", CLAP_FLAG + "\n tip: a similar argument exists: "
                  "'--branch-template'", "--branch")),
        [],
    ),
    "nothing for a form that worked all along": (
        story("zed list -g a", bad("zed list -g b", CLAP_FLAG, "-g"), "zed list --glob b",
              "zed list -g c"),
        [],
    ),
}  # fmt: skip


def told(name):
    calls, count = STORIES[name][0]
    return advice(
        sessions(count, *((c, "fine") if isinstance(c, str) else c for c in calls)), "zed"
    )


@pytest.mark.parametrize("name", STORIES)
def test_a_story_gives_its_suggestion_and_no_other(name):
    found = told(name)
    assert found.tolerance.errors
    assert [(each.action, each.token, each.target) for each in found.suggestions] == STORIES[name][
        1
    ]
    assert not any(each.worked_since for each in found.suggestions)


def test_a_bypass_is_shown_as_typed_without_the_rest_of_its_line():
    (suggestion,) = told("a prompt avoided by a variable").suggestions
    assert suggestion.worked == "EDITOR=true zed amend"


def test_a_shell_has_none_of_its_programs_operations():
    failure = bad("zed pack --name logo --out dist", CLAP_FLAG, "--name")
    found = suggested(sessions(1, *[failure] * 4, "zed pack logo --out dist"), "tool:Bash")
    assert (len(found.suggestions), len(found.candidates)) == (0, 0)
    assert (found.cost.errors, found.cost.retries) == (4, 4)
