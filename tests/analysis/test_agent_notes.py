import pytest

from logmine.analysis.advice import advise
from logmine.analysis.agent_notes import agent_notes
from tests.analysis.stories import in_sessions, ok, rejected


def notes(*uses):
    return agent_notes("tix", advise(uses))


def test_notes_hold_placeholders_instead_of_logged_values():
    def story(n):
        return (
            rejected("show ACME-1", "show"),
            ok("view ACME-1"),
            rejected("add --title 'Plan the merger'", "--title"),
            ok("add 'Plan the merger'"),
            rejected("edit ACME-2 --team legal", "--team"),
            rejected("list", "--board", "missing_argument"),
            ok("list --board private"),
        )

    assert notes(*in_sessions(4, story)).splitlines() == [
        "## Using `tix`",
        "",
        "- `tix show` does not exist. Use `view`: `tix view <id>`.",
        "- `tix add` has no `--title`. Give the value as a positional argument: `tix add <text>`.",
        "- `tix edit` does not accept `--team`. Do not try it.",
        "- `tix list` requires `--board`: `tix list --board <value>`.",
    ]


@pytest.mark.parametrize("token", ["a`b", "a\nb", "[x](y)", "\x1b[2J"])
def test_a_token_that_could_leave_its_code_span_gets_no_note(token):
    assert notes(*(rejected("list --state x", token) for _ in range(4))) == ""


def test_a_mistake_that_the_tool_now_accepts_gets_no_note():
    assert notes(rejected("show T-1", "show"), ok("view T-1"), ok("show T-2")) == ""
