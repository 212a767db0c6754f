from tests.advice.stories import advise, in_sessions, ok, rejected


def cases_of(uses):
    return advise(uses).cases


def test_each_distinct_pair_behind_a_suggestion_is_one_case():
    def story(n):
        return (
            rejected("add --title 'Fix it'", "--title"),
            ok("add 'Fix it'"),
            rejected("view T-1 --comments", "--comments"),
            ok("view T-1"),
        )

    cases = cases_of([*in_sessions(4, story), rejected("list --rare", "--rare")])
    assert [(case["action"], case["failed"], case["worked"]) for case in cases] == [
        ("named_flag", ("tix", "add", "--title", "Fix it"), ("tix", "add", "Fix it")),
        ("implement", ("tix", "view", "T-1", "--comments"), None),
    ]


def test_both_commands_of_a_case_have_the_same_wording():
    (case,) = cases_of(
        [rejected("add --title 'Fix flaky test'", "--title"), ok("add 'Fix the flaky login test'")]
    )
    assert case["worked"] == ("tix", "add", "Fix flaky test")
