"""`--spec`: logged MCP calls against a server's schemas."""

import json

import pytest

import logmine
from logmine.records.forms import Typed
from logmine.records.verdict import Outcome
from logmine.verification.checks import Standing
from logmine.verification.schemas import faults_in
from tests.verification.builds import statuses

TEXT = {"type": "string"}
INVALID = "MCP error -32602: Input validation error: "


def tool(name, required=(), **properties):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "inputSchema": schema | {"additionalProperties": False}}


def call(bench, name, arguments, error=None):
    call_id = bench.log.next_id()
    bench.log.request(call_id, f"mcp__tix__{name}", arguments)
    bench.log.result(call_id, error or "Done.", error=bool(error))


def verify(bench, *tools, name="tix", **listing):
    return bench.verify(name, spec=bench.spec({"tools": tools, **listing}))


def test_every_form_gets_its_status(bench):
    call(bench, "view", {"id": "T-1"})
    call(bench, "view", {"id": "T-1", "raw": True})
    call(bench, "sync", {})
    call(bench, "list", {"state": "closed"})
    for name in ("comments", "team"):
        error = f"{INVALID}Additional properties are not allowed ('{name}' was unexpected)"
        call(bench, "view", {"id": "T-1", name: True}, error)
    call(bench, "list", {}, f"{INVALID}'state' is a required property")
    call(bench, "show", {"id": "T-1"}, "Error: No such tool available: mcp__tix__show")
    found = verify(
        bench,
        tool("view", ["id"], id=TEXT, comments={"type": "boolean"}),
        tool("show", id=TEXT),
        tool("list", state={"enum": ["open", "done"]}),
    )
    assert statuses(found) == {
        "view raw": "broken",
        "sync": "broken",
        "list state": "broken",
        "view comments": "fixed",
        "show": "fixed",
        "view team": "still_rejected",
    }
    assert found["forecast"] == {"errors": 4, "error_rate": 0.5, "fixed": 3, "broken": 3}
    report = logmine.report("tix", logs=bench.logs)
    assert (found["calls"], found["errors"]) == (report.calls, report.errors) == (8, 4)


def test_a_long_text_that_was_not_stored_is_undecided_only_if_a_rule_needs_it(bench):
    for name in ("free", "short", "listed"):
        call(bench, name, {"body": "word " * 2000})
    found = verify(
        bench,
        tool("free", body=TEXT),
        tool("short", body=TEXT | {"pattern": "^word"}),
        tool("listed", body={"type": "array"}),
    )
    assert statuses(found) == {"short body": "undecided", "listed body": "broken"}


def test_what_a_schema_did_not_reject_is_not_fixed_by_one(bench):
    call(bench, "view", {"id": "T-1"})
    call(bench, "view", {"id": "T-1"}, "Error: No such tool available: mcp__tix__view")
    call(bench, "view", {"id": "x"}, "Error: invalid value 'x' for id: expected one of T-1, T-2")
    found = verify(bench, tool("view", id=TEXT))
    assert [form["status"] for form in found["forms"]] == ["undecided", "undecided"]


@pytest.mark.parametrize("cursor", ["2", ""])
def test_one_page_of_a_list_does_not_show_that_a_tool_is_gone(bench, cursor):
    call(bench, "sync", {})
    assert statuses(verify(bench, nextCursor=cursor)) == {"sync": "undecided"}


def test_a_tool_is_one_whether_the_agent_wrote_a_hyphen_or_an_underscore(bench):
    for name in ("view-issue", "view_issue", "sync-all", "sync_all"):
        call(bench, name, {})
    found = verify(bench, tool("view-issue"))
    assert [(form["token"], form["calls"]) for form in found["forms"]] == [("sync-all", 2)]


def test_the_server_is_taken_where_a_program_has_its_name(bench):
    bench.worked("tix list")
    call(bench, "sync", {})
    call(bench, "issue_view", {})
    assert statuses(verify(bench, tool("issue.view"))) == {"sync": "broken"}
    assert verify(bench, name="mcp__tix__sync")["calls"] == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("wrap", [list, lambda tools: {"id": 1, "result": {"tools": tools}}])
def test_the_answer_may_be_saved_in_any_usual_way(bench, wrap, encoding):
    call(bench, "view", {})
    path = bench.folder / "tools.json"
    path.write_text(json.dumps(wrap([tool("view", ["id"], id=TEXT)])), encoding=encoding)
    assert statuses(bench.verify(spec=path)) == {"view id": "broken"}


@pytest.mark.parametrize("text", ["", "{}", '{"tools": [{"name": "view"}]}', "[1]"])
def test_another_file_is_refused(bench, text):
    call(bench, "view", {})
    (bench.folder / "tools.json").write_text(text)
    with pytest.raises(logmine.LogmineError, match="tools/list"):
        bench.verify(spec=bench.folder / "tools.json")


def test_a_build_is_not_for_a_server_nor_a_spec_for_a_program(bench):
    call(bench, "view", {})
    bench.worked("lql list")
    with pytest.raises(logmine.LogmineError, match="--spec"):
        bench.verify(build=bench.build(""))
    with pytest.raises(logmine.LogmineError, match="--build"):
        verify(bench, name="lql")


@pytest.mark.parametrize(
    ("value", "rule", "standing"),
    [
        ("<string:500>", {"anyOf": [TEXT, {"type": "null"}]}, None),
        ("<string:500>", {"oneOf": [{"pattern": "^a"}, {"pattern": "^b"}]}, Standing.UNKNOWN),
        ("<string:500>", {"maxLength": 20}, Standing.UNKNOWN),
        ("<array:3>", {"type": "array", "items": TEXT}, Standing.UNKNOWN),
        ("<object:3>", TEXT, Standing.REFUSED),
        (["<string:500>"] * 2, {"uniqueItems": True}, Standing.UNKNOWN),
        ("key [REDACTED]", {"enum": ["key 1"]}, Standing.UNKNOWN),
        ("5", {"type": "integer"}, Standing.UNKNOWN),
        ("five", {"type": "integer"}, Standing.REFUSED),
        (0.07, {"multipleOf": 0.01}, None),
        (0.075, {"multipleOf": 0.01}, Standing.REFUSED),
        ("a", {"$ref": "other.json"}, Standing.UNKNOWN),
        ("a", {"pattern": r"^\p{L}+$"}, Standing.UNKNOWN),
        ("a", {"type": "text"}, Standing.UNKNOWN),
    ],
)
def test_a_rule_decides_only_what_the_stored_value_shows(value, rule, standing):
    typed = Typed(outcome=Outcome.OK, failed=False, arguments=json.dumps({"x": value}))
    faults = faults_in(typed, {"properties": {"x": rule}})
    assert [answer.standing for _, answer in faults] == [standing] * bool(standing)


def test_a_call_stored_without_values_is_checked_by_its_names():
    typed = Typed(outcome=Outcome.OK, failed=False, parameters=("id", "raw"))
    faults = faults_in(typed, tool("view", id=TEXT)["inputSchema"])
    assert {name: answer.standing for name, answer in faults} == {
        "id": Standing.UNKNOWN,
        "raw": Standing.REFUSED,
    }
