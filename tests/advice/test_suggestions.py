import pytest

from tests.advice.stories import advise, changes, in_sessions, ok, rejected, tool_call


@pytest.mark.parametrize(
    ("typed", "token", "worked", "action", "target"),
    [
        ("show T-1", "show", "view T-1", "alias", "view"),
        ("show T-1", "show", "view T-1 --json", "alias", "view"),
        ("peek web-server", "peek", "examine web-server", "alias", "examine"),
        ("ls", "ls", "list", "alias", "list"),
        ("veiw T-1", "veiw", "view T-1", "normalize", "view"),
        ("add --title 'Fix it' -p 1", "--title", "add 'Fix it' -p 1", "named_flag", None),
        ("add --title='Fix it'", "--title", "add 'Fix it'", "named_flag", None),
        ("note --body done T-1", "--body", "note T-1 done", "named_flag", None),
        ("note T-1 -m 'It is done'", "-m", "note T-1 'It is done'", "named_flag", None),
        ("view --id T-1", "--id", "view T-1", "named_flag", None),
        ("link --from A-1 --to B-2", "--from", "link A-1 B-2", "named_flag", None),
        ("list --status open", "--status", "list --state open", "normalize", "--state"),
        ("list --who=me", "--who", "list --person me", "normalize", "--person"),
        ("list -n 5", "-n", "list --limit 5", "normalize", "--limit"),
        ("list --json", "--json", "list --format json", "normalize", "--format json"),
        ("list --format json", "--format", "list --json", "normalize", "--json"),
        ("rm T-1 --force", "--force", "rm T-1 --yes", "normalize", "--yes"),
        ("link A-1 relates B-2", "relates", "link A-1 related B-2", "normalize", "related"),
        ("edit T-1 --state open", "open", "edit T-1 --state todo", "normalize", "todo"),
        ("list --json id,lables", "lables", "list --json id,labels", "normalize", "labels"),
        ("list --state open", "--state", "--state open list", "reorder", None),
    ],
)
def test_one_correction_is_enough_for_a_suggestion(typed, token, worked, action, target):
    subcommand = next(word for word in worked.split() if word not in ("--state", "open"))
    uses = rejected(typed, token), ok(worked, subcommand)
    assert changes(*uses) == [(action, token, target)]


@pytest.mark.parametrize(
    ("typed", "token", "then"),
    [
        ("show T-1", "show", "view T-2"),
        ("show T-1", "show", "close T-1"),
        ("close T-1", "close", "view T-1"),
        ("unlock T-1", "unlock", "lock T-1"),
        ("show T-1", "show", "tag T-1 bug"),
        ("boards", "boards", "list"),
        ("view --comments T-1", "--comments", "view T-1"),
        ("view T-1 --comments", "--comments", "view T-1 --json"),
        ("find -P 'a b c' notes", "-P", "find 'a b c' notes"),
        ("add --title One", "--title", "add Two"),
        ("edit T-1 --team A", "--team", "edit T-1 --state done"),
        ("edit T-1 --status done", "--status", "edit T-2 --state done"),
        ("list --json id,votes", "votes", "list --json id,title"),
        ("list -n 5000", "5000", "list -n 50"),
        ("show T-1", "show", "show T-1"),
    ],
)
def test_a_success_that_does_another_job_suggests_nothing(typed, token, then):
    assert changes(rejected(typed, token), ok(then)) == []


def test_swapped_arguments_are_one_suggestion_whatever_the_identifiers():
    def story(n):
        relation = ("blocks", "blocked-by")[n % 2]
        return rejected(f"link A-{n} B-{n} {relation}", f"B-{n}"), ok(
            f"link A-{n} {relation} B-{n}"
        )

    (suggestion,) = advise(in_sessions(12, story)).suggestions
    assert (suggestion.action, suggestion.attempts, suggestion.confirmed) == ("reorder", 12, 12)
    assert suggestion.typed == "tix link A-0 B-0 blocks"
    assert suggestion.worked == "tix link A-0 blocks B-0"
    assert suggestion.usage == "link <id> <value> <id>"


def test_two_mistakes_in_one_command_are_each_corrected():
    assert changes(
        rejected("add --title Fix --prio 1", "--title"),
        rejected("add Fix --prio 1", "--prio"),
        ok("add Fix --priority 1"),
    ) == [("normalize", "--prio", "--priority"), ("named_flag", "--title", None)]


def test_a_wrong_guess_on_the_way_is_not_the_target():
    uses = rejected("show T-1", "show"), rejected("get T-1", "get"), ok("view T-1")
    assert changes(*uses) == [("alias", "get", "view"), ("alias", "show", "view")]


def test_a_dropped_flag_is_to_be_implemented_once_it_is_a_candidate():
    def story(n):
        return rejected(f"view T-{n} --comments", "--comments"), ok(f"view T-{n}")

    assert changes(*in_sessions(3, story)) == []
    assert changes(*in_sessions(3, story), min_attempts=3) == [("implement", "--comments", None)]


def test_one_stray_correction_does_not_hide_a_missing_feature():
    given_up = in_sessions(9, lambda n: [rejected(f"edit T-{n} --team A", "--team")])
    stray = rejected("edit T-9 --team A", "--team"), ok("edit T-9 --project A")
    assert changes(*given_up, *stray) == [("implement", "--team", None)]


def test_a_flag_seen_without_a_value_is_not_taken_for_a_named_argument():
    uses = rejected("view --thread T-1", "--thread"), ok("view T-1")
    assert changes(*uses, rejected("view T-2 --thread", "--thread")) == []


def test_an_unrelated_name_counts_when_agents_agree_on_it():
    uses = in_sessions(2, lambda n: (rejected("boards", "boards"), ok("projects")))
    assert changes(*uses) == [("alias", "boards", "projects")]


def test_a_requirement_that_keeps_being_added_gets_a_default():
    def story(n):
        return rejected(f"add job{n}", "--team", "missing_argument"), ok(f"add job{n} --team ENG")

    assert changes(*in_sessions(1, story)) == []
    assert changes(*in_sessions(5, story)) == [("default", "--team", "ENG")]
    assert advise(in_sessions(5, story)).candidates == ()


def test_a_prompt_is_reported_with_the_flag_that_avoided_it():
    prompt = rejected("rm T-1", None, "needs_terminal", evidence="Delete it? [y/N]")
    assert changes(rejected("rm T-1", None, "needs_terminal")) == []  # no prompt was seen
    assert changes(prompt) == [("non_interactive", "", None)]
    assert changes(prompt, ok("rm T-1 --yes")) == [("non_interactive", "", "--yes")]


def test_the_tools_own_proposal_counts_only_if_it_is_plausible():
    near = rejected("list --status open", "--status", did_you_mean="--state")
    assert changes(near) == [("normalize", "--status", "--state")]
    assert changes(near, ok("list")) == []
    assert changes(rejected("edit T-1 --team A", "--team", did_you_mean="--title")) == []


def test_a_change_that_has_been_made_is_marked_and_listed_last():
    made = in_sessions(4, lambda n: [rejected("show T-1", "show"), ok("view T-1")])
    advice = advise([*made, rejected("ls", "ls"), ok("list"), ok("show T-5")])
    assert [(each.token, each.worked_since) for each in advice.suggestions] == [
        ("ls", False),
        ("show", True),
    ]


def test_the_names_of_an_mcp_servers_arguments_and_tools_are_corrected_too():
    assert changes(
        tool_call("get_issue", "id", "missing_argument", "issue_id"),
        tool_call("get_issue", "issue_id"),
        tool_call("show_user", "name", "unknown_subcommand", "show_user"),
        tool_call("get_user", "name"),
    ) == [("alias", "show_user", "get_user"), ("normalize", "id", "issue_id")]


@pytest.mark.parametrize(
    ("failure", "then", "change"),
    [
        (
            ("list --state opened", "opened"),
            "list --state open",
            "In `tix list`, accept `opened` as `open` for `--state`.",
        ),
        (("list --state late", "late"), "view T-1", "Implement the value `late` in `tix list`."),
        (
            ("list --format json", "--format"),
            "list --json",
            "In `tix list`, accept `--format json` as another name for `--json`.",
        ),
        (
            ("init acme", "acme", "unexpected_argument"),
            "init --name acme",
            "In `tix init`, accept a positional argument in place of `--name <value>`.",
        ),
        (
            ("note T-1 '- one'", "- "),
            "list",
            "In `tix note`, accept an argument that starts with a dash.",
        ),
    ],
)
def test_a_change_is_worded_with_what_the_author_needs(failure, then, change):
    (suggestion,) = advise([rejected(*failure), ok(then)], min_attempts=1).suggestions
    assert suggestion.change == change


def test_a_proposal_that_is_another_word_does_not_hide_a_missing_feature():
    uses = in_sessions(4, lambda n: [rejected("pin T-1", "pin", did_you_mean="ping")])
    assert changes(*uses) == [("implement", "pin", None)]


def test_a_prompt_that_comes_only_sometimes_is_not_taken_for_mended():
    def prompt():
        return rejected("deploy prod", None, "needs_terminal", evidence="Deploy? [y/N]")

    assert changes(ok("deploy dev"), prompt()) == []
    (suggestion,) = advise([ok("deploy dev"), prompt(), prompt(), ok("deploy dev")]).suggestions
    assert (suggestion.action, suggestion.worked_since) == ("non_interactive", False)


def test_a_renamed_parameter_counts_even_if_the_next_call_is_about_another_file():
    assert changes(
        tool_call("read", "path", "unknown_flag", "path", target="a.py"),
        tool_call("read", "file_path", target="b.py"),
    ) == [("normalize", "path", "file_path")]
