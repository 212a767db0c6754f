import pytest

from tests.advice.stories import advise, in_sessions, ok, rejected


def notes(*uses):
    return advise(uses).block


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

    assert set(notes(*in_sessions(4, story)).splitlines()) == {
        "## Using `tix`",
        "",
        "- `tix show` does not exist. Use `view`: `tix view <id>`.",
        "- `tix add` has no `--title`. Give the value as a positional argument: `tix add <text>`.",
        "- `tix list` requires `--board`: `tix list --board <value>`.",
        "- `tix edit` has no `--team`.",
    }


@pytest.mark.parametrize("token", ["a`b", "a\nb", "[x](y)", "\x1b[2J"])
def test_a_token_that_could_leave_its_code_span_gets_no_note(token):
    assert notes(*(rejected("list --state x", token) for _ in range(4))) == ""


def test_a_mistake_that_the_tool_now_accepts_gets_no_note():
    assert notes(rejected("show T-1", "show"), ok("view T-1"), ok("show T-2")) == ""


def test_a_note_names_the_tools_own_choices_and_leaves_out_other_flags():
    complaint = 'Unknown type "B-2". Available: blocks, related'
    assert notes(
        rejected("link A-1 B-2 blocks --team secret", "B-2", evidence=complaint),
        ok("link A-1 blocks B-2 --team secret"),
    ).endswith("`tix link` takes its arguments in this order: `tix link <id> blocks <id>`.\n")


def test_a_misplaced_word_is_the_users_and_stays_out():
    text = notes(rejected("init acme", "acme", "unexpected_argument"), ok("init --name acme"))
    assert text.endswith("`tix init` takes that value after a flag: `tix init --name <value>`.\n")


def test_a_missing_feature_comes_with_its_makeshift():
    uses = in_sessions(4, lambda n: [rejected("diff 7 --stat", "--stat"), ok("diff 7 --name-only")])
    assert notes(*uses).endswith("has no `--stat`. Try `tix diff <number> --name-only`.\n")


def test_a_positional_that_moved_behind_another_flag_leaves_the_example_with_it():
    text = notes(rejected("add shop --branch fix", "--branch"), ok("add fix --name shop"))
    assert text.endswith(": `tix add <value>`.\n")
