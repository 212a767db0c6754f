"""Codex and pi write `_` for `-` in the names of MCP servers and tools."""

import pytest

import logmine
from tests.builder import Log

REFUSED = "<tool_use_error>InputValidationError: The required parameter `id` is missing"


@pytest.fixture
def db(tmp_path):
    log = Log()
    for number, (tool, error) in enumerate(
        [
            ("my-docs__find-page", None),
            ("my_docs__find_page", None),
            ("my_docs__find_page", REFUSED),
            ("my_docs__list_all", None),
            ("top_hat__get", None),
            ("top-hat__get", "Error: No such tool available: mcp__top-hat__get"),
        ]
    ):
        log.request(f"toolu_{number}", f"mcp__{tool}", {"name": "a"})
        log.result(f"toolu_{number}", error or "fine", error=bool(error))
    logmine.ingest([log.write(tmp_path / "log.jsonl")], db=tmp_path / "store.duckdb")
    return tmp_path / "store.duckdb"


@pytest.mark.parametrize("name", ["my-docs", "my_docs", "mcp__my_docs"])
def test_a_server_has_the_calls_of_both_spellings(db, name):
    report = logmine.report(name, db=db)
    rows = report.subcommands.select("name", "calls", "errors").rows()
    assert sorted(rows) == [("find-page", 3, 1), ("list_all", 1, 0)]
    assert set(report.parameters["tool"]) == {"find-page", "list_all"}


@pytest.mark.parametrize("name", ["mcp__my-docs__find-page", "mcp__my_docs__find_page"])
def test_so_has_a_tool(db, name):
    assert logmine.report(name, db=db).calls == 3


def test_a_server_goes_by_a_spelling_that_worked(db):
    servers = logmine.report(db=db).servers.select("tool", "calls").rows()
    assert sorted(servers) == [("mcp__my-docs", 4), ("mcp__top_hat", 2)]
