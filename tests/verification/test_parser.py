"""`--parser`: an entry point that gets whole commands."""

import json
import os
import sys

import pytest

from logmine.verification import parser, process
from tests.verification.builds import home_made, statuses

PARSER = """
    import argparse, json
    argv = json.load(sys.stdin)
    note("argvs", json.dumps(argv))
    tix = argparse.ArgumentParser(prog="tix")
    listing = tix.add_subparsers(dest="command", required=True).add_parser("list")
    listing.add_argument("--state", choices=["open", "opened"])
    listing.add_argument("--limit", type=int)
    listing.add_argument("--crash", type=lambda _: 1 / 0)
    tix.parse_args(argv[1:])
"""


def invalid(bench, value):
    bench.log.bash(f"tix list --state {value}", f"error: invalid value '{value}' for '--state'", 2)


def parsed(bench, source=PARSER, **options):
    return bench.verify(**{"build": None, "parser": str(bench.build(source, name="p"))} | options)


def test_values_are_decided(bench):
    invalid(bench, "opened")
    invalid(bench, "shut")
    bench.worked("tix list --state open", "tix list --state closed")
    found = parsed(bench)
    assert statuses(found) == {
        "list opened": "fixed",
        "list shut": "still_rejected",
        "list closed": "broken",
    }
    assert found["forecast"]["errors"] == 2
    assert ["tix", "list", "--state", "opened"] in map(json.loads, bench.notes("argvs"))
    assert set(bench.notes("starts")) == {""}


def test_a_name_that_the_build_refuses_stays_refused(bench):
    bench.build(home_made({"list": ["--state STATE"]}))
    invalid(bench, "opened")
    bench.worked("tix list --limit 5")
    found = parsed(bench, build=bench.program)
    assert statuses(found) == {"list opened": "fixed", "list --limit": "broken"}


@pytest.mark.parametrize("flag", ['--limit "$N"', "--limit $(cat n)", "--crash 1"])
def test_a_variable_or_a_crash_breaks_nothing(bench, flag):
    bench.worked(f"tix list {flag}")
    assert list(statuses(parsed(bench)).values()) == ["undecided"]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("pass", "accepts everything"),
        ("sys.exit(2)", "refuses everything"),
        ("import missing_module", "refuses everything"),
        ("import time; time.sleep(600)", "did not end"),
    ],
)
def test_a_parser_that_tells_nothing_apart_is_not_believed(bench, source, why):
    invalid(bench, "opened")
    bench.worked("tix list")
    found = parsed(bench, source, timeout="0.5s" if "sleep" in source else "60s")
    assert why in found["stopped"]
    assert set(statuses(found).values()) == {"undecided"}


def test_a_quoted_windows_path_loses_its_quotes_and_keeps_its_backslashes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(process, "find_executable", lambda name, _: name)
        patch.setattr(os, "sep", "\\")
        words = parser.parser_command(r'"C:\My Tools\python.exe" tools\parse.py')
    assert words == [r"C:\My Tools\python.exe", r"tools\parse.py"]


def test_a_script_is_found_from_the_present_folder(bench, monkeypatch):
    invalid(bench, "opened")
    bench.build(PARSER, name="my parser.py")
    monkeypatch.chdir(bench.folder)
    found = bench.verify(build=None, parser=f"{sys.executable} 'my parser.py'")
    assert statuses(found) == {"list opened": "fixed"}
