import csv
import io
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.records.scope import Scope
from logmine.render.data import to_csv, to_json


def cells(*row):
    return list(csv.reader(io.StringIO(to_csv(["c"] * len(row), [row]))))[1]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (datetime(2026, 3, 2, 9, tzinfo=UTC), "2026-03-02T09:00:00Z"),
        (date(2026, 3, 2), "2026-03-02"),
        (timedelta(seconds=90), "PT90S"),
        (Decimal("1.50"), 1.5),
        (Decimal(10**30 + 1), 10**30 + 1),
        (2**100, 2**100),
        (UUID(int=0), "00000000-0000-0000-0000-000000000000"),
        (b"\xff", "/w=="),
        ([float("nan"), float("inf")], [None, None]),
        ({1: (True, None), date(2026, 3, 2): 2}, {"1": [True, None], "2026-03-02": 2}),
    ],
)
def test_json_takes_whatever_a_query_returns(value, expected):
    assert json.loads(to_json({"v": value})) == {"v": expected}


def test_json_cleans_keys_and_the_strings_inside_records():
    text = to_json({"a\u200b": Scope(projects=("\x1b[31mcafé\u202e",))})
    assert json.loads(text)["a"]["projects"] == ["café"]
    assert text.isascii()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\t1", "\n=1", "＝1"])
def test_csv_text_cannot_be_a_formula(text):
    assert cells(text) == ["'" + text]


def test_csv_guards_the_header_and_what_cleaning_uncovers():
    assert to_csv(["=a"], [["\x1b[0m\u200b=1"]]) == "'=a\n'=1\n"


def test_csv_numbers_stay_numbers():
    assert cells(-1, -0.5, Decimal("-1.50"), None, True) == ["-1", "-0.5", "-1.50", "", "true"]


@given(st.text())
def test_any_text_stays_in_its_cell(text):
    cell, neighbour = cells(text, "next")
    assert neighbour == "next"
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
