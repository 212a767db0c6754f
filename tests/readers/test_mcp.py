import json

import pytest

from logmine.readers.mcp import shows_failure
from logmine.records.call import Call
from tests.builder import Log
from tests.readers import logs
from tests.readers.logs import ID, only_call

FAILURE = '{"success": false, "error": "No ticket"}'


def shows(result, tool="get_ticket", **fields):
    text = result if isinstance(result, str) else json.dumps(result, indent=1)
    return shows_failure(Call(id="", agent="", tool=f"mcp__desk__{tool}", **fields), text)


def codex(**result):
    end = logs.codex_event("mcp_tool_call_end", call_id=ID, result={"Ok": result})
    return [logs.codex_header(), logs.codex_request("get", {}, namespace="mcp__desk"), end]


def gemini(*output, **fields):
    call = logs.gemini_call(*output, name="mcp_desk_get", args={}, **fields)
    return [logs.gemini_header(), logs.gemini_message(call)]


@pytest.mark.parametrize(
    "result",
    [
        FAILURE,
        {"ok": False},
        {"isError": True, "content": []},
        {"error": "quota exceeded"},
        {"error": {"code": 404, "message": "gone"}, "id": 7},
        {"message": "Cannot GET /a", "error": "Not Found", "statusCode": 404},
        {"status": "error", "message": "no"},
        {"errors": [{"message": "no such field"}], "data": None},
        {"result": "Error: no ticket"},
        {"result": {"success": False}},
        FAILURE + "\nTry another id.",
        "Error: no ticket",
        "\n❌ **Error:** no ticket",
        "### Error\nno such element",
        "Error executing tool get_ticket: no ticket",
        "MCP error -32602: bad id",
        "ValueError: bad id",
        "Failed to load ticket 7",
        "Unknown tool: get",
    ],
)
def test_a_result_that_shows_a_failure(result):
    assert shows(result)


@pytest.mark.parametrize(
    "result",
    [
        "",
        {"success": True, "error": "one row was skipped"},
        {"status": "ok", "error": "retried"},
        {"error": None, "rows": []},
        {"error": 0.03, "mean": 1},
        {"data": {"error": "timeout"}},
        {"items": [1], "error": "page 2 is missing"},
        {"id": 7, "status": "failed", "error": "out of memory"},
        {"id": 7, "status": "failed"},
        {"errors": []},
        [{"error": "timeout"}],
        "Ticket 7\nError: the page is blank",
        "Errors: 0",
        "Error: none",
        "Error rate: 2%",
        "Error handling in Rust: a guide",
        "Failed: 0, passed: 9",
        "No results found",
        "Could not find any tickets",
        "Failed to launch is a film. " * 100,
    ],
)
def test_a_result_that_is_data(result):
    assert not shows(result)


def test_a_file_or_a_log_that_was_read_is_never_a_failure():
    assert not shows(FAILURE, "read_text_file")
    assert not shows(FAILURE, "getFileContents")
    assert not shows(FAILURE, "read", target="a.json")
    assert not shows("Error: the page is blank", "browser_console_messages")
    assert shows(FAILURE, "write_file")
    assert only_call(Log().request(ID, "Read", {}).result(ID, FAILURE).records).output == ""
    assert only_call([logs.opencode_export(logs.opencode_part(FAILURE, tool="read"))]).output == ""


@pytest.mark.parametrize(("result", "stored"), [(FAILURE, FAILURE), ("Ticket 7: open", "")])
def test_every_agent_keeps_a_success_only_if_it_shows_a_failure(result, stored):
    for records in (
        Log().request(ID, "mcp__desk__get", {}).result(ID, [{"text": result}]).records,
        codex(content=[{"text": result}]),
        gemini(f"<untrusted_context>\n{result}\n</untrusted_context>"),
        [logs.opencode_export(logs.opencode_part(result, tool="desk_get"))],
    ):
        call = only_call(records)
        assert (call.status, call.output) == ("succeeded", stored)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"structuredContent": {"ok": False}}, ("succeeded", '{"ok":false}')),
        ({"content": [{"text": "Done"}], "structuredContent": {"ok": False}},
         ("succeeded", '{"ok":false}')),
        ({"structuredContent": {"ok": True}}, ("succeeded", "")),
        ({"structuredContent": {"why": "no"}, "isError": True}, ("failed", '{"why":"no"}')),
    ],
)  # fmt: skip
def test_codexs_structured_content_is_read(result, expected):
    call = only_call(codex(**result))
    assert (call.status, call.output) == expected


@pytest.mark.parametrize(
    "response",
    [
        {"content": [{"type": "text", "text": "No ticket"}], "isError": True},
        {"error": {"content": [{"type": "text", "text": "No ticket"}], "isError": True}},
        {"error": {"message": "No ticket", "isError": True}},
    ],
)
def test_geminis_wrapper_gives_way_to_the_servers_message(response):
    parts = json.dumps([{"functionResponse": {"name": "get", "response": response}}])
    error = (
        "MCP tool 'get' reported tool error for function call: "
        f'{{"name":"get","args":{{"a":"PRIVATE with response: "}}}} with response: {parts}'
    )
    call = only_call(gemini(error=error))
    assert (call.status, call.output) == ("failed", "No ticket")


@pytest.mark.parametrize("flag", [True, False])
def test_a_server_may_pass_on_another_servers_failure_inside_its_own_success(flag):
    result = json.dumps({"success": True, "result": {"content": [], "isError": flag}})
    assert shows_failure(Call(id="", agent="", tool="mcp__kit__click"), result) is flag
