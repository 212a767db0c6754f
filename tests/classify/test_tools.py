# ruff: noqa: E501
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.classify.rules.book import load_rulebook
from logmine.records.call import Reason, Status
from tests.classify.calls import use_tool

# What real servers answered over stdio: one small server written with each TypeScript and Python
# SDK, and a published one for Go and for Rust. An error of the protocol is worded as the
# TypeScript client words it. `misses` names what logmine is known to get wrong.
RECORDINGS = [
    json.loads(line)
    for line in Path(__file__).with_name("mcp_recordings.jsonl").read_text("utf-8").splitlines()
]
ZOD = '[\n  {\n    "code": "invalid_type",\n    "path": [\n      "%s"\n    ],\n    "message": "%s"\n  }\n]'
SERDE = "failed to deserialize parameters: "
GO = 'validating "arguments": validating root: '


def ask(arguments, output, tool="mcp__desk__get", **fields):
    sent = {"arguments": json.dumps(arguments), "parameters": tuple(sorted(arguments))}
    return use_tool(tool, output, **sent | fields)


def said(verdict):
    return f"{verdict.category} {verdict.kind} {verdict.token}"


@pytest.mark.parametrize("case", RECORDINGS, ids=lambda case: f"{case['sdk']}:{case['tool']}")
def test_real_servers(case):
    verdict = ask(case["arguments"], case["output"])
    misses = [key for key in ("category", "kind", "token") if getattr(verdict, key) != case[key]]
    assert misses == case.get("misses", [])
    # A store of format 1 has only the names of the arguments.
    older = use_tool("mcp__desk__get", case["output"], parameters=tuple(case["arguments"]))
    assert older.category == ("other" if case.get("needs_values") else verdict.category)


# Synthetic, after the source of the Go and Rust SDKs: cases that the recorded servers cannot show.
@pytest.mark.parametrize(
    ("arguments", "output", "expected"),
    [
        ({"limit": "5", "query": "a"}, SERDE + 'invalid type: string "5", expected u32', "interface invalid_value limit"),
        ({"limit": "5", "query": "5"}, SERDE + 'invalid type: string "5", expected u32', "interface invalid_value None"),
        ({"tags": '["a"]'}, SERDE + r'invalid type: string "[\"a\"]", expected a sequence', "interface invalid_value tags"),
        ({"body": "<string:3>"}, SERDE + 'invalid type: string "abc", expected a map', "interface invalid_value body"),
        ({"by": {"a": 1}}, SERDE + "invalid type: map, expected a string", "interface invalid_value by"),
        ({"state": "opened"}, SERDE + "unknown variant `opened`, expected `open`", "interface invalid_value state"),
        ({"name": "a"}, SERDE + "missing field `title`", "interface missing_argument title"),
        ({"id": 4}, "Failed to parse response: missing field `owner` at line 1 column 90", "other tool_fault None"),
        ({"links": [{"url": 4}]}, GO + 'validating /properties/links: validating /properties/links/items: validating /properties/links/items/properties/url: type: 4 has type "integer", want "string"', "interface invalid_value links.url"),
        ({"n": "4"}, "json: cannot unmarshal string into Go struct field Args.n of type int", "interface invalid_value n"),
        ({"id": 4}, "json: cannot unmarshal string into Go struct field Issue.number of type int", "other tool_fault None"),
    ],
)  # fmt: skip
def test_go_and_rust_servers(arguments, output, expected):
    assert said(ask(arguments, output)) == expected


@pytest.mark.parametrize(
    ("arguments", "output", "expected"),
    [
        ({"path": "a"}, "An unexpected parameter `path` was provided", "interface unknown_flag path"),
        ({"script": "1"}, "### Error\n" + ZOD % ("function", "Required"), "interface missing_argument function"),
        ({"time": "1"}, "✖ Invalid input: expected number, received string\n  → at time", "interface invalid_value time"),
        ({"uri": "a"}, "1 validation error for Fetch\nurl\n  Field required [type=missing, input_value={'uri': 'a'}, input_type=dict]", "interface missing_argument url"),
        ({"n": [1]}, "1 validation error for call[a]\nn.str\n  Input should be a valid string [type=string_type]", "interface invalid_value n"),
        ({"id": 4}, ZOD % ("id", "Expected number, received null"), "other tool_fault None"),
        ({"priority": "urgent"}, "Error: Invalid level 'urgent'. Must be one of: low, high", "interface invalid_value priority"),
        ({"action": "frob"}, "Error: Unknown action: frob", "interface invalid_value action"),
        ({"limit": 0}, "limit must be greater than 0", "interface invalid_value limit"),
        ({"id": 4}, "The moon must be a little fuller", "other unclassified None"),
        ({"id": 4}, "Error: Invalid status: archived", "other unclassified None"),
        ({"args": "status --all"}, "error: unknown option `all'", "other unclassified None"),
        ({"id": 4}, "ReferenceError: rows is not defined", "other tool_fault None"),
        ({"code": "rows"}, "ReferenceError: rows is not defined", "workload script_failed None"),
        ({}, "MCP error -32603: Internal error", "other tool_fault None"),
        ({}, "MCP error -32602: Issue T-9 not found", "logic not_found None"),
        ({}, "Request failed with status code 401", "auth unauthorized None"),
        ({}, "String to replace not found in file.\nString: error: unknown option '-x'", "logic text_not_found None"),
        ({}, "the moon is full", "other unclassified None"),
    ],
)  # fmt: skip
def test_a_complaint_is_held_against_what_was_sent(arguments, output, expected):
    verdict = ask(arguments, output)
    assert (verdict.program, said(verdict), verdict.masked) == ("mcp__desk__get", expected, False)


@pytest.mark.parametrize(
    ("result", "expected", "evidence"),
    [
        ({"success": False, "error": "Ticket 7 not found"}, "logic not_found None", "Ticket 7 not found"),
        ({"success": False, "error": "title is required"}, "interface missing_argument title", "title is required"),
        ({"result": "Error: Missing required parameter: title"}, "interface missing_argument title", "Error: Missing required parameter: title"),
        ({"error": {"code": 401, "message": "Bad credentials"}}, "auth unauthorized None", "Bad credentials"),
        ({"error": {"code": "RATE_LIMITED", "message": "Slow down"}}, "api service_error None", "Slow down"),
        ({"errors": [{"message": "Please hold"}], "status": 503}, "api server_error None", "Please hold"),
        ({"ok": False}, "other unclassified None", '{ "ok": false }'),
    ],
)  # fmt: skip
def test_a_masked_failure_is_categorised_by_its_message(result, expected, evidence):
    verdict = ask({"id": 7}, json.dumps(result, indent=2), status=Status.SUCCEEDED)
    assert (verdict.masked, said(verdict), verdict.evidence) == (True, expected, evidence)


@pytest.mark.parametrize(
    ("output", "evidence"),
    [
        ("Invalid arguments for tool get: " + ZOD % ("title", "Required"), "title: Required"),
        (ZOD % ("owner", "Required"), "owner: Required"),
        ("1 validation error for Row\nid\n  Field required", "1 validation error for Row: id: Field required"),
    ],
)  # fmt: skip
def test_the_evidence_of_a_report_is_its_complaint(output, evidence):
    assert ask({"id": 7}, output).evidence == evidence


def test_the_wording_guesses_at_a_message_that_no_rule_knows():
    verdict = ask({}, "Error: An active session is required")
    assert (verdict.category, verdict.certainty) == ("logic", "guess")


def test_a_users_rule_sees_the_json_and_keeps_its_token(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        "[[rule]]\nid = 'mine'\ncategory = 'interface'\nkind = 'invalid_value'\n"
        """pattern = '^\\{"error": "no", "got": {token}'\n"""
    )
    verdict = ask({"a": "x"}, '{"error": "no", "got": "x"}', book=load_rulebook(rules))
    assert (verdict.rule, verdict.token) == ("mine", "x")


def test_a_call_that_the_harness_turned_away_is_an_interface_error_in_any_words():
    assert use_tool("Read", "no", reason=Reason.MALFORMED).category == "interface"


def test_what_a_successful_built_in_tool_returns_is_content():
    assert use_tool("read_file", "Error: not found", status=Status.SUCCEEDED).outcome == "ok"


NAMES = st.sampled_from(["id", "title", "filter", "state", "error", "message", "result", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "a", "<array:3>", "{"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(NAMES, VALUES, max_size=3)


@given(OBJECTS, st.sampled_from([case["output"] for case in RECORDINGS]) | OBJECTS.map(json.dumps))
def test_a_type_is_never_the_token(arguments, output):
    verdict = ask(arguments, output)
    assert verdict.outcome == "error"
    assert verdict.token not in ("string", "number", "integer", "array", "boolean", "undefined")
