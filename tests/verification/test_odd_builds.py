"""Home-made parsers, and imitations of the habits of cobra, commander and git."""

import pytest

from tests.verification.builds import home_made, statuses

ROOT_HELP = """Usage: tix <command>

Commands:
  list [--team TEAM]    List issues
  update ID [--state S] Change an issue
"""


def test_one_help_for_everything_is_read_for_the_right_subcommand(bench):
    bench.build(f"print({ROOT_HELP!r}) if '--help' in words else work()")
    bench.lacked("tix update T-1 --team a", "--team")
    bench.lacked("tix update T-1 --state a", "--state")
    bench.worked("tix list --team a", "tix sync", "tix list --wide")
    assert statuses(bench.verify()) == {
        "update --state": "fixed",
        "update --team": "still_rejected",
        "sync": "undecided",
        "list --wide": "undecided",
    }


def test_the_help_can_be_trusted_to_list_everything(bench):
    bench.build(f"print({ROOT_HELP!r}) if '--help' in words else work()")
    bench.worked("tix list --team a", "tix sync", "tix list --wide")
    assert statuses(bench.verify(trust_help=True)) == {"sync": "broken", "list --wide": "broken"}


def test_the_parser_outranks_a_help_that_is_out_of_date(bench):
    source = home_made({"list": ["--all", "--team TEAM", "--wide"]})
    bench.build(
        source.replace("while words:", "del takes['--team'], takes['--wide']\nwhile words:")
    )
    bench.lacked("tix list --team a", "--team")
    bench.worked("tix list --wide")
    assert statuses(bench.verify()) == {"list --team": "still_rejected", "list --wide": "broken"}


def test_a_build_that_exits_0_after_a_complaint_is_understood(bench):
    bench.build(
        home_made({"list": ["--all"]}, top="fail = lambda text: (print(text), sys.exit())\n")
    )
    bench.worked("tix list --all", "tix list --wide", "tix sync")
    assert statuses(bench.verify()) == {"list --wide": "broken", "sync": "broken"}


def test_a_bare_usage_line_is_a_refusal_if_listed_flags_are_spared(bench):
    top = "fail = lambda _: sys.exit('usage: tix list [--all]')\n"
    bench.build(home_made({"list": ["--all"]}, top=top))
    bench.worked("tix list --all", "tix list --wide")
    assert statuses(bench.verify()) == {"list --wide": "broken"}


@pytest.mark.parametrize(
    "complaint",
    [
        "error: unknown option '{}'\\nusage: tix help [--web]",
        "error: unexpected argument '{}' found",
    ],
)
def test_a_build_that_refuses_every_flag_beside_help_breaks_nothing(bench, complaint):
    top = f"""
        for flag in [word for word in words if word[0] == "-" and word != "--help"]:
            fail("{complaint}".format(flag))
    """
    bench.build(home_made({"list": ["--all", "--wide"]}, top=top))
    bench.worked("tix list --all", "tix list --hidden")
    assert statuses(bench.verify()) == {"list --hidden": "undecided"}


def test_a_flag_of_the_same_name_but_another_shape_is_no_fix(bench):
    bench.build(home_made({"view": ["--comments COUNT", "--team"]}))
    bench.lacked("tix view T-1 --comments", "--comments")
    bench.lacked("tix view T-1 --team=ops", "--team")
    assert set(statuses(bench.verify()).values()) == {"undecided"}


def test_a_complaint_about_help_as_a_value_shows_that_the_flag_exists(bench):
    top = """
        if "--from" in words and words[-3:] == ["--from", "--help", "--help"]:
            fail("tix: cannot open '--help': No such file or directory")
    """
    bench.build(home_made({"list": ["--from FILE"]}, top=top))
    bench.lacked("tix list --from a.txt", "--from")
    assert statuses(bench.verify()) == {"list --from": "fixed"}


def test_one_dash_names_are_sent_whole_and_end_at_an_argument(bench):
    bench.build(home_made({"list": ["-state STATE", "-verbose"]}))
    bench.worked("tix list -state open -stale", "tix list ./script -lf")
    assert statuses(bench.verify()) == {"list -stale": "broken", "list -lf": "undecided"}


@pytest.mark.parametrize(
    "help", ["Usage: tix <what> [options]\n\nlist: List issues", "Usage: tix <action> [options]"]
)
def test_a_list_of_subcommands_that_cannot_be_read_breaks_nothing(bench, help):
    top = f"""
        if words[0] == "--help": sys.exit(print({help!r}))
        if words[0][0] == "-": fail(f"tix: unknown option '{{words[0]}}'")
    """
    bench.build(home_made({"list": ["--all"]}, top=top))
    bench.worked("tix list --all")
    assert statuses(bench.verify()) == {"list": "undecided"}


def test_a_flag_that_is_taken_for_a_subcommand_beside_help_is_not_broken(bench):
    bench.build(home_made({"list": []}, top="if words == ['--version']: sys.exit(print(1))\n"))
    bench.worked("tix --version")
    assert statuses(bench.verify()) == {"--version": "undecided"}


@pytest.mark.parametrize("manager", ["extension", "plugins", "alias"])
def test_a_users_plugin_or_alias_is_not_broken(bench, manager):
    bench.build(home_made({"list": [], manager: []}))
    bench.worked("tix dash")
    assert statuses(bench.verify()) == {"dash": "undecided"}


def test_a_rules_file_can_say_that_a_tool_has_plugins(bench):
    bench.build(home_made({"list": []}))
    bench.worked("tix dash")
    rules = bench.folder / "rules.toml"
    rules.write_text('[roles]\nextensible = "tix"\n')
    assert statuses(bench.verify()) == {"dash": "broken"}
    assert statuses(bench.verify(rules=rules)) == {"dash": "undecided"}


# It reads the whole line, and answers an unknown nested subcommand with the group's help.
COBRA = """
    PAGES = {
        "": "tix [command]\\n\\nAvailable Commands:\\n  dep  Links\\n  branch  Branches",
        "dep": "tix dep [command]\\n\\nAvailable Commands:\\n  add  Link",
        "dep add": "tix dep add ID [flags]\\n\\nFlags:\\n      --type string  Its type",
        "branch": "tix branch [NAME] [flags]\\n  tix branch [command]\\n\\n"
        "Available Commands:\\n  prune  Prune",
    }
    names = [word for word in words if word[0] != "-"]
    path = max((key for key in PAGES if names[: len(key.split())] == key.split()), key=len)
    for flag in [word for word in words if word[0] == "-" and word != "--help"]:
        if flag not in PAGES[path]:
            fail(f"Error: unknown flag: {flag}", 1)
    print(f"Usage:\\n  {PAGES[path]}")
"""


def test_a_group_that_prints_its_own_help_for_a_subcommand_lacks_it(bench):
    bench.build(COBRA)
    bench.worked("tix dep add T-1", "tix dep cycles")
    assert statuses(bench.verify()) == {"dep cycles": "broken"}


def test_a_subcommand_that_only_the_help_still_has_is_broken(bench):
    bench.build(COBRA.replace("add  Link", "add  Link\\n  cycles  Find"))
    bench.worked("tix dep add T-1", "tix dep cycles")
    assert statuses(bench.verify()) == {"dep cycles": "broken"}


def test_a_subcommand_that_leads_to_one_that_is_gone_is_broken(bench):
    top = """
        if (word := words[0].replace("ls", "dir")) not in ("list", "--help"):
            fail(f"error: unrecognized subcommand '{word}'")
    """
    bench.build(home_made({"list": []}, top=top))
    bench.worked("tix list", "tix ls")
    assert statuses(bench.verify()) == {"ls": "broken"}


@pytest.mark.parametrize(
    "reply",
    [
        "'usage: tix diff [<options>]'",
        "'error: invalid option: --help'",
        "'error: malformed object name --help'",
    ],
)
def test_gits_ways_of_getting_past_a_flag_are_understood(bench, reply):
    top = f"if words[1:2] == ['--stat']: fail({reply}, 129)\n"
    bench.build(home_made({"diff": ["--all"]}, top=top))
    bench.worked("tix diff --stat", "tix diff --wide")
    assert statuses(bench.verify()) == {"diff --wide": "broken"}


def test_a_help_that_differs_on_every_run_fixes_nothing(bench):
    bench.build(COBRA + "    print('Settings are in', os.environ['HOME'])")
    bench.worked("tix dep add T-1")
    bench.lacked("tix dep list", "list")
    assert statuses(bench.verify()) == {"dep list": "still_rejected"}


def test_a_call_that_only_got_the_groups_help_never_worked(bench):
    bench.build(COBRA)
    bench.worked("tix dep add T-1")
    bench.worked("tix dep list", output="Usage:\n  tix dep [command]")
    assert statuses(bench.verify()) == {"dep list": "undecided"}


def test_an_argument_of_a_group_is_not_sent(bench):
    bench.build(COBRA)
    bench.worked("tix branch private", "tix branch fix-private-page", "tix branch prune")
    assert "broken" not in statuses(bench.verify()).values()
    assert "private" not in str(bench.notes("starts"))


def test_a_subcommands_flag_may_stand_before_it(bench):
    bench.build(COBRA)
    bench.worked("tix --type open dep add T-1")
    assert statuses(bench.verify()) == {}
    assert "open" not in str(bench.notes("starts"))


def test_commander_reveals_hidden_flags_only_if_they_take_a_value(bench):
    bench.build("""
        if words[-1] == "--comment":
            fail("error: option '--comment <text>' argument missing", 1)
        print("Usage: tix [options] <id>\\n\\nOptions:\\n  -h, --help  display help for command")
    """)
    bench.lacked("tix T-1 --comment done", "--comment")
    bench.worked("tix T-1 --note done", "tix T-1 --force")
    assert statuses(bench.verify()) == {
        "--comment": "fixed",
        "--note": "broken",
        "--force": "undecided",
    }
