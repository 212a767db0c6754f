import pytest

from logmine.grammar.subcommands import Layout, subcommand_of
from logmine.grammar.words import asks_for_help


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("tix --plain issue list", "issue list"),
        ("tix --offline issue list", "issue list"),
        ("tix --no-color sprint list", "sprint list"),
        ("tix --team core list", "list"),
        ("tix --tree deps list", "list"),
        ("tidy --recursive src", ""),
        ("tix vm reboot web", "vm reboot"),
        ("tix label list", "label list"),
        ("tix issue label urgent", "issue label"),
    ],
)
def test_the_path_of_an_unknown_program(command, path):
    assert subcommand_of(command.split()) == path


def test_a_layout_overrules_what_the_words_suggest():
    layout = Layout(value_flags=("--plain",), groups=("show",))
    assert subcommand_of(["tix", "--plain", "issue", "show", "all", "x"], layout) == "show all"


@pytest.mark.parametrize(
    ("command", "is_help"),
    [
        ("tix help list", True),
        ("tix list --help extra", True),
        ("tix list -h", True),
        ("tix --usage", True),
        ("tix -h localhost list", False),
        ("tix search help", False),
        ("tix", False),
    ],
)
def test_asks_for_help(command, is_help):
    assert asks_for_help(command.split()) is is_help
