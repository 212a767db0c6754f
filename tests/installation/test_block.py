"""The block in a file of instructions, and the text around it."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.installation.block import Block, Line

NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)
ONE, TWO = Line("3f9a1c07", "Use `uv`.", NOW, "pip"), Line("b41e77d2", "Quote globs.", NOW, "")
QUOTED = "```md\n<!-- logmine:begin -->\n<!-- logmine:end -->\n```"
ROWS = st.lists(st.sampled_from(["", "# Notes", "- a rule", "  ", "é\f", QUOTED]), max_size=5)


@given(ROWS, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.sampled_from(["", "\ufeff"]))
def test_taking_the_last_line_out_leaves_the_file_as_it_was(rows, newline, ends, bom):
    text = bom + ("\n".join(rows) + "\n" * ends).replace("\n", newline)
    both = Block(Block(text).with_line(ONE)).with_line(TWO)
    assert both.startswith(text)
    assert Block(both).lines == [ONE, TWO]
    assert "\n" not in both.replace(newline, "") or "\n" not in text
    assert Block(Block(both).without([ONE.id])).without([TWO.id]) == text


def test_a_file_that_the_block_made_goes_with_it_unless_the_user_wrote_in_it():
    made = Block(None).with_line(ONE)
    assert Block(made).without([ONE.id]) is None
    assert Block(made + "Mine.\n").without([ONE.id]) == "Mine.\n"


def test_a_reworded_and_wrapped_line_is_read_and_removed_whole():
    text = Block(Block("").with_line(ONE)).with_line(TWO).replace("Use `uv`.", "Always\n  use uv.")
    assert [each.text for each in Block(text).lines] == ["Always use uv.", "Quote globs."]
    assert Block(text).without([ONE.id]) == Block("").with_line(TWO)


def test_a_users_own_line_in_the_block_outlives_it():
    text = Block("").with_line(ONE).replace("<!-- logmine:end", "- Mine.\n<!-- logmine:end")
    assert Block(text).without([ONE.id]) == "## Avoiding failed commands\n\n- Mine.\n"


@pytest.mark.parametrize(
    "text", ["<!-- logmine:begin -->\n", Block("").with_line(ONE) * 2, "```sh\nmake\n"]
)
def test_a_damaged_file_is_refused(text):
    with pytest.raises(ValueError, match=r"must have one|code fence"):
        Block(text)
