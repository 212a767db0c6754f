import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.readers.request import MAX_CHARS, folder, kept_arguments
from logmine.records.arguments import omitted
from tests.builder import Log
from tests.readers import logs
from tests.readers.logs import ID, only_call

SENT = {"limit": "5", "open": True, "labels": ["bug"], "filter": {"team": "Core UI", "n": 1.5}}


def kept(arguments, is_mcp=True):
    return json.loads(kept_arguments(arguments, is_mcp))


@pytest.mark.parametrize(
    "records",
    [
        Log().request(ID, "mcp__desk__list", SENT).records,
        [logs.codex_header(), logs.codex_request("list", SENT, namespace="mcp__desk")],
        [
            logs.gemini_header(),
            logs.gemini_message(logs.gemini_call("", name="mcp_desk_list", args=SENT)),
        ],
        [logs.opencode_export(logs.opencode_part(tool="desk_list", input=SENT))],
    ],
)
def test_every_agent_keeps_numbers_structure_and_short_strings_as_they_were_sent(records):
    assert json.loads(only_call(records).arguments) == SENT


def test_a_command_has_no_arguments():
    assert only_call(Log().bash("ls").records).arguments is None


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ({"id": "a b" * 50}, {"id": "<string:150>"}),
        ({"path": "/a" * 100}, {"path": "/a" * 100}),
        ({"id": "a\nb"}, {"id": "<string:3>"}),
        ({"id": "<string:99>"}, {"id": "<string:11>"}),
        ({"ids": "[1, 2]"}, {"ids": "[1, 2]"}),
        ({"ids": list(range(40))}, {"ids": "<array:40>"}),
        ({"a": {"b": {"c": {"d": {"e": 1}}}}}, {"a": {"b": {"c": {"d": "<object:1>"}}}}),
        ({"content": "é"}, {"content": "<string:1>"}),
        ({"edits": [{"oldText": "a"}]}, {"edits": [{"oldText": "<string:1>"}]}),
        ({"edits": '[{"oldText": "a"}]'}, {"edits": "<string:18>"}),
        ({"body": {"state": "open"}}, {"body": {"state": "open"}}),
        ({"text": "OK", "message": "See you"}, {"text": "OK", "message": "<string:7>"}),
    ],
)
def test_what_is_kept_of_an_mcp_call(sent, expected):
    assert kept(sent) == expected


@pytest.mark.parametrize(
    "sent",
    [
        {"old_string": "PRIVATE", "new_string": "PRIVATE"},
        {"file_text": "PRIVATE"},
        {"patchText": "PRIVATE"},
        {"prompt": "PRIVATE", "description": "PRIVATE"},
        {"todos": [{"content": "PRIVATE", "activeForm": "PRIVATE"}]},
        {"plan": [{"step": "PRIVATE"}], "explanation": "PRIVATE"},
        {"questions": [{"header": "PRIVATE"}], "answers": {"PRIVATE?": "PRIVATE"}},
        {"subject": "PRIVATE", "message": "PRIVATE"},
        {"unheard_of": "some PRIVATE words"},
    ],
)
def test_a_built_in_tools_bodies_and_prose_are_reduced_whatever_their_length(sent):
    found = kept({**sent, "file_path": "my notes.md"}, is_mcp=False)
    assert found.pop("file_path") == "my notes.md"
    assert found.keys() == sent.keys()
    assert all(map(omitted, found.values()))


def test_past_the_limit_the_largest_values_go_first():
    assert kept({"rows": ["a" * 100] * 30, "tags": ["a"]}) == {"rows": "<array:30>", "tags": ["a"]}


values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=300),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@given(st.dictionaries(st.text(), values), st.booleans())
def test_any_arguments_give_bounded_json_with_the_same_names(sent, is_mcp):
    if text := kept_arguments(sent, is_mcp):
        assert len(text) <= MAX_CHARS
        assert json.loads(text).keys() == sent.keys()
    else:
        assert len(json.dumps(sent)) > MAX_CHARS


@pytest.mark.parametrize(
    ("value", "expected"),
    [("<string:12>", ("string", 12)), ("<array:0>", ("array", 0)), ("<b:1>", None), (12, None)],
)
def test_a_marker_is_recognised(value, expected):
    assert omitted(value) == expected


@pytest.mark.parametrize(
    ("base", "asked", "expected"),
    [
        ("/work/app", None, "/work/app"),
        ("/work/app", "../lib/", "/work/lib"),
        ("/work/app", "/srv", "/srv"),
        ("C:\\work", "app/src", "C:\\work\\app\\src"),
        (None, "src", None),
    ],
)
def test_a_calls_folder_is_absolute_or_unknown(base, asked, expected):
    assert folder(base, asked) == expected


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (Log(cwd="/w/.claude/worktrees/a").bash("ls").records, "/w/.claude/worktrees/a"),
        ([logs.codex_header(), logs.codex_line("turn_context", cwd="/srv"),
          logs.codex_request("exec_command", {"cmd": "ls", "workdir": "api"})], "/srv/api"),
        ([logs.codex_header(), logs.codex_item("ls", 0, cwd="file:///my%20app")], "/my app"),
        ([logs.codex_header(), logs.codex_item("ls", 0, cwd="file:///C:/app")], "C:\\app"),
        ([logs.gemini_header(), logs.gemini_message(
            logs.gemini_call("", args={"command": "ls", "dir_path": "/srv"}))], "/srv"),
        ([logs.opencode_export(logs.opencode_part(input={"command": "ls", "workdir": "api"}))],
         "/work/app/api"),
    ],
)  # fmt: skip
def test_every_agent_gives_the_calls_own_folder(records, expected):
    assert only_call(records).cwd == expected
