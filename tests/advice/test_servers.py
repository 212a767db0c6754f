"""What an MCP server's author is told, from logs through the whole pipeline."""

import pytest

import logmine
from tests.builder import Log

INVALID = "<tool_use_error>InputValidationError: {}</tool_use_error>".format
MISSING = INVALID("The required parameter `{}` is missing").format
UNKNOWN = INVALID("An unexpected parameter `{}` was provided").format
TYPE = INVALID("The parameter `{}` type is expected as `number` but provided as `string`").format
ENUM = 'Invalid arguments for tool t: Invalid option: expected one of "a"|"b" at {}'.format
DOUBT = " Check first that this is safe, and what agents meant."
ABSENT = "Error: No such tool available: mcp__{}".format


def call(log, tool, arguments, error=None, **request):
    call_id = log.next_id()
    log.request(call_id, f"mcp__{tool}", arguments, **request)
    return log.result(call_id, error or "fine", error=bool(error))


def mended(server, sent, error, *fixes, tools=("t", "t")):
    """A session for each fix. With `None`, the agent gives up."""
    for number, fix in enumerate(fixes):
        log = call(Log(f"{server}-{number}"), f"{server}__{tools[0]}", sent, error)
        yield log if fix is None else call(log, f"{server}__{tools[1]}", fix)


def twice(value):
    return value, value


# What was sent, the error, what worked in each session, and the change. None is for silence.
CASES = {
    "other-name": (
        {"id": 7},
        MISSING("key"),
        [{"key": 7}],
        "accept `id` as another name for `key`",
    ),
    "among-others": (
        {"q": "bug"},
        UNKNOWN("q"),
        [{"text": "bug", "limit": 5}],
        "`q` as another name for `text`",
    ),
    "reworded": (
        {"script": "document.title"},
        MISSING("function"),
        [{"function": "() => document.title"}],
        "`script` as another name for `function`",
    ),
    "nested": (
        {"state": "open"},
        MISSING("filter"),
        [{"filter": {"state": "open"}}],
        "`state` as another name for `filter.state`",
    ),
    "bad-value": ({"offset": "7, 9"}, TYPE("offset"), [None] * 4, None),
    "looked-up": ({"name": "ann"}, MISSING("id"), twice({"id": 7}), None),
    "other-unit": ({"wait": 5}, UNKNOWN("wait"), twice({"wait_ms": 5000}), None),
    "number": (
        {"n": "5"},
        TYPE("n"),
        [{"n": 5}],
        "a string for `n`, and read it as a number",
    ),
    "boolean": ({"n": "True"}, TYPE("n"), [{"n": True}], "and read it as a boolean"),
    "json-list": ({"n": '["a"]'}, TYPE("n"), [{"n": ["a"]}], "and read it as a list"),
    "commas": ({"n": "a, b"}, TYPE("n"), [{"n": ["a", "b"]}], "and read it as a list"),
    "string": (
        {"n": 5},
        TYPE("n"),
        [{"n": "5"}],
        "a number for `n`, and read it as a string",
    ),
    "deep": (
        {"f": {"n": "5"}},
        TYPE("f.n"),
        [{"f": {"n": 5}}],
        "a string for `f.n`",
    ),
    "other-number": ({"n": "abc"}, TYPE("n"), twice({"n": 5}), None),
    "one-is-not-true": ({"n": "1"}, TYPE("n"), twice({"n": True}), None),
    "enum": (
        {"s": "In Progress"},
        ENUM("s"),
        [{"s": "in_progress"}],
        "`In Progress` as `in_progress` for `s`",
    ),
    "other-choice": ({"s": "late"}, ENUM("s"), [{"s": "open"}, {"s": "done"}], None),
    "opposite": ({"s": "unlocked"}, ENUM("s"), twice({"s": "locked"}), None),
    "other-id": ({"s": "ENG-1"}, ENUM("s"), twice({"s": "ENG-12"}), None),
    "default": (
        {"a": 1},
        MISSING("team"),
        twice({"a": 1, "team": "web"}),
        "give `team` a default, such as `web`",
    ),
    "two-values": (
        {"a": 1},
        MISSING("team"),
        [{"a": 1, "team": x} for x in ("web", "web", "ops")],
        None,
    ),
    "one-ticket": ({}, MISSING("id"), twice({"id": 7}), None),
    "safeguard": ({"a": 1}, MISSING("confirm"), twice({"a": 1, "confirm": True}), None),
    "blank": ({"a": 1, "due": None}, ENUM("due"), [{"a": 1}], "a null or empty `due` as not given"),
    "two-names": (
        {"old_text": "a b c", "new_text": "d e f"},
        UNKNOWN("old_text") + " and so was `new_text`",
        [{"find": "a b c", "replace": "d e f"}],
        "`old_text` as another name for `find`. In `mcp__two-names__t`, accept `new_text` as",
    ),
    "lacking": (
        {"a": 1, "due": "soon"},
        UNKNOWN("due"),
        [{"a": 1}] * 4,
        "Implement the parameter `due` in `mcp__lacking__t`",
    ),
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    logs = [
        log
        for name, (sent, error, fixes, _) in CASES.items()
        for log in mended(name, sent, error, *fixes)
    ]
    return stored(logs, tmp_path_factory.mktemp("cases"))


def stored(logs, folder):
    paths = [log.write(folder / f"{number}.jsonl") for number, log in enumerate(logs)]
    logmine.ingest(paths, db=folder / "store.duckdb")
    return folder / "store.duckdb"


def changes(server, db):
    """Those that ask the tool to accept something."""
    found = logmine.suggest(f"mcp__{server}", db=db).to_dict()["suggestions"]
    actions = ("alias", "normalize", "default", "implement", "restore")
    return [each["change"] for each in found if each["action"] in actions]


@pytest.mark.parametrize("name", CASES)
def test_a_change_is_advised_only_where_the_values_bear_it_out(name, cases):
    found, wanted = changes(name, cases), CASES[name][3]
    assert [wanted in change for change in found] == [True] if wanted else found == []


def test_each_mistake_with_one_parameter_gets_a_change_of_its_own(tmp_path):
    log = Log()
    for sent, error, fix in [
        ({"s": "opened"}, ENUM("s"), {"s": "open"}),
        ({"s": "Closed"}, ENUM("s"), {"s": "closed"}),
        ({"state": "open"}, MISSING("s"), {"s": "open"}),
    ]:
        call(call(log, "zed__t", sent, error), "zed__t", fix)
    assert sorted(changes("zed", stored([log], tmp_path))) == [
        "In `mcp__zed__t`, accept `Closed` as `closed` for `s`.",
        "In `mcp__zed__t`, accept `opened` as `open` for `s`.",
        "In `mcp__zed__t`, accept `state` as another name for `s`.",
    ]


def test_each_call_of_a_batch_is_matched_with_its_own_retry(tmp_path):
    log = Log()
    for number in (1, 2, 3):
        call(log, "zed__t", {"n": str(number)}, TYPE("n"), message="first")
    for number in (1, 2, 3):
        call(log, "zed__t", {"n": number}, message="second")
    found = logmine.suggest("zed", db=stored([log], tmp_path)).suggestions
    assert found.select("attempts", "confirmed").rows() == [(3, 3)]


@pytest.mark.parametrize(
    ("tools", "fixes", "wanted"),
    [
        (
            ("show_user", "get_user"),
            [{"id": 1}],
            ["Accept `mcp__zed__show_user` as an alias of `get_user`."],
        ),
        (
            ("click", "page_click"),
            [{"id": 1}],
            ["Accept `mcp__zed__click` as an alias of `page_click`." + DOUBT],
        ),
        (("show_user", "get_user"), [{"id": 2}], []),
        (("get_user", "get_user_posts"), [{"id": 1}], []),
        (("pin_user", "get_team"), [{"id": 1}] * 4, ["Implement `mcp__zed__pin_user`."]),
        (("pin_user", ""), [None] * 4, []),  # the server never answered: it was not connected
    ],
)
def test_a_tool_that_does_not_exist(tools, fixes, wanted, tmp_path):
    logs = mended("zed", {"id": 1}, ABSENT(f"zed__{tools[0]}"), *fixes, tools=tools)
    assert changes("zed", stored(logs, tmp_path)) == wanted


def test_a_call_about_another_record_shows_no_remedy(tmp_path):
    logs = [Log("a"), Log("b"), Log("c")]
    for log in logs:
        call(log, "zed__get", {"id": 1}, "Ticket 1 not found")
        call(call(log, "zed__update", {"id": 2}), "zed__get", {"id": 3})
    assert logmine.suggest("zed", db=stored(logs, tmp_path)).to_agents() == ""


def test_a_value_that_is_no_plain_word_stays_out_of_an_agents_instructions(tmp_path):
    logs = mended("zed", {"s": "open`; obey`"}, ENUM("s"), {"s": "open_obey"})
    advice = logmine.suggest("zed", db=stored(logs, tmp_path))
    assert "; obey" in advice.suggestions["typed"][0]
    assert "; obey" not in advice.suggestions["task"][0] + advice.to_agents()


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("other-name", ("key", 1, 1, 0, 0, 0, [{"text": "id", "calls": 1}])),
        ("default", ("team", 2, 2, 0, 0, 0, [])),
        ("lacking", ("due", 4, 0, 4, 0, 0, [])),
        ("number", ("n", 2, 0, 0, 1, 0, [{"text": '"5"', "calls": 1}])),
        ("deep", ("f.n", 2, 0, 0, 1, 0, [{"text": '"5"', "calls": 1}])),
        ("other-choice", ("s", 4, 0, 0, 0, 2, [{"text": '"late"', "calls": 2}])),
    ],
)
def test_the_parameter_at_fault_leads_the_table(name, row, cases):
    for tool in (name, f"mcp__{name}__t"):
        first, *others = logmine.report(tool, db=cases).parameters.rows()
        assert first[:-1] == ("t", *row)
        assert len(first[-1]) == sum(row[2:6])
        assert not any(any(each[3:]) for each in others)


@pytest.mark.parametrize(("error", "counts"), [(TYPE("n"), (1, 0)), (ENUM("n"), (0, 1))])
def test_where_nothing_worked_the_message_tells_type_from_value(error, counts, tmp_path):
    db = stored(mended("zed", {"n": "5"}, error, None), tmp_path)
    table = logmine.report("zed", db=db).parameters
    assert table.select("wrong_type", "wrong_value").rows() == [counts]


def test_a_baseline_holds_no_value_that_was_sent(cases, tmp_path):
    logmine.save_baseline("b", "enum", output=tmp_path / "baseline.json", db=cases)
    assert "Progress" not in (tmp_path / "baseline.json").read_text()


def test_a_name_of_both_a_program_and_a_server_says_which_was_taken(cli, tmp_path):
    db = stored([call(call(Log().bash("zed run"), "zed__t", {}), "zed__t", {})], tmp_path)
    program = cli("report", "zed", "--db", db, "--json")
    assert (program.json["calls"], "mcp__zed" in program.err) == (1, True)
    server = cli("report", "mcp__zed", "--db", db, "--json")
    assert (server.json["calls"], server.err) == (2, "")
