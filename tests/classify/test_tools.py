# ruff: noqa: E501
import pytest

from logmine.records.call import Reason, Status
from tests.classify.calls import use_tool

INVALID = "MCP error -32602: Input validation error: Invalid arguments for tool create: "


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("An unexpected parameter `path` was provided", "interface unknown_flag path"),
        (f'{INVALID}Unrecognized key: "name"', "interface unknown_flag name"),
        (f"{INVALID}Invalid input: expected string, received undefined at title", "interface missing_argument title"),
        (f"{INVALID}Invalid input: expected string, received number at title", "interface invalid_value title"),
        ("1 validation error for create\ntitle\n  Field required", "interface missing_argument title"),
        ("MCP error -32602: Tool make not found", "interface unknown_subcommand make"),
        ("MCP error -32603: Internal error", "api service_error None"),
        ("Issue T-9 not found", "logic not_found None"),
        ("Request failed with status code 401", "auth unauthorized None"),
        ("String to replace not found in file.\nString: error: unknown option '-x'", "logic text_not_found None"),
        ("the moon is full", "other unclassified None"),
    ],
)  # fmt: skip
def test_a_tools_error(output, expected):
    verdict = use_tool("mcp__tracker__create", output)
    assert verdict.program == "mcp__tracker__create"
    assert f"{verdict.category} {verdict.kind} {verdict.token}" == expected


def test_a_call_that_the_harness_turned_away_is_an_interface_error_in_any_words():
    assert use_tool("Read", "no", reason=Reason.MALFORMED).category == "interface"


def test_what_a_successful_tool_returns_is_content():
    assert use_tool("Read", "Error: not found", status=Status.SUCCEEDED).outcome == "ok"
