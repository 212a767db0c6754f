import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.verification.help_text import Takes, is_help, part_about, read_help


@pytest.mark.parametrize(
    ("line", "names", "takes"),
    [
        ("  -a, --all           Every one", "-a --all", Takes.NOTHING),
        ("  -s STATE, --state STATE", "-s --state", Takes.VALUE),
        ("  -n, --limit int     How many", "-n --limit", Takes.VALUE),
        ("      --state <STATE>", "--state", Takes.VALUE),
        ("  --format [json|csv]  A choice", "--format", Takes.VALUE),
        ("  --state=STATE: the state", "--state", Takes.VALUE),
        ("  --color [when]  When", "--color", Takes.OPTIONAL_VALUE),
        ('  --color string[="always"]  When', "--color", Takes.OPTIONAL_VALUE),
        ("  --color[=<WHEN>]  When", "--color", Takes.OPTIONAL_VALUE),
        ("  --files <FILE>...  Some", "--files", Takes.VALUES),
        ("  --ids ID [ID ...]", "--ids", Takes.VALUES),
        ("  --stat[=<width>[,<name>[,<count>]]]", "--stat", Takes.OPTIONAL_VALUE),
        ("  -<number>, -n <number>", "-n", Takes.VALUE),
        ("  -v, --verbose...  More", "-v --verbose", Takes.NOTHING),
        ("  --[no-]pager  Page", "--pager --no-pager", Takes.NOTHING),
        ("  --shout / --no-shout  Loud", "--shout --no-shout", Takes.NOTHING),
        ("│ *  --state  -s      TEXT  The state │", "--state -s", Takes.VALUE),
        ("│ --all    -a    <bool>               │", "--all -a", Takes.NOTHING),
        ("  -name string", "-name", Takes.VALUE),
    ],
)
def test_options_are_read_in_every_layout(line, names, takes):
    options = read_help(f"Usage: tix\n\nOptions:\n{line}").options
    assert {name: option.takes for name, option in options.items()} == dict.fromkeys(
        names.split(), takes
    )


def test_a_flag_that_is_only_mentioned_is_not_listed():
    text = """Usage: tix list [--all]

Use this instead of --stale.
--wide is gone since version 2.

Options:
  --state STATE    Replaces --status, and goes with
                   --sort
  --old            Was removed in version 2

Examples:
  tix list --team ops
"""
    assert set(read_help(text).options) == {"--all", "--state"}


def test_the_prose_of_a_manual_page_neither_hides_options_nor_adds_any():
    text = """OPTIONS
       --graph
           Draw the history. This is meant to be used with the
           --wide option.
           For example, in a history like this:

       --oneline
           Be brief.
"""
    assert set(read_help(text).options) == {"--graph", "--oneline"}


@pytest.mark.parametrize(
    "text",
    [
        "usage: tix [-h] {list,view,show} ...",
        "usage: tix [-h] COMMAND ...\n\npositional arguments:\n  COMMAND\n"
        "    list      List\n    view (show)\n              See one",
        "Usage: tix [options] [command]\n\nCommands:\n  list [options]  List\n"
        "  view|show <id>  See",
        "Usage: tix <COMMAND>\n\nCommands:\n  list  List\n  view  See [aliases: show]",
        "USAGE\n  tix <command> [flags]\n\nCORE COMMANDS\n  list:  List\n  view:  See\n\n"
        "MORE\n  show:  See\n\nHELP TOPICS\n  exit-codes:  What they mean",
        "Usage:\n  tix list [--all]\n  tix view <id>\n  tix show <id>",
        "Usage: tix <command>\n\nAll commands:\n\n    list, view,\n    show",
    ],
)
def test_subcommands_are_read_in_every_layout(text):
    help = read_help(text)
    assert help.commands == {"list", "view", "show"}
    assert not help.takes_arguments


@pytest.mark.parametrize(
    ("usage", "passes_on"),
    [
        ("tix exec [OPTIONS] COMMAND [ARGS]...", True),
        ("tix exec [-h] ...", True),
        ("tix exec [options] <words...>", True),
        ("tix exec [OPTIONS] <ID>...", False),
        ("tix exec [<options>] [[--] <pathspec>...]", False),
        ("tix exec [-h] [--command COMMAND] name [name ...]", False),
    ],
)
def test_a_usage_shows_whether_words_may_be_passed_on(usage, passes_on):
    help = read_help(f"Usage: {usage}", ("exec",))
    assert (help.passes_words_on, help.commands) == (passes_on, set())


@pytest.mark.parametrize("text", ["", "Created T-1", "Usage: 42 calls today", "--- a/file"])
def test_other_output_is_not_help(text):
    assert not is_help(text)


PIECES = [
    "Usage:",
    "Commands:",
    "Options:",
    "tix",
    "list",
    "--all",
    "\n",
    "\n  ",
    " ",
    *"[]<>{},|.",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_only_names_in_the_text_are_read(text):
    for help in (read_help(text), part_about(("list",), text)):
        assert all(name in text for name in (*help.options, *help.commands))
