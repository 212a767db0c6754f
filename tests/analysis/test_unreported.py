"""Codex's code mode logs no exit status. An upgrade to it must not look like a change of a tool."""

import pytest

import logmine
from tests.readers import logs

MISSING = "rg: gone: No such file or directory (os error 2)"


def session(number, *, code_mode):
    """Ten searches, of which one fails."""
    records = [logs.codex_header(f"t{number}")]
    for index, output in enumerate([MISSING, *["a.py:1:x"] * 9]):
        call_id = f"call_a1b2c3d4e5f6{number:03}{index}"
        if code_mode:
            source = 'const r = await tools.exec_command({cmd: "rg x gone"}); text(r.output)'
            done = ["Script completed\nWall time 0.1 seconds\nOutput:\n", output]
            records += [logs.codex_script(source, call_id), logs.codex_output(done, call_id)]
        else:
            state = f"exited with code {0 if index else 2}"
            records.append(logs.codex_request("exec_command", {"cmd": "rg x gone"}, call_id))
            records.append(logs.codex_chunk(state, output, call_id))
    day = "2026-03-09T12:00:00Z" if code_mode else logs.NOON
    return logs.jsonl(record | {"timestamp": day} for record in records)


@pytest.fixture
def db(tmp_path):
    for number in range(8):
        (tmp_path / f"{number}.jsonl").write_bytes(session(number, code_mode=number >= 4))
    logmine.ingest(sorted(tmp_path.glob("*.jsonl")), db=tmp_path / "store.duckdb")
    return tmp_path / "store.duckdb"


def test_a_report_says_how_many_calls_were_judged_by_their_output(db):
    report = logmine.report("rg", db=db)
    assert (report.errors, report.calls, report.unreported) == (8, 80, 40)
    assert "40 calls judged by output alone" in str(report)


def test_a_comparison_finds_no_change_and_names_the_share(db):
    found = logmine.compare("rg", at="2026-03-05", db=db)
    assert (found.verdict, found.difference) == ("inconclusive", 0)
    assert any("not logged from 0% to 100%" in warning for warning in found.warnings)
